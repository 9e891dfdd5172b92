package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.transformation.FilteredList;
import javafx.collections.transformation.SortedList;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Pictures;

/** A table to sort and narrow, whose rows stand for nodes and share the selection with the graph. */
final class Table<T> extends BorderPane implements Copyable, Deck.Tooled {
    private final Navigator navigator;
    private final Function<T, String> nodeOf;
    private final ObservableList<T> rows = FXCollections.observableArrayList();
    private final FilteredList<T> kept = new FilteredList<>(rows);
    private final TextField narrow;
    private final HBox bar;
    private final TableView<T> table = new TableView<>();

    /** Enter or a double click on a row runs {@code open}. */
    Table(
            String name,
            Navigator navigator,
            Function<Pictures, List<T>> source,
            Function<T, String> nodeOf,
            Runnable open) {
        this.navigator = navigator;
        this.nodeOf = nodeOf;
        FilteredList<T> matching = new FilteredList<>(kept);
        SortedList<T> sorted = new SortedList<>(matching);
        sorted.comparatorProperty().bind(table.comparatorProperty());
        table.setItems(sorted);
        table.setAccessibleText(name);
        table.setPlaceholder(Controls.text("No " + name.toLowerCase(Locale.ROOT) + " to show.", "remark"));
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        table.getSelectionModel().selectedItemProperty().addListener((property, before, row) -> {
            if (row != null && table.isFocused() && !nodeOf.apply(row).isEmpty()) {
                navigator.select(new Selection.OfNode(nodeOf.apply(row)));
            }
        });
        Controls.onOpen(table, open);

        narrow = Controls.narrowing(name.toLowerCase(Locale.ROOT));
        narrow.textProperty()
                .addListener(
                        (property, before, text) -> matching.setPredicate(row -> Controls.keeps(narrow, line(row))));
        bar = Controls.bar(narrow);

        setCenter(table);

        navigator.pictures().subscribe(pictures -> rows.setAll(source.apply(pictures)));
        navigator.selected().subscribe(selection -> follow());
    }

    Table<T> column(String title, double width, Function<T, Comparable<?>> value) {
        TableColumn<T, Object> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(value.apply(cell.getValue())));
        table.getColumns().add(column);
        return this;
    }

    void keep(Predicate<T> wanted) {
        kept.setPredicate(wanted);
    }

    /** Gives each row a style class, or none. */
    void styleRows(Function<T, String> style) {
        table.setRowFactory(view -> new TableRow<>() {
            private String styled = "";

            @Override
            protected void updateItem(T row, boolean empty) {
                super.updateItem(row, empty);
                getStyleClass().remove(styled);
                styled = row == null ? "" : style.apply(row);
                getStyleClass().add(styled);
            }
        });
    }

    @Override
    public HBox tools() {
        return bar;
    }

    /** What is typed to keep only some rows. */
    ObservableValue<String> narrowing() {
        return narrow.textProperty().map(String::strip);
    }

    @Override
    public void requestFocus() {
        table.requestFocus();
    }

    /** The selected rows under the titles, with tabs between the cells. */
    @Override
    public String plainText() {
        String titles = table.getColumns().stream().map(TableColumn::getText).collect(joining("\t"));
        return Stream.concat(
                        Stream.of(titles),
                        table.getSelectionModel().getSelectedItems().stream().map(this::line))
                .collect(joining("\n", "", "\n"));
    }

    private String line(T row) {
        return table.getColumns().stream()
                .map(column -> String.valueOf(column.getCellData(row)))
                .collect(joining("\t"));
    }

    private void follow() {
        String node = navigator.selection().anchor();
        T selected = table.getSelectionModel().getSelectedItem();
        if (selected == null || !nodeOf.apply(selected).equals(node)) {
            table.getSelectionModel().clearSelection();
            table.getItems().stream()
                    .filter(row -> nodeOf.apply(row).equals(node))
                    .findFirst()
                    .ifPresent(row -> {
                        table.getSelectionModel().select(row);
                        table.scrollTo(Math.max(0, table.getSelectionModel().getSelectedIndex() - 3));
                    });
        }
    }
}
