package ldscope.diagram;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagram.layout.Arrangement;
import ldscope.diagram.layout.Occupancy;
import ldscope.diagram.paint.CardArt;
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

    public static final Diagram EMPTY = new Diagram(Sketch.EMPTY, new Placement(Map.of(), Map.of(), true));

    private final Sketch sketch;
    private final Placement placement;
    private final Map<String, Figure> figures = new HashMap<>();
    private final Arrows arrows;
    private final Map<String, Figure> latent = new ConcurrentHashMap<>();
    private final Drawing drawing;
    private @Nullable Occupancy index;

    /** The placement may hold more than the sketch, as when two pictures share it; both then cover the same area. */
    public Diagram(Sketch sketch, Placement placement) {
        this(sketch, placement, Map.of());
    }

    private Diagram(Sketch sketch, Placement placement, Map<String, Figure> unchanged) {
        this.sketch = sketch;
        this.placement = placement;
        figures.putAll(unchanged);
        sketch.cards().forEach(card -> figures.computeIfAbsent(card.id(), id -> figure(card)));
        arrows = new Arrows(sketch, placement, card -> figure(card.id()).orElseThrow());
        List<Link> worstOnTop = sketch.links().stream()
                .sorted(comparing(Link::status).thenComparing(Link::onChain))
                .toList();

        List<Figure> all = new ArrayList<>();
        sketch.frames()
                .forEach(frame -> all.add(figures.computeIfAbsent(
                        frame.id(), id -> PackageArt.frame(frame, placement.box(id), sketch.tint(frame.prefix())))));
        worstOnTop.forEach(link -> all.add(figures.computeIfAbsent(link.id(), id -> arrows.figure(link))));
        sketch.cards().forEach(card -> all.add(figure(card.id()).orElseThrow()));
        all.addAll(arrows.badges(worstOnTop, link -> figure(link.id()).orElseThrow()));
        sketch.frames().forEach(frame -> all.add(PackageArt.banner(frame, placement.box(frame.id()))));
        Box area = placement.bounds();
        drawing = new Drawing(all, all.stream().map(Figure::bounds).reduce(area, Box::union)).withMargin(MARGIN);
    }

    public static Diagram of(Sketch sketch, Layout layout) {
        return new Diagram(
                sketch,
                sketch.frames().isEmpty()
                        ? layout.place(sketch.cards().stream().map(Slot::of).toList(), sketch.links())
                        : new Arrangement(List.of(sketch), Fitting.PAGE, Flow.DOWN)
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
        for (int near : index().meeting(Box.centredOn(point, 2 * reach, 2 * reach))) {
            Figure figure = drawing.figures().get(near);
            double away = Double.MAX_VALUE;
            if (figure.shapes().get(0) instanceof Shape.Curve line) {
                away = line.distanceTo(point);
            } else if (figure.bounds().contains(point)) {
                away = sketch.isFrame(figure.id()) ? reach : 0;
            }
            if (away <= distance && !figure.id().isEmpty()) {
                nearest = figure;
                distance = away;
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** Made when it is first needed, which can be ahead of time and on any thread. */
    @Internal
    public synchronized Occupancy index() {
        if (index == null) {
            index = new Occupancy();
            drawing.figures().stream().map(Figure::bounds).forEach(index::take);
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

    /** All the links of a card, with the implied ones, which are drawn only while it is pointed at or selected. */
    @Internal
    public List<Figure> linksOf(String card) {
        Stream<Figure> drawn =
                sketch.links().stream().filter(link -> link.touches(card)).flatMap(link -> figure(link.id()).stream());
        Stream<Figure> implied = sketch.latent().stream()
                .filter(link -> link.touches(card) && !figures.containsKey(link.id()))
                .filter(link -> !sketch.isFrame(card)
                        || Stream.of(link.from(), link.to())
                                .allMatch(end ->
                                        sketch.cardOf(end).orElseThrow().frame().isEmpty()))
                .map(link -> latent.computeIfAbsent(link.id(), id -> arrows.latent(link)));
        return Stream.concat(drawn, implied).toList();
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
        // A file that went with its whole frame leaves the badge to that.
        boolean told = card.delta() == Delta.REMOVED
                && sketch.frames().stream()
                        .anyMatch(frame -> frame.id().equals(card.frame()) && frame.delta() == Delta.REMOVED);
        Ink tint = card.frame().isEmpty() ? sketch.tint(card.prefix()) : Ink.PAPER;
        return CardArt.figure(card, placement.box(card.id()), tint, placement.flow(), told ? Delta.SAME : card.delta());
    }
}
