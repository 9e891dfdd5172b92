package ldscope.shell;

import java.util.List;

/** A script, with what became of each line. */
public record ScriptListing(String path, List<Line> lines) {
    /** A line that is reached several times has the last of these that it met. */
    public enum Fate {
        /** A comment, a blank, a keyword, or a branch that is not taken. */
        IDLE,
        FOLLOWED,
        /** It starts a program, which was examined. */
        STARTS,
        /** It has no verdict. */
        NOT_FOLLOWED,
        /** It fails before the loader is asked, as a command that is not found does. */
        FAILS
    }

    /** Numbered from 1. */
    public record Line(int number, String text, Fate fate) {}
}
