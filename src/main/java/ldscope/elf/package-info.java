/** Bytes to link facts. */
package ldscope.elf;
