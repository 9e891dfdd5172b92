package ldscope.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.inspector.Inspector;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Sketch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.testfx.util.WaitForAsyncUtils;

/** No order of clicks and commands is a fault. The properties {@code use.sources}, {@code use.steps} and {@code use.seed} make it longer. */
class RandomUseWindowTest extends WindowRobot {
    private final Random random = new Random(Long.getLong("use.seed", 1));
    private final List<String> done = new ArrayList<>();

    /** Two that are joined by a plus are compared. */
    static Stream<String> sources() {
        return Stream.of(System.getProperty(
                        "use.sources",
                        "sample-sysroots/mixed-ucx,sample-sysroots/overlinked-cudart/before+sample-sysroots/romio-cuda/cpu-node")
                .split(","));
    }

    @ParameterizedTest
    @MethodSource("sources")
    void noOrderOfActionsIsAFault(String source) throws Throwable {
        Fx.run(() ->
                window.openDropped(Stream.of(source.split("\\+")).map(File::new).toList()));
        settle();
        Workbench bench = window.bench().orElseThrow();
        for (int step = 0; step < Integer.getInteger("use.steps", 40); step++) {
            try {
                Fx.run(() -> act(bench));
                Fx.settle(window);
                WaitForAsyncUtils.checkException();
            } catch (RuntimeException e) {
                throw new AssertionError(lately(), e);
            }
            assertThat(shownText()).as(this::lately).doesNotContain("fault in ldscope");
            if (!bench.session.whatIf().history().getValue().canGoBack()
                    && !bench.session.whatIf().history().getValue().canGoForward()) {
                assertThat(shownText()).as(this::lately).doesNotContain("Under the what-if");
            }
        }
    }

    private String lately() {
        return "step " + done.size() + ": " + done.subList(Math.max(0, done.size() - 8), done.size());
    }

    private void act(Workbench bench) {
        switch (random.nextInt(5)) {
            case 0, 1 -> pick(any(bench.graph.sides.both()).diagram().get().sketch());
            case 2 -> follow();
            default -> command(bench);
        }
    }

    private void pick(Sketch sketch) {
        List<String> ids = Stream.concat(
                        sketch.boxes().map(Card::id), sketch.links().stream().map(Link::id))
                .toList();
        String id = ids.isEmpty() ? "" : any(ids);
        done.add("pick " + id);
        navigator().select(Selection.picked(id, sketch));
    }

    /** A link or a button of the inspector. */
    private void follow() {
        List<Labeled> offered = lookup((Node node) ->
                        (node instanceof Button || node.getStyleClass().contains("link"))
                                && Controls.ancestry(node).anyMatch(Inspector.class::isInstance))
                .queryAllAs(Labeled.class)
                .stream()
                .toList();
        if (!offered.isEmpty()) {
            Labeled one = any(offered);
            done.add("follow " + one.getText());
            if (one instanceof Button button) {
                button.fire();
            } else {
                one.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.ENTER, false, false, false, false));
            }
        }
    }

    private void command(Workbench bench) {
        MenuItem item = any(Stream.of(
                        itemsOf(List.of(Menus.view(bench, Command.of("Theme", () -> {})))),
                        itemsOf(List.of(Menus.onSelection(bench))),
                        Menus.byKeyAlone(bench).stream().map(Command::menuItem))
                .flatMap(items -> items)
                .filter(each -> !(each instanceof SeparatorMenuItem || each.isDisable()))
                .toList());
        done.add(item.getText());
        item.fire();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
