package ldscope.desktop.panes;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.canvas.LegendStrip;
import ldscope.desktop.canvas.PairPane;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Navigator.Shown;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Diagram;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.View;
import ldscope.drawing.Box;
import ldscope.drawing.Theme;

/** The navigator's picture, or the two sides of it, with its legend and a line on what it leaves out. */
public final class GraphPane extends BorderPane {

    private final Navigator navigator;
    public final DiagramPane canvas;
    public final PairPane sides;
    private final LegendStrip legend;
    private final BooleanProperty legendShown = new SimpleBooleanProperty(true);
    private final Label omitted = Controls.optionalText("omitted");
    private final Label remark = Controls.optionalText("remark");
    private final PauseTransition resting = new PauseTransition(Duration.millis(150));
    private Box room = Box.EMPTY;
    private Box window = Box.EMPTY;

    public GraphPane(Navigator navigator, ObservableValue<Theme> theme) {
        this.navigator = navigator;
        sides = new PairPane(theme);
        canvas = sides.right;
        legend = new LegendStrip(theme);
        StackPane.setAlignment(remark, Pos.TOP_CENTER);
        StackPane.setMargin(remark, new Insets(Navigator.SIDE_HEADING + 16));
        Button key = Command.of("Legend", () -> legendShown.set(!legendShown.get()))
                .button("", Styles.FLAT, Styles.SMALL, "legend-key");
        key.textProperty().bind(legendShown.map(shown -> shown ? "Legend ▾" : "Legend ▴"));

        StackPane.setAlignment(key, Pos.BOTTOM_LEFT);
        setCenter(new StackPane(sides, remark, key, waiting()));
        VBox foot = new VBox(legend, omitted);
        bottomProperty().bind(legendShown.map(shown -> shown ? foot : null));
        getStyleClass().add("paper");
        for (DiagramPane pane : sides.both()) {
            pane.setOnPick(id ->
                    navigator.select(Selection.picked(id, pane.diagram().get().sketch())));
            pane.setOnOpen(id -> navigator.selectedNode().ifPresentOrElse(navigator::focus, navigator::expand));
            pane.addEventHandler(KeyEvent.KEY_PRESSED, this::pressed);
        }

        resting.setOnFinished(event -> navigator.fitInto(room.width(), room.height()));
        sides.layoutBoundsProperty().addListener((bounds, before, after) -> resized());
        navigator.shown().addListener((property, before, after) -> show(before, after));
        navigator.history().addListener((property, before, after) -> light());
        navigator.selected().addListener((property, before, after) -> {
            if (!navigator.busy().getValue()) {
                after.figuresIn(sketch()).stream()
                        .filter(id -> after instanceof Selection.OfNode || after instanceof Selection.OfPackage)
                        .findFirst()
                        .ifPresent(canvas::reveal);
            }
        });
    }

    /** Whether no layout is waiting for the window to keep still. */
    public boolean settled() {
        return resting.getStatus() != Animation.Status.RUNNING;
    }

    /**
     * Only the window's own size rearranges the picture. A panel or the legend that comes or goes only changes its zoom, unless
     * two sides must share the room.
     */
    private void resized() {
        // Until there is a picture there is no legend either, and it will take a row or two.
        boolean first = sketch().cards().isEmpty();
        boolean apart = navigator.sideBySide().getValue();
        Box now = new Box(
                0,
                0,
                apart ? sides.getWidth() : getScene().getWidth(),
                apart && !navigator.view().isMap() ? getHeight() : getScene().getHeight());
        if (first || !now.equals(window) || !settled()) {
            window = now;
            room = new Box(0, 0, sides.getWidth(), sides.getHeight() - (first ? 24 : 0));
            if (first) {
                navigator.fitInto(room.width(), room.height());
            } else {
                resting.playFromStart();
            }
        }
    }

    private Sketch sketch() {
        return canvas.diagram().get().sketch();
    }

    private void pressed(KeyEvent event) {
        if (event.getCode() == KeyCode.ESCAPE && navigator.busy().getValue()) {
            navigator.cancel();
        } else if (event.getCode() == KeyCode.ESCAPE) {
            navigator.select(new Selection.Nothing());
        }
    }

    private void show(Shown before, Shown after) {
        Diagram diagram = after.diagram();
        Selection selection = navigator.selection();
        String anchor = selection instanceof Selection.OfNode
                ? selection.anchor()
                : selection.figuresIn(diagram.sketch()).stream()
                        .filter(id -> diagram.box(id).isPresent())
                        .findFirst()
                        .orElse(selection.anchor());
        View was = before.view();
        boolean opened = was.scope().equals(after.view().scope())
                && was.filter().equals(after.view().filter())
                && was.layout() == after.view().layout()
                && !was.equals(after.view())
                && was.complete() == after.view().complete();
        sides.show(after, (pane, next) -> {
            if (opened) {
                pane.showChanged(next, anchor);
            } else {
                pane.showAfresh(next, anchor);
            }
        });
        legend.show(after.sketches());
        omitted.setText(diagram.sketch().omitted());
        remark.setText(remark(after));
        light();
    }

    private static String remark(Shown shown) {
        Sketch sketch = shown.left()
                .map(Diagram::sketch)
                .filter(left -> shown.diagram().sketch().cards().isEmpty())
                .orElse(shown.diagram().sketch());
        if (shown.pictures().atlas().cards().isEmpty()) {
            return "There is no dynamically linked program or library here.";
        } else if (sketch.cards().isEmpty() && shown.view().filter().equals(View.Filter.NONE)) {
            return "There is no file to draw in this view.";
        } else if (sketch.cards().isEmpty()) {
            return "Nothing in this view passes the filter. Filter ▸ Clear shows it all again.";
        }
        boolean apart =
                shown.view().scope() instanceof Scope.Between && sketch.links().isEmpty();
        return apart ? "Neither of these leads to the other." : "";
    }

    private void light() {
        Selection selection = navigator.selection();
        // A package has one box on both sides, whatever its release on each.
        List<String> lit = sides.both().stream()
                .flatMap(pane -> selection.figuresIn(pane.diagram().get().sketch()).stream())
                .distinct()
                .toList();
        sides.both()
                .forEach(pane -> pane.select(
                        selection instanceof Selection.OfPackage
                                ? lit
                                : selection.figuresIn(pane.diagram().get().sketch())));
        String name = canvas.selectedCard()
                .or(() -> Optional.of(selection.anchor()))
                .flatMap(sketch()::cardOf)
                .map(card -> ", at " + card.label())
                .orElse("");
        canvas.setAccessibleText("Dependency graph" + name);
    }

    private HBox waiting() {
        HBox box = Controls.styled(
                new HBox(new Label("Laying out…"), Controls.button("Cancel", navigator::cancel, Styles.SMALL)),
                "notice");
        box.setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        Controls.shownWhenSlow(navigator.busy(), box);
        return box;
    }
}
