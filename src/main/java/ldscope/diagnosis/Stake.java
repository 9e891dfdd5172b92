package ldscope.diagnosis;

/** What is lost when an opening fails, most first. */
enum Stake {
    /** A program, or a library that the user named. */
    PROGRAM(Severity.ERROR),
    PLUGIN(Severity.WARNING),
    /** A library that a scan met and nothing loads. */
    STRAY(Severity.WARNING),
    /** Nothing: a plugin that is switched off, or a {@code dlopen} that is only inferred. */
    NOTHING(Severity.NOTE);

    final Severity severity;

    Stake(Severity severity) {
        this.severity = severity;
    }
}
