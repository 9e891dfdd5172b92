package ldscope.diagram.paint;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.diagram.Delta;
import ldscope.diagram.Flow;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.drawing.Box;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;

/** The shapes of a link: its line tells the status, and its arrowhead the kind. */
public final class LinkArt {
    private static final double HEAD = 8;
    private static final double BEND = 26;

    /** Where along a piece of the line a badge is tried, best first. */
    private static final List<Double> BADGE_PLACES = List.of(0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.85, 0.05);

    private LinkArt() {}

    /** The line and its arrowhead. The first shape is the line. In a crowd, an ordinary link fades. */
    public static Figure figure(Link link, List<Point> given, Flow flow, boolean crowded) {
        boolean level = flow != Flow.FREE;
        List<Point> route = flow.turn(given);
        Point tip = route.get(route.size() - 1);
        Point before = route.get(level ? 0 : route.size() - 2);
        Point behind = level ? tip.plus(tip.x() >= before.x() ? -1 : 1, 0) : before;
        Point base = tip.towards(behind, HEAD / Math.max(0.01, tip.distanceTo(behind)));
        Pen pen = crowded && !link.remarkable() && !link.onChain() ? Pen.solid(Ink.CROWD, 0.7) : pen(link);
        List<Point> line = flow.turn(level ? smooth(route, base) : rounded(route, base));

        List<Shape> shapes = new ArrayList<>();
        shapes.add(new Shape.Curve(line, pen));
        if (link.status() == Status.DUPLICATED) {
            shapes.add(new Shape.Curve(line, Pen.solid(Ink.PAPER, 1.8)));
        }
        shapes.add(head(link, flow.turn(base), flow.turn(tip), pen));
        String kind = link.kind().name().toLowerCase(Locale.ROOT);
        String marks = Stream.concat(
                        Stream.of(link.status()), link.marks().stream().sorted())
                .filter(status -> status != Status.RESOLVED || link.marks().isEmpty())
                .distinct()
                .map(Status::cssClass)
                .collect(joining(" "));
        String classes = String.join(" ", "edge", marks, kind, link.delta().words());
        return new Figure(link.id(), classes.strip(), link.hint(), shapes);
    }

    /** The glyphs of a link's mark and of its change, each at the first place along it that one of the claims grants. */
    public static List<Figure> badges(Link link, Figure figure, List<Predicate<Box>> claim) {
        List<List<Shape>> badges = new ArrayList<>();
        boolean says = link.status() == Status.NOT_FOUND && !link.isIndirect();
        if (link.status() != Status.RESOLVED) {
            String more = says && !link.note().isEmpty() ? " " + link.note() : "";
            Stream.of(link.status().glyph() + more, link.status().glyph())
                    .flatMap(glyph ->
                            place(glyph, figure, claim).map(centre -> Badges.of(link.status(), glyph, centre)).stream())
                    .findFirst()
                    .ifPresent(badges::add);
        }
        if (link.status() != Status.NOT_FOUND
                && link.marks().contains(Status.NOT_FOUND)
                && link.parts().isEmpty()) {
            // The wrong copy lacks a symbol or a version.
            String cross = Status.NOT_FOUND.glyph();
            place(cross, figure, claim).ifPresent(centre -> badges.add(Badges.of(Status.NOT_FOUND, cross, centre)));
        }
        if (!link.note().isEmpty() && !says) {
            place(link.note(), figure, claim)
                    .ifPresent(centre ->
                            badges.add(Badges.words(link.note(), link.isIndirect() ? Ink.MUTED : Ink.TEXT, centre)));
        }
        if (link.delta() != Delta.SAME && link.parts().isEmpty() && link.status() == Status.RESOLVED) {
            place(link.delta().glyph(), figure, claim).ifPresent(centre -> badges.add(Badges.of(link.delta(), centre)));
        }
        return badges.stream()
                .map(shapes -> new Figure(link.id(), "badge", link.hint(), shapes))
                .toList();
    }

    private static Optional<Point> place(String glyph, Figure figure, List<Predicate<Box>> claims) {
        return claims.stream()
                .flatMap(claim -> place(glyph, figure, claim).stream())
                .findFirst();
    }

