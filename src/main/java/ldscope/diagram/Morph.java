package ldscope.diagram;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import ldscope.Internal;
import ldscope.drawing.Box;
import ldscope.drawing.Point;

/** The pictures between two diagrams of one map, as a package opens or closes. */
@Internal
public final class Morph {
    private Morph() {}

    /** Whether the eye could follow from one to the other. */
    public static boolean suits(Diagram from, Diagram to) {
        return from.placement().flow() == to.placement().flow()
                && from.sketch().cards().size() + to.sketch().cards().size() <= 250
                && !from.sketch().frames().equals(to.sketch().frames());
    }

    /** The picture this far along. */
    public static Diagram at(Diagram from, Diagram to, double fraction) {
        boolean opening = to.sketch().cards().size() >= from.sketch().cards().size();
        Diagram full = opening ? to : from;
        Placement small = (opening ? from : to).placement();
        double grown = opening ? fraction : 1 - fraction;
        Map<String, Box> boxes = new HashMap<>();
        full.placement()
                .boxes()
                .forEach((id, box) -> boxes.put(id, between(small.boxes().getOrDefault(id, box), box, grown)));
        List<Card> cards = new ArrayList<>();
        Set<String> unseen = new HashSet<>();
        for (Card card : full.sketch().cards()) {
            Box frame = boxes.get(card.frame());
            if (frame != null && !small.boxes().containsKey(card.id())) {
                // It rides with its frame, and appears when that has grown around it.
                Box whole = full.placement().box(card.frame());
                boxes.put(
                        card.id(), full.placement().box(card.id()).moved(frame.x() - whole.x(), frame.y() - whole.y()));
            }
            if (frame == null || frame.contains(Objects.requireNonNull(boxes.get(card.id())))) {
                cards.add(card);
            } else {
                boxes.put(card.id(), frame);
                unseen.add(card.id());
            }
        }
        Map<String, List<Point>> routes = new HashMap<>();
        full.placement().routes().forEach((id, route) -> {
            List<Point> start = small.routes().getOrDefault(id, route);
            routes.put(
                    id,
                    IntStream.range(0, route.size())
                            .mapToObj(i -> start.get(Math.round((float) i * (start.size() - 1) / (route.size() - 1)))
                                    .towards(route.get(i), grown))
                            .toList());
        });
        Sketch sketch = full.sketch();
        return new Diagram(
                new Sketch(
                        cards,
                        sketch.links().stream()
                                .filter(link -> !unseen.contains(link.from()) && !unseen.contains(link.to()))
                                .toList(),
                        sketch.prefixes(),
                        sketch.omission(),
                        sketch.frames(),
                        List.of()),
                new Placement(boxes, routes, small.flow()));
    }

    private static Box between(Box one, Box other, double fraction) {
        Point corner = new Point(one.x(), one.y()).towards(new Point(other.x(), other.y()), fraction);
        Point size = new Point(one.width(), one.height()).towards(new Point(other.width(), other.height()), fraction);
        return new Box(corner.x(), corner.y(), size.x(), size.y());
    }
}
