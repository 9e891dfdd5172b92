package ldscope.drawing;

import java.util.List;

/** How a line is stroked. {@code dashes} alternates drawn and skipped lengths; none is a solid line. */
public record Pen(Ink ink, double width, List<Double> dashes) {
    public static Pen solid(Ink ink, double width) {
        return new Pen(ink, width, List.of());
    }

    public static Pen dashed(Ink ink, double width, Double... dashes) {
        return new Pen(ink, width, List.of(dashes));
    }

    /** From afar, dashes only cost time, and a true width would vanish. */
    public Pen seenAt(double scale) {
        return scale >= Shape.FAR ? this : solid(ink, width * Shape.FAR / scale);
    }
}
