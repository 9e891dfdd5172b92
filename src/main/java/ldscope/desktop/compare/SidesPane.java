package ldscope.desktop.compare;

import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import ldscope.compare.Difference;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;

/** The graph of a comparison, and under it what each side has to say of the selection, while there is one. */
public final class SidesPane extends SplitPane {
    public SidesPane(Node graph, Session session) {
        super(graph);
        Navigator navigator = session.navigator();
        setOrientation(Orientation.VERTICAL);
        PairInspector inspector = new PairInspector(session);
        setResizableWithParent(inspector, false);
        Runnable follow = () -> {
            boolean wanted =
                    hasSides(navigator.selection()) && session.bothSides().isPresent();
            if (wanted && !getItems().contains(inspector)) {
                getItems().add(inspector);
                setDividerPositions(0.7);
            } else if (!wanted) {
                getItems().remove(inspector);
            }
        };
        navigator.selected().addListener((property, before, after) -> follow.run());
        session.followSides(follow);
    }

    /** Of another version, the map itself says what each side has. */
    private static boolean hasSides(Selection selection) {
        return selection instanceof Selection.OfNode
                || selection instanceof Selection.OfEdges
                || selection instanceof Selection.OfPackage
                || selection instanceof Selection.OfFinding
                || (selection instanceof Selection.OfDifference selected
                        && (selected.difference().topic() != Difference.Topic.VERSION
                                || !selected.difference().details().isEmpty()));
    }
}
