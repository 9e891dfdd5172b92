package ldscope.diagram.paint;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Flow;
import ldscope.diagram.Slot;
import ldscope.diagram.Status;
import ldscope.drawing.Box;
import ldscope.drawing.Face;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;

/** The size and the shapes of a card. */
public final class CardArt {
    private static final int MAX_CHARACTERS = 44;
    private static final double ONE_LINE = 28;
    private static final double IN_FRAME = 24;
    private static final double TWO_LINES = 39;
    private static final double GHOST_GAP = 6;
    public static final Pen GHOST_PEN = Pen.dashed(Ink.DUPLICATED, 1.2, 4.0, 3.0);

    public static final Pen SUBJECT_PEN = Pen.solid(Ink.CHAIN, 2);

    private CardArt() {}

    public static Slot slot(Card card) {
        if (PackageArt.draws(card)) {
            return PackageArt.slot(card);
        }
        double text = width(card.title(), face(card), card.caption());
        for (Card.Ghost ghost : card.ghosts()) {
            text = Math.max(text, width(ghost.label(), Face.BODY, ghost.caption()));
        }
        double padding = card.form() == Card.Form.LIBRARY || card.form() == Card.Form.MISSING ? 9 : 13;
        return new Slot(
                card.id(),
                Math.ceil(text + 2 * padding),
                !card.caption().isEmpty() || !card.ghosts().isEmpty()
                        ? TWO_LINES
                        : card.frame().isEmpty() ? ONE_LINE : IN_FRAME,
                card.ghosts().size() * (TWO_LINES + GHOST_GAP));
    }

    /** The room that its ghosts take if they lie beside it, not below. */
    public static double ghostsBeside(Slot slot) {
        return slot.below() / (TWO_LINES + GHOST_GAP) * (slot.width() + GHOST_GAP);
    }

    public static Figure figure(Card card, Box box, Ink tint, Flow flow, Delta badge) {
        if (PackageArt.draws(card)) {
            return PackageArt.closed(card, box, tint);
        }
        boolean missing = card.form() == Card.Form.MISSING;
        Ink fill = missing || card.form() == Card.Form.SETTING ? Ink.PAPER : tint;
        List<Shape> shapes = new ArrayList<>();
        if (card.folded()) {
            shapes.add(outline(card.form(), box.moved(3.5, 3.5), fill, Pen.solid(Ink.BORDER, 1)));
        }
        shapes.add(outline(card.form(), box, fill, pen(card)));
        shapes.addAll(text(
                card.title(),
                face(card),
                missing ? card.status().ink() : card.delta() == Delta.REMOVED ? Ink.MUTED : Ink.TEXT,
                card.caption(),
                card.alarm() == Alarm.ERROR ? Ink.NOT_FOUND : Ink.MUTED,
                box));
        shapes.addAll(ghosts(card, box, flow));
        Point corner = new Point(box.right() - 3, box.y() + 1);
        shapes.addAll(card.hasQuietCopy() ? Badges.quietCopy(corner.plus(-4, -3)) : Badges.of(card.alarm(), corner));
        shapes.addAll(Badges.of(badge, new Point(box.x() + 3, box.y())));
        return new Figure(card.id(), classes(card), card.hint(), shapes);
    }

    public static Shape outline(Card.Form form, Box box, Ink fill, Pen pen) {
        return switch (form) {
            case PROGRAM -> new Shape.Plate(box, box.height() / 2, fill, pen);
            case LIBRARY, MISSING -> new Shape.Plate(box, 3, fill, pen);
            case PACKAGE, REST -> new Shape.Plate(box, Math.min(PackageArt.RADIUS, box.height() / 3), fill, pen);
            case SETTING ->
                new Shape.Polygon(
                        List.of(
                                new Point(box.x() + 6, box.y()),
                                new Point(box.right(), box.y()),
                                new Point(box.right() - 6, box.bottom()),
                                new Point(box.x(), box.bottom())),
                        fill,
                        pen);
            case PLUGIN, MODULE -> new Shape.Polygon(cutCorners(box), fill, pen);
        };
    }

    private static List<Point> cutCorners(Box box) {
        double cut = Math.min(10, box.height() / 3);
        return List.of(
                new Point(box.x() + cut, box.y()),
                new Point(box.right() - cut, box.y()),
                new Point(box.right(), box.y() + cut),
                new Point(box.right(), box.bottom() - cut),
                new Point(box.right() - cut, box.bottom()),
                new Point(box.x() + cut, box.bottom()),
                new Point(box.x(), box.bottom() - cut),
                new Point(box.x(), box.y() + cut));
    }

    static Pen pen(Card card) {
        if (card.form() == Card.Form.MISSING) {
            return Pen.dashed(card.status().ink(), card.status() == Status.NOT_FOUND ? 2.4 : 1.5, 5.0, 3.0);
        } else if (card.status() != Status.RESOLVED && !card.hasQuietCopy()) {
            return Pen.solid(card.status().ink(), card.alarm() == Alarm.NONE ? 1.5 : 2.4);
        } else if (card.concern() != Alarm.NONE) {
            return Pen.solid(card.concern().ink(), card.alarm() == Alarm.NONE ? 1.3 : 2);
        } else if (card.delta() != Delta.SAME) {
            return Pen.solid(card.delta().lineInk(), 1.6);
        }
        return card.standing().subject() ? SUBJECT_PEN : Pen.solid(Ink.RESOLVED, 1);
    }

    private static Face face(Card card) {
        return card.alarm() == Alarm.NONE ? Face.BODY : Face.STRONG;
    }

    private static List<Shape> ghosts(Card card, Box winner, Flow flow) {
        List<Shape> shapes = new ArrayList<>();
        Box last = winner;
        for (Card.Ghost ghost : card.ghosts()) {
            boolean beside = flow == Flow.DOWN;
            Point joint = beside
                    ? new Point(last.right(), last.centre().y())
                    : new Point(last.centre().x(), last.bottom());
            last = beside
                    ? Box.centredOn(last.centre().plus(last.width() + GHOST_GAP, 0), last.width(), TWO_LINES)
                    : new Box(last.x(), last.bottom() + GHOST_GAP, last.width(), TWO_LINES);
            shapes.add(Shape.Curve.straight(
                    joint,
                    beside ? joint.plus(GHOST_GAP, 0) : joint.plus(0, GHOST_GAP),
                    Pen.solid(Ink.DUPLICATED, 1.2)));
            shapes.add(new Shape.Plate(last, 3, Ink.PAPER, GHOST_PEN));
            shapes.addAll(text(ghost.label(), Face.BODY, Ink.MUTED, ghost.caption(), Ink.MUTED, last));
        }
        return shapes;
    }

    private static List<Shape> text(String label, Face face, Ink ink, String caption, Ink captionInk, Box box) {
        if (caption.isEmpty()) {
            return List.of(new Shape.Label(shortened(label), box.centre(), true, face, ink));
        }
        return List.of(
                new Shape.Label(shortened(label), box.centre().plus(0, -7), true, face, ink),
                new Shape.Label(shortened(caption), box.centre().plus(0, 8.5), true, Face.SMALL, captionInk));
    }

    private static double width(String label, Face face, String caption) {
        return Math.max(face.width(shortened(label)), Face.SMALL.width(shortened(caption)));
    }

    private static String shortened(String text) {
        return Legible.shortened(text, MAX_CHARACTERS);
    }

    static String classes(Card card) {
        return ("node " + card.form().name().toLowerCase(Locale.ROOT) + " "
                        + card.delta().words())
                .strip();
    }
}
