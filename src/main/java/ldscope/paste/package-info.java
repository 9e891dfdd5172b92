/** Findings from pasted {@code ldd} output and error lines, for when the files themselves are out of reach. */
package ldscope.paste;
