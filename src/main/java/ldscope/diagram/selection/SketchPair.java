package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Sketch;
import ldscope.diagram.View;
import ldscope.packages.Prefixes;
import ldscope.sysroot.PosixPath;

/** One view of a comparison: a sketch for each side, and one that lays the right over the left. */
public record SketchPair(Sketch left, Sketch right, Sketch overlaid) {
    public static SketchPair of(Overlay overlay, View view, int boxes) {
        if (!SketchBuilder.isMap(view)) {
            Sketch both = SketchBuilder.sketch(overlay.union(), view, boxes);
            return new SketchPair(part(both, overlay.left(), overlay), part(both, overlay.right(), overlay), both);
        }
        List<Sketch> maps = SketchBuilder.maps(List.of(overlay.left(), overlay.right()), view, boxes, Set.of());
        // Two installs are told apart by their sides, so each has the first tint.
        Sketch left = maps.get(0).tinted(tints(overlay.left(), overlay));
        Sketch right = maps.get(1).tinted(tints(overlay.right(), overlay));
        Sketch before = marked(withoutIdle(left, right), right, Delta.REMOVED, overlay);
        Sketch after = marked(withoutIdle(right, left), left, Delta.ADDED, overlay);
        return new SketchPair(before, after, overlaid(before, after));
    }

