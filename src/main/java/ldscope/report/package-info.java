/** Analyses and comparisons as text, JSON and Markdown. */
package ldscope.report;
