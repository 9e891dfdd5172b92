package ldscope.diagram;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Face;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;

/** Sketches for tests and benchmarks, made without an analysis. */
public final class Sketches {
    private Sketches() {}

    /** Like an operating system: most nodes need a few others, and a few are needed by most. */
    public static Sketch system(int nodes, long seed) {
        Random random = new Random(seed);
        List<Card> cards = new ArrayList<>();
        Map<String, Link> links = new LinkedHashMap<>();
        for (int i = 0; i < nodes; i++) {
            boolean library = i < nodes / 2;
            String label = library ? "lib" + "x".repeat(random.nextInt(12)) + i + ".so.1" : "program" + i;
            cards.add(Card.plain("/" + i, library ? Card.Form.LIBRARY : Card.Form.PROGRAM, label));
            for (int needs = i == 0 ? 0 : 1 + random.nextInt(5); needs > 0; needs--) {
                int target = (int) (Math.min(i, nodes / 2) * Math.pow(random.nextDouble(), 3));
                Status status = random.nextInt(50) == 0 ? Status.values()[random.nextInt(5)] : Status.RESOLVED;
                Link link = new Link("/" + i, "/" + target, Link.Kind.NEEDED, status, false, Delta.SAME, List.of());
                links.put(link.id(), link);
            }
        }
        return new Sketch(cards, List.copyOf(links.values()), List.of(), "");
    }

    /** One link of each status, to cards with this label. */
    static Sketch everyStatus(String label) {
        List<Card> cards = new ArrayList<>(List.of(Card.plain("/app", Card.Form.PROGRAM, "app")));
        List<Link> links = new ArrayList<>();
        for (Status status : Status.values()) {
            String id = "/" + status + label;
            Card.Form form = status == Status.NOT_FOUND ? Card.Form.MISSING : Card.Form.LIBRARY;
            List<Card.Ghost> ghosts =
                    status == Status.DUPLICATED ? List.of(new Card.Ghost(id, label, label)) : List.of();
            cards.add(new Card(
                    id,
                    form,
                    List.of(id),
                    label,
                    label,
                    label,
                    status,
                    Alarm.NONE,
                    Delta.SAME,
                    ghosts,
                    List.of(label)));
            links.add(new Link("/app", id, Link.Kind.NEEDED, status, false, Delta.SAME, List.of(label)));
        }
        return new Sketch(cards, links, List.of(label), label);
    }

    /** The pairs of labels that run into each other. */
    public static List<String> overlappingLabels(Drawing drawing) {
        List<Shape.Label> labels = drawing.figures().stream()
                .flatMap(figure -> figure.shapes().stream())
                .filter(Shape.Label.class::isInstance)
                .map(Shape.Label.class::cast)
                .toList();
        List<Box> boxes = labels.stream().map(Shape.Label::bounds).toList();
        List<String> overlaps = new ArrayList<>();
        for (int i = 0; i < labels.size(); i++) {
            for (int j = 0; j < i; j++) {
                if (boxes.get(i).overlaps(boxes.get(j))) {
                    overlaps.add(labels.get(i).text() + " and " + labels.get(j).text());
                }
            }
        }
        return overlaps;
    }

    /** The words on boxes that an arrow runs through, be it drawn only while a box is selected. */
    static List<String> crossedLabels(Diagram diagram) {
        List<Point> onLines = diagram.sketch()
                .boxes()
                .flatMap(box -> diagram.linksOf(box.id()).stream())
                .distinct()
                .map(figure -> (Shape.Curve) figure.shapes().get(0))
                .flatMap(line -> IntStream.range(0, 50 * line.pieces()).mapToObj(step -> line.at(step / 50.0)))
                .toList();
        return diagram.sketch()
                .boxes()
                .flatMap(box -> diagram.figure(box.id()).orElseThrow().shapes().stream())
                .filter(shape -> shape instanceof Shape.Label label && label.face() != Face.TAG)
                .map(Shape.Label.class::cast)
                .filter(label -> onLines.stream().anyMatch(label.bounds().grown(-1)::contains))
                .map(Shape.Label::text)
                .toList();
    }
}
