package ldscope.diagnosis;

import ldscope.shell.Quoting;

/** Keeps text from a sysroot text when it is pasted into a shell. ldscope's own code calls {@link Quoting}. */
public final class Shell {
    private Shell() {}

    public static String quote(String word) {
        return Quoting.quote(word);
    }
    /** Control characters, and those that reorder or break a line unseen. */
    public static boolean isUnprintable(int c) {
        return Quoting.isUnprintable(c);
    }
}
