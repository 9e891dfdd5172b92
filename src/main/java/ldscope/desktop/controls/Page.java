package ldscope.desktop.controls;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** A column of headings, text, links and commands. Each line can be copied, and so can the whole as plain text. */
public final class Page extends VBox implements Copyable {
    private static final int FIRST_ITEMS = 8;
    private static final int FIRST_LINKS = 12;
    static final int MORE_ITEMS = 200;

    private final UnaryOperator<String> brief;
    private final List<String> plain = new ArrayList<>();

    public Page() {
        this(UnaryOperator.identity());
    }

    /** @param brief shortens a line for the eye; it is copied whole, and {@link #code} is left alone */
    public Page(UnaryOperator<String> brief) {
        this.brief = brief;
        getStyleClass().add("facts");
    }

    @Override
    public String plainText() {
        return String.join("\n", plain).strip() + "\n";
    }

    public Page heading(String text) {
        plain.add("");
        return text(text, "heading");
    }

    public Page text(String text, String... styleClasses) {
        return text.isEmpty() ? this : add(line(text, styleClasses), text);
    }

    /** A line that is not yet on the page. */
    public Label line(String text, String... styleClasses) {
        return copyable(Controls.text(brief.apply(text), styleClasses), text);
    }

    public Page field(String name, String value) {
        return value.isEmpty() ? this : field(name, new Page(brief).text(value));
    }

    public Page field(String name, Page value) {
        Label key = Controls.rigid(Controls.text(name, "key"));
        value.getStyleClass().add("value");
        HBox.setHgrow(value, Priority.ALWAYS);
        return add(new HBox(key, value), name + ": " + value.plainText().strip());
    }

    /** Text to paste into a shell, or that came out of one. */
    public Page code(String text) {
        return path(text, text);
    }

    /** As {@link #code}, but shown in a shorter form than it is copied in. */
    public Page path(String text, String shown) {
        Label label = Controls.stretched(copyable(Controls.text(shown, "mono"), text));
        Button copy = Command.of("Copy", () -> Controls.copy(text)).sign("");
        copy.setAccessibleText("Copy " + text);
        copy.setGraphic(Controls.icon("copy"));
        HBox box = Controls.styled(new HBox(label, copy), "code");
        return add(box, "    " + text);
    }

    public Page link(String text, String aside, Runnable action) {
        Label link = copyable(Controls.link(brief.apply(text), action), text);
        return aside.isEmpty()
                ? add(link, text)
                : add(new VBox(1, link, line(aside, "aside")), text + "  (" + aside + ")");
    }

    /** A link with a remark after it, on the same line if there is room. */
    public Page inline(String text, String styleClass, String aside, Runnable action) {
        Label link = copyable(Controls.link(text, action), text);
        link.getStyleClass().add(styleClass);
        return add(new RunOn(List.of(link, line(aside, "aside"))), text + "  (" + aside + ")");
    }

    /** A counted list of short links that run on like words. Nothing if it is empty. */
    public <T> Page links(
            String heading,
            List<T> items,
            Function<T, String> text,
            Function<T, String> styleClass,
            Consumer<T> action) {
        if (items.isEmpty()) {
            return this;
        }
        Function<T, Label> link = item -> {
            Label label = copyable(Controls.link(text.apply(item), () -> action.accept(item)), text.apply(item));
            label.getStyleClass().addAll("chip", styleClass.apply(item));
            return label;
        };
        RunOn words = new RunOn(List.of());
        words.extend(items, FIRST_LINKS, link);
        return heading(heading + " (" + items.size() + ")")
                .add(words, items.stream().map(text).collect(joining(", ")));
    }

    /** A line that gives way to more when it is clicked. */
    public Page onRequest(String text, Consumer<Page> fill) {
        int line = plain.size();
        int child = getChildren().size();
        return add(
                Controls.link(text, () -> {
                    Page rest = new Page(brief);
                    fill.accept(rest);
                    plain.set(line, rest.plainText().stripTrailing());
                    getChildren().set(child, rest);
                }),
                text);
    }

    public Page buttons(Button... buttons) {
        for (Button button : buttons) {
            button.getStyleClass().add(Styles.SMALL);
        }
        getChildren().add(new FlowPane(6, 6, buttons));
        return this;
    }

    /** A counted list, of which only the start is shown until more is asked for. Nothing if it is empty. */
    public <T> Page list(String heading, List<T> items, BiConsumer<Page, T> row) {
        return items.isEmpty()
                ? this
                : heading(heading + " (" + items.size() + ")").rows(items, FIRST_ITEMS, row);
    }

    private <T> Page rows(List<T> items, int limit, BiConsumer<Page, T> row) {
        int shown = items.size() <= limit + 2 ? items.size() : limit;
        items.subList(0, shown).forEach(item -> row.accept(this, item));
        return shown == items.size()
                ? this
                : onRequest(
                        "and " + (items.size() - shown) + " more…",
                        rest -> rest.rows(items.subList(shown, items.size()), MORE_ITEMS, row));
    }

    public Page add(Page nested) {
        return add(nested, nested.plainText().stripTrailing());
    }

    public Page add(Node node, String asText) {
        getChildren().add(node);
        plain.add(asText);
        return this;
    }

    /** Its menu copies what is selected, or else this text. */
    public static <T extends Control> T copyable(T control, String text) {
        control.setOnContextMenuRequested(event -> {
            MenuItem copy = new MenuItem("Copy");
            copy.setOnAction(
                    chosen -> Controls.copy(TextSelection.around(control).orElse(text)));
            new ContextMenu(copy).show(control.getScene().getWindow(), event.getScreenX(), event.getScreenY());
            event.consume();
        });
        return control;
    }
}
