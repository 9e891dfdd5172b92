package ldscope.drawing;

import java.util.List;
import java.util.stream.Stream;

/** Figures, back to front, and the area that they are shown in. */
public record Drawing(List<Figure> figures, Box bounds) {
    public static final Drawing EMPTY = new Drawing(List.of(), Box.EMPTY);

    public static Drawing of(List<Figure> figures) {
        Box bounds = figures.stream().map(Figure::bounds).reduce(Box::union).orElse(Box.EMPTY);
        return new Drawing(List.copyOf(figures), bounds);
    }

    public Drawing withMargin(double margin) {
        return new Drawing(figures, bounds.grown(margin));
    }

    /** The same drawing with its top left corner at this point. */
    public Drawing at(double x, double y) {
        double dx = x - bounds.x();
        double dy = y - bounds.y();
        return new Drawing(figures.stream().map(f -> f.moved(dx, dy)).toList(), bounds.moved(dx, dy));
    }

    public Drawing above(Drawing other, double gap) {
        return with(other.at(bounds.x(), bounds.bottom() + gap));
    }

    public Drawing leftOf(Drawing other, double gap) {
        return with(other.at(bounds.right() + gap, bounds.y()));
    }

    private Drawing with(Drawing other) {
        return new Drawing(
                Stream.concat(figures.stream(), other.figures.stream()).toList(), bounds.union(other.bounds));
    }

    /** Paints what can be seen of {@code area} at this scale. */
    public void paintWith(Painter painter, Box area, double scale) {
        for (Figure figure : figures) {
            if (figure.bounds().overlaps(area)) {
                figure.paintWith(painter, scale);
            }
        }
    }
}
