package ldscope.diagram.selection;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack;
import ldscope.compare.PackagePair;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.Status;
import ldscope.diagram.View;
import ldscope.packages.Project;

/** One view of a comparison: each side as it would be sketched alone, with its marks. A card has its counterpart's id. */
public record SketchPair(Sketch left, Sketch right) {
    /** Of the boxes of both sides, the share that must be on both for one layout to suit them. */
    private static final double ALIKE = 0.7;

    public static SketchPair of(Overlay overlay, View view, int boxes) {
        List<Atlas> sides = overlay.sides(view.filter());
        List<Sketch> both = SketchBuilder.isMap(view) && !(view.scope() instanceof Scope.OfPackage)
                ? SketchBuilder.maps(sides, view, boxes, overlay.changedBoxes(boxes / 2))
                : sides.stream().map(side -> alone(side, overlay, view, boxes)).toList();
        List<Sketch> marked = IntStream.of(0, 1)
                .mapToObj(i -> marked(heldAgainst(both.get(i), both.get(1 - i)), overlay, i == 1)
                        .tinted(overlay.tints(sides.get(i))))
                .toList();
        return new SketchPair(marked.get(0), marked.get(1));
    }

    /** Empty if the side lacks what the view is about. */
    private static Sketch alone(Atlas side, Overlay overlay, View view, int boxes) {
        Scope scope = view.scope();

        if (scope instanceof Scope.OfPackage asked) {
            Optional<Project> own = overlay.union().packages().files().keySet().stream()
                    .filter(box -> overlay.packageOf(box).stream()
                            .flatMap(PackagePair::members)
                            .anyMatch(member -> member.project().equals(asked.project())))
                    .filter(side.packages()::has)
                    .map(side.packages()::project)
                    .findFirst();
            if (own.isEmpty()) {
                return Sketch.EMPTY;
            }
            scope = new Scope.OfPackage(own.get(), asked.question());
        }
        if (side.cards().isEmpty() || !view.anchors().stream().allMatch(side::has)) {
            return Sketch.EMPTY;
        }
        return SketchBuilder.sketch(side, view.withScope(scope), boxes);
    }

    private static Map<String, Card> byId(Sketch sketch) {
        return sketch.boxes().collect(Collectors.toMap(Card::id, card -> card, (one, other) -> one));
    }

    /**
     * One side, adjusted to be read beside the other. A file that lies on both, and that only the other loads, is left out. An
     * arrow that fails there is drawn here too, even if others imply it.
     */
    private static Sketch heldAgainst(Sketch own, Sketch other) {
        Set<String> idle = own.cards().stream()
                .filter(card -> !card.folded()
                        && card.alarm() == Alarm.NONE
                        && card.delta() != Delta.SAME
                        && other.links().stream().anyMatch(link -> link.to().equals(card.id()))
                        && own.links().stream().noneMatch(link -> link.touches(card.id())))
                .map(Card::id)
                .collect(Collectors.toSet());
        Predicate<Link> failsThere = link -> other.link(link.id())
                .filter(theirs -> theirs.status() == Status.NOT_FOUND)
                .isPresent();
        List<Link> restored = own.latent().stream().filter(failsThere).toList();
        return new Sketch(
                own.cards().stream().filter(card -> !idle.contains(card.id())).toList(),
                Stream.concat(own.links().stream(), restored.stream()).toList(),
                own.prefixes(),
                own.omission().but(restored.size()),
                own.frames(),
                own.latent().stream()
                        .filter(link ->
                                !idle.contains(link.from()) && !idle.contains(link.to()) && !failsThere.test(link))
                        .toList());
    }

    private static Sketch marked(Sketch sketch, Overlay overlay, boolean isRight) {
        UnaryOperator<Card> mark = card -> {
            Delta ofFrame = overlay.change(card.frame());
            if (ofFrame != Delta.CHANGED && card.delta() == ofFrame && ofFrame != Delta.SAME) {
                // Its frame has the badge.
                return card.withDelta(Delta.SAME);
            } else if (card.form() == Card.Form.MISSING && card.folded()) {
                return card.withDelta(Delta.SAME);
            } else if (card.delta() == Delta.CHANGED
                    && card.caption().isEmpty()
                    && card.frame().isEmpty()
                    && overlay.isElsewhere(card.id())) {
                return card.withCaption(overlay.union().place(card.prefix()));
            }
            return overlay.packageOf(card.id())
                    .filter(PackagePair::isChanged)
                    .map(pair -> card.withDelta(overlay.change(card.id())).withVersion(version(card, pair, isRight)))
                    .orElse(card);
        };
        return changed(sketch, mark, link -> link);
    }

