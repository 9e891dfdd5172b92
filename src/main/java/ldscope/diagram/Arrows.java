package ldscope.diagram;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.diagram.layout.Detour;
import ldscope.diagram.layout.Occupancy;
import ldscope.diagram.paint.LinkArt;
import ldscope.diagram.paint.PackageArt;
import ldscope.drawing.Box;
import ldscope.drawing.Figure;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;

/** Draws the links of a placed sketch, clear of its boxes and of the words on them. */
final class Arrows {
    /** With more links than this the ordinary ones fade. */
    private static final int CROWD = 300;

    /** With more boxes than this, links pass behind them. */
    private static final int MOST_AVOIDED = 150;

    private static final double SAMPLE = 4;

    private final Sketch sketch;
    private final Placement placement;

    /** What each card covers, and each frame's heading. */
    private final Map<String, Box> covered = new HashMap<>();

    /** A bend that routes share is on a trunk, and stays. */
    private final Map<Point, Long> routesAt;

    Arrows(Sketch sketch, Placement placement, Function<Card, Figure> figures) {
        routesAt = placement.routes().values().stream()
                .flatMap(route -> route.stream().distinct())
                .collect(Collectors.groupingBy(point -> point, Collectors.counting()));
        this.sketch = sketch;
        this.placement = placement;
        for (Card card : sketch.cards()) {
            covered.put(
                    card.id(),
                    card.ghosts().isEmpty()
                            ? placement.box(card.id())
                            : figures.apply(card).bounds());
        }
        sketch.frames().forEach(frame -> covered.put(frame.id(), PackageArt.heading(frame, placement.box(frame.id()))));
    }

    private boolean isCrowded() {
        return sketch.links().size() > CROWD || covered.size() > MOST_AVOIDED;
    }

    /** Along the layout's route, with fewer bends where there is room; or round the boxes, if that would cross one. */
    Figure figure(Link link) {
        Flow flow = placement.flow();
        List<Box> others = obstacles(link);
        if (flow == Flow.FREE) {
            return detour(link, others);
        }
        List<Point> route = placement
                .routes()
                .getOrDefault(link.id(), LinkArt.direct(placement.box(link.from()), placement.box(link.to()), flow));
        Figure figure = LinkArt.figure(link, route, flow, sketch.links().size() > CROWD);
        if (crosses(figure, others, -1)) {
            return detour(link, others);
        }
        for (int i = route.size() - 2; i > 0 && !isCrowded(); i--) {
            if (routesAt.getOrDefault(route.get(i), 0L) > 1) {
                continue;
            }
            List<Point> shorter = new ArrayList<>(route);
            shorter.remove(i);
            Figure tried = LinkArt.figure(link, shorter, flow, false);
            if (!crosses(tried, others, 7)) {
                route = shorter;
                figure = tried;
            }
        }
        return figure;
    }

    /** For a link that the layout knows nothing of. */
    Figure latent(Link link) {
        return detour(link, obstacles(link));
    }

    private Figure detour(Link link, List<Box> others) {
        return LinkArt.figure(
                link,
                Detour.between(placement.box(link.from()), placement.box(link.to()), others),
                Flow.FREE,
                sketch.links().size() > CROWD);
    }

    /** What a link must go round. Of its own ends that is only their ghosts, and of a frame that an end lies in only the heading. */
    private List<Box> obstacles(Link link) {
        if (isCrowded()) {
            return List.of();
        }
        Set<String> entered = sketch.cards().stream()
                .filter(card -> link.touches(card.id()))
                .map(Card::frame)
                .collect(Collectors.toSet());
        List<Box> boxes = new ArrayList<>();
        for (Card card : sketch.boxes().toList()) {
            String id = card.id();
            boolean hasGhosts = !card.ghosts().isEmpty();
            if (!card.frame().isEmpty() && !entered.contains(card.frame())) {
                continue;
            }
            if (!link.touches(id)) {
                boxes.add(hasGhosts || entered.contains(id) ? covered(id) : placement.box(id));
            } else if (hasGhosts) {
                boxes.add(ghostsOf(id));
            }
        }
        return boxes;
    }

    private Box covered(String card) {
        return Objects.requireNonNull(covered.get(card));
    }

    private Box ghostsOf(String card) {
        Box own = placement.flow().turn(placement.box(card));
        Box all = placement.flow().turn(covered(card));
        return placement.flow().turn(new Box(own.x(), own.bottom() + 8, own.width(), all.bottom() - own.bottom() - 8));
    }

    private static boolean crosses(Figure line, List<Box> boxes, double margin) {
        Box bounds = line.bounds().grown(Math.abs(margin));
        List<Box> near = boxes.stream()
                .filter(bounds::overlaps)
                .map(box -> box.grown(margin))
                .toList();
        return !near.isEmpty() && samples(line).anyMatch(point -> near.stream().anyMatch(box -> box.contains(point)));
    }

    private static Stream<Point> samples(Figure figure) {
        Shape.Curve line = (Shape.Curve) figure.shapes().get(0);
        return IntStream.range(0, line.pieces()).boxed().flatMap(piece -> {
            int count = 1 + (int) (line.at(piece).distanceTo(line.at(piece + 1)) / SAMPLE);
            return IntStream.range(0, count).mapToObj(i -> line.at(piece + (double) i / count));
        });
    }

    /** Badges cover neither a card nor each other, and no other line if they can help it. The worst links get theirs first. */
    List<Figure> badges(List<Link> worstLast, Function<Link, Figure> lines) {
        Set<String> tagged = new HashSet<>();
        // Of the dotted lines to one box, one has the tag.
        List<Link> badged = worstLast.stream()
                .filter(link -> !link.note().isEmpty()
                        || (link.status() == Status.OPTIONAL_GPU
                                ? tagged.add(link.to())
                                : link.remarkable() && !isToldByAnEnd(link)))
                .toList();
        if (badged.isEmpty()) {
            return List.of();
        }
        Occupancy taken = new Occupancy();
        sketch.boxes().forEach(card -> taken.take(covered(card.id()).grown(2)));

        List<Figure> badges = new ArrayList<>();
        for (int i = badged.size() - 1; i >= 0; i--) {
            Link link = badged.get(i);
            Predicate<Box> clear = box -> isCrowded()
                    || worstLast.stream()
                            .filter(other -> !other.id().equals(link.id()))
                            .noneMatch(other -> crosses(lines.apply(other), List.of(box), 0));
            badges.addAll(LinkArt.badges(link, lines.apply(link), List.of(clear.and(taken::claim), taken::claim)));
        }
        return badges;
    }

    /** An arrow that comes or goes with its box needs no badge of its own. */
    private boolean isToldByAnEnd(Link link) {
        return link.status() == Status.RESOLVED
                && Stream.of(link.from(), link.to())
                        .flatMap(end -> sketch.cardOf(end).stream())
                        .anyMatch(card -> card.delta() == link.delta());
    }
}
