package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Scope;
import ldscope.diagram.Status;
import ldscope.diagram.View;
import org.jgrapht.Graph;
import org.jgrapht.graph.MaskSubgraph;

/** The files that a view is about: those that always get a card, and groups of others, which are cut to fit. */
final class ScopeFiles {
    /** Candidates that the summary tries. */
    private static final int MOST_TRIED = 60;

    private static final String ALONE = "";

    private final Atlas atlas;
    private final View view;

    /** Each with the name of its group. */
    private final Map<String, String> nodes = new LinkedHashMap<>();

    /** For a node that is shown for the sake of some processes only. */
    private final Map<String, ProcessSet> shownFor = new HashMap<>();

    /** Only the summary depends on the {@code most} cards that there is room for. */
    ScopeFiles(Atlas atlas, View view, int most) {
        this.atlas = atlas;
        this.view = view;
        Scope scope = view.scope();
        addAlone(view.anchors());
        if (scope instanceof Scope.Around around) {
            addNeighbours(around.node(), around.depth());
        } else if (scope instanceof Scope.UsersOf users) {

            // A host does not need its plugins, so the way up ends at one.
            addRings(
                    new MaskSubgraph<>(
                            atlas.reversed(),
                            node -> false,
                            link -> link.kind() != Link.Kind.NEEDED
                                    && !link.to().equals(users.node())),
                    users.node(),
                    Integer.MAX_VALUE,
                    "users");
        } else if (scope instanceof Scope.Between between) {

            addShortestWays(between.one(), between.other());
            addShortestWays(between.other(), between.one());
        } else if (scope instanceof Scope.Nodes chosen) {
            addAlone(chosen.chain());
            add(chosen.others(), "others");
            // After a what-if, the files that they load instead.
            addUnlessHubs(
                    links(link -> link.delta() != Delta.SAME && has(link.from()))
                            .map(Link::to)
                            .toList(),
                    "changed");
        } else if ((scope instanceof Scope.Summary || scope instanceof Scope.Problems)
                && view.filter().marks().isEmpty()) {
            addSummary(most);
        } else {
            add(nodes(card -> true), "all");
        }
        for (String node : view.expanded()) {
            addAlone(List.of(node));
            addNeighbours(node, 1);
        }
        view.hidden().stream()
                .filter(node -> atlas.has(node) && atlas.card(node).alarm() == Alarm.NONE)
                .forEach(nodes::remove);
        if (view.showsAll()) {
            nodes.replaceAll((node, group) -> ALONE);
        }
        // A name that no file has says nothing without one that asks for it.
        nodes.keySet().stream().filter(node -> atlas.card(node).form() == Card.Form.MISSING).toList().stream()
                .filter(name -> atlas.users(name).stream().noneMatch(this::has))
                .forEach(name -> add(atlas.users(name).stream().limit(1).toList(), "others"));
    }

    boolean has(String node) {
        return nodes.containsKey(node);
    }

    int size() {
        return nodes.size();
    }

    /** Cut at this level, or deeper, to about so many cards. */
    List<Card> cards(Cut.Level level, int most) {
        Map<String, List<Card>> groups = new LinkedHashMap<>();
        nodes.forEach((node, group) ->
                groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(atlas.card(node)));
        List<Card> cards = new ArrayList<>(groups.getOrDefault(ALONE, List.of()));
        groups.remove(ALONE);
        cards.addAll(new Cut(atlas, view.unfolded()).of(groups, level, most - cards.size()));
        return cards;
    }

    /** The links among them, in the processes that they were chosen for. */
    List<Link> links() {
        return nodes.keySet().stream()
                .flatMap(node -> atlas.graph().outgoingEdgesOf(node).stream())
                .filter(link -> has(link.to())
                        && (link.status() == Status.NOT_FOUND
                                || !link.processes()
                                        .and(shownFor.getOrDefault(link.from(), ProcessSet.ALL))
                                        .and(shownFor.getOrDefault(link.to(), ProcessSet.ALL))
                                        .isEmpty()))
                .toList();
    }

    /** A node keeps the group that it was first chosen with. Those that the atlas lacks are passed over. */
    private void add(Collection<String> more, String group) {
        more.stream().filter(atlas::has).forEach(node -> nodes.putIfAbsent(node, group));
    }

    private void addAlone(Collection<String> more) {
        more.stream().filter(atlas::has).forEach(node -> nodes.put(node, ALONE));
    }

