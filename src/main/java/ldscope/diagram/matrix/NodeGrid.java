package ldscope.diagram.matrix;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import ldscope.compare.Fleet;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagram.Alarm;
import ldscope.diagram.Poster;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Face;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Pen;
import ldscope.drawing.Shape;

/** Many nodes as a grid of cells in their groups' colours: the odd groups first, each under its cause. */
public final class NodeGrid {
    private static final List<Ink> INKS = List.of(Ink.CHANGED, Ink.OPTIONAL_GPU, Ink.DUPLICATED, Ink.ADDED);
    private static final double INDENT = 18;
    private static final int MOST_CAUSES = 3;
    /** In a larger group, cells are too many to be read one by one. */
    private static final int MOST_NAMED = 60;

    private static final int MOST_ON_A_POSTER = 12;

    private NodeGrid() {}

    public static Drawing drawing(Fleet fleet, double width) {
        return drawing(fleet, width, Integer.MAX_VALUE);
    }

    /** The node that a figure stands for: a cell's own, or the first of the group whose cause it tells. */
    public static String nodeOf(Fleet fleet, String figure) {
        return fleet.groups().stream()
                .filter(group -> causeId(group).equals(figure))
                .map(group -> group.nodes().get(0))
                .findFirst()
                .orElse(figure);
    }

    private static String causeId(Fleet.Group group) {
        return "the group of " + group.nodes().get(0);
    }

    public static Poster poster(Fleet fleet) {
        int left = fleet.groups().size() - 1 - MOST_ON_A_POSTER;
        return new Poster(
                fleet.headline(),
                List.of("Each group is compared with the largest."
                        + (left > 0 ? " " + Words.count(left, "milder group") + " did not fit." : "")),
                drawing(fleet, 900, MOST_ON_A_POSTER),
                List.of());
    }

    private static Drawing drawing(Fleet fleet, double width, int mostOdd) {
        List<Fleet.Group> odd = fleet.groups().stream()
                .skip(1)
                .sorted(Comparator.comparing(Fleet.Group::worst))
                .limit(mostOdd)
                .toList();
        Severity usual = fleet.groups().get(0).worst();
        List<Figure> figures = new ArrayList<>();
        double y = 0;
        for (int i = 0; i <= odd.size(); i++) {
            Fleet.Group group = i < odd.size() ? odd.get(i) : fleet.groups().get(0);
            boolean harmed = group.worst() != usual && group.worst() != Severity.NOTE;
            Ink own = harmed ? Alarm.of(group.worst()).ink() : INKS.get(i % INKS.size());
            Drawing part =
                    group(group, i < odd.size() ? own : Ink.BORDER, width).at(0, y);
            figures.addAll(part.figures());
            y = part.bounds().bottom() + 20;
        }
        return new Drawing(figures, new Box(0, 0, width, y - 20));
    }

    private static Drawing group(Fleet.Group group, Ink ink, double width) {
        double inner = width - INDENT;
        List<String> causes = new ArrayList<>(group.differences().stream()
                .limit(MOST_CAUSES)
                .map(difference -> difference.direction().glyph() + " " + difference.message())
                .toList());
        if (group.differences().size() > MOST_CAUSES) {
            causes.add("and " + Words.count(group.differences().size() - MOST_CAUSES, "more difference"));
        }
        Drawing text = Poster.text(
                        List.of(Words.count(group.nodes().size(), "node")
                                + (group.differences().isEmpty() ? " alike" : "") + " · " + group.verdict()),
                        Face.STRONG,
                        group.worst() == Severity.ERROR ? Ink.NOT_FOUND : Ink.TEXT,
                        inner)
                .above(Poster.text(causes, Face.BODY, Ink.TEXT, inner), 0);
        Figure cause = new Figure(
                causeId(group),
                "caption",
                List.of(),
                text.figures().stream()
                        .flatMap(figure -> figure.shapes().stream())
                        .toList());
        Drawing body = new Drawing(List.of(cause), text.bounds())
                .above(cells(group, ink, inner), 6)
                .at(INDENT, 0);
        Figure bar = Figure.decoration(
                "group", List.of(new Shape.Plate(new Box(0, 2, 5, body.bounds().height() - 2), 2.5, ink, null)));
        return new Drawing(
                Stream.concat(Stream.of(bar), body.figures().stream()).toList(),
                new Box(0, 0, width, body.bounds().height()));
    }

    private static Drawing cells(Fleet.Group group, Ink ink, double width) {
        List<String> nodes = group.nodes();
        boolean named = nodes.size() <= MOST_NAMED;
        double side = named ? 24 : nodes.size() <= 1000 ? 13 : 6;
        double across = named
                ? nodes.stream()
                                .mapToDouble(node -> Face.BODY.width(shortened(node)))
                                .max()
                                .orElse(0)
                        + 16
                : side;
        double gap = named ? 5 : 2;
        int columns = Math.max(1, (int) ((width + gap) / (across + gap)));
        List<Figure> cells = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            int row = i / columns;
            Box box = new Box((i % columns) * (across + gap), row * (side + gap), across, side);
            List<Shape> shapes = named
                    ? List.of(
                            new Shape.Plate(box, 4, Ink.TINT_0, Pen.solid(ink, 1.8)),
                            new Shape.Label(shortened(nodes.get(i)), box.centre(), true, Face.BODY, Ink.TEXT))
                    : List.of(new Shape.Plate(box, 1.5, ink, null));
            cells.add(new Figure(nodes.get(i), "node", List.of(nodes.get(i)), shapes));
        }
        return Drawing.of(cells);
    }

    private static String shortened(String node) {
        return Legible.shortened(node, 36);
    }
}
