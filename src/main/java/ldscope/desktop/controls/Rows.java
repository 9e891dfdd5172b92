package ldscope.desktop.controls;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javafx.css.PseudoClass;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import ldscope.desktop.state.Health;

/** A list in the side bar. A row is chosen by a click, by Enter, or by moving to it with the keys. */
public final class Rows<T> extends ListView<T> implements Copyable {
    /**
     * The three lines of a row; any may be empty.
     *
     * @param style colours the tag
     * @param dot stands before the text, which is then a name
     * @param suffix follows the name, as a version does
     * @param sign stands before the text, and takes the colour from the tag, which is then a heading
     * @param end stands at the right edge of the name's line
     */
    public record Row(
            String tag,
            String style,
            String text,
            String detail,
            Optional<Health> dot,
            String suffix,
            String sign,
            String end) {
        public Row(String tag, String style, String text, String detail) {
            this(tag, style, text, detail, Optional.empty(), "", "", "");
        }

        /** The style is that of the name. */
        public static Row named(Health health, String name, String style, String suffix, String end, String detail) {
            return new Row("", style, name, detail, Optional.of(health), suffix, "", end);
        }

        public static Row signed(String heading, String sign, String style, String text) {
            return new Row(heading, style, text, "", Optional.empty(), "", sign, "");
        }

        /** One that opens and closes a group of rows. */
        public static Row group(String title, boolean open, String detail) {
            return new Row((open ? "▾ " : "▸ ") + title, "group", "", detail);
        }

        @Override
        public String toString() {
            return String.join("\n", tag, (sign + " " + text + " " + suffix).strip(), detail)
                    .strip();
        }
    }

    private static final PseudoClass NAMED = PseudoClass.getPseudoClass("named");

    private final Function<T, Row> rowOf;
    private Function<T, List<CheckBox>> ticks = item -> List.of();
    private boolean byKey;

    public Rows(String name, String whenEmpty, Function<T, Row> rowOf, Consumer<T> choose) {
        this(name, whenEmpty, rowOf, choose, item -> true);
    }

    /** Only the rows that {@code chosenInPassing} accepts are chosen by moving to them. */
    public Rows(
            String name, String whenEmpty, Function<T, Row> rowOf, Consumer<T> choose, Predicate<T> chosenInPassing) {
        this.rowOf = rowOf;
        getStyleClass().add("rows");
        setAccessibleText(name);
        setPlaceholder(Controls.text(whenEmpty, "remark", "page"));
        setCellFactory(list -> new Cell(choose, chosenInPassing));
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            byKey = event.getCode().isNavigationKey() && !event.isAltDown();
            if (event.getCode() == KeyCode.ENTER
                    && !event.isShiftDown()
                    && !event.isShortcutDown()
                    && getSelectionModel().getSelectedItem() != null) {
                choose.accept(getSelectionModel().getSelectedItem());
            }
        });
        getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (byKey && item != null && chosenInPassing.test(item)) {
                byKey = false;
                choose.accept(item);
            }
        });
    }

    /** Gives each named row a tick box, which Space also toggles. */
    public void tickable(Predicate<T> isTicked, Consumer<T> toggle) {
        ticks = item -> {
            CheckBox box = new CheckBox();
            box.setSelected(isTicked.test(item));
            box.setFocusTraversable(false);
            box.setAccessibleText("Tick " + rowOf.apply(item).text());
            box.setOnAction(event -> toggle.accept(item));
            return List.of(box);
        };
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.SPACE && getSelectionModel().getSelectedItem() != null) {
                toggle.accept(getSelectionModel().getSelectedItem());
            }
        });
    }

    /** Marks the first row that matches, without choosing it. */
    public void mark(Predicate<T> matches) {
        byKey = false;
        int index = IntStream.range(0, getItems().size())
                .filter(i -> matches.test(getItems().get(i)))
                .findFirst()
                .orElse(-1);
        if (index < 0) {
            getSelectionModel().clearSelection();
        } else if (index != getSelectionModel().getSelectedIndex()) {
            getSelectionModel().select(index);
            if (!isFocused()) {
                scrollTo(Math.max(0, index - 2));
            }
        }
    }

    @Override
    public String plainText() {
        T item = getSelectionModel().getSelectedItem();
        return item == null ? "" : rowOf.apply(item).toString();
    }

    private final class Cell extends ListCell<T> {
        private final Label tag = Controls.optionalText("tag");
        private final Label text = Controls.optionalText("line");
        private final Label sign = Controls.optionalText("sign");
        private final Label detail = Controls.optionalText("aside");
        private final Label name = new Label();
        private final Label suffix = Controls.stretched(new Label());
        private final Label end = Controls.label("", "aside");
        private final HBox title = new HBox(6);
        private final VBox lines = new VBox(1, tag, title, new HBox(sign, text), detail);

        Cell(Consumer<T> choose, Predicate<T> chosenInPassing) {
            // As wide as the list and no wider, so that text wraps.
            setPrefWidth(0);
            end.setMinWidth(USE_PREF_SIZE);
            // The suffix gives way first.
            suffix.setPrefWidth(0);

            suffix.visibleProperty().bind(suffix.widthProperty().greaterThan(28));
            suffix.getStyleClass().add("remark");
            sign.setMinWidth(15);
            title.setAlignment(Pos.CENTER_LEFT);
            Controls.shownWhile(name.textProperty().isNotEmpty(), title);
            lines.prefWidthProperty().bind(Rows.this.widthProperty().subtract(30));
            lines.setMaxWidth(USE_PREF_SIZE);
            // On the press, so that the menu of a right click is about this row.
            setOnMousePressed(event -> {
                if (!isEmpty() && (event.getButton() == MouseButton.PRIMARY || chosenInPassing.test(getItem()))) {
                    choose.accept(getItem());
                }
            });
        }

        @Override
        protected double computePrefHeight(double width) {
            return isEmpty() ? 40 : lines.prefHeight(lines.getPrefWidth()) + snappedTopInset() + snappedBottomInset();
        }

        @Override
        protected void updateItem(T item, boolean empty) {
            super.updateItem(item, empty);
            setGraphic(empty ? null : lines);
            if (!empty) {
                Row row = rowOf.apply(item);
                tag.setText(row.tag());
                tag.getStyleClass().setAll("label", "tag", row.sign().isEmpty() ? row.style() : "over");
                sign.setText(row.sign());
                sign.getStyleClass().setAll("label", "strong", row.style());
                boolean named = row.dot().isPresent();
                name.setText(named ? row.text() : "");
                name.getStyleClass().setAll("label", "name", row.style());
                suffix.setText(row.suffix());
                end.setText(row.end());
                title.getChildren().setAll(Controls.dot(row.dot()), name, suffix, end);
                title.getChildren().addAll(ticks.apply(item));
                text.setText(named ? "" : row.text());
                detail.setPadding(new Insets(0, 0, 0, named ? 15 : 0));
                pseudoClassStateChanged(NAMED, named);
                detail.setText(row.detail());
                setAccessibleText(row.toString());
            }
        }
    }
}