    private void addUnlessHubs(List<String> more, String group) {
        add(more.stream().filter(node -> view.showsAll() || !atlas.isHub(node)).toList(), group);
    }

    private void addNeighbours(String node, int depth) {
        addRings(atlas.graph(), node, depth, "needs");
        addRings(atlas.reversed(), node, depth, "users");
    }

    private void addRings(Graph<String, Link> graph, String node, int depth, String direction) {
        Reach reach = Reach.within(graph, node, depth);
        for (String other : reach.steps().keySet()) {
            addUnlessHubs(List.of(other), direction + " " + node);
            shownFor.merge(other, reach.in(other), ProcessSet::or);
        }
    }

    private void addShortestWays(String from, String to) {
        Reach down = Reach.from(atlas.graph(), from);
        Map<String, Integer> fromStart = down.steps();
        Integer length = fromStart.get(to);
        if (length != null) {
            Reach up = Reach.within(atlas.reversed(), to, length);
            up.steps().forEach((node, left) -> {
                if (fromStart.getOrDefault(node, -1) == length - left
                        && !down.in(node).and(up.in(node)).isEmpty()) {
                    add(List.of(node), "step " + left);
                    shownFor.merge(node, down.in(node).and(up.in(node)), ProcessSet::or);
                }
            });
        }
    }

    /** Every problem and change; and while there is room the ways to them, to the marks, and to the most used libraries. */
    private void addSummary(int most) {
        for (Atlas.Trouble trouble : atlas.troubles()) {
            if (nodes.isEmpty() || size() + trouble.chain().size() <= most / 2) {
                addAlone(trouble.chain());
            }
        }
        add(nodes(card -> card.alarm() != Alarm.NONE), "problems");
        atlas.troubles().forEach(trouble -> add(trouble.others(), "stopped"));
        if (view.scope() instanceof Scope.Problems && !nodes.isEmpty()) {
            return;
        }
        links(link -> link.delta() != Delta.SAME
                        && atlas.card(link.from()).delta() != Delta.ADDED
                        && atlas.card(link.from()).delta() != Delta.REMOVED)
                .forEach(link -> add(List.of(link.from(), link.to()), "changed"));
        List<String> plain = nodes(card -> !atlas.isHub(card.id()));
        if (plain.size() <= most) {
            add(plain.isEmpty() ? nodes(card -> true) : plain, "context");
            return;
        }
        Comparator<String> telling = Comparator.comparing((String node) ->
                        !atlas.packages().isSubject(atlas.traits(node).box()))
                .thenComparing(node -> !atlas.traits(node).notable())
                .thenComparingInt(node -> -atlas.graph().degreeOf(node));
        links(link -> link.status() != Status.RESOLVED)
                .sorted(Comparator.comparing(Link::from, telling))
                .limit(MOST_TRIED)
                .forEach(link -> addWay(link.from(), List.of(link.to()), most / 2));
        Map<String, Integer> taken = new HashMap<>();
        Map<String, Double> worth = new HashMap<>();
        // Each further library of a package is worth half as much as the last.
        plain.stream()
                .filter(node -> atlas.card(node).form() == Card.Form.LIBRARY)
                .sorted(telling)
                .forEach(node -> {
                    Atlas.Traits traits = atlas.traits(node);
                    worth.put(
                            node,
                            (1 + traits.tree().weight(traits.project()))
                                    * (traits.notable() ? 4 : 1)
                                    * Math.pow(0.5, taken.merge(traits.box(), 1, Integer::sum)));
                });
        plain.stream()
                .sorted(Comparator.comparingDouble(node -> -worth.getOrDefault(node, 0.0)))
                .limit(MOST_TRIED)
                .forEach(node -> addWay(node, List.of(), most));
    }

    /** From a file that is shown already if one leads there, and else from a program. */
    private void addWay(String target, List<String> beyond, int most) {
        if (size() < most) {
            List<String> way = atlas.wayTo(target, this::has);
            List<String> more = Stream.concat(
                            (way.size() > 1 || has(target) ? way : atlas.wayTo(target, atlas::isProgram)).stream(),
                            beyond.stream())
                    .filter(node -> !has(node))
                    .toList();
            add(size() + more.size() <= most ? more : List.of(), "context");
        }
    }

    private List<String> nodes(Predicate<Card> test) {
        return atlas.cards().stream().filter(test).map(Card::id).toList();
    }

    private Stream<Link> links(Predicate<Link> test) {
        return atlas.graph().edgeSet().stream().filter(test);
    }
}
