/** A Linux file tree: paths, symlinks and file identity, each read once. */
package ldscope.sysroot;
