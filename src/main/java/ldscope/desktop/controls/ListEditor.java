package ldscope.desktop.controls;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import ldscope.desktop.state.KnownPaths;
import ldscope.sysroot.Refusal;

/** A list of lines to add to, edit and remove from, and to reorder if order matters. Enter applies a field. */
public final class ListEditor extends VBox {
    private final String name;
    private final boolean ordered;
    private final Consumer<List<String>> onChange;
    private final Supplier<TextField> fields;
    private final TextField addition;
    private final Label complaint = Controls.optionalText("error");
    private final VBox rows = new VBox(3);
    private List<String> lines = List.of();
    private boolean appends;

    /** A {@link Refusal} from {@code onChange} is shown under the field, which keeps its text. */
    public ListEditor(String name, String prompt, boolean ordered, Consumer<List<String>> onChange) {
        this(name, prompt, ordered, TextField::new, onChange);
    }

    /** For a list of paths, which are completed, and flagged if they do not exist. */
    public ListEditor(String name, String prompt, boolean ordered, KnownPaths paths, Consumer<List<String>> onChange) {
        this(name, prompt, ordered, () -> new PathField(paths), onChange);
    }

    private ListEditor(
            String name, String prompt, boolean ordered, Supplier<TextField> fields, Consumer<List<String>> onChange) {
        super(3);
        this.fields = fields;
        this.addition = fields.get();
        this.name = name;
        this.ordered = ordered;
        this.onChange = onChange;
        addition.setPromptText(prompt);
        addition.setAccessibleText("Add to " + name);
        addition.getStyleClass().add(Styles.SMALL);
        addition.setOnAction(event -> {
            String line = FieldText.bare(addition.getText());
            if (!line.isEmpty() && edit(edited -> edited.add(appends ? edited.size() : 0, line))) {
                addition.clear();
            }
        });
        getChildren().addAll(Controls.text(name, "heading"), flagged(addition, addition), complaint, rows);
    }

    /** A new line then goes last, where it otherwise goes first. */
    public ListEditor appending() {
        appends = true;
        getChildren().remove(rows);
        getChildren().add(1, rows);
        return this;
    }

    /** For at most one line: the field to add by gives way to it. */
    public ListEditor single() {
        Controls.shownWhile(Bindings.isEmpty(rows.getChildren()), getChildren().get(1));
        return this;
    }

    @Override
    public void requestFocus() {
        addition.requestFocus();
    }

    public void show(List<String> shown) {
        if (!shown.equals(lines)) {
            if (rows.isFocusWithin()) {
                addition.requestFocus();
            }
            lines = shown;
            rows.getChildren().clear();
            for (int i = 0; i < lines.size(); i++) {
                rows.getChildren().add(row(i));
            }
        } else {
            rows.lookupAll(".text-field").stream()
                    .filter(PathField.class::isInstance)
                    .forEach(field -> ((PathField) field).lookAgain());
        }
    }

    private static Node flagged(Node line, TextField field) {
        return field instanceof PathField path ? new VBox(line, path.flag()) : line;
    }

    private Node row(int index) {
        String line = lines.get(index);
        TextField field = fields.get();
        field.setText(line);
        // The end of a path says most.
        Runnable showEnd = () -> Platform.runLater(() -> {
            if (field.getText().equals(line)) {
                field.home();
                field.end();
            }
        });
        field.widthProperty().subscribe(showEnd);
        field.focusedProperty().addListener((property, before, focused) -> {
            if (!focused) {
                showEnd.run();
            }
        });
        field.setAccessibleText(name + ", entry " + (index + 1));
        field.setTooltip(new Tooltip(line));
        field.getStyleClass().addAll(Styles.SMALL, "mono");
        field.setOnAction(event -> edit(edited -> edited.set(index, FieldText.bare(field.getText()))));
        HBox.setHgrow(field, Priority.ALWAYS);
        HBox row = new HBox(field);
        row.setAlignment(Pos.CENTER_LEFT);
        if (ordered) {
            row.getChildren()
                    .addAll(
                            mover("↑", "Move up " + line, index, index - 1),
                            mover("↓", "Move down " + line, index, index + 1));
        }
        row.getChildren()
                .add(Command.of("Remove " + line, () -> edit(edited -> edited.remove(index)))
                        .sign("✕"));
        return flagged(row, field);
    }

    private Button mover(String sign, String action, int from, int to) {
        return Command.of(action, () -> edit(edited -> Collections.swap(edited, from, to)))
                .when(new SimpleBooleanProperty(to >= 0 && to < lines.size()))
                .sign(sign);
    }

    private boolean edit(Consumer<List<String>> change) {
        List<String> edited = new ArrayList<>(lines);
        change.accept(edited);
        try {
            onChange.accept(List.copyOf(edited));
            complaint.setText("");
            return true;
        } catch (Refusal refusal) {
            complaint.setText(refusal.getMessage());
            return false;
        }
    }
}
