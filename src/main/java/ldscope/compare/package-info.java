/** The difference of two analyses, by cause, and of many nodes, by group. */
package ldscope.compare;
