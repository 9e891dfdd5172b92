package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import ldscope.diagram.Placement;
import ldscope.diagram.Slot;
import ldscope.drawing.Box;
import ldscope.drawing.Point;
import org.jspecify.annotations.Nullable;

/** Makes room for a box that grows, in a flow to the right. What lies beside or after it gives way, and nothing changes order. */
final class Stretch {
    private final Box old;
    private final Box grown;
    private final double end;
    private final double up;
    private final double down;

    private Stretch(Placement placement, Slot size) {
        old = placement.box(size.id());
        grown = new Box(old.x(), old.centre().y() - size.height() / 2, size.width(), size.height());
        List<Box> layer = placement.boxes().values().stream()
                .filter(box -> box.x() < old.right() && old.x() < box.right())
                .toList();
        end = layer.stream().mapToDouble(Box::right).max().orElseThrow();
        Stream<Double> lanes = placement.routes().values().stream()
                .filter(route -> route.stream().anyMatch(point -> point.x() < old.x())
                        && route.stream().anyMatch(point -> point.x() > end))
                .map(route -> Collections.min(
                                route,
                                Comparator.comparingDouble(point ->
                                        Math.abs(point.x() - old.centre().x())))
                        .y());
        List<Double> edges = Stream.concat(layer.stream().flatMap(box -> Stream.of(box.y(), box.bottom())), lanes)
                .toList();
        // Its neighbours move only as far as the free room beside it falls short.
        up = edges.stream()
                .filter(y -> y < old.y())
                .mapToDouble(y -> grown.y() - Layering.SPACING - y)
                .reduce(0, Math::min);
        down = edges.stream()
                .filter(y -> y > old.bottom())
                .mapToDouble(y -> grown.bottom() + Layering.SPACING - y)
                .reduce(0, Math::max);
    }

    static Placement of(Placement placement, Slot size, List<ElkLayout.Wire> wires) {
        Stretch stretch = new Stretch(placement, size);
        Map<String, Box> boxes = new HashMap<>();
        placement
                .boxes()
                .forEach((id, box) -> boxes.put(
                        id,
                        id.equals(size.id())
                                ? stretch.grown
                                : box.moved(
                                        stretch.onward(box.x()),
                                        stretch.aside(box.centre().y()))));
        Map<String, List<Point>> routes = new HashMap<>();
        for (ElkLayout.Wire wire : wires) {
            List<Point> route =
                    Objects.requireNonNull(placement.routes().get(wire.link().id()));
            List<Point> moved =
                    new ArrayList<>(List.of(along(route.get(0), placement.box(wire.from()), boxes.get(wire.from()))));
            route.subList(1, route.size() - 1)
                    .forEach(bend -> moved.add(bend.plus(stretch.onward(bend.x()), stretch.aside(bend.y()))));
            moved.add(along(route.get(route.size() - 1), placement.box(wire.to()), boxes.get(wire.to())));
            routes.put(wire.link().id(), moved);
        }
        return new Placement(boxes, routes, true);
    }

    private double onward(double x) {
        return x >= end ? Math.max(0, grown.right() - end) : 0;
    }

    private double aside(double y) {
        return y < old.y() ? up : y > old.bottom() ? down : 0;
    }

    /** The end of a route stays on its side of its box. */
    private static Point along(Point point, Box before, @Nullable Box moved) {
        Box after = Objects.requireNonNull(moved);
        return point.plus(
                point.x() > before.centre().x() ? after.right() - before.right() : after.x() - before.x(),
                after.centre().y() - before.centre().y());
    }
}
