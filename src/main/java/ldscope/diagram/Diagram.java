package ldscope.diagram;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagram.layout.Arrangement;
import ldscope.diagram.layout.FigureIndex;
import ldscope.diagram.layout.Occupancy;
import ldscope.diagram.paint.CardArt;
import ldscope.diagram.paint.LinkArt;
import ldscope.diagram.paint.PackageArt;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import org.jspecify.annotations.Nullable;

/** A sketch, placed and drawn. */
public final class Diagram {
    private static final double MARGIN = 14;
    private static final int CROWD = 300;

    public static final Diagram EMPTY = new Diagram(Sketch.EMPTY, new Placement(Map.of(), Map.of(), true));

    private final Sketch sketch;
    private final Placement placement;
    private final Map<String, Figure> figures = new HashMap<>();
    private final Drawing drawing;
    private @Nullable FigureIndex index;

    /** The placement may hold more than the sketch, as when two pictures share it; both then cover the same area. */
    public Diagram(Sketch sketch, Placement placement) {
        this(sketch, placement, Map.of());
    }

    private Diagram(Sketch sketch, Placement placement, Map<String, Figure> unchanged) {
        this.sketch = sketch;
        this.placement = placement;
        figures.putAll(unchanged);
        List<Link> worstOnTop = sketch.links().stream()
                .sorted(comparing(Link::status).thenComparing(Link::onChain))
                .toList();
        Map<String, Integer> held = sketch.cards().stream()
                .collect(Collectors.groupingBy(
                        Card::frame,
                        Collectors.summingInt(card -> card.members().size())));
        List<Figure> all = new ArrayList<>();
        sketch.frames()
                .forEach(frame -> all.add(figures.computeIfAbsent(
                        frame.id(),
                        id -> PackageArt.frame(
                                frame,
                                placement.box(id),
                                sketch.tint(frame.prefix()),
                                held.getOrDefault(id, 0) == frame.members().size()))));
        worstOnTop.forEach(link -> all.add(figures.computeIfAbsent(link.id(), id -> figure(link))));
        sketch.cards().forEach(card -> all.add(figures.computeIfAbsent(card.id(), id -> figure(card))));
        all.addAll(badges(worstOnTop));
        sketch.frames().forEach(frame -> all.add(PackageArt.banner(frame, placement.box(frame.id()))));
        Box area = placement.bounds();
        drawing = new Drawing(all, all.stream().map(Figure::bounds).reduce(area, Box::union)).withMargin(MARGIN);
    }

    public static Diagram of(Sketch sketch, Layout layout) {
        return new Diagram(
                sketch,
                sketch.frames().isEmpty()
                        ? layout.place(sketch.cards().stream().map(Slot::of).toList(), sketch.links())
                        : new Arrangement(List.of(sketch), Fitting.PAGE)
                                .place(layout)
                                .placement());
    }

    @Internal
    public Placement placement() {
        return placement;
    }

    public Sketch sketch() {
        return sketch;
    }

    public Drawing drawing() {
        return drawing;
    }

    /** The box of the card with this id. */
    public Optional<Box> box(String card) {
        return figures.containsKey(card) ? Optional.ofNullable(placement.boxes().get(card)) : Optional.empty();
    }

    /** The figure of the card or link with this id. */
    public Optional<Figure> figure(String id) {
        return Optional.ofNullable(figures.get(id));
    }

