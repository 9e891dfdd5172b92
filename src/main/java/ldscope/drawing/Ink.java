package ldscope.drawing;

import java.util.Locale;

/** A colour by its meaning. Each {@link Theme} gives it a value, so that one drawing serves them all. */
public enum Ink {
    PAPER,
    TEXT,
    MUTED,
    BORDER,
    ACCENT,
    RESOLVED,
    CROWD,
    CHAIN,
    NOT_FOUND,
    DUPLICATED,
    OPTIONAL_GPU,
    UNKNOWN,
    WARNING,
    ADDED,
    REMOVED,
    CHANGED,
    TINT_0,
    TINT_1,
    TINT_2,
    TINT_3,
    TINT_4,
    TINT_5,
    TINT_6;

    /** The name of this colour in a theme's style sheet. */
    String property() {
        return "-ink-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
