package ldscope.diagram;

import ldscope.Internal;
import ldscope.diagnosis.Severity;
import ldscope.drawing.Ink;

/** The badge on a card that a finding is about, or that has one folded into or below it. Mildest first. */
public enum Alarm {
    NONE("", Ink.MUTED),
    WARNING("warning", Ink.WARNING),
    ERROR("error", Ink.NOT_FOUND);

    private final String words;
    private final Ink ink;

    Alarm(String words, Ink ink) {
        this.words = words;
        this.ink = ink;
    }

    @Internal
    public static Alarm of(Severity severity) {
        return switch (severity) {
            case ERROR -> ERROR;
            case WARNING -> WARNING;
            case NOTE -> NONE;
        };
    }

    @Internal
    public String words() {
        return words;
    }

    public Ink ink() {
        return ink;
    }

    @Internal
    public Alarm worse(Alarm other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
