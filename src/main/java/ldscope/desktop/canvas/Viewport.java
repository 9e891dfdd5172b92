package ldscope.desktop.canvas;

import ldscope.drawing.Box;
import ldscope.drawing.Point;

/** The part of a drawing that a pane shows: the point at its top left corner, and pixels to the unit. */
public record Viewport(double x, double y, double scale) {
    public static final Viewport ONE_TO_ONE = new Viewport(0, 0, 1);

    private static final double MIN_SCALE = 0.01;
    private static final double MAX_SCALE = 4;
    /** The smallest labels are 11 units high. */
    private static final double READABLE_SCALE = 1;

    /** A handful of boxes looks better a little enlarged than filling the pane. */
    private static final double MAX_FITTED_SCALE = 1.3;

    public static Viewport fitting(Box area, double width, double height) {
        double scale = Math.min(width / Math.max(1, area.width()), height / Math.max(1, area.height()));
        return new Viewport(0, 0, Math.max(MIN_SCALE, Math.min(scale, MAX_FITTED_SCALE)))
                .pinning(area.centre(), new Point(width / 2, height / 2));
    }

    /** Fitted if that can be read, and otherwise as small as can be read, about the point of interest. */
    static Viewport reading(Box area, Point interest, double width, double height) {
        Viewport fitted = fitting(area, width, height);
        return fitted.isReadable()
                ? fitted
                : new Viewport(0, 0, READABLE_SCALE)
                        .pinning(interest, new Point(width / 2, height / 2))
                        .within(area, width, height);
    }

    private static double within(double value, double middle, double range) {
        return range <= 0 ? middle : Math.max(middle - range / 2, Math.min(value, middle + range / 2));
    }

    Point toDrawing(Point pixel) {
        return new Point(x + pixel.x() / scale, y + pixel.y() / scale);
    }

    public Point toPixel(Point point) {
        return new Point((point.x() - x) * scale, (point.y() - y) * scale);
    }

    public Box area(double width, double height) {
        return new Box(x, y, width / scale, height / scale);
    }

    /** Moved so that this point of the drawing lies under this pixel. */
    public Viewport pinning(Point point, Point pixel) {
        return new Viewport(point.x() - pixel.x() / scale, point.y() - pixel.y() / scale, scale);
    }

    public Viewport panned(double pixelsRight, double pixelsDown) {
        return new Viewport(x - pixelsRight / scale, y - pixelsDown / scale, scale);
    }

    /** What lies under the pixel stays there. */
    public Viewport zoomed(double factor, Point pixel) {
        double zoomed = Math.max(MIN_SCALE, Math.min(scale * factor, MAX_SCALE));
        return new Viewport(x, y, zoomed).pinning(toDrawing(pixel), pixel);
    }

    /** Moved no further than it takes to show the box. */
    Viewport revealing(Box box, double width, double height) {
        Box shown = area(width, height);
        return new Viewport(
                Math.min(box.x(), Math.max(x, box.right() - shown.width())),
                Math.min(box.y(), Math.max(y, box.bottom() - shown.height())),
                scale);
    }

    Viewport towards(Viewport other, double fraction) {
        Point corner = new Point(x, y).towards(new Point(other.x, other.y), fraction);
        return new Viewport(corner.x(), corner.y(), 1 / ((1 - fraction) / scale + fraction / other.scale));
    }

    boolean isReadable() {
        return scale >= READABLE_SCALE;
    }

    /** Moved so that no paper is wasted beyond the area's edges, and centred where it has room. */
    Viewport within(Box area, double width, double height) {
        Box shown = area(width, height);
        return pinning(
                new Point(
                        within(shown.centre().x(), area.centre().x(), area.width() - shown.width()),
                        within(shown.centre().y(), area.centre().y(), area.height() - shown.height())),
                new Point(width / 2, height / 2));
    }
}
