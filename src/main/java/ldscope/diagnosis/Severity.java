package ldscope.diagnosis;

import java.util.Locale;
import ldscope.Internal;

/** Worst first. */
public enum Severity {
    /** Something examined will not start or will crash. */
    ERROR,
    /** It runs, but has lost a capability or is at real risk. */
    WARNING,
    /** Worth knowing, nothing to do. */
    NOTE;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isAtLeast(Severity other) {
        return compareTo(other) <= 0;
    }

    @Internal
    public Severity atMost(Severity other) {
        return isAtLeast(other) ? other : this;
    }
}
