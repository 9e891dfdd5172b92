package ldscope.desktop;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.event.Event;
import javafx.event.EventHandler;
import javafx.event.EventType;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Labeled;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.catalogue.Knowledge;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Target;
import ldscope.diagnosis.Severity;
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

    public void open(Analysis done) {
        Fx.run(() -> window.open(Examination.of(done)));
        settle();
    }

    public void dropFiles(Path... files) {
        Fx.run(() -> window.openDropped(Stream.of(files).map(Path::toFile).toList()));
        settle();
    }

    public boolean broken() {
        return navigator().analysis().reaches(Severity.ERROR);
    }

    /** The control with this accessible name. */
    public <T extends Node> T named(String name, Class<T> type) {
        return lookup((Node node) -> name.equals(node.getAccessibleText())).queryAs(type);
    }

    public <T extends Node> T only(Class<T> type) {
        return lookup(type::isInstance).queryAs(type);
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

    /** Chooses this item, however deep in the menus it lies. */
    public void choose(String item) {
        Fx.run(() -> itemsOf(lookup(".menu-bar").queryAs(MenuBar.class).getMenus())
                .filter(each -> item.equals(each.getText()) && !each.isDisable())
                .findFirst()
                .orElseThrow()
                .fire());
        settle();
    }

    static Stream<MenuItem> itemsOf(List<? extends MenuItem> items) {
        return items.stream().flatMap(item -> item instanceof Menu menu ? itemsOf(menu.getItems()) : Stream.of(item));
    }

    /**
     * JavaFX counts two clicks as a double one by the clock when it handles them, so on a busy machine the work that the first
     * causes would part them. The second is therefore the first again, with its count given.
     */
    public void doubleClick(Point2D point) {
        List<MouseEvent> first = new ArrayList<>();
        EventHandler<MouseEvent> note = event -> first.add((MouseEvent) event.clone());
        Scene scene = window.surroundings().stage().getScene();
        List<EventType<MouseEvent>> types =
                List.of(MouseEvent.MOUSE_PRESSED, MouseEvent.MOUSE_RELEASED, MouseEvent.MOUSE_CLICKED);
        Fx.run(() -> types.forEach(type -> scene.addEventFilter(type, note)));
        clickOn(point);
        Fx.run(() -> {
            types.forEach(type -> scene.removeEventFilter(type, note));
            first.forEach(event -> Event.fireEvent(
                    event.getTarget(),
                    new MouseEvent(
                            event.getEventType(),
                            event.getSceneX(),
                            event.getSceneY(),
                            event.getScreenX(),
                            event.getScreenY(),
                            MouseButton.PRIMARY,
                            2,
                            false,
                            false,
                            false,
                            false,
                            event.isPrimaryButtonDown(),
                            false,
                            false,
                            false,
                            false,
                            true,
                            event.getPickResult())));
        });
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
