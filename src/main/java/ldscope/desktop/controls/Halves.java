package ldscope.desktop.controls;

import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Severity;

/** One kind of pane for each side of a comparison, under the side's name and verdict. */
public final class Halves extends HBox {
    private final Node right;

    private Halves(Session ofLeft, Session ofRight, Function<Session, Node> pane) {
        right = pane.apply(ofRight);
        Region between = new Region();
        between.getStyleClass().add("between");
        getChildren().addAll(headed(pane.apply(ofLeft), ofLeft), between, headed(right, ofRight));
    }

    /** Just the one pane where nothing is compared. */
    public static Node of(Session session, Function<Session, Node> pane) {
        return session.ofLeft()
                .<Node>map(left -> new Halves(left, session, pane))
                .orElseGet(() -> pane.apply(session));
    }

    @Override
    public void requestFocus() {
        right.requestFocus();
    }

    private static BorderPane headed(Node pane, Session session) {
        BorderPane half = half(new BorderPane(pane));
        half.topProperty()
                .bind(session.navigator()
                        .pictures()
                        .map(pictures -> heading(
                                pictures.comparison().orElseThrow(),
                                session.side().analysis())));
        return half;
    }

    /** It takes an equal share of a row, whatever it holds. */
    public static <T extends Region> T half(T region) {
        region.setPrefWidth(0);
        region.setMinWidth(0);
        setHgrow(region, Priority.ALWAYS);
        return region;
    }

    public static VBox heading(Comparison comparison, Analysis side) {
        Label name = new Label(comparison.name(side));
        name.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        name.getStyleClass().add("strong");
        Label verdict = new Label(Verdict.of(side).headline());
        verdict.getStyleClass()
                .add(
                        side.reaches(Severity.WARNING)
                                ? side.findings().get(0).severity().id()
                                : "fine");
        VBox heading = new VBox(name, verdict);
        heading.getStyleClass().add("side");
        return heading;
    }
}
