package ldscope.shell;

/** How a command ends, as far as reading can tell. */
public enum ExitStatus {
    TRUE,
    FALSE,
    /** A program's. After {@code &&} the script is taken to go on as its author means; {@code if} may go either way. */
    PRESUMED,
    UNKNOWN;

    static ExitStatus of(boolean holds) {
        return holds ? TRUE : FALSE;
    }

    ExitStatus not() {
        return this == TRUE ? FALSE : this == FALSE ? TRUE : UNKNOWN;
    }

    ExitStatus or(ExitStatus other) {
        return this == TRUE || other == TRUE ? TRUE : this == other ? this : UNKNOWN;
    }
}
