package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.diagram.Card;
import ldscope.diagram.Flow;
import ldscope.diagram.Layout;
import ldscope.diagram.Link;
import ldscope.diagram.Placement;
import ldscope.diagram.Sketch;
import ldscope.diagram.Slot;
import ldscope.diagram.paint.CardArt;
import ldscope.drawing.Box;
import ldscope.drawing.Point;

/** Lets a layout that knows no frames place a sketch that has some: it is given each frame as one box, which is filled afterwards. */
final class Nesting {
    private record Filling(Flow flow, boolean open) {}

    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private final Map<String, Card> cards = new LinkedHashMap<>();
    private final Set<String> frames = new HashSet<>();
    private final Map<String, Link> links = new LinkedHashMap<>();
    private final Set<String> wired = new HashSet<>();

    /** The cards that a frame holds even while it is closed. */
    private final Set<String> fixed = new HashSet<>();

    private final Map<String, List<Card>> held;
    private final Map<Filling, Map<String, Interior>> fillings = new HashMap<>();
    private final double widest;

    /**
     * Each card gets the room of its largest form.
     *
     * @param widest that a frame may be
     * @param routed whether links decide where the cards in a frame lie
     */
    Nesting(List<Sketch> sketches, double widest, boolean routed) {
        this.widest = widest;
        for (Sketch sketch : sketches) {
            sketch.frames().forEach(frame -> frames.add(frame.id()));
            sketch.boxes().forEach(card -> {
                slots.merge(card.id(), Slot.of(card), Slot::union);
                cards.merge(
                        card.id(),
                        card,
                        (one, other) -> one.frame().isEmpty() && !other.frame().isEmpty() ? other : one);
            });
            sketch.links().forEach(link -> links.putIfAbsent(link.id(), link));
        }
        Layout.requireWithinLimit(slots.size(), links.size());
        if (routed) {
            for (Link link : links.values()) {
                wired.addAll(List.of(link.from(), link.to()));
                Card around = Objects.requireNonNull(cards.get(outerOf(link.from())));
                if (!around.id().equals(outerOf(link.to()))
                        || !around.standing().opened()
                        || link.onChain()) {
                    fixed.addAll(List.of(link.from(), link.to()));
                }
            }
        }
        held = cards.values().stream()
                .sorted(Comparator.comparingInt(card -> card.frame().isEmpty()
                        ? card.standing().rank()
                        : card.form().ordinal()))
                .collect(Collectors.groupingBy(Card::frame));
    }

    boolean hasFrames() {
        return !frames.isEmpty();
    }

    boolean hasRest() {
        return cards.keySet().stream().anyMatch(this::isRest);
    }

    /** The number of outer boxes or of links, whichever is more. */
    int bulk() {
        return Math.max(outer().size(), links.size());
    }

    private boolean isRest(String id) {
        Card card = cards.get(id);
        return card != null && card.form() == Card.Form.REST;
    }

    List<String> outer() {
        return held.getOrDefault("", List.of()).stream()
                .map(Card::id)
                .filter(id -> !isRest(id))
                .toList();
    }

    private String outerOf(String id) {
        String frame = Objects.requireNonNull(cards.get(id)).frame();
        return frame.isEmpty() ? id : frame;
    }

    List<Link> betweenOuter() {
        return links.values().stream()
                .map(link -> link.between(outerOf(link.from()), outerOf(link.to())))
                .filter(link -> !link.from().equals(link.to()))
                .sorted(Comparator.comparing(link -> !link.onChain()))
                .toList();
    }

    Slot size(String id, Map<String, Interior> interiors) {
        return interiors.containsKey(id) ? interiors.get(id).slot() : Objects.requireNonNull(slots.get(id));
    }

    Map<String, Interior> interiors(Flow flow, boolean open) {
        return fillings.computeIfAbsent(new Filling(flow, open), unused -> {
            Map<String, Interior> interiors = new TreeMap<>();
            for (String frame : frames) {
                Map<Boolean, List<Card>> parts = held.getOrDefault(frame, List.of()).stream()
                        .collect(Collectors.partitioningBy(card -> (open ? wired : fixed).contains(card.id())
                                || !card.ghosts().isEmpty()));
                List<Card> joined = parts.getOrDefault(true, List.of());
                Set<String> ids = joined.stream().map(Card::id).collect(Collectors.toSet());
                List<Link> touching = links.values().stream()
                        .filter(link -> outerOf(link.from()).equals(outerOf(link.to()))
                                ? ids.contains(link.from()) && ids.contains(link.to())
                                : ids.contains(link.from()) || ids.contains(link.to()))
                        .toList();
                interiors.put(
                        frame,
                        Interior.of(
                                size(frame, Map.of()),
                                open ? parts.getOrDefault(false, List.of()) : List.of(),
                                joined,
                                touching,
                                slots,
                                flow,
                                widest));
            }
            return interiors;
        });
    }

