package ldscope.desktop.compare;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import ldscope.compare.Fleet;
import ldscope.compare.Nodes;
import ldscope.desktop.canvas.Sheet;
import ldscope.desktop.commands.Surroundings;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Headline;
import ldscope.desktop.state.Examination;
import ldscope.diagram.View;
import ldscope.diagram.matrix.NodeGrid;

/** Many nodes in their groups. A click on an odd one compares it with the majority. */
public final class NodesPane extends BorderPane {
    public final Command export;
    public final Node verdict;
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
                        () -> window.export(
                                NodeGrid.poster(fleet),
                                Optional.empty(),
                                nodes.paths().size() + " nodes"))
                .on("Shortcut+E");
        boolean alike = fleet.groups().size() == 1;
        Headline.Tone unharmed =
                fleet.isIncomplete() ? Headline.Tone.NOTE : alike ? Headline.Tone.FINE : Headline.Tone.CHANGED;
        Headline.Tone tone = unharmed.unless(fleet.groups().stream().map(Fleet.Group::worst));
        verdict = new Headline()
                .show(tone, fleet.headline())
                .bar(alike ? "Click a node to open it." : "Click a node to compare it with the majority.", export);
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
