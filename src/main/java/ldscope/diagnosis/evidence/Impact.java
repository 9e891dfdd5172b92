package ldscope.diagnosis.evidence;

import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.plugin.Imports;

/** What is lost when an opening fails, most first. */
public enum Impact {
    /** A program, or a library that the user named. */
    PROGRAM(Severity.ERROR),
    /** A Python module that wants what nobody installed. */
    MODULE(Severity.WARNING),
    PLUGIN(Severity.WARNING),
    /** A library that a scan met and nothing loads. */
    STRAY(Severity.WARNING),
    /** Nothing: a plugin that is switched off, or a {@code dlopen} that is only inferred. */
    NOTHING(Severity.NOTE);

    public final Severity severity;

    Impact(Severity severity) {
        this.severity = severity;
    }

    public static Impact of(Imports.Need need) {
        return switch (need) {
            case REQUIRED -> PROGRAM;
            case EXPECTED -> MODULE;
            case SPARE -> NOTHING;
        };
    }

    /** Whether an examined process suffers it. */
    public boolean hitsAProcess() {
        return compareTo(STRAY) < 0;
    }

    /** The kind of a fault that would be of this kind in a program. */
    public Kind kindOf(Kind inProgram) {
        return this == PLUGIN ? Kind.PLUGIN_UNLOADABLE : inProgram;
    }

    /** A file is optional if the loader carries on without it, as without a preload. */
    public Severity severityOf(boolean optional) {
        return optional ? severity.atMost(Severity.WARNING) : severity;
    }

    /** A mixed family is an error only where a program lacks a symbol for it. */
    public Severity severityOfMix(boolean broken) {
        return severityOf(!broken);
    }

    /** The host of a stray supplies its symbols more often than not. */
    public Severity severityOfUnbound() {
        return this == STRAY ? Severity.NOTE : severity;
    }

    /** A stub loads without a word, so even a plugin's GPU calls fail. */
    public Severity severityOfStub() {
        return this == PROGRAM || this == PLUGIN ? Severity.ERROR : Severity.WARNING;
    }
}
