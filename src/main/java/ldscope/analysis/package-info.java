/** Runs the stages, and runs them again to check a fix. */
package ldscope.analysis;
