package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.PackagePair;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.diagram.View;
import ldscope.graph.Node;
import ldscope.packages.Prefixes;
import ldscope.sysroot.PosixPath;

/** The atlases of two sides under shared ids, marked as their {@link Comparison} says. A what-if is one of these too. */
public final class Overlay {
    private final Comparison comparison;
    private final Atlas left;
    private final Atlas right;
    private final Atlas union;

    /** By the id of their box, the main ones first. */
    private final Map<String, PackagePair> packages = new LinkedHashMap<>();

    public Overlay(Comparison comparison, SharedIds ids, Atlas before, Atlas after) {
        this.comparison = comparison;
        Map<String, String> boxes = new HashMap<>();
        for (PackagePair pair : comparison.packages()) {
            Optional<String> old = box(pair.left(), before);
            box(pair.right(), after).or(() -> old).ifPresent(shared -> {
                packages.put(shared, pair);
                old.ifPresent(own -> boxes.put(own, shared));
            });
        }
        Atlas one = renamed(
                before,
                comparison.left(),
                ids::ofLeft,
                boxes,
                card -> alone(card, after, comparison.right(), Delta.REMOVED));
        Atlas other = renamed(
                after,
                comparison.right(),
                id -> id,
                Map.of(),
                card -> alone(card, before, comparison.left(), Delta.ADDED));
        left = withArrowsMarked(one, other, Delta.REMOVED);
        right = withArrowsMarked(other, one, Delta.ADDED);
        Map<String, Card> cards = new LinkedHashMap<>();
        Map<String, Link> links = new LinkedHashMap<>();
        Map<String, Atlas.Traits> traits = new HashMap<>();
        for (Atlas side : List.of(right, left)) {
            side.cards().forEach(card -> cards.putIfAbsent(card.id(), card));
            side.traits().forEach(traits::putIfAbsent);
            side.graph().edgeSet().forEach(link -> links.putIfAbsent(link.id(), link));
        }
        union = new Atlas(cards.values(), links.values(), List.of(), traits);
    }

    /** What becomes of a card that is no node, such as a file that is damaged here and whole on the other side. */
    private static Delta alone(Card card, Atlas other, Analysis otherSide, Delta ofOneSide) {
        if (other.has(card.id())) {
            return Delta.SAME;
        }
        return card.id().startsWith("/") && otherSide.sysroot().file(card.id()).isPresent() ? Delta.CHANGED : ofOneSide;
    }

    private static Optional<String> box(Optional<Stack.Member> side, Atlas atlas) {
        return side.stream()
                .flatMap(member -> member.files().stream())
                .map(Node::id)
                .filter(atlas::has)
                .findFirst()
                .map(file -> atlas.traits(file).box());
    }

    /** The left and the right. */
    public List<Atlas> sides(View.Filter filter) {
        if (!filter.changedOnly()) {
            return List.of(left, right);
        }
        Set<String> kept = new HashSet<>();
        for (Atlas side : List.of(left, right)) {
            side.packages().files().forEach((box, files) -> {
                List<String> changed = files.stream()
                        .filter(file -> file.delta() != Delta.SAME || change(box) != Delta.SAME)
                        .map(Card::id)
                        .toList();
                kept.addAll(changed);
                changed.stream().limit(1).forEach(file -> kept.addAll(side.wayTo(file, side::isProgram)));
            });
            side.troubles().stream()
                    .filter(trouble -> trouble.chain().stream().anyMatch(kept::contains))
                    .forEach(trouble -> kept.addAll(trouble.chain()));
        }
        return Stream.of(left, right)
                .map(side -> new Atlas(
                        side.cards().stream()
                                .filter(card -> kept.contains(card.id()))
                                .toList(),
                        side.graph().edgeSet(),
                        side.troubles().stream()
                                .filter(trouble -> trouble.chain().stream().anyMatch(kept::contains))
                                .toList(),
                        side.traits()))
                .toList();
    }

    /** All that either side has, to look things up in. It is never drawn, since no process is like it. */
    public Atlas union() {
        return union;
    }

    Optional<PackagePair> packageOf(String box) {
        return Optional.ofNullable(packages.get(box));
    }

