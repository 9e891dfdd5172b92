package ldscope.desktop.state;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import ldscope.analysis.Analysis;
import ldscope.compare.Difference;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Pictures;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import org.jspecify.annotations.Nullable;

/** The analysis that is shown, or the left one of a comparison. It translates between its own node ids and the navigator's, which both sides share. */
public final class Side {
    private final Navigator navigator;
    private final boolean isLeft;
    private @Nullable Overview overview;

    Side(Navigator navigator, boolean isLeft) {
        this.navigator = navigator;
        this.isLeft = isLeft;
    }

    public boolean isLeft() {
        return isLeft;
    }

    /** The other side of a comparison, or what the right was before a what-if. */
    Side other() {
        return new Side(navigator, !isLeft);
    }

    /** Such as "Left" or "After". */
    public String name() {
        return pictures().isWhatIf() ? (isLeft ? "Before" : "After") : isLeft ? "Left" : "Right";
    }

    public boolean has(Finding finding) {
        return analysis().findings().stream().anyMatch(own -> own.equals(finding));
    }

    public Analysis analysis() {
        return isLeft ? pictures().comparison().orElseThrow().left() : navigator.analysis();
    }

    public Overview overview() {
        if (overview == null || overview.analysis() != analysis()) {
            overview = isLeft ? new Overview(analysis()) : new Overview(analysis(), pictures()::atlas);
        }
        return overview;
    }

    /** A difference is where it shows on this side, and the other side's finding is nothing here. */
    public Selection selection() {
        Selection shared = navigator.selection();
        if (shared instanceof Selection.OfDifference selected) {
            Difference.End end = isLeft
                    ? selected.difference().left()
                    : selected.difference().right();
            return end.edges().stream()
                    .map(Selection::of)
                    .findFirst()
                    .or(() -> end.nodes().stream().findFirst().map(node -> new Selection.OfNode(node.id())))
                    .orElse(new Selection.Nothing());
        }
        return shared instanceof Selection.OfFinding selected && !has(selected.finding())
                ? new Selection.Nothing()
                : renamed(shared, this::own);
    }

    public void select(Selection own) {
        navigator.select(renamed(own, this::shared));
    }

    public void reveal(Selection own) {
        navigator.reveal(renamed(own, this::shared));
    }

    /** The one that the view is filtered to. */
    public Optional<String> program() {
        return navigator.view().filter().program().map(this::own);
    }

    /** Whether the edge holds in the program that the view is filtered to, if it is. */
    public boolean holds(Edge edge) {
        return program().map(edge::holdsIn).orElse(true);
    }

    private Pictures pictures() {
        return navigator.pictures().getValue();
    }

    /** Empty for what only the right has. */
    private String own(String shared) {
        return isLeft ? pictures().ids().left(shared).map(Node::id).orElse("") : shared;
    }

    public String shared(String own) {
        return isLeft ? analysis().graph().node(own).map(pictures().ids()::of).orElse(own) : own;
    }

    private static Selection renamed(Selection selection, UnaryOperator<String> id) {
        UnaryOperator<List<String>> all = ids -> ids.stream().map(id).toList();
        if (selection instanceof Selection.OfEdges edges) {
            return new Selection.OfEdges(all.apply(edges.from()), all.apply(edges.to()));
        }
        return selection instanceof Selection.OfNode node ? new Selection.OfNode(id.apply(node.id())) : selection;
    }
}
