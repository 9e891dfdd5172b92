/** Arguments in, output and exit status out. */
package ldscope.cli;