    /** The topmost card at this point, or else the nearest link within {@code reach} of it, or else the frame. */
    public Optional<Figure> pick(Point point, double reach) {
        Figure nearest = null;
        double distance = reach;
        for (Figure figure : index().near(Box.centredOn(point, 2 * reach, 2 * reach))) {
            boolean frame = sketch.frames().stream().anyMatch(one -> one.id().equals(figure.id()));
            double away = figure.shapes().get(0) instanceof Shape.Curve line
                    ? line.distanceTo(point)
                    : !figure.bounds().contains(point) ? Double.MAX_VALUE : frame ? reach : 0;
            if (away <= distance && !figure.id().isEmpty()) {
                nearest = figure;
                distance = away;
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** Made when it is first needed, which can be ahead of time and on any thread. */
    @Internal
    public synchronized FigureIndex index() {
        if (index == null) {
            index = new FigureIndex(drawing.figures());
        }
        return index;
    }

    /** Whether this point is on the sign that opens or closes that card. */
    @Internal
    public boolean isOnOpener(String card, Point point) {
        return sketch.cardOf(card)
                .filter(PackageArt::opens)
                .filter(found -> PackageArt.opener(
                                found,
                                placement.box(found.id()),
                                sketch.frames().contains(found))
                        .contains(point))
                .isPresent();
    }

    /** The links of a card, with those that are drawn only while it is pointed at. */
    @Internal
    public List<Figure> linksOf(String card) {
        Stream<Figure> drawn =
                sketch.links().stream().filter(link -> link.touches(card)).flatMap(link -> figure(link.id()).stream());
        Stream<Figure> latent = sketch.latent().stream()
                .filter(link -> link.touches(card)
                        && !figures.containsKey(link.id())
                        && sketch.frames().stream()
                                .noneMatch(frame -> frame.id().equals(card)))
                .map(link -> LinkArt.figure(
                        link,
                        LinkArt.direct(placement.box(link.from()), placement.box(link.to()), Flow.FREE),
                        Flow.FREE,
                        false));
        return Stream.concat(drawn, latent).toList();
    }

    /** With one card dragged by this much. */
    public Diagram moved(String card, double dx, double dy) {
        // A frame and what it holds move as one.
        String outer = sketch.cardOf(card)
                .map(Card::frame)
                .filter(frame -> !frame.isEmpty())
                .orElse(card);
        Set<String> moving = sketch.boxes()
                .filter(box -> box.id().equals(outer) || box.frame().equals(outer))
                .map(Card::id)
                .collect(Collectors.toSet());
        Map<String, Figure> unchanged = new HashMap<>(figures);
        unchanged.keySet().removeAll(moving);
        sketch.links().stream()
                .filter(link -> moving.contains(link.from()) || moving.contains(link.to()))
                .map(Link::id)
                .forEach(unchanged::remove);
        return new Diagram(sketch, placement.moved(moving, dx, dy, sketch.links()), unchanged);
    }

    private Figure figure(Card card) {
        return CardArt.figure(
                card,
                placement.box(card.id()),
                card.frame().isEmpty() || card.form() == Card.Form.PACKAGE ? sketch.tint(card.prefix()) : Ink.PAPER,
                placement.flow());
    }

    private Figure figure(Link link) {
        List<Point> route = placement.routes().get(link.id());
        if (route == null) {
            route = LinkArt.direct(placement.box(link.from()), placement.box(link.to()), placement.flow());
        }
        return LinkArt.figure(link, route, placement.flow(), sketch.links().size() > CROWD);
    }

    /** Badges cover neither a card nor each other. Where room is short, the worst links get theirs first. */
    private List<Figure> badges(List<Link> worstLast) {
        List<Link> badged = worstLast.stream()
                .filter(link -> link.remarkable()
                        || link.parts().size() > 1
                        || !link.note().isEmpty())
                .toList();
        if (badged.isEmpty()) {
            return List.of();
        }
        Occupancy taken = new Occupancy();
        sketch.cards()
                .forEach(card -> taken.take(figure(card.id()).orElseThrow().bounds()));
        for (Card frame : sketch.frames()) {
            Box box = placement.box(frame.id());
            taken.take(new Box(
                    box.x(), box.y(), Slot.of(frame).width(), Slot.of(frame).height()));
        }
        List<Figure> badges = new ArrayList<>();
        for (int i = badged.size() - 1; i >= 0; i--) {
            Link link = badged.get(i);
            badges.addAll(LinkArt.badges(link, figure(link.id()).orElseThrow(), taken::claim));
        }
        return badges;
    }
}
