package ldscope.diagram.selection;

import java.util.List;
import java.util.Map;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.diagram.selection.NodeSelection.FoldGroup;
import org.jgrapht.Graph;
import org.jgrapht.graph.MaskSubgraph;

/** Which nodes a view shows. */
final class NodeSelector {
    /** Fewer like siblings than this are easier to read than to unfold. */
    private static final int SIBLINGS = 10;

    /** What a node needs is the point of looking at it, so more of that is shown unfolded. */
    private static final int NEEDS = 24;

    private final Atlas atlas;
    private final View view;
    private final NodeSelection selection;

    private NodeSelector(Atlas atlas, View view, int tightness) {
        this.atlas = atlas;
        this.view = view;
        Scope scope = view.scope();
        List<String> all = atlas.cards().stream().map(Card::id).toList();
        if (scope instanceof Scope.Around around) {
            selection = new NodeSelection(atlas).addAlone(List.of(around.node()));
            addNeighbours(around.node(), around.depth());
        } else if (scope instanceof Scope.UsersOf users) {
            selection = new NodeSelection(atlas).addAlone(List.of(users.node()));
            // A host does not need its plugins, so the way up ends at one.
            Graph<String, Link> upwards = new MaskSubgraph<>(
                    atlas.reversed(),
                    node -> false,
                    link -> link.kind() != Link.Kind.NEEDED && !link.to().equals(users.node()));
            addRings(upwards, users.node(), Integer.MAX_VALUE, "users", SIBLINGS);
        } else if (scope instanceof Scope.Between between) {
            selection = new NodeSelection(atlas).addAlone(List.of(between.one(), between.other()));
            addShortestWays(between.one(), between.other());
            addShortestWays(between.other(), between.one());
        } else if (scope instanceof Scope.Nodes nodes) {
            selection = new NodeSelection(atlas)
                    .addAlone(nodes.chain())
                    .add(nodes.others(), new FoldGroup("others", SIBLINGS, SIBLINGS / 2));
            addChangedNeeds();
        } else if (scope instanceof Scope.Installs) {
            selection = new NodeSelection(atlas).add(all, FoldGroup.BY_PLACE);
        } else if (scope instanceof Scope.Everything || view.isMap()) {
            selection = new NodeSelection(atlas).addAlone(all);
        } else if (!view.filter().marks().isEmpty()) {
            selection = new NodeSelection(atlas).add(all, new FoldGroup("marked", NEEDS));
        } else {
            selection = scope instanceof Scope.Problems
                    ? Summary.ofProblems(atlas, tightness)
                    : Summary.of(atlas, tightness);
        }
    }

    static NodeSelection choose(Atlas atlas, View view, int tightness) {
        NodeSelector selector = new NodeSelector(atlas, view, tightness);
        view.expanded().stream().filter(atlas::has).forEach(node -> {
            selector.selection.addAlone(List.of(node));
            selector.addNeighbours(node, 1);
        });
        view.hidden().stream()
                .filter(node -> atlas.has(node) && atlas.card(node).alarm() == Alarm.NONE)
                .forEach(selector.selection::remove);
        return view.showsAll()
                ? selector.selection.addAlone(List.copyOf(selector.selection.nodes()))
                : selector.selection;
    }

    private void addUnlessHubs(List<String> nodes, FoldGroup group) {
        selection.add(
                nodes.stream()
                        .filter(node -> view.showsAll() || !atlas.isHub(node))
                        .toList(),
                group);
    }

    private void addNeighbours(String node, int depth) {
        addRings(atlas.graph(), node, depth, "needs", NEEDS);
        addRings(atlas.reversed(), node, depth, "users", SIBLINGS);
    }

    private void addRings(Graph<String, Link> graph, String node, int depth, String direction, int foldAt) {
        Reach reach = Reach.from(graph, List.of(node), depth);
        for (String other : reach.steps().keySet()) {
            addUnlessHubs(List.of(other), new FoldGroup(direction + " " + node, foldAt));
            selection.showFor(other, reach.in(other));
        }
    }

    private void addShortestWays(String from, String to) {
        Reach down = Reach.from(atlas.graph(), List.of(from), Integer.MAX_VALUE);
        Map<String, Integer> fromStart = down.steps();
        Integer length = fromStart.get(to);
        if (length != null) {
            Reach up = Reach.from(atlas.reversed(), List.of(to), length);
            up.steps().forEach((node, left) -> {
                if (fromStart.getOrDefault(node, -1) == length - left
                        && !down.in(node).and(up.in(node)).isEmpty()) {
                    selection.add(List.of(node), new FoldGroup("step " + left, SIBLINGS));
                    selection.showFor(node, down.in(node).and(up.in(node)));
                }
            });
        }
    }

    /** After a what-if, the files that the chosen ones load instead. */
    private void addChangedNeeds() {
        List<String> changed = selection.nodes().stream()
                .flatMap(node -> atlas.graph().outgoingEdgesOf(node).stream())
                .filter(link -> link.delta() != Delta.SAME)
                .map(Link::to)
                .toList();
        addUnlessHubs(changed, new FoldGroup("changed", SIBLINGS));
    }
}
