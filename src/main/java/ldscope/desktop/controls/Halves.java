package ldscope.desktop.controls;

import java.util.List;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Severity;

/** The parts of a pane that shows the two sides of a comparison. */
public final class Halves {
    private Halves() {}

    /** It takes an equal share of a row, whatever it holds. */
    public static <T extends Region> T half(T region) {
        region.setPrefWidth(0);
        region.setMinWidth(0);
        HBox.setHgrow(region, Priority.ALWAYS);
        return region;
    }

    public static VBox heading(Comparison comparison, Analysis side) {
        Label name = new Label(comparison.heading(side));
        name.setTextOverrun(comparison.isWhatIf() ? OverrunStyle.ELLIPSIS : OverrunStyle.LEADING_ELLIPSIS);
        name.getStyleClass().add("strong");
        Label verdict = Controls.label(
                Verdict.of(side).headline(),
                side.reaches(Severity.WARNING)
                        ? side.findings().get(0).severity().id()
                        : "fine");
        return Controls.styled(new VBox(name, verdict), "side");
    }

    /** A pane for each side, under two tabs. That of the side which a what-if has just changed comes to the front. */
    public static Node oneAtATime(Session session, Function<Session, Node> pane) {
        Deck deck = new Deck();
        for (Session side : List.of(session.other(), session)) {
            Deck.Tab tab = deck.add(side.side().isLeft() ? "On the left" : "On the right", () -> pane.apply(side));
            side.whatIf().assumptions().addListener((property, before, after) -> tab.fire());
            if (!side.side().isLeft()
                    ? !session.other().whatIf().isActive()
                    : side.whatIf().isActive()) {
                tab.fire();
            }
        }
        return deck;
    }
}