    private static Optional<Point> place(String glyph, Figure figure, Predicate<Box> claim) {
        Shape.Curve line = (Shape.Curve) figure.shapes().get(0);
        Point end = line.at(line.pieces());
        for (int piece = line.pieces() - 1; piece >= 0; piece--) {
            for (double place : BADGE_PLACES) {
                Box room = Badges.room(glyph, line.at(piece + place));
                if (!room.contains(end) && claim.test(room)) {
                    return Optional.of(room.centre());
                }
            }
        }
        return Optional.empty();
    }

    /** The way between two boxes of a layered picture, when no layout has routed it. */
    public static List<Point> direct(Box source, Box target, Flow flow) {
        Box from = flow.turn(source);
        Box to = flow.turn(target);
        boolean forwards = from.centre().x() <= to.centre().x();
        return flow.turn(List.of(
                new Point(forwards ? from.right() : from.x(), from.centre().y()),
                new Point(forwards ? to.x() : to.right(), to.centre().y())));
    }

    /** Straight pieces with round corners, up to {@code end}. */
    private static List<Point> rounded(List<Point> route, Point end) {
        List<Point> points = new ArrayList<>(List.of(route.get(0)));
        for (int i = 1; i < route.size() - 1; i++) {
            Point corner = route.get(i);
            Point in = corner.towards(route.get(i - 1), Math.min(0.5, BEND / corner.distanceTo(route.get(i - 1))));
            Point out = corner.towards(route.get(i + 1), Math.min(0.5, BEND / corner.distanceTo(route.get(i + 1))));
            points.addAll(List.of(points.get(points.size() - 1), in, in, corner, corner, out));
        }
        Point last = points.get(points.size() - 1);
        points.addAll(List.of(last.towards(end, 1 / 3.0), last.towards(end, 2 / 3.0), end));
        return points;
    }

    /** Curves that pass each point level, from just inside the source, whose side may be round, to {@code end}. */
    private static List<Point> smooth(List<Point> route, Point end) {
        List<Point> stops = new ArrayList<>();
        Point tip = route.get(route.size() - 1);
        route.stream().filter(point -> point.distanceTo(tip) > HEAD).forEach(stops::add);
        stops.add(end);
        Point start = stops.get(0);
        List<Point> points = new ArrayList<>(List.of(start));
        Point from = stops.get(0);
        for (Point to : stops.subList(Math.min(1, stops.size() - 1), stops.size())) {
            double middle = (from.x() + to.x()) / 2;
            points.addAll(List.of(new Point(middle, from.y()), new Point(middle, to.y()), to));
            from = to;
        }
        return points;
    }

    private static Pen pen(Link link) {
        Pen pen = link.status().pen();
        if (link.status() != Status.RESOLVED) {
            return pen;
        } else if (link.delta() != Delta.SAME) {
            pen = Pen.solid(link.delta().lineInk(), 1.6);
        } else if (link.onChain()) {
            pen = Pen.solid(Ink.CHAIN, 1.8);
        } else if (link.observed()) {
            pen = Pen.solid(Ink.ACCENT, 1.3);
        }
        return link.kind() == Link.Kind.INFERRED ? Pen.dashed(pen.ink(), pen.width(), 4.0, 3.0) : pen;
    }

    private static Shape head(Link link, Point base, Point tip, Pen line) {
        double spread = (2.6 + line.width() / 2) / HEAD;
        double dx = (base.y() - tip.y()) * spread;
        double dy = (tip.x() - base.x()) * spread;
        List<Point> triangle = List.of(tip, base.plus(dx, dy), base.plus(-dx, -dy));
        Point middle = base.towards(tip, 0.5);
        Pen rim = Pen.solid(line.ink(), 1.2);
        return switch (link.kind()) {
            case NEEDED -> new Shape.Polygon(triangle, line.ink(), null);
            case PLUGIN ->
                new Shape.Polygon(
                        List.of(tip, middle.plus(dx, dy), base, middle.plus(-dx, -dy)),
                        link.observed() ? Ink.ACCENT : Ink.PAPER,
                        rim);
            case INFERRED -> new Shape.Polygon(triangle, Ink.PAPER, rim);
            case REQUIRED -> new Shape.Plate(Box.centredOn(middle, HEAD - 1, HEAD - 1), HEAD / 2 - 0.5, Ink.PAPER, rim);
        };
    }
}