    /** Whether the sides have this card from different installs, apart from each one's own. */
    boolean isElsewhere(String card) {
        return left.has(card)
                && right.has(card)
                && !left.card(card).prefix().equals(right.card(card).prefix())
                && !(left.card(card).prefix().equals(left.home())
                        && right.card(card).prefix().equals(right.home()));
    }

    Delta change(String box) {
        return Delta.of(packageOf(box).flatMap(PackagePair::change));
    }

    /** The boxes that a map has to show: all that differ if there is room, or else the main ones. A fault that differs comes before them. */
    Set<String> changedBoxes(int most) {
        if (comparison.differences().stream().anyMatch(it -> it.harm().isPresent() || it.cures())) {
            return Set.of();
        }
        Set<String> all = new LinkedHashSet<>();
        packages.keySet().stream().filter(box -> change(box) != Delta.SAME).forEach(all::add);
        union.cards().stream()
                .filter(card -> card.delta() != Delta.SAME && card.form() != Card.Form.MISSING)
                .forEach(card -> all.add(union.traits(card.id()).box()));
        return all.size() <= most
                ? all
                : all.stream()
                        .filter(box -> change(box) != Delta.SAME
                                && packageOf(box).filter(PackagePair::isNotable).isPresent())
                        .limit(most)
                        .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Two installs are told apart by their sides, so each has the first tint, and any other install the same on both. */
    List<String> tints(Atlas side) {
        return Stream.concat(
                        Stream.of(side.home()),
                        Stream.of(right, left)
                                .flatMap(one -> one.environments().stream())
                                .distinct()
                                .filter(prefix -> Stream.of(left, right)
                                        .noneMatch(one -> PosixPath.isWithin(prefix, one.home()))))
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM))
                .toList();
    }

    /** An install shadows the system's libraries by the dozen, and those marks would drown the differences. */
    private Atlas renamed(
            Atlas atlas,
            Analysis side,
            UnaryOperator<String> id,
            Map<String, String> boxes,
            Function<Card, Delta> ofNoNode) {
        Predicate<Card> harmless = card -> card.status() == Status.DUPLICATED && card.alarm() == Alarm.NONE;
        List<Card> cards = new ArrayList<>();
        Map<String, Atlas.Traits> traits = new HashMap<>();
        for (Card card : atlas.cards()) {
            String shared = id.apply(card.id());
            Card renamed = (harmless.test(card) ? card.unmarked() : card).as(shared);
            cards.add(renamed.withDelta(side.graph()
                    .node(card.id())
                    .map(node -> Delta.of(comparison.change(node)))
                    .orElseGet(() -> ofNoNode.apply(card))));
            Atlas.Traits own = atlas.traits(card.id());
            traits.put(shared, own.in(boxes.getOrDefault(own.box(), own.box())));
        }
        return new Atlas(
                cards,
                atlas.graph().edgeSet().stream()
                        .map(link -> link.status() == Status.DUPLICATED && harmless.test(atlas.card(link.to()))
                                ? link.quiet()
                                : link)
                        .map(link -> link.between(id.apply(link.from()), id.apply(link.to())))
                        .toList(),
                atlas.troubles().stream()
                        .map(trouble -> new Atlas.Trouble(
                                trouble.alarm(),
                                trouble.chain().stream().map(id).toList(),
                                trouble.others().stream().map(id).toList()))
                        .toList(),
                traits);
    }

    /** Where a card at either end has the badge, the arrow needs none. */
    private static Atlas withArrowsMarked(Atlas own, Atlas other, Delta alone) {
        List<Link> links = own.graph().edgeSet().stream()
                .map(link -> {
                    boolean told = !other.has(link.from())
                            || other.card(link.from()).form() == Card.Form.MISSING
                            || (other.card(link.from()).alarm() == Alarm.ERROR
                                    && other.graph().outDegreeOf(link.from()) == 0)
                            || own.card(link.to()).delta() != Delta.SAME;
                    return told || other.graph().containsEdge(link.from(), link.to()) ? link : link.withDelta(alone);
                })
                .toList();
        return new Atlas(own.cards(), links, own.troubles(), own.traits());
    }
}
