package ldscope.desktop.panes;

import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;
import ldscope.analysis.Analysis;
import ldscope.compare.Comparison;
import ldscope.desktop.canvas.Sheet;
import ldscope.desktop.commands.Pictured;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.controls.Segments;
import ldscope.desktop.state.Job;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.PluginRows;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Poster;
import ldscope.diagram.matrix.Fate;
import ldscope.diagram.matrix.PluginMatrix;
import ldscope.diagram.matrix.PluginMatrix.Chip;
import ldscope.drawing.Drawing;
import ldscope.drawing.Theme;
import ldscope.plugin.Plugin;

/** The plugins as a matrix, alone or beside those of a node without a GPU, or as a table. */
public final class PluginsPane extends StackPane implements Deck.Tooled, Pictured {
    private enum Mode {
        MATRIX("Matrix"),
        WITHOUT_GPU("Without a GPU"),
        TABLE("Table");
        final String label;

        Mode(String label) {
            this.label = label;
        }
    }

    private final Navigator navigator;
    private final Segments<Mode> mode = new Segments<>(List.of(Mode.values()), Mode.MATRIX, each -> each.label);
    private final Table<Plugin> table;
    private final Sheet sheet;
    private final Label remark = Controls.optionalText("remark");
    private final Job resolving = new Job("without a GPU", Platform::runLater);
    private Optional<Analysis> withoutGpu = Optional.empty();
    private PluginMatrix shown = new PluginMatrix(List.of(""), List.of());
    private PluginMatrix whole = shown;
    private String picked = "";

    public PluginsPane(Navigator navigator, ObservableValue<Theme> theme, Runnable open) {
        this.navigator = navigator;
        table = table(navigator, open);
        sheet = new Sheet(theme, this::pick, open);
        sheet.setAccessibleText("Plugin matrix");
        table.visibleProperty().bind(mode.value().isEqualTo(Mode.TABLE));
        sheet.visibleProperty().bind(table.visibleProperty().not());
        getChildren().addAll(sheet, remark, table);
        table.tools().getChildren().add(mode);
        mode.value().addListener((property, before, after) -> fill());
        table.narrowing().addListener((property, before, after) -> narrow());
        navigator.selected().addListener((property, before, after) -> follow());
        navigator.pictures().subscribe(pictures -> {
            withoutGpu = Optional.empty();
            fill();
        });
    }

    @Override
    public Node tools() {
        return table.tools();
    }

    @Override
    public void requestFocus() {
        (table.isVisible() ? table : sheet).requestFocus();
    }

    @Override
    public Poster poster() {
        String rows = table.narrowing().getValue().isEmpty()
                ? ""
                : "Only rows with “" + table.narrowing().getValue() + "”.";
        List<Analysis> examined = comparison()
                .filter(both -> !navigator.pictures().getValue().isWhatIf())
                .map(both -> List.of(both.left(), both.right()))
                .orElse(List.of(navigator.analysis()));
        return shown.poster(examined, rows);
    }

    @Override
    public String subject() {
        return mode.value().get() == Mode.WITHOUT_GPU ? "plugins without gpu" : "plugins";
    }

    private void fill() {
        Analysis analysis = navigator.analysis();
        boolean paired = mode.value().get() == Mode.WITHOUT_GPU;
        resolving.cancel();
        if (paired && withoutGpu.isEmpty()) {
            sheet.show(width -> Drawing.EMPTY);
            remark.setText("Resolving again without a GPU…");
            resolving.start(
                    "",
                    progress ->
                            analysis.rerun(analysis.scenario().withoutGpu(true).checkingFixes(false), progress),
                    result -> {
                        withoutGpu = Optional.of(result);
                        fill();
                    },
                    failure -> remark.setText(Notices.explain(failure)));
        } else {
            whole = paired
                    ? PluginMatrix.of("As it is", analysis, "Without a GPU driver or toolkit", withoutGpu.orElseThrow())
                            .changesFirst()
                    : comparison()
                            .map(both -> PluginMatrix.of(
                                            both.name(both.left()), both.left(), both.name(both.right()), both.right())
                                    .changesFirst())
                            .orElseGet(() -> PluginMatrix.of(analysis));
            narrow();
        }
    }

    private void narrow() {
        shown = whole.matching(table.narrowing().getValue());
        remark.setText(
                !shown.hosts().isEmpty()
                        ? ""
                        : whole.hosts().isEmpty() ? "Nothing here loads plugins." : "No plugin has that in its name.");
        sheet.show(shown.hosts().isEmpty() ? width -> Drawing.EMPTY : shown::drawing);
        follow();
    }

    private void pick(String id) {
        picked = id;
        navigator.select(shown.chips()
                .filter(chip -> chip.id().equals(id))
                .findFirst()
                .<Selection>map(chip -> new Selection.OfNode(nodeOf(chip)))
                .orElse(new Selection.Nothing()));
        follow();
    }

    /** Built-in components share their host's node, so of those only the one that was picked is lit. */
    private void follow() {
        List<Chip> same = shown.chips()
                .filter(chip -> nodeOf(chip).equals(navigator.selection().anchor()))
                .toList();
        sheet.light(same.stream()
                .filter(chip -> chip.id().equals(picked))
                .findFirst()
                .or(() -> same.stream()
                        .filter(chip -> chip.fate() != Fate.BUILT_IN)
                        .findFirst())
                .map(Chip::id)
                .orElse(""));
    }

    /** What the two columns are, unless they are with and without a GPU. */
    private Optional<Comparison> comparison() {
        return navigator.comparison().filter(both -> mode.value().get() != Mode.WITHOUT_GPU);
    }

    /** A file of the left side goes by the id that both sides share. */
    private String nodeOf(Chip chip) {
        return comparison()
                .filter(both -> chip.side() == 0)
                .flatMap(both -> both.left().graph().node(chip.node()))
                .map(node -> navigator.pictures().getValue().ids().of(node))
                .orElse(chip.node());
    }

    private static Table<Plugin> table(Navigator navigator, Runnable open) {
        return new Table<>("Plugins", navigator, pictures -> PluginRows.of(pictures.analysis()), PluginRows::path, open)
                .column("Host", 95, plugin -> plugin.component().system())
                .column("Framework", 115, plugin -> plugin.component().framework())
                .column("Component", 140, plugin -> plugin.component().name())
                .column("Form", 75, plugin -> plugin.state() == Plugin.State.BUILT_IN ? "built in" : "file")
                .column(
                        "State",
                        100,
                        plugin -> (plugin.state() == Plugin.State.BUILT_IN ? Plugin.State.LOADABLE : plugin.state())
                                .label())
                .column("Why not", 520, Plugin::reason)
                .column("In", 560, PluginRows::path);
    }
}
