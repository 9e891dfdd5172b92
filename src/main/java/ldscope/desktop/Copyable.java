package ldscope.desktop;

/** A part of the window from which Ctrl+C copies text while it has the focus. */
interface Copyable {
    String plainText();
}
