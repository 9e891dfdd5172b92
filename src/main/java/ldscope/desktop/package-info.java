/** The window. One class a pane; the panes know a {@code Session}, and not each other. */
package ldscope.desktop;
