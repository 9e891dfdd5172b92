package ldscope.loader;

/** Whether a program starts or a plugin opens, best first. */
public enum Status {
    OK("ok"),
    UNKNOWN("unknown"),
    /** A lazily bound function is undefined, so the first call to it ends the process. */
    FAILS_LATER("fails-later"),
    FAILS("fails");

    private final String id;

    Status(String id) {
        this.id = id;
    }

    public String id() {
        return id;
    }

    public Status worst(Status other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
