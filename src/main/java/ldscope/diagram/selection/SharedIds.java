package ldscope.diagram.selection;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import ldscope.compare.Comparison;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.graph.Node;

/** The id that a node of either side of a comparison shares with its counterpart: the right one's, where there is one. */
public final class SharedIds {
    private final Comparison comparison;
    private final Map<Node, String> ofLeft = new HashMap<>();
    private final Map<String, Node> leftNodes = new HashMap<>();

    public SharedIds(Comparison comparison) {
        this.comparison = comparison;
        for (Node node : comparison.left().graph().nodes()) {
            String id = comparison
                    .matching()
                    .counterpart(node)
                    .map(Node::id)
                    .orElse(comparison.right().graph().node(node.id()).isPresent() ? apart(node.id()) : node.id());
            ofLeft.put(node, id);
            leftNodes.put(id, node);
        }
    }

    /** For something of the left that is not what the right has under this id. */
    static String apart(String id) {
        return id + "\n";
    }

    public String of(Node ofEitherSide) {
        return ofLeft.getOrDefault(ofEitherSide, ofEitherSide.id());
    }

    public Optional<Node> left(String id) {
        return Optional.ofNullable(leftNodes.getOrDefault(id, leftNodes.get(id.stripTrailing())));
    }

    /** Of an id in the left side's own analysis. A card with no node, such as a damaged file's, keeps its id. */
    public String ofLeft(String id) {
        return comparison.left().graph().node(id).map(this::of).orElse(id);
    }

    String shared(String id) {
        return comparison.right().graph().node(id).isPresent() ? id : ofLeft(id);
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
        return view.withScope(scope);
    }
}
