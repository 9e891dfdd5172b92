package ldscope.diagram;

import java.util.ArrayList;
import java.util.List;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Face;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.source.Source;

/**
 * A picture that explains itself when sent to someone: a title, what it shows, the graph and its legend.
 *
 * @param summary paragraphs under the title
 * @param sketches what the body shows; several when it is a comparison, and none when it is no graph
 */
public record Poster(String title, List<String> summary, Drawing body, List<Sketch> sketches) {
    private static final double MIN_WIDTH = 700;
    private static final double MAX_TEXT_WIDTH = 1100;

    /** Trackers crop or shrink a picture beyond these proportions. */
    private static final double WIDEST = 2.39;

    private static final double TALLEST = 1.99;

    public static Poster of(String title, List<String> summary, Diagram diagram) {
        return new Poster(title, summary, diagram.drawing(), List.of(diagram.sketch()));
    }

    /** What was examined, and on which host: whoever is sent a picture does not know "this machine". */
    @Internal
    public static String origin(Analysis analysis) {
        String host = analysis.source().machine().host();
        if (host.isEmpty() || analysis.source().remote().isPresent()) {
            return analysis.reading();
        }
        return analysis.source().kind() == Source.Kind.THIS_MACHINE
                ? analysis.reading().replace("on this machine", "on the host " + host)
                : analysis.reading() + ", from the host " + host;
    }

    public Drawing drawing() {
        double width = Math.max(MIN_WIDTH, body.bounds().width());
        double textWidth = Math.min(width, MAX_TEXT_WIDTH);
        // Two sides leave out much the same, so one footer serves.
        List<String> omitted = sketches.stream()
                .map(Sketch::omitted)
                .skip(Math.max(0, sketches.size() - 1))
                .toList();
        Shape rule = Shape.Curve.straight(Point.ORIGIN, new Point(width, 0), Pen.solid(Ink.BORDER, 0.5));
        Drawing page = text(List.of(title), Face.TITLE, Ink.TEXT, textWidth)
                .above(text(summary, Face.BODY, Ink.TEXT, textWidth), 2)
                .above(centred(width), 10)
                .above(Drawing.of(List.of(Figure.decoration("rule", List.of(rule)))), 8)
                .above(sketches.isEmpty() ? Drawing.EMPTY : Legend.of(width, sketches.toArray(Sketch[]::new)), 6)
                .above(text(omitted, Face.SMALL, Ink.MUTED, textWidth), 3)
                .withMargin(20);
        Box area = page.bounds();
        return new Drawing(
                page.figures(),
                Box.centredOn(
                        area.centre(),
                        Math.max(area.width(), area.height() / TALLEST),
                        Math.max(area.height(), area.width() / WIDEST)));
    }

    private Drawing centred(double width) {
        return new Drawing(
                body.figures(),
                Box.centredOn(body.bounds().centre(), width, body.bounds().height()));
    }

    /** Paragraphs, wrapped to this width. */
    public static Drawing text(List<String> paragraphs, Face face, Ink ink, double width) {
        double lineHeight = 1.5 * face.size();
        List<Shape> lines = new ArrayList<>();
        for (String paragraph : paragraphs) {
            for (String line : face.wrap(paragraph, width)) {
                lines.add(new Shape.Label(line, new Point(0, (lines.size() + 0.5) * lineHeight), false, face, ink));
            }
        }
        List<Figure> figures = lines.isEmpty() ? List.of() : List.of(Figure.decoration("caption", lines));
        return new Drawing(figures, new Box(0, 0, width, lines.size() * lineHeight));
    }
}
