package ldscope.desktop.controls;

import atlantafx.base.theme.Styles;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.value.ObservableValue;
import javafx.scene.AccessibleRole;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Cell;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.util.Duration;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Job;

/** Makes the window's labels, buttons and fields. An underscore in their text is just that, never a mnemonic. */
public final class Controls {
    private static final Map<Health, Tooltip> DOT_HINTS = new EnumMap<>(Health.class);

    private Controls() {}

    /** Text that wraps and is never cut short. */
    public static Label text(String text, String... styleClasses) {
        return styled(new Prose(text), styleClasses);
    }

    /** One line, which is cut short where it has no room. */
    public static Label label(String text, String... styleClasses) {
        return styled(new Label(text), styleClasses);
    }

    public static <T extends Node> T styled(T node, String... styleClasses) {
        node.getStyleClass().addAll(styleClasses);
        return node;
    }

    /** It keeps its whole width, however narrow its row. */
    public static <T extends Region> T rigid(T region) {
        region.setMinWidth(Region.USE_PREF_SIZE);
        return region;
    }

    /** It takes what room its row has left. */
    public static <T extends Region> T stretched(T region) {
        region.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(region, Priority.ALWAYS);
        return region;
    }

    /** With the name that a screen reader gives it. */
    public static <T extends Node> T named(String name, T node) {
        node.setAccessibleText(name);
        return node;
    }

    /** Unlike a {@link javafx.scene.control.Hyperlink}, it wraps as other text does, and a drag selects it. */
    public static Label link(String text, Runnable action) {
        Label link = text(text, "link");
        link.setFocusTraversable(true);
        link.setAccessibleRole(AccessibleRole.HYPERLINK);
        link.setOnMouseClicked(event -> {
            if (event.getButton() == MouseButton.PRIMARY && event.isStillSincePress()) {
                action.run();
            }
        });
        link.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER || event.getCode() == KeyCode.SPACE) {
                event.consume();
                action.run();
            }
        });
        return link;
    }

    /** Takes no room until it is given text. */
    public static Label optionalText(String styleClass) {
        Label label = text("", styleClass);
        return shownWhile(label.textProperty().isNotEmpty(), label);
    }

    /** The letter after an underscore leads to the field. */
    public static Label labelFor(String text, Region field) {
        Label label = new Label(text);
        label.setMnemonicParsing(true);
        label.setLabelFor(field);
        label.setMinWidth(Region.USE_PREF_SIZE);
        return label;
    }

    public static Button button(String text, Runnable action, String... styleClasses) {
        Button button = rigid(styled(new Button(text), styleClasses));
        button.setMnemonicParsing(false);
        button.setOnAction(event -> action.run());
        return button;
    }

    /** Runs {@code open} on Enter, or a double click on a row. A single click gives the rows the focus. */
    public static void onOpen(Control rows, Runnable open) {
        // JavaFX selects before it moves the focus, and only a selection made with the focus is the user's.
        rows.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> rows.requestFocus());
        rows.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER && !event.isShiftDown() && !event.isShortcutDown()) {
                open.run();
                event.consume();
            }
        });
        rows.setOnMouseClicked(event -> {
            boolean onRow = ancestry((Node) event.getTarget()).anyMatch(Cell.class::isInstance);
            if (event.getClickCount() == 2 && onRow) {
                open.run();
            }
        });
    }

    /** The node, its parent, and so on up. */
    public static Stream<Node> ancestry(Node node) {
        return Stream.iterate(node, Objects::nonNull, Node::getParent);
    }

    /** Shows the node, and gives it room, only while this holds. */
    public static <T extends Node> T shownWhile(ObservableValue<Boolean> condition, T node) {
        node.visibleProperty().bind(condition);
        node.managedProperty().bind(condition);
        return node;
    }

    /** Shows the node only once some work has taken long enough to be noticed. */
    public static void shownWhenSlow(ObservableValue<Boolean> working, Node node) {
        PauseTransition patience = new PauseTransition(Duration.millis(350));
        patience.setOnFinished(event -> node.setVisible(working.getValue()));
        working.subscribe(now -> {
            node.setVisible(false);
            patience.playFromStart();
        });
    }

    /** It stands still while the share is not known: an animation would take a core from the work when rendering is in software. */
    public static ProgressBar progress(Job job) {
        ProgressBar bar = named("Progress", stretched(new ProgressBar()));
        bar.progressProperty().bind(job.report().map(report -> Math.max(0, report.fraction())));
        return bar;
    }

    public static Region spring() {
        return stretched(new Region());
    }

    /** A shape from the style sheet. */
    public static Region icon(String... styleClasses) {
        return styled(styled(new Region(), "icon"), styleClasses);
    }

    /** Its shape tells as much as its colour. With no health it is only the room for one. */
    public static Region dot(Optional<Health> health) {
        Region dot = icon("dot", health.map(Health::id).orElse("none"));
        health.ifPresent(its -> {
            dot.setAccessibleText(its.words());
            Tooltip.install(dot, DOT_HINTS.computeIfAbsent(its, unused -> new Tooltip(its.words())));
        });
        return dot;
    }

    public static String pasted() {
        return Objects.requireNonNullElse(Clipboard.getSystemClipboard().getString(), "");
    }

    public static void copy(String text) {
        ClipboardContent content = new ClipboardContent();
        content.putString(text);
        Clipboard.getSystemClipboard().setContent(content);
    }

    /** The field above a list or table that keeps only some of its rows. */
    public static TextField narrowing(String rows) {
        TextField field = new TextField();
        field.setPromptText("Only rows with…");
        field.setAccessibleText("Narrow the " + rows);
        field.getStyleClass().add(Styles.SMALL);
        field.setPrefWidth(200);
        field.setMinWidth(60);
        return field;
    }

    /** Whether a row with these words is kept. */
    public static boolean keeps(TextField narrowing, String words) {
        return words.toLowerCase(Locale.ROOT)
                .contains(narrowing.getText().strip().toLowerCase(Locale.ROOT));
    }

    /** A row of tools, with these at its end. */
    public static HBox bar(Node... tools) {
        HBox bar = new HBox(spring());
        bar.getChildren().addAll(tools);
        bar.getStyleClass().add("bar");
        return bar;
    }
}
