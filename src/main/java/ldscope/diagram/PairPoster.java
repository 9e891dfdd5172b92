package ldscope.diagram;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Severity;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Face;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.source.Source;

/** A comparison as a picture that explains itself. */
final class PairPoster {
    private static final int DIFFERENCES = 3;

    private PairPoster() {}

    static Poster overlaid(Comparison comparison, Diagram diagram) {
        List<String> lines = new ArrayList<>(summary(comparison));
        lines.add("From " + comparison.reading(comparison.left()) + " to " + comparison.reading(comparison.right())
                + ".");
        return Poster.of(comparison.headline(), lines, diagram);
    }

    /** Stacked, the left is above the right. */
    static Poster apart(Comparison comparison, DiagramPair pair, boolean stacked) {

        Box both = pair.left().drawing().bounds().union(pair.right().drawing().bounds());
        double width = Math.max(340, both.width());
        List<Drawing> headings = List.of(
                heading(comparison, "Left: ", comparison.left(), width),
                heading(comparison, "Right: ", comparison.right(), width));
        Box head = headings.get(0).bounds().union(headings.get(1).bounds());
        Box graph = Box.centredOn(both.centre(), width, both.height());
        Drawing left = new Drawing(headings.get(0).figures(), head)
                .above(new Drawing(pair.left().drawing().figures(), graph), 6);
        Drawing right = new Drawing(headings.get(1).figures(), head)
                .above(new Drawing(pair.right().drawing().figures(), graph), 6);
        Box area = left.bounds();
        Point end = stacked ? new Point(area.width(), 0) : new Point(0, area.height());
        Drawing rule = Drawing.of(List.of(Figure.decoration(
                "rule", List.of(Shape.Curve.straight(Point.ORIGIN, end, Pen.solid(Ink.BORDER, 1))))));
        Drawing body = stacked
                ? left.above(rule, 4).above(right, 10)
                : left.leftOf(rule, 14).leftOf(right, 18);

        return new Poster(
                comparison.headline(),
                summary(comparison),
                body,
                List.of(pair.left().sketch(), pair.right().sketch()));
    }

    private static Drawing heading(Comparison comparison, String side, Analysis analysis, double width) {
        String host = analysis.source().kind() == Source.Kind.SNAPSHOT
                ? analysis.source().machine().host()
                : "";
        String name = comparison.isWhatIf()
                ? comparison.heading(analysis)
                : side + comparison.name(analysis) + (host.isEmpty() ? "" : " (" + host + ")");
        return Poster.text(List.of(Legible.shortened(name, (int) (width / 8.5))), Face.STRONG, Ink.TEXT, width)
                .above(
                        Poster.text(
                                List.of(Verdict.of(analysis).headline()),
                                Face.BODY,
                                analysis.reaches(Severity.ERROR) ? Ink.NOT_FOUND : Ink.MUTED,
                                width),
                        0);
    }

    private static List<String> summary(Comparison comparison) {
        return comparison.differences().stream()
                .filter(difference -> !(difference.message().equals(comparison.headline())
                        || (difference.topic() == Difference.Topic.FINDING
                                && difference.message().endsWith(comparison.headline()))))
                .limit(DIFFERENCES)
                .map(difference -> difference.direction().glyph() + " " + Legible.shortened(difference.message(), 260))
                .toList();
    }
}
