package ldscope.desktop.canvas;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import javafx.beans.value.ObservableValue;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import ldscope.compare.Comparison;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Halves;
import ldscope.desktop.state.Navigator.Shown;
import ldscope.diagram.Card;
import ldscope.diagram.Diagram;
import ldscope.drawing.Box;
import ldscope.drawing.Theme;

/** One diagram, or two side by side that pan, zoom and move their cards as one. */
public final class PairPane extends HBox {
    public final DiagramPane left;
    public final DiagramPane right;
    private final BorderPane leftHalf;
    private final BorderPane rightHalf;
    private final Region between = Controls.styled(new Region(), "between");
    private boolean replacing;

    public PairPane(ObservableValue<Theme> theme) {
        left = new DiagramPane(theme);
        right = new DiagramPane(theme);
        leftHalf = Halves.half(new BorderPane(left));
        rightHalf = Halves.half(new BorderPane(right));
        left.setAccessibleText("Left dependency graph");
        for (DiagramPane pane : both()) {
            pane.diagram().addListener((property, before, after) -> follow(before, after, pane == left ? right : left));
        }
        getChildren().add(rightHalf);
        setMinSize(0, 0);
    }

    public List<DiagramPane> both() {
        return List.of(left, right);
    }

    /** Each diagram goes into its pane by {@code showing}. */
    public void show(Shown shown, BiConsumer<DiagramPane, Diagram> showing) {
        boolean apart = shown.left().isPresent();
        both().forEach(pane -> pane.setStaysWhole(apart));
        if (apart != getChildren().contains(leftHalf)) {
            if (apart) {
                getChildren().addAll(0, List.of(leftHalf, between));
                left.viewport().bindBidirectional(right.viewport());
            } else {
                getChildren().removeAll(leftHalf, between);
                left.viewport().unbindBidirectional(right.viewport());
            }
        }
        Optional<Comparison> comparison = shown.pictures().comparison().filter(both -> apart);
        leftHalf.setTop(
                comparison.map(both -> Halves.heading(both, both.left())).orElse(null));
        rightHalf.setTop(
                comparison.map(both -> Halves.heading(both, both.right())).orElse(null));
        applyCss();
        layout();
        replacing = true;
        shown.left().ifPresentOrElse(diagram -> showing.accept(left, diagram), () -> left.showFitted(Diagram.EMPTY));
        showing.accept(right, shown.diagram());
        replacing = false;
    }

    /** A card that was dragged on one side goes as far on the other. */
    private void follow(Diagram before, Diagram dragged, DiagramPane other) {
        if (replacing || !before.sketch().equals(dragged.sketch())) {
            return;
        }
        replacing = true;
        for (Card card :
                dragged.sketch().boxes().filter(card -> card.frame().isEmpty()).toList()) {
            Box from = before.box(card.id()).orElseThrow();
            Box to = dragged.box(card.id()).orElseThrow();
            Diagram theirs = other.diagram().get();
            if (!from.equals(to) && theirs.box(card.id()).isPresent()) {
                other.show(theirs.moved(card.id(), to.x() - from.x(), to.y() - from.y()));
            }
        }
        replacing = false;
    }
}
