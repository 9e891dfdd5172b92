package ldscope.drawing;

/** A position in a drawing; y grows downwards. */
public record Point(double x, double y) {
    public static final Point ORIGIN = new Point(0, 0);

    public Point plus(double dx, double dy) {
        return new Point(x + dx, y + dy);
    }

    /** The point that lies this fraction of the way to {@code other}. */
    public Point towards(Point other, double fraction) {
        return plus((other.x - x) * fraction, (other.y - y) * fraction);
    }

    public double distanceTo(Point other) {
        return Math.hypot(other.x - x, other.y - y);
    }
}
