package ldscope.diagram;

import java.util.Optional;
import ldscope.Internal;
import ldscope.compare.Difference;
import ldscope.drawing.Ink;

/** How a card or link differs from its counterpart in another analysis. */
public enum Delta {
    SAME("", "", Ink.MUTED),
    ADDED("added", "+", Ink.ADDED),
    REMOVED("removed", "−", Ink.REMOVED),
    CHANGED("changed", "≠", Ink.CHANGED);

    private final String words;
    private final String glyph;
    private final Ink ink;

    Delta(String words, String glyph, Ink ink) {
        this.words = words;
        this.glyph = glyph;
        this.ink = ink;
    }

    @Internal
    public static Delta of(Optional<Difference.Direction> change) {
        return change.map(direction -> valueOf(direction.name())).orElse(SAME);
    }

    public String words() {
        return words;
    }

    public String glyph() {
        return glyph;
    }

    /** The colour of its border or line. What has gone fades, so as not to look like an error. */
    @Internal
    public Ink lineInk() {
        return this == REMOVED ? Ink.BORDER : ink;
    }

    @Internal
    public Ink ink() {
        return ink;
    }
}
