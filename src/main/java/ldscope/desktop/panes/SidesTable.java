package ldscope.desktop.panes;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import ldscope.compare.Comparison;
import ldscope.compare.Row;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Segments;
import ldscope.desktop.state.Navigator;
import ldscope.diagram.Delta;

/** The two sides of a comparison, aligned row by row. */
public final class SidesTable {
    private SidesTable() {}

    public static Node of(Navigator navigator, Runnable open) {
        Table<Row> table = new Table<>(
                        "Rows",
                        navigator,
                        pictures -> pictures.comparison().map(Comparison::rows).orElse(List.of()),
                        row -> row.node()
                                .map(navigator.pictures().getValue().ids()::of)
                                .orElse(""),
                        open)
                .column("", 34, row -> Delta.of(row.change()).glyph())
                .column("Kind", 85, row -> row.kind().id())
                .column("Name", 250, Row::name)
                .column("Left", 300, Row::left)
                .column("Right", 300, Row::right);
        table.styleRows(row -> Delta.of(row.change()).words());
        Segments<Optional<Row.Kind>> kind = new Segments<>(
                Stream.concat(
                                Stream.of(Optional.<Row.Kind>empty()),
                                Stream.of(Row.Kind.values()).map(Optional::of))
                        .toList(),
                Optional.empty(),
                each -> each.map(Row.Kind::plural).orElse("All"));
        CheckBox differing = Controls.rigid(new CheckBox("Only what changed"));
        Runnable filter = () -> table.keep(row -> kind.value().get().orElse(row.kind()) == row.kind()
                && (!differing.isSelected() || row.change().isPresent()));
        kind.value().addListener((property, before, after) -> filter.run());
        differing.setOnAction(event -> filter.run());
        table.tools().getChildren().addAll(kind, differing);
        return table;
    }
}
