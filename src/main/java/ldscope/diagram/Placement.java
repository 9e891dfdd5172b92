package ldscope.diagram;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import ldscope.drawing.Box;
import ldscope.drawing.Point;

/**
 * Where a {@link Layout} put things.
 *
 * @param boxes by card id
 * @param routes by link id, the points that a link passes through; one that has none goes directly
 * @param layered whether links leave and enter cards level, at the sides
 */
public record Placement(Map<String, Box> boxes, Map<String, List<Point>> routes, boolean layered) {
    public Box box(String card) {
        return Objects.requireNonNull(boxes.get(card), card);
    }

    /** With one card dragged elsewhere. Its links lose their routes. */
    Placement moved(String card, double dx, double dy, List<Link> links) {
        Map<String, Box> newBoxes = new HashMap<>(boxes);
        newBoxes.put(card, box(card).moved(dx, dy));
        Map<String, List<Point>> newRoutes = new HashMap<>(routes);
        links.stream().filter(link -> link.touches(card)).map(Link::id).forEach(newRoutes::remove);
        return new Placement(newBoxes, newRoutes, layered);
    }
}
