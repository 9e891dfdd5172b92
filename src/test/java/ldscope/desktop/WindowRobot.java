package ldscope.desktop;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.control.Labeled;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Target;
import ldscope.diagram.Card;
import ldscope.diagram.Sketch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Opens the real window for each test, and drives it as a user would. Only the file dialogs are stood in for. */
@ExtendWith(NeedsToolkit.class)
@Internal
public abstract class WindowRobot extends FxRobot implements FileDialogs {
    /** What the file dialogs will answer. */
    public final Deque<Path> chosenFiles = new ArrayDeque<>();

    @TempDir
    public Path folder;

    MainWindow window;

    @BeforeEach
    public void openWindow() throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        window = Fx.get(() -> new MainWindow(
                new Stage(), this, folder.resolve("settings.json"), Optional.empty(), Knowledge.BUILT_IN));
        settle();
    }

    @AfterEach
    public void closeWindows() throws Throwable {
        Fx.run(() -> List.copyOf(Window.getWindows()).forEach(Window::hide));
        WaitForAsyncUtils.checkException();
    }

    @Override
    public Optional<Path> folder(String title) {
        return Optional.ofNullable(chosenFiles.poll());
    }

    @Override
    public Optional<Path> file(String title) {
        return folder(title);
    }

    @Override
    public Optional<Path> newFile(String title, String suggestedName) {
        return folder(title);
    }

    public void open(String sample) {
        Fx.run(() -> window.open(window.surroundings().examination(Target.of("sample-sysroots/" + sample))));
        settle();
    }

    public void settle() {
        Fx.settle(window);
        WaitForAsyncUtils.waitForFxEvents();
    }

    public void keys(KeyCode... together) {
        push(together);
        settle();
    }

    /** Clicks what has this text or this accessible name. */
    public void click(String name) {
        clickOn(find(node -> name.equals(node.getAccessibleText())
                || (node instanceof Labeled labeled && name.equals(labeled.getText()))));
        settle();
    }

    /** Fills in the field with this accessible name, and presses Enter. */
    public void enter(String name, String text) {
        TextInputControl field = (TextInputControl) find(node -> name.equals(node.getAccessibleText()));
        clickOn(field);
        interact(() -> field.setText(text));
        keys(KeyCode.ENTER);
    }

    private Node find(Predicate<Node> test) {
        return lookup((Node node) -> test.test(node) && isShown(node)).query();
    }

    private static boolean isShown(Node node) {
        return node == null || (node.isVisible() && isShown(node.getParent()));
    }

    /** All the text that can be seen. */
    public String shownText() {
        return Fx.get(() -> String.join(
                "\n",
                lookup((Node node) -> node instanceof Labeled && isShown(node)).queryAllAs(Labeled.class).stream()
                        .map(Labeled::getText)
                        .filter(Objects::nonNull)
                        .toList()));
    }

    public String clipboard() {
        return Fx.get(() -> Clipboard.getSystemClipboard().getString());
    }

    public DiagramPane canvas() {
        return window.bench().orElseThrow().canvas;
    }

    public Navigator navigator() {
        return window.bench().orElseThrow().session.navigator();
    }

    public Sketch sketch() {
        return Fx.get(() -> canvas().diagram().get().sketch());
    }

    public List<String> labels() {
        return sketch().cards().stream().map(Card::label).toList();
    }

    public Card card(String label) {
        return sketch().cards().stream()
                .filter(card -> card.label().equals(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError(label + " is not among " + labels()));
    }

    public Point2D at(String label) {
        String id = card(label).id();
        return Fx.get(() -> canvas().onScreen(id).orElseThrow());
    }
}
