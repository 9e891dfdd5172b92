package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import ldscope.diagram.Card;
import ldscope.diagram.Flow;
import ldscope.diagram.Link;
import ldscope.diagram.Placement;
import ldscope.diagram.Slot;
import ldscope.drawing.Box;
import ldscope.drawing.Point;

/**
 * What lies in a frame, measured from its top left corner. The heading comes first, and under it the cards without arrows,
 * in rows. The cards with arrows are layered, beside or below those.
 */
record Interior(Slot slot, Placement held) {
    private static final double PADDING = 10;
    private static final double CHIP_GAP = 7;

    /** The far end of a lane. No card has this id. */
    private static final String EDGE = "\0";

    /** The id of the route that leads from a card past those after it to the frame's edge, if it has one. */
    static String laneOut(String card) {
        return Link.id(card, EDGE + "out " + card);
    }

    static String laneIn(String card) {
        return Link.id(EDGE + "in " + card, card);
    }

    /** The slots are as they are drawn, not turned. The links are all that touch the wired cards. */
    static Interior of(
            Slot heading,
            List<Card> loose,
            List<Card> wired,
            List<Link> links,
            Map<String, Slot> slots,
            Flow flow,
            double widest) {
        Map<String, Box> boxes = new HashMap<>();
        Map<String, List<Point>> routes = new HashMap<>();
        Function<List<Card>, List<Slot>> slotsOf = cards -> cards.stream()
                .map(card -> Objects.requireNonNull(slots.get(card.id())))
                .toList();

        Shelves shelves = new Shelves(
                Math.max(
                        heading.width() - 2 * PADDING,
                        Math.min(0.7 * widest, 1.15 * Shelves.widthFor(slotsOf.apply(loose), CHIP_GAP, 2.6))),
                CHIP_GAP);
        for (int i = 0; i < loose.size(); i++) {
            if (i > 0 && loose.get(i).form() != loose.get(i - 1).form()) {
                shelves.newRow(4);
            }
            shelves.add(Objects.requireNonNull(slots.get(loose.get(i).id())));
        }
        Box area = new Box(0, 0, heading.width(), heading.height());
        for (Map.Entry<String, Box> chip : shelves.boxes().entrySet()) {
            Box box = chip.getValue().moved(PADDING, heading.height() + 3);
            boxes.put(chip.getKey(), box);
            area = area.union(new Box(box.x(), box.y(), box.width() + PADDING, box.height() + PADDING));
        }
        if (!wired.isEmpty()) {
            List<Slot> turned = slotsOf.apply(wired).stream()
                    .map(slot -> Nesting.turned(slot, flow))
                    .toList();
            Placement inner = layered(turned, links, flow, flow == Flow.DOWN ? 0.7 * widest : 0.5 * widest);
            Box extent = flow.turn(ElkLayout.extent(inner, turned));
            // Arrows that come from above must pass the heading.
            boolean beside = flow == Flow.DOWN
                    && ((extent.width() < 0.4 * widest && loose.isEmpty())
                            || links.stream()
                                    .anyMatch(link -> wired.stream()
                                            .noneMatch(card -> card.id().equals(link.from()))));
            double dx = (beside ? area.right() : PADDING) - extent.x();
            double dy = (beside ? PADDING : area.bottom() + 3) - extent.y();
            Placement placed = inner.turned(flow).shifted(dx, dy);
            wired.forEach(card -> boxes.put(card.id(), placed.box(card.id())));
            routes.putAll(placed.routes());
            area = area.union(
                    new Box(extent.x() + dx, extent.y() + dy, extent.width() + PADDING, extent.height() + PADDING));
        }
        return new Interior(new Slot(heading.id(), area.width(), area.height(), 0), new Placement(boxes, routes, flow));
    }

    /** An arrow that passed behind a card would seem to start or end there, so it gets a lane beside it. */
    private static Placement layered(List<Slot> cards, List<Link> links, Flow flow, double breadth) {
        Set<String> ids = cards.stream().map(Slot::id).collect(Collectors.toSet());
        List<Link> inner = links.stream()
                .filter(link -> ids.contains(link.from()) && ids.contains(link.to()))
                .toList();
        double gap = flow == Flow.DOWN && inner.stream().noneMatch(Link::remarkable) ? 22 : 44;
        Layering layering = Layering.of(cards, inner, gap).apply(breadth);
        int last = Collections.max(layering.layers().values());
        Map<String, Integer> layers = new HashMap<>(layering.layers());
        List<Slot> slots = new ArrayList<>(cards);
        List<Link> wires = new ArrayList<>(inner);
        for (Link link : links) {
            boolean leaves = ids.contains(link.from());
            String card = leaves ? link.from() : link.to();
            String end = EDGE + (leaves ? "out " : "in ") + card;
            if (leaves != ids.contains(link.to())
                    && layering.of(card) != (leaves ? last : 0)
                    && layers.putIfAbsent(end, leaves ? last : 0) == null) {
                slots.add(new Slot(end, 1, 1, 0));
                wires.add(leaves ? Link.plain(card, end) : Link.plain(end, card));
            }
        }
        return ElkLayout.place(
                slots,
                wires.stream().map(ElkLayout.Wire::of).toList(),
                new Layering(layers, layering.size(), 0),
                gap,
                false);
    }
}