    List<ElkLayout.Wire> wires(Flow flow) {
        return links.values().stream()
                .filter(link -> !outerOf(link.from()).equals(outerOf(link.to())))
                .map(link -> new ElkLayout.Wire(
                        link,
                        outerOf(link.from()),
                        outerOf(link.to()),
                        port(link.from(), true, flow),
                        port(link.to(), false, flow)))
                .toList();
    }

    /** An arrow meets a frame in line with its card or its lane; one to the package as a whole meets its heading. */
    private OptionalDouble port(String id, boolean leaves, Flow flow) {
        Interior interior = interiors(flow, false).get(outerOf(id));
        if (interior == null || interior.held().boxes().isEmpty()) {
            return OptionalDouble.empty();
        }
        List<Point> lane = interior.held().routes().get(leaves ? Interior.laneOut(id) : Interior.laneIn(id));
        if (lane != null) {
            return OptionalDouble.of(
                    flow.turn(lane.get(leaves ? lane.size() - 1 : 0)).y());
        }
        Slot heading = size(outerOf(id), Map.of());
        return OptionalDouble.of(flow.turn(
                        interior.held().boxes().getOrDefault(id, new Box(0, 0, heading.width(), heading.height())))
                .centre()
                .y());
    }

    Placement opened(Placement closed, Flow flow) {
        Map<String, Interior> open = interiors(flow, true);
        Placement stretched = closed;
        for (Interior interior : open.values()) {
            String id = interior.slot().id();
            if (!interior.slot().equals(size(id, interiors(flow, false)))) {
                stretched = Stretch.of(stretched, turned(interior.slot(), flow), wires(flow));
            }
        }
        Placement placement = filled(stretched.turned(flow), open);
        for (ElkLayout.Wire wire : wires(flow)) {
            placement
                    .routes()
                    .computeIfPresent(
                            wire.link().id(), (id, route) -> flow.turn(intoFrames(flow.turn(route), wire, placement)));
        }
        return placement;
    }

    /** From the edge of a frame on to the card inside. */
    private static List<Point> intoFrames(List<Point> route, ElkLayout.Wire wire, Placement placement) {
        List<Point> points = new ArrayList<>(route);
        boolean forwards = route.get(0).x() < route.get(route.size() - 1).x();
        Link link = wire.link();
        if (!wire.from().equals(link.from())) {
            List<Point> inside = inside(placement, link.from(), forwards);
            points.set(
                    0, new Point(route.get(0).x(), inside.get(inside.size() - 1).y()));
            points.addAll(0, inside);
        }
        if (!wire.to().equals(link.to())) {
            List<Point> inside = inside(placement, link.to(), !forwards);
            Collections.reverse(inside);
            points.set(
                    points.size() - 1,
                    new Point(route.get(route.size() - 1).x(), inside.get(0).y()));
            points.addAll(inside);
        }
        return points;
    }

    /** The way from a card towards its frame's edge, with the flow or against it. */
    private static List<Point> inside(Placement placement, String card, boolean withTheFlow) {
        Box box = placement.flow().turn(placement.box(card));
        List<Point> lane = placement.routes().get(withTheFlow ? Interior.laneOut(card) : Interior.laneIn(card));
        List<Point> way = new ArrayList<>(
                lane == null
                        ? List.of(new Point(
                                withTheFlow ? box.right() : box.x(),
                                box.centre().y()))
                        : placement.flow().turn(lane));
        if (!withTheFlow) {
            Collections.reverse(way);
        }
        return way;
    }

    /** Adds the line for the rest under it all, and what the frames hold. */
    Placement filled(Placement outer, Map<String, Interior> interiors) {
        Flow flow = outer.flow();
        Map<String, Box> boxes = new HashMap<>(outer.boxes());
        Map<String, List<Point>> routes = new HashMap<>(outer.routes());
        Box all = boxes.entrySet().stream()
                .map(entry -> {
                    Box box = entry.getValue();
                    return flow == Flow.DOWN
                            ? box
                            : new Box(
                                    box.x(),
                                    box.y(),
                                    box.width(),
                                    size(entry.getKey(), interiors).fullHeight());
                })
                .reduce(Box::union)
                .orElse(Box.EMPTY);
        cards.keySet().stream()
                .filter(this::isRest)
                .map(id -> size(id, interiors))
                .forEach(line -> boxes.put(
                        line.id(),
                        new Box(all.centre().x() - line.width() / 2, all.bottom() + 16, line.width(), line.height())));
        interiors.forEach((id, interior) -> {
            Box frame = Objects.requireNonNull(boxes.get(id));
            Placement inside = interior.held().shifted(frame.x(), frame.y());
            boxes.putAll(inside.boxes());
            routes.putAll(inside.routes());
        });
        return new Placement(boxes, routes, flow);
    }

    /** Ghosts lie across the flow, out of the way of the arrows. */
    static Slot turned(Slot slot, Flow flow) {
        return flow == Flow.DOWN
                ? new Slot(
                        slot.id(), /* width= */ slot.height(), /* height= */ slot.width(), CardArt.ghostsBeside(slot))
                : slot;
    }
}