    private static List<String> tints(Atlas side, Overlay overlay) {
        List<String> homes = List.of(overlay.left().home(), overlay.right().home());
        return Stream.concat(
                        Stream.of(side.home()),
                        overlay.union().environments().stream()
                                .filter(prefix -> homes.stream().noneMatch(home -> PosixPath.isWithin(prefix, home))))
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM))
                .toList();
    }

    private static Map<String, Card> byId(Sketch sketch) {
        return sketch.boxes().collect(Collectors.toMap(Card::id, card -> card, (one, other) -> one));
    }

    /** A package has changed if its version has, or how it fares. */
    private static Sketch marked(Sketch own, Sketch other, Delta alone, Overlay overlay) {
        Map<String, Card> theirs = byId(other);
        UnaryOperator<Card> mark = card -> {
            Card counterpart = theirs.get(card.id());
            if (!card.frame().isEmpty() && card.delta() == alone && !theirs.containsKey(card.frame())) {
                // Its frame has the badge.
                return card.withDelta(Delta.SAME).withGhosts(List.of());
            } else if (card.form() == Card.Form.REST
                    || !card.folded()
                    || (card.project().isEmpty() && !card.frame().isEmpty())) {
                return card;
            }
            return card.withDelta(
                    counterpart == null
                            ? (card.project().isPresent()
                                            && overlay.isOnBothSides(card.label())
                                            && other.boxes()
                                                    .noneMatch(
                                                            box -> box.label().equals(card.label()))
                                    ? Delta.CHANGED
                                    : alone)
                            : counterpart.version().equals(card.version()) ? Delta.SAME : Delta.CHANGED);
        };
        return new Sketch(
                own.cards().stream().map(mark).toList(),
                own.links(),
                own.prefixes(),
                own.omitted(),
                own.frames().stream().map(mark).toList(),
                own.latent());
    }

    private static Sketch overlaid(Sketch before, Sketch after) {
        Map<String, Card> old = byId(before);
        Map<String, Card> now = byId(after);
        UnaryOperator<Card> both = card -> {
            Card was = old.get(card.id());
            return was == null
                            || card.form() == Card.Form.REST
                            || was.version().equals(card.version())
                            || card.delta() != Delta.CHANGED
                    ? card
                    : card.withVersion((was.version().isEmpty() ? "?" : was.version()) + " → "
                            + (card.version().isEmpty() ? "?" : card.version()));
        };
        List<Card> cards = Stream.concat(
                        after.cards().stream().map(both),
                        before.cards().stream()
                                .filter(card -> !now.containsKey(card.id()))
                                .map(Card::removed))
                .toList();
        Set<String> holding = cards.stream().map(Card::frame).collect(Collectors.toSet());
        // A package may be a frame on one side only, and a frame may have lost its files to another.
        List<Card> frames = Stream.concat(
                        after.frames().stream().map(both),
                        before.frames().stream()
                                .filter(frame -> after.frames().stream()
                                                .noneMatch(own -> own.id().equals(frame.id()))
                                        && holding.contains(frame.id()))
                                .map(frame -> both.apply(now.getOrDefault(frame.id(), frame.removed()))))
                .toList();
        Set<String> framed = frames.stream().map(Card::id).collect(Collectors.toSet());
        Set<String> all =
                Stream.concat(cards.stream().map(Card::id), framed.stream()).collect(Collectors.toSet());
        Stream<Link> gone = before.links().stream()
                .filter(link -> after.link(link.id()).isEmpty()
                        && all.contains(link.from())
                        && all.contains(link.to())
                        && (link.delta() == Delta.REMOVED
                                || !now.containsKey(link.from())
                                || !now.containsKey(link.to())))
                .map(Link::removed);
        return new Sketch(
                cards.stream().filter(card -> !framed.contains(card.id())).toList(),
                Stream.concat(after.links().stream(), gone).toList(),
                after.prefixes(),
                after.omitted(),
                frames,
                after.latent());
    }

    /** Without the files that only the other side loads here, though they lie on both. */
    private static Sketch withoutIdle(Sketch own, Sketch other) {

        List<Card> cards = own.cards().stream()
                .filter(card -> card.folded()
                        || card.delta() == Delta.SAME
                        || card.alarm() != Alarm.NONE
                        || other.links().stream().noneMatch(link -> link.to().equals(card.id()))
                        || own.links().stream().anyMatch(link -> link.touches(card.id())))
                .toList();
        Set<String> kept = Stream.concat(cards.stream(), own.frames().stream())
                .map(Card::id)
                .collect(Collectors.toSet());
        return new Sketch(
                cards,
                own.links(),
                own.prefixes(),
                own.omitted(),
                own.frames(),
                own.latent().stream()
                        .filter(link -> kept.contains(link.from()) && kept.contains(link.to()))
                        .toList());
    }

    /** One side's part of a sketch of the union, with its own names, marks and badges. */
    private static Sketch part(Sketch both, Atlas side, Overlay overlay) {
        Map<String, String> cardOf = new HashMap<>();
        List<Card> cards = new ArrayList<>();
        for (Card card : both.cards()) {
            own(card, side).ifPresent(own -> {
                cards.add(own);
                own.members().forEach(file -> cardOf.put(file, card.id()));
            });
        }
        Set<String> drawn = both.links().stream().map(Link::id).collect(Collectors.toSet());
        Map<String, Link> links = new LinkedHashMap<>();
        for (Link link : side.graph().edgeSet()) {
            String from = cardOf.getOrDefault(link.from(), "");
            String to = cardOf.getOrDefault(link.to(), "");
            if (drawn.contains(Link.id(from, to))) {
                links.merge(
                        Link.id(from, to),
                        from.equals(link.from()) && to.equals(link.to()) ? link : link.within(from, to),
                        Link::merged);
            }
        }
        // A name that is missing only for files out of sight would stand there with no reason.
        cards.removeIf(card ->
                card.form() == Card.Form.MISSING && links.values().stream().noneMatch(link -> link.touches(card.id())));
        return new Sketch(
                cards,
                List.copyOf(links.values()),
                tints(side, overlay),
                both.omitted(),
                both.frames().stream()
                        .flatMap(frame -> own(frame, side).stream())
                        .toList(),
                List.of());
    }

    private static Optional<Card> own(Card shared, Atlas side) {
        List<Card> files =
                shared.members().stream().filter(side::has).map(side::card).toList();
        if (files.isEmpty()) {
            return Optional.empty();
        } else if (!shared.folded()) {
            Card file = files.get(0).in(shared.frame());
            return Optional.of(
                    !shared.frame().isEmpty()
                            ? file.withGhosts(List.of())
                            : file.caption().isEmpty() && !PosixPath.isWithin(file.prefix(), side.home())
                                    ? file.withCaption(SketchBuilder.place(file.prefix()))
                                    : file);
        } else if (!shared.version().isEmpty() || shared.project().isPresent()) {
            return Optional.of(FoldedCards.ofPackage(
                    shared.id(),
                    side.traits(files.get(0).id()).project(),
                    files,
                    shared.caption().isEmpty() ? "" : FoldedCards.holdings(files, 1),
                    shared.project().isPresent()));
        }
        return Optional.of(
                FoldedCards.of(shared.id(), shared.form(), files, shared.label(), FoldedCards.holdings(files, 1)));
    }
}
