package ldscope.diagram;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import ldscope.Internal;
import ldscope.diagram.paint.Badges;
import ldscope.diagram.paint.CardArt;
import ldscope.diagram.paint.LinkArt;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Face;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.sysroot.Mount;

/** The key to a picture: the three marks always, and whatever else occurs in it. */
public final class Legend {
    private static final double ROW = 22;
    private static final double GAP = 20;
    private static final Box SWATCH = new Box(0, -7, 26, 14);
    private static final Pen BORDER = Pen.solid(Ink.RESOLVED, 1);

    private final List<Figure> entries = new ArrayList<>();
    private final List<Sketch> sketches;

    private final boolean brief;

    private Legend(List<Sketch> sketches, boolean brief) {
        this.sketches = sketches;
        this.brief = brief;
        addLinks();
        addCards();
        addPrefixes();
    }

    /** The key to these sketches, in rows no wider than {@code width}. With none, the key to all there can be. */
    public static Drawing of(double width, Sketch... sketches) {
        return new Legend(List.of(sketches), false).inRows(width);
    }

    /** For the window, where rows are dear: only the marks that occur, and short paths. */
    @Internal
    public static Drawing brief(double width, List<Sketch> sketches) {
        return new Legend(sketches, true).inRows(width);
    }

    private Drawing inRows(double width) {
        List<Figure> placed = new ArrayList<>();
        double x = 0;
        double y = ROW / 2;
        for (Figure entry : entries) {
            if (x > 0 && x + entry.bounds().width() > width) {
                x = 0;
                y += ROW;
            }
            placed.add(entry.moved(x - entry.bounds().x(), y));
            x += entry.bounds().width() + GAP;
        }
        return new Drawing(placed, new Box(0, 0, width, y + ROW / 2));
    }

    private void addLinks() {
        Link plain = Link.plain("", "");
        addLink(plain, "needs");
        for (Status status : List.of(Status.NOT_FOUND, Status.DUPLICATED, Status.OPTIONAL_GPU, Status.UNKNOWN)) {
            if ((status != Status.UNKNOWN && !brief) || anyLink(link -> link.status() == status)) {
                addLink(new Link("", "", Link.Kind.NEEDED, status, false, Delta.SAME, List.of()), status.words());
            }
        }
        if (anyLink(link -> link.onChain() && link.status() == Status.RESOLVED)) {
            addLink(
                    plain.withChain(true),
                    anyCard(card -> card.alarm() != Alarm.NONE) ? "leads to a problem" : "led to a problem");
        }
        if (anyLink(link -> link.kind() == Link.Kind.PLUGIN && !link.observed())) {
            addLink(plain.as(Link.Kind.PLUGIN), "opens at run time");
        }
        if (anyLink(Link::observed)) {
            addLink(plain.as(Link.Kind.PLUGIN).seen(true), "seen to open");
        }
        if (anyLink(link -> link.kind() == Link.Kind.INFERRED)) {
            addLink(plain.as(Link.Kind.INFERRED), "may open");
        }
        if (anyLink(link -> link.kind() == Link.Kind.REQUIRED)) {
            addLink(plain.as(Link.Kind.REQUIRED), "comes with");
        }
    }

    private void addLink(Link link, String words) {
        Status status = link.status();
        Point end = new Point(status == Status.RESOLVED ? 28 : 60, 0);
        List<Shape> shapes = new ArrayList<>(LinkArt.figure(link, List.of(Point.ORIGIN, end), Flow.FREE, false)
                .shapes());
        if (status != Status.RESOLVED) {
            shapes.addAll(Badges.of(status, status.glyph(), new Point(26, 0)));
        }
        add(shapes, words);
    }

    private void addCards() {
        if (anyCard(card -> card.standing().subject() && card.concern() == Alarm.NONE)) {
            add(List.of(CardArt.outline(Card.Form.PACKAGE, SWATCH, Ink.PAPER, CardArt.SUBJECT_PEN)), "main package");
        }
        for (Card.Form form : List.of(Card.Form.PROGRAM, Card.Form.LIBRARY, Card.Form.PLUGIN, Card.Form.MODULE)) {
            if (anyCard(card -> card.form() == form) && (form != Card.Form.MODULE || !sketches.isEmpty())) {
                add(
                        List.of(CardArt.outline(form, SWATCH, Ink.PAPER, BORDER)),
                        form == Card.Form.MODULE
                                ? "extension module"
                                : form.name().toLowerCase(Locale.ROOT));
            }
        }
        if (anyCard(card -> card.folded()
                && card.standing().brought().isEmpty()
                && card.form().compareTo(Card.Form.PACKAGE) < 0)) {
            Shape plate = new Shape.Plate(SWATCH.moved(0, -1), 3, Ink.PAPER, BORDER);
            add(List.of(plate.moved(3, 3), plate), "several, folded");
        }
        if (anyCard(card -> !card.ghosts().isEmpty())) {
            add(List.of(new Shape.Plate(SWATCH, 3, Ink.PAPER, CardArt.GHOST_PEN)), "another copy, not loaded");
        }
        if (anyCard(Card::hasQuietCopy)) {
            add(Badges.quietCopy(Point.ORIGIN), "shadows a copy, harmlessly");
        }
        for (Alarm alarm : List.of(Alarm.ERROR, Alarm.WARNING)) {
            if (anyCard(card -> card.concern() == alarm)) {
                add(Badges.of(alarm, Point.ORIGIN), alarm.words());
            }
        }
        for (Delta delta : List.of(Delta.ADDED, Delta.REMOVED, Delta.CHANGED)) {
            if (anyCard(card -> card.delta() == delta) || anyLink(link -> link.delta() == delta)) {
                add(Badges.of(delta, Point.ORIGIN), delta.words());
            }
        }
    }

    private void addPrefixes() {
        record Tint(Ink ink, String prefix) {}
        List<Tint> tints = sketches.stream()
                .flatMap(sketch -> sketch.prefixes().stream()
                        .filter(prefix ->
                                sketch.boxes().anyMatch(card -> sketch.tint(card.prefix()) == sketch.tint(prefix)))
                        .map(prefix -> new Tint(sketch.tint(prefix), prefix)))
                .filter(tint -> tint.ink() != Ink.TINT_0)
                .distinct()
                .toList();
        // Two sides' own installs share a tint, and their headings name them.
        List<Ink> inks = tints.stream().map(Tint::ink).toList();
        boolean inContainer = anyCard(card -> card.prefix().equals(Mount.HOST));
        for (Tint tint : tints) {
            if (Collections.frequency(inks, tint.ink) == 1) {
                String place = brief || inContainer
                        ? Card.place(tint.prefix, inContainer)
                        : Legible.shortened(tint.prefix, 40);
                add(List.of(new Shape.Plate(SWATCH, 3, tint.ink, Pen.solid(Ink.BORDER, 1))), place);
            }
        }
    }

    private void add(List<Shape> sample, String words) {
        List<Shape> shapes = new ArrayList<>(sample);
        double right = Figure.decoration("", sample).bounds().right();
        shapes.add(new Shape.Label(words, new Point(right + 6, 0), false, Face.SMALL, Ink.MUTED));
        entries.add(Figure.decoration("legend", shapes));
    }

    private boolean anyLink(Predicate<Link> test) {
        return sketches.isEmpty()
                || sketches.stream().flatMap(sketch -> sketch.links().stream()).anyMatch(test);
    }

    private boolean anyCard(Predicate<Card> test) {
        return sketches.isEmpty() || sketches.stream().flatMap(Sketch::boxes).anyMatch(test);
    }
}
