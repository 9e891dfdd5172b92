package ldscope.diagram;

import java.util.List;
import ldscope.Internal;
import ldscope.drawing.Box;
import ldscope.drawing.Point;

/** The way that arrows run. Layout is worked out for {@link #RIGHT}, and turned. */
@Internal
public enum Flow {
    RIGHT,
    DOWN,
    /** Any way: there are no layers. */
    FREE;

    /** Mirrors in the diagonal, so that doing it twice undoes it. */
    public Point turn(Point point) {
        return this == DOWN ? new Point(point.y(), point.x()) : point;
    }

    public Box turn(Box box) {
        return this == DOWN ? new Box(box.y(), box.x(), box.height(), box.width()) : box;
    }

    public List<Point> turn(List<Point> points) {
        return points.stream().map(this::turn).toList();
    }
}
