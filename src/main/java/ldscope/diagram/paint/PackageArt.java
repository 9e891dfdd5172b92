package ldscope.diagram.paint;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Slot;
import ldscope.drawing.Box;
import ldscope.drawing.Face;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;

/** The size and the shapes of a package: its box, its frame when it is open, and the line for the rest. */
public final class PackageArt {
    static final double RADIUS = 9;
    private static final double PADDING = 10;
    private static final double OPENER = 13;
    private static final double LINE = 14;
    private static final int MAX_CHARACTERS = 30;

    private PackageArt() {}

    static boolean draws(Card card) {
        return card.form() == Card.Form.PACKAGE
                || card.form() == Card.Form.REST
                || (card.form() == Card.Form.MISSING
                        && !card.standing().brought().isEmpty());
    }

    /** Whether it has a sign to open or close it by. */
    public static boolean opens(Card card) {
        return card.form() == Card.Form.REST
                || (card.form() == Card.Form.PACKAGE && card.frame().isEmpty());
    }

    static Slot slot(Card card) {
        double first = Face.STRONG.width(label(card))
                + (after(card).isEmpty() ? 0 : 5 + Face.BODY.width(after(card)))
                + (opens(card) ? OPENER : 0);
        return new Slot(
                card.id(),
                Math.ceil(lines(card).stream().mapToDouble(Face.SMALL::width).reduce(first, Math::max) + 2 * PADDING),
                26 + LINE * lines(card).size(),
                0);
    }

    static Figure closed(Card card, Box box, Ink tint) {
        boolean hollow = card.form() != Card.Form.PACKAGE || card.delta() == Delta.REMOVED;
        Ink fill = hollow ? Ink.PAPER : tint;
        List<Shape> shapes = new ArrayList<>(List.of(new Shape.Plate(
                box,
                RADIUS,
                fill,
                card.form() == Card.Form.REST && card.alarm() == Alarm.NONE
                        ? Pen.solid(Ink.CROWD, 1)
                        : CardArt.pen(card))));
        shapes.addAll(heading(card, box, true));
        shapes.add(new Shape.Banner(card.label(), box, fill));
        shapes.addAll(Badges.of(card.concern(), new Point(box.right() - 3, box.y() + 1)));
        return new Figure(card.id(), CardArt.classes(card), card.hint(), shapes);
    }

    /** Its files carry the alarms, so the frame stays quiet unless a fault stops it. */
    public static Figure frame(Card card, Box box, Ink tint) {
        List<Shape> shapes = new ArrayList<>(List.of(new Shape.Plate(box, RADIUS, tint, framePen(card))));
        shapes.addAll(heading(card, heading(card, box), !card.standing().opened()));
        shapes.addAll(Badges.of(card.stopped(), new Point(box.right() - 1, box.y() - 1)));
        return new Figure(card.id(), CardArt.classes(card) + " open", card.hint(), shapes);
    }

    private static Pen framePen(Card card) {
        if (card.stopped() != Alarm.NONE) {
            return Pen.solid(card.stopped().ink(), 2);
        } else if (card.delta() != Delta.SAME) {
            return Pen.solid(card.delta().lineInk(), 1.2);
        }
        return card.standing().subject() ? CardArt.SUBJECT_PEN : Pen.solid(Ink.BORDER, 1.2);
    }

    /** The part of a frame that its words cover. */
    public static Box heading(Card frame, Box box) {
        Slot heading = slot(frame);
        return new Box(box.x(), box.y(), heading.width(), heading.height());
    }

    /** Painted over the files in a frame. */
    public static Figure banner(Card frame, Box box) {
        return Figure.decoration("banner", List.of(new Shape.Banner(frame.label(), box, Ink.PAPER)));
    }

    /** Where a click opens or closes it. */
    public static Box opener(Card card, Box box, boolean open) {
        return card.form() == Card.Form.REST && !open ? box : new Box(box.x(), box.y(), PADDING + OPENER + 5, 28);
    }

    private static List<Shape> heading(Card card, Box box, boolean closed) {
        List<Shape> shapes = new ArrayList<>();
        List<String> lines = lines(card);
        double y = box.centre().y() - LINE * lines.size() / 2;
        double x = box.x() + PADDING;
        if (opens(card)) {
            Point at = new Point(x + 3, y);
            shapes.add(new Shape.Polygon(
                    closed
                            ? List.of(at.plus(-2.5, -4), at.plus(3.5, 0), at.plus(-2.5, 4))
                            : List.of(at.plus(-4, -2.5), at.plus(4, -2.5), at.plus(0, 3.5)),
                    Ink.MUTED,
                    null));
            x += OPENER;
        }
        boolean faint = card.form() == Card.Form.REST || card.delta() == Delta.REMOVED;
        Ink ink = card.form() == Card.Form.MISSING && !faint ? card.status().ink() : faint ? Ink.MUTED : Ink.TEXT;
        shapes.add(new Shape.Label(label(card), new Point(x, y), false, Face.STRONG, ink));
        if (!after(card).isEmpty()) {
            shapes.add(new Shape.Label(
                    after(card),
                    new Point(x + Face.STRONG.width(label(card)) + 5, y),
                    false,
                    Face.BODY,
                    card.delta() == Delta.CHANGED ? Ink.CHANGED : ink));
        }
        for (int i = 0; i < lines.size(); i++) {
            shapes.add(new Shape.Label(
                    lines.get(i),
                    new Point(box.x() + PADDING, y + 1.5 + LINE * (i + 1)),
                    false,
                    Face.SMALL,
                    i == 0 ? card.stopped().ink() : Ink.MUTED));
        }
        shapes.addAll(Badges.of(card.delta(), new Point(box.x() + 2, box.y())));
        return shapes;
    }

    /** Those under its name. */
    private static List<String> lines(Card card) {
        return card.form() == Card.Form.REST
                ? List.of()
                : Stream.of(card.caption(), card.standing().brought())
                        .filter(line -> !line.isEmpty())
                        .toList();
    }

    private static String label(Card card) {
        return Legible.shortened(card.label(), MAX_CHARACTERS);
    }

    private static String after(Card card) {
        return Legible.shortened(
                card.form() == Card.Form.REST ? card.caption() : card.version(),
                card.form() == Card.Form.REST ? 44 : MAX_CHARACTERS);
    }
}
