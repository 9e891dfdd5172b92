package ldscope.diagram;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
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
        return Poster.of(title(comparison), lines, diagram);
    }

    /** Stacked, the left is above the right. */
    static Poster apart(Comparison comparison, DiagramPair pair, boolean stacked) {
        boolean whatIf = comparison.isWhatIf();
        Box both = pair.left().drawing().bounds().union(pair.right().drawing().bounds());
        Drawing left = headed(
                comparison,
                whatIf ? "Before" : "Left",
                comparison.left(),
                new Drawing(pair.left().drawing().figures(), both));
        Drawing right = headed(
                comparison,
                whatIf ? "After" : "Right",
                comparison.right(),
                new Drawing(pair.right().drawing().figures(), both));
        Box area = left.bounds();
        Point end = stacked ? new Point(area.width(), 0) : new Point(0, area.height());
        Drawing rule = Drawing.of(List.of(Figure.decoration(
                "rule", List.of(Shape.Curve.straight(Point.ORIGIN, end, Pen.solid(Ink.BORDER, 1))))));
        Drawing body = stacked
                ? left.above(rule, 4).above(right, 10)
                : left.leftOf(rule, 14).leftOf(right, 18);

        return new Poster(
                title(comparison),
                summary(comparison),
                body,
                List.of(pair.left().sketch(), pair.right().sketch()));
    }

    private static Drawing headed(Comparison comparison, String side, Analysis analysis, Drawing graph) {
        double width = Math.max(340, graph.bounds().width());
        String host = analysis.source().kind() == Source.Kind.SNAPSHOT
                ? analysis.source().machine().host()
                : "";
        int characters = (int) (width / 8.5);
        Drawing name = Poster.text(
                List.of(Legible.shortened(
                        side + ": " + comparison.name(analysis) + (host.isEmpty() ? "" : " (" + host + ")"),
                        characters)),
                Face.STRONG,
                Ink.TEXT,
                width);
        Drawing verdict = Poster.text(
                List.of(Legible.shortened(Verdict.of(analysis).headline(), characters)),
                Face.BODY,
                analysis.reaches(Severity.ERROR) ? Ink.NOT_FOUND : Ink.MUTED,
                width);
        return name.above(verdict, 0)
                .above(
                        new Drawing(
                                graph.figures(),
                                Box.centredOn(
                                        graph.bounds().centre(),
                                        width,
                                        graph.bounds().height())),
                        6);
    }

    private static String title(Comparison comparison) {
        return comparison.headline();
    }

    private static List<String> summary(Comparison comparison) {
        return comparison.differences().stream()
                .filter(difference -> !difference.message().equals(comparison.headline()))
                .limit(DIFFERENCES)
                .map(difference -> difference.direction().glyph() + " " + Legible.shortened(difference.message(), 260))
                .toList();
    }
}
