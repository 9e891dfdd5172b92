package ldscope.diagram;

import java.util.List;
import java.util.Map;
import ldscope.diagram.Choice.Kin;
import org.jgrapht.Graph;
import org.jgrapht.graph.MaskSubgraph;

/** Which nodes a view shows. */
final class Chooser {
    /** Fewer like siblings than this are easier to read than to unfold. */
    private static final int SIBLINGS = 10;

    /** What a node needs is the point of looking at it, so more of that is shown unfolded. */
    private static final int NEEDS = 24;

    private final Atlas atlas;
    private final View view;
    private final Choice choice;

    private Chooser(Atlas atlas, View view) {
        this.atlas = atlas;
        this.view = view;
        Scope scope = view.scope();
        List<String> all = atlas.cards().stream().map(Card::id).toList();
        if (scope instanceof Scope.Around around) {
            choice = new Choice(atlas).addAlone(List.of(around.node()));
            addNeighbours(around.node(), around.depth());
        } else if (scope instanceof Scope.UsersOf users) {
            choice = new Choice(atlas).addAlone(List.of(users.node()));
            // A host does not need its plugins, so the way up ends at one.
            Graph<String, Link> upwards = new MaskSubgraph<>(
                    atlas.reversed(),
                    node -> false,
                    link -> link.kind() != Link.Kind.NEEDED && !link.to().equals(users.node()));
            addRings(upwards, users.node(), Integer.MAX_VALUE, "users", SIBLINGS);
        } else if (scope instanceof Scope.Between between) {
            choice = new Choice(atlas).addAlone(List.of(between.one(), between.other()));
            addShortestWays(between.one(), between.other());
            addShortestWays(between.other(), between.one());
        } else if (scope instanceof Scope.Nodes nodes) {
            choice = new Choice(atlas)
                    .addAlone(nodes.chain())
                    .add(nodes.others(), new Kin("others", SIBLINGS, SIBLINGS / 2));
            addChangedNeeds();
        } else if (scope instanceof Scope.Installs) {
            choice = new Choice(atlas).add(all, Kin.BY_PLACE);
        } else if (scope instanceof Scope.Everything) {
            choice = new Choice(atlas).addAlone(all);
        } else if (!view.filter().marks().isEmpty()) {
            choice = new Choice(atlas).add(all, new Kin("marked", NEEDS));
        } else {
            choice = scope instanceof Scope.Problems ? Summary.ofProblems(atlas) : Summary.of(atlas);
        }
    }

    static Choice choose(Atlas atlas, View view) {
        Chooser chooser = new Chooser(atlas, view);
        view.expanded().stream().filter(atlas::has).forEach(node -> {
            chooser.choice.addAlone(List.of(node));
            chooser.addNeighbours(node, 1);
        });
        view.hidden().stream()
                .filter(node -> atlas.has(node) && atlas.card(node).alarm() == Alarm.NONE)
                .forEach(chooser.choice::remove);
        return view.showsAll() ? chooser.choice.addAlone(List.copyOf(chooser.choice.nodes())) : chooser.choice;
    }

    private void addUnlessHubs(List<String> nodes, Kin kin) {
        choice.add(
                nodes.stream()
                        .filter(node -> view.showsAll() || !atlas.isHub(node))
                        .toList(),
                kin);
    }

    private void addNeighbours(String node, int depth) {
        addRings(atlas.graph(), node, depth, "needs", NEEDS);
        addRings(atlas.reversed(), node, depth, "users", SIBLINGS);
    }

    private void addRings(Graph<String, Link> graph, String node, int depth, String direction, int foldAt) {
        Wiring.distances(graph, List.of(node), depth)
                .forEach((other, steps) ->
                        addUnlessHubs(List.of(other), new Kin(direction + " " + steps + " " + node, foldAt)));
    }

    private void addShortestWays(String from, String to) {
        Map<String, Integer> fromStart = Wiring.distances(atlas.graph(), List.of(from), Integer.MAX_VALUE);
        Integer length = fromStart.get(to);
        if (length != null) {
            Wiring.distances(atlas.reversed(), List.of(to), length).forEach((node, left) -> {
                if (fromStart.getOrDefault(node, -1) == length - left) {
                    choice.add(List.of(node), new Kin("step " + left, SIBLINGS));
                }
            });
        }
    }

    /** After a what-if, the files that the chosen ones load instead. */
    private void addChangedNeeds() {
        List<String> changed = choice.nodes().stream()
                .flatMap(node -> atlas.graph().outgoingEdgesOf(node).stream())
                .filter(link -> link.delta() != Delta.SAME)
                .map(Link::to)
                .toList();
        addUnlessHubs(changed, new Kin("changed", SIBLINGS));
    }
}
