package ldscope.diagram;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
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

    @Internal
    public Placement shifted(double dx, double dy) {
        return mapped(box -> box.moved(dx, dy), point -> point.plus(dx, dy), flow);
    }

    /** One that was worked out for a flow to the right, for this flow. */
    @Internal
    public Placement turned(Flow to) {
        return mapped(to::turn, to::turn, to);
    }

    private Placement mapped(UnaryOperator<Box> ofBox, UnaryOperator<Point> ofPoint, Flow to) {
        Map<String, Box> newBoxes = new HashMap<>(boxes);
        newBoxes.replaceAll((id, box) -> ofBox.apply(box));
        Map<String, List<Point>> newRoutes = new HashMap<>(routes);
        newRoutes.replaceAll((id, route) -> route.stream().map(ofPoint).toList());
        return new Placement(newBoxes, newRoutes, to);
    }
}
