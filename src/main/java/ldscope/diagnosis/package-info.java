/** Facts to findings and proposed fixes, one rule a file. */
package ldscope.diagnosis;
