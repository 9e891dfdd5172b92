package ldscope.diagram.selection;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagram.Atlas;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.graph.Edge;
import ldscope.graph.Node;

/** The id that a node of either side of a comparison shares with its counterpart: the right one's, where there is one. */
public final class SharedIds {
    private final Comparison comparison;
    private final Map<Node, String> ofLeft = new HashMap<>();
    private final Map<String, Node> leftNodes = new HashMap<>();
    private final Set<String> changed = new HashSet<>();

    public SharedIds(Comparison comparison) {
        this.comparison = comparison;
        for (Node node : comparison.left().graph().nodes()) {
            // The mark keeps it apart from a file of the same path on the right, which plays another role there.
            String id = comparison
                    .matching()
                    .counterpart(node)
                    .or(() -> nowFound(node))
                    .map(Node::id)
                    .orElse(comparison.right().graph().node(node.id()).isPresent() ? node.id() + "\n" : node.id());
            ofLeft.put(node, id);
            leftNodes.merge(id, node, (one, other) -> other.file().isEmpty() ? other : one);
        }
        comparison.right().graph().nodes().stream()
                .filter(node -> comparison.change(node).equals(Optional.of(Difference.Direction.CHANGED)))
                .forEach(node -> changed.add(node.id()));
    }

    /** The file that the right gives for a name that the left lacks. */
    private Optional<Node> nowFound(Node name) {
        return name.file().isPresent()
                ? Optional.empty()
                : comparison.right().graph().edges().stream()
                        .filter(edge -> edge.name().equals(name.id()) && edge.answer() == Edge.Answer.PROVIDED)
                        .map(Edge::to)
                        .findFirst()
                        .filter(file -> comparison
                                .matching()
                                .counterpart(file)
                                .map(old -> comparison.left().graph().whole().inDegreeOf(old) == 0)
                                .orElse(true));
    }

    public String of(Node ofEitherSide) {
        return ofLeft.getOrDefault(ofEitherSide, ofEitherSide.id());
    }

    public Optional<Node> left(String id) {
        return Optional.ofNullable(leftNodes.get(id));
    }

    /** A card with no node, such as a damaged file's, keeps its id. */
    public Overlay overlay(Atlas before, Atlas after) {
        return new Overlay(
                before,
                after,
                id -> comparison.left().graph().node(id).map(this::of).orElse(id),
                changed,
                title -> comparison.packages().stream()
                        .anyMatch(pair -> pair.title().equals(title)
                                && pair.change().equals(Optional.of(Difference.Direction.CHANGED))));
    }

    String shared(String id) {
        return comparison.right().graph().node(id).isPresent()
                ? id
                : comparison.left().graph().node(id).map(this::of).orElse(id);
    }

    /** A view that names a node of the left, with the shared id in its place. */
    public View shared(View view) {
        UnaryOperator<String> id = this::shared;
        UnaryOperator<List<String>> ids = own -> own.stream().map(id).toList();
        Scope scope = view.scope();
        if (scope instanceof Scope.Around around) {
            scope = new Scope.Around(id.apply(around.node()), around.depth());
        } else if (scope instanceof Scope.UsersOf users) {
            scope = new Scope.UsersOf(id.apply(users.node()));
        } else if (scope instanceof Scope.Nodes nodes) {
            scope = new Scope.Nodes(
                    nodes.title(), ids.apply(nodes.chain()), ids.apply(nodes.others()), ids.apply(nodes.subjects()));
        }
        return new View(
                scope, view.filter(), view.layout(), view.complete(), view.expanded(), view.unfolded(), view.hidden());
    }
}