    /** Where the other side has no box to hold it against, or one that reads the same, it says what has changed. */
    private static String version(Card card, PackagePair pair, boolean isRight) {
        if (pair.fate() == PackagePair.Fate.OTHER_BUILD
                && isRight
                && pair.before().equals(pair.after())) {
            return (card.version() + " rebuilt").strip();
        }
        return pair.fate() == PackagePair.Fate.OTHER_VERSION && pair.members().count() < 2
                ? pair.versions()
                : card.version();
    }

    private static Sketch changed(Sketch sketch, UnaryOperator<Card> card, UnaryOperator<Link> link) {
        return new Sketch(
                sketch.cards().stream().map(card).toList(),
                sketch.links().stream().map(link).toList(),
                sketch.prefixes(),
                sketch.omission(),
                sketch.frames().stream().map(card).toList(),
                sketch.latent().stream().map(link).toList());
    }

    /** Whether one layout suits both: they share most boxes, and no arrow would have to go round one that its side lacks. */
    public boolean areAlike() {
        Set<String> shared =
                byId(left).keySet().stream().filter(byId(right)::containsKey).collect(Collectors.toSet());
        long all = left.boxes().count() + right.boxes().count() - shared.size();
        return elsewhere().isEmpty()
                && shared.size() >= ALIKE * all
                && Stream.concat(left.links().stream(), right.links().stream())
                        .allMatch(link -> shared.contains(link.from()));
    }

    /** The cards that lie in different packages on the two sides, as a library does that a variable has replaced. */
    private Set<String> elsewhere() {
        Map<String, Card> theirs = byId(right);
        return left.cards().stream()
                .filter(card -> theirs.containsKey(card.id())
                        && !theirs.get(card.id()).frame().equals(card.frame()))
                .map(Card::id)
                .collect(Collectors.toSet());
    }

    /** The right, with traces of what only the left has, and both versions of a package. */
    public Sketch overlaid(Overlay overlay) {
        // A file that has changed its package is drawn in both, so each needs an id of its own.
        Set<String> elsewhere = elsewhere();
        UnaryOperator<String> id = own -> elsewhere.contains(own) ? SharedIds.apart(own) : own;
        Sketch before = changed(
                left,
                card -> elsewhere.contains(card.id())
                        ? card.as(id.apply(card.id())).withDelta(Delta.REMOVED)
                        : card,
                link -> link.between(id.apply(link.from()), id.apply(link.to())));
        Map<String, Card> old = byId(before);
        Map<String, Card> now = byId(right);
        UnaryOperator<Card> both = card -> overlay.packageOf(card.id())
                .filter(pair -> pair.fate() == PackagePair.Fate.OTHER_VERSION && old.containsKey(card.id()))
                .map(pair -> card.withVersion(
                        pair.members().count() < 2
                                ? pair.versions()
                                : version(pair.left()) + " → " + version(pair.right())))
                .orElse(card);
        // What the right has too, only out of sight, has not gone.
        Predicate<Card> gone = card -> !now.containsKey(card.id())
                && card.form() != Card.Form.REST
                && (card.delta() == Delta.REMOVED
                        || card.alarm() != Alarm.NONE
                        || overlay.change(card.frame()) == Delta.REMOVED);
        List<Card> cards = Stream.concat(
                        right.cards().stream(),
                        before.cards().stream().filter(gone).map(Card::removed))
                .map(both)
                .toList();
        Set<String> holding = cards.stream().map(Card::frame).collect(Collectors.toSet());
        Set<String> framed = right.frames().stream().map(Card::id).collect(Collectors.toCollection(HashSet::new));
        // A package may be a frame on one side only.
        List<Card> frames = Stream.concat(
                        right.frames().stream(),
                        before.frames().stream()
                                .filter(frame -> holding.contains(frame.id()) && framed.add(frame.id()))
                                .map(frame -> now.getOrDefault(frame.id(), frame.removed())))
                .map(both)
                .toList();
        Set<String> all =
                Stream.concat(cards.stream().map(Card::id), framed.stream()).collect(Collectors.toSet());
        Stream<Link> lost = before.links().stream()
                .filter(link -> right.link(link.id()).isEmpty()
                        && all.containsAll(List.of(link.from(), link.to()))
                        && (link.delta() == Delta.REMOVED
                                || !now.containsKey(link.from())
                                || !now.containsKey(link.to())))
                .map(Link::removed);
        return new Sketch(
                cards.stream().filter(card -> !framed.contains(card.id())).toList(),
                Stream.concat(right.links().stream(), lost).toList(),
                right.prefixes(),
                right.omission(),
                frames,
                right.latent());
    }

    private static String version(Optional<Stack.Member> side) {
        return side.map(member -> member.project().version())
                .filter(version -> !version.isEmpty())
                .orElse("?");
    }
}
