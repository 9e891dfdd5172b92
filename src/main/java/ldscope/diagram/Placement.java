package ldscope.diagram;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import ldscope.Internal;
import ldscope.drawing.Box;
import ldscope.drawing.Point;

/**
 * Where a {@link Layout} put things.
 *
 * @param boxes by card id
 * @param routes by link id, the points that a link passes through; one that has none goes directly
 */
public record Placement(
        Map<String, Box> boxes,
        Map<String, List<Point>> routes,
        @Internal Flow flow) {
    @Internal
    public Placement {}

    /** If it is {@code layered}, links leave and enter cards level, at the sides. */
    public Placement(Map<String, Box> boxes, Map<String, List<Point>> routes, boolean layered) {
        this(boxes, routes, layered ? Flow.RIGHT : Flow.FREE);
    }

    public boolean layered() {
        return flow != Flow.FREE;
    }

    @Internal
    public Box bounds() {
        return boxes.values().stream().reduce(Box::union).orElse(Box.EMPTY);
    }

    public Box box(String card) {
        return Objects.requireNonNull(boxes.get(card), card);
    }

    /** With some cards dragged elsewhere. Their links lose their routes. */
    Placement moved(Set<String> cards, double dx, double dy, List<Link> links) {
        Map<String, Box> newBoxes = new HashMap<>(boxes);
        cards.forEach(card -> newBoxes.put(card, box(card).moved(dx, dy)));
        Map<String, List<Point>> newRoutes = new HashMap<>(routes);
        links.stream()
                .filter(link -> cards.contains(link.from()) || cards.contains(link.to()))
                .map(Link::id)
                .forEach(newRoutes::remove);
        return new Placement(newBoxes, newRoutes, flow);
    }
}
