package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Status;

/**
 * Two atlases under shared ids, each marked with how it differs, and their union. Whatever is chosen, folded and placed
 * is done for both at once, so that a library has the same place on both sides. A what-if is one of these too.
 */
public final class Overlay {
    private final Atlas left;
    private final Atlas right;
    private final Atlas union;
    private final Predicate<String> onBothSides;

    /**
     * Lays one over the other.
     *
     * @param sharedId for a card of the left, the id of its counterpart, or one that the right does not have
     * @param changed the shared ids of the cards that are known to be another file now
     * @param onBothSides whether both sides have the package of this title, be it only inside another
     */
    public Overlay(
            Atlas before,
            Atlas after,
            UnaryOperator<String> sharedId,
            Set<String> changed,
            Predicate<String> onBothSides) {
        this.onBothSides = onBothSides;
        Atlas one = renamed(before, sharedId, boxes(before, after));
        Atlas other = renamed(after, id -> id, Map.of());
        left = marked(one, other, changed, Delta.REMOVED);
        right = marked(other, one, changed, Delta.ADDED);
        Map<String, Card> cards = new LinkedHashMap<>();
        Map<String, Link> links = new LinkedHashMap<>();
        Map<String, Atlas.Traits> traits = new HashMap<>();
        for (Atlas side : List.of(right, left)) {
            side.cards().forEach(card -> {
                cards.putIfAbsent(card.id(), side == right ? card : card.removed());
                traits.putIfAbsent(card.id(), side.traits(card.id()));
            });
            side.graph()
                    .edgeSet()
                    .forEach(link -> links.putIfAbsent(
                            link.id(), side == right ? link : link.removed().withDelta(link.delta())));
        }
        union = new Atlas(
                cards.values(),
                links.values(),
                Stream.concat(right.troubles().stream(), left.troubles().stream())
                        .sorted(Comparator.comparing(Atlas.Trouble::alarm).reversed())
                        .toList(),
                traits);
    }

    boolean isOnBothSides(String title) {
        return onBothSides.test(title);
    }

    public Atlas left() {
        return left;
    }

    public Atlas right() {
        return right;
    }

    public Atlas union() {
        return union;
    }

    /** A package's counterpart has its title, and its prefix too where several do. */
    private static Map<String, String> boxes(Atlas before, Atlas after) {
        Map<String, String> counterparts = new HashMap<>();
        Set<String> taken = new HashSet<>(before.packages().files().keySet());
        Map<String, List<Card>> candidates = after.packages().files();
        before.packages().files().forEach((box, files) -> {
            String title = before.traits(files.get(0).id()).project().title();
            candidates.entrySet().stream()
                    .filter(other -> !candidates.containsKey(box)
                            && !taken.contains(other.getKey())
                            && after.traits(other.getValue().get(0).id())
                                    .project()
                                    .title()
                                    .equals(title))
                    .max(Comparator.comparingInt(other -> other.getValue().size()))
                    .ifPresent(other -> {
                        counterparts.put(box, other.getKey());
                        taken.add(other.getKey());
                    });
        });
        return counterparts;
    }

    /** An install shadows the system's libraries by the dozen, and those marks would drown the differences. */
    private static Atlas renamed(Atlas atlas, UnaryOperator<String> id, Map<String, String> boxes) {
        Predicate<Card> harmless = card -> card.status() == Status.DUPLICATED && card.alarm() == Alarm.NONE;
        Map<String, Card> cards = new LinkedHashMap<>();
        Map<String, Atlas.Traits> traits = new HashMap<>();
        for (Card card : atlas.cards()) {
            String shared = id.apply(card.id());
            // A name that was missing takes the place of the unused file that now answers to it.
            if (!cards.containsKey(shared) || card.form() == Card.Form.MISSING) {
                cards.put(
                        shared,
                        harmless.test(card)
                                ? card.as(shared, Status.RESOLVED).withGhosts(List.of())
                                : card.as(shared, card.status()));
                Atlas.Traits own = atlas.traits(card.id());
                traits.put(shared, own.in(boxes.getOrDefault(own.box(), own.box())));
            }
        }
        Map<String, Link> links = new LinkedHashMap<>();
        for (Link link : atlas.graph().edgeSet()) {
            Link shared = (link.status() == Status.DUPLICATED && harmless.test(atlas.card(link.to()))
                            ? link.quiet()
                            : link)
                    .between(id.apply(link.from()), id.apply(link.to()));
            if (!shared.from().equals(shared.to())) {
                links.merge(shared.id(), shared, Link::merged);
            }
        }
        return new Atlas(
                cards.values(),
                links.values(),
                atlas.troubles().stream()
                        .map(trouble -> new Atlas.Trouble(
                                trouble.alarm(),
                                trouble.chain().stream().map(id).toList(),
                                trouble.others().stream().map(id).toList()))
                        .toList(),
                traits);
    }

    private static Atlas marked(Atlas own, Atlas other, Set<String> changed, Delta alone) {
        Function<String, Delta> delta = id -> !other.has(id)
                ? alone
                : changed.contains(id)
                                || own.card(id).alarm() != other.card(id).alarm()
                                || own.card(id).status() != other.card(id).status()
                        ? Delta.CHANGED
                        : Delta.SAME;
        List<Link> links = new ArrayList<>();
        for (Link link : own.graph().edgeSet()) {
            // Where a card at either end has the badge, the arrow needs none.
            boolean told = !other.has(link.from())
                    || other.card(link.from()).form() == Card.Form.MISSING
                    || delta.apply(link.to()) != Delta.SAME;
            Link theirs = other.graph().getEdge(link.from(), link.to());
            links.add(link.withDelta(
                            told
                                    ? Delta.SAME
                                    : theirs == null
                                            ? alone
                                            : theirs.status() == link.status() ? Delta.SAME : Delta.CHANGED)
                    .withChain(link.onChain() || (theirs != null && theirs.onChain())));
        }
        Map<String, Atlas.Traits> traits =
                own.cards().stream().collect(Collectors.toMap(Card::id, card -> own.traits(card.id())));
        return new Atlas(
                own.cards().stream()
                        .map(card -> card.withDelta(delta.apply(card.id())))
                        .toList(),
                links,
                own.troubles(),
                traits);
    }
}
