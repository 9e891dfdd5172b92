package ldscope.desktop.compare;

import atlantafx.base.theme.Styles;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.Label;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import ldscope.compare.Fleet;
import ldscope.compare.Nodes;
import ldscope.desktop.canvas.Sheet;
import ldscope.desktop.commands.Surroundings;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.dialogs.ExportDialog;
import ldscope.desktop.state.Examination;
import ldscope.diagnosis.Severity;
import ldscope.diagram.View;
import ldscope.diagram.matrix.NodeGrid;

/** Many nodes in their groups. A click on an odd one compares it with the majority. */
public final class NodesPane extends BorderPane {
    public final Command export;
    private final Consumer<String> opening;
    private final Sheet grid;
    private String chosen = "";

    public NodesPane(Nodes nodes, Fleet fleet, Surroundings window) {
        Fleet.Group usual = fleet.groups().get(0);
        Function<String, Examination> examination =
                node -> new Examination(progress -> nodes.analyse(node, progress), pictures -> View.OPENING);
        grid = new Sheet(window.theme(), figure -> choose(figure, NodeGrid.nodeOf(fleet, figure)), this::open);
        opening = node -> window.newWindow()
                .accept(
                        usual.nodes().contains(node)
                                ? examination.apply(node)
                                : examination
                                        .apply(node)
                                        .against(examination.apply(usual.nodes().get(0))));
        grid.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> {
            if (event.getClickCount() > 1) {
                event.consume();
            }
        });
        grid.setOnMouseClicked(event -> open());
        grid.setAccessibleText("Nodes");
        grid.show(width -> NodeGrid.drawing(fleet, width));
        export = Command.of(
                        "Export…",
                        () -> ExportDialog.show(
                                window.stage(),
                                window.files(),
                                window.theme().get(),
                                new ExportDialog.Subject(
                                        NodeGrid.poster(fleet),
                                        Optional.empty(),
                                        nodes.paths().size() + " nodes"),
                                window.notices()))
                .on("Shortcut+E");
        Label headline = new Label(fleet.headline());
        headline.getStyleClass()
                .addAll(
                        "headline",
                        fleet.groups().stream()
                                .map(Fleet.Group::worst)
                                .min(Comparator.naturalOrder())
                                .filter(worst -> worst != Severity.NOTE)
                                .map(Severity::id)
                                .orElse(fleet.groups().size() == 1 ? "fine" : "changed"));
        Label hint = new Label(
                fleet.groups().size() == 1
                        ? "Click a node to open it."
                        : "Click a node to compare it with the majority.");
        hint.getStyleClass().add("remark");
        HBox bar = new HBox(headline, hint, Controls.spring(), export.button(export.name(), Styles.SMALL, Styles.FLAT));
        bar.getStyleClass().addAll("bar", "title-bar");
        setTop(bar);
        setCenter(grid);
    }

    private void choose(String figure, String node) {
        grid.light(figure);
        chosen = node;
    }

    /** Once, however often it is clicked. */
    private void open() {
        if (!chosen.isEmpty()) {
            opening.accept(chosen);
            chosen = "";
        }
    }
}
