package ldscope.diagram;

import java.util.Locale;
import ldscope.Internal;
import ldscope.diagnosis.Mark;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;

/** How a link fared, mildest first. Each has a colour, a line and a glyph, so any one of the three is enough. */
public enum Status {
    RESOLVED("resolved", "", Pen.solid(Ink.RESOLVED, 1)),
    OPTIONAL_GPU("optional GPU", "GPU", Pen.dashed(Ink.OPTIONAL_GPU, 2.2, 2.2, 3.0)),
    UNKNOWN("unknown", "?", Pen.dashed(Ink.UNKNOWN, 1.8, 8.0, 3.0, 2.0, 3.0)),
    DUPLICATED("duplicated provider", "×2", Pen.solid(Ink.DUPLICATED, 5)),
    NOT_FOUND("not found", "✕", Pen.dashed(Ink.NOT_FOUND, 3, 8.0, 4.0));

    private final String words;
    private final String glyph;
    private final Pen pen;

    Status(String words, String glyph, Pen pen) {

        this.words = words;
        this.glyph = glyph;
        this.pen = pen;
    }

    @Internal
    public static Status of(Mark mark) {
        return valueOf(mark.name());
    }

    public String cssClass() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String words() {
        return words;
    }

    public String glyph() {
        return glyph;
    }

    @Internal
    public Pen pen() {
        return pen;
    }

    @Internal
    public Ink ink() {
        return pen.ink();
    }

    public Status worse(Status other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
