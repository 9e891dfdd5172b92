/** Many processes merged into one graph. */
package ldscope.graph;
