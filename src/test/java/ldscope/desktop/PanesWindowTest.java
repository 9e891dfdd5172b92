package ldscope.desktop;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static javafx.scene.input.KeyCode.CONTROL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableView;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import ldscope.analysis.stack.Stack;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.state.Folders;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Sketch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The panels around the graph. */
class PanesWindowTest extends WindowRobot {
    private double canvasWidth() {
        return Fx.get(canvas()::getWidth);
    }

    private Bounds where(String text) {
        return Fx.get(() -> {
            Node label = lookup(".page").lookup(text).query();
            return label.localToScreen(label.getLayoutBounds());
        });
    }

    @Test
    void thePanelsArePutAwayByKeyOrMouseAndComeBackAsWideAsTheyWere() {
        open("hwloc-gpu");
        double between = canvasWidth();

        Sketch before = sketch();
        keys(KeyCode.F9);
        assertThat(sketch()).as("the map is not laid out again").isSameAs(before);
        assertThat(canvasWidth())
                .isCloseTo(window.surroundings().stage().getScene().getWidth(), within(2.0));

        keys(CONTROL, KeyCode.F);
        click("Inspector panel");
        assertThat(canvasWidth()).isCloseTo(between, within(4.0));
    }

    @Test
    void aHealthyInstallOpensOnItsCardAndItsPackagesEachWithAPage() {
        open("overlinked-cudart/after");
        assertThat(shownText()).contains("after", "MPI").doesNotContain("notes");

        click("Open MPI");

        assertThat(navigator().selection()).isInstanceOf(Selection.OfPackage.class);
        assertThat(shownText()).contains("Prefix", "/opt/openmpi", "Needs (", "libmpi.so.40");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Programs", "Files"})
    void theFirstClickInAPaneSelectsItsRow(String tab) {
        open("overlinked-cudart/after");
        click(tab);
        enter("Narrow the " + tab.toLowerCase(Locale.ROOT), "solver");
        clickOn(lookup((Node node) -> node instanceof Labeled label
                        && "solver".equals(label.getText())
                        && Controls.ancestry(node)
                                .anyMatch(above -> above instanceof TreeView || above instanceof TreeTableView))
                .queryAs(Node.class));
        settle();
        assertThat(navigator().selection().anchor()).endsWith("/solver");
    }

    @Test
    void textThatIsDraggedOverIsWhatIsCopied() {
        open("overlinked-cudart/after");
        Bounds first = where(Stack.of(navigator().analysis()).subject());
        Bounds last = where("MPI");

        drag(first.getMinX(), first.getCenterY()).dropTo(last.getMaxX() - 6, last.getCenterY());
        keys(CONTROL, KeyCode.C);

        assertThat(clipboard())
                .startsWith(Stack.of(navigator().analysis()).subject() + "\n")
                .endsWith("\nMPI");
    }

    @Test
    void theMatrixIsPickedFromAndExportedWhileItIsInFront() {
        open("overlinked-cudart/after");
        keys(CONTROL, KeyCode.DIGIT4);
        enter("Narrow the plugins", "rgpusm");
        keys(CONTROL, KeyCode.DIGIT4);
        keys(KeyCode.DOWN);
        keys(KeyCode.RIGHT);
        assertThat(navigator().selection().anchor()).contains("/mca_rcache_");

        keys(CONTROL, KeyCode.E);
        enter("File to save", folder.resolve("plugins.svg").toString());
        Fx.await(() -> Files.exists(folder.resolve("plugins.svg")));

        assertThat(folder.resolve("plugins.svg"))
                .content()
                .contains("component lacks-gpu", ">rgpusm<")
                .doesNotContain("smcuda");
    }

    @Test
    void theFoldersOpenOnWhatIsSelected() {
        open("mixed-ucx");
        clickOn(at("libucs.so.0"));

        keys(CONTROL, KeyCode.DIGIT3);
        keys(CONTROL, KeyCode.C);

        assertThat(clipboard()).isEqualTo("/opt/hpcx/ucx/lib/libucs.so.0.0.0");
    }

    @Test
    void foldersAreSortedBySizeAlsoWhenTheyAreOpenedLater() {
        open("hwloc-gpu");
        click("Files");
        click("Size");
        TreeTableView<Folders.Item> table = lookup(".tree-table-view").query();
        List<Long> sizes = Fx.get(() -> {
            TreeItem<Folders.Item> largest = table.getTreeItem(1);
            largest.setExpanded(true);
            return largest.getParent().getChildren().stream()
                    .map(item -> item.getValue().bytes())
                    .toList();
        });

        assertThat(sizes).hasSizeGreaterThan(1).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(sizes.stream().mapToLong(size -> size).sum())
                .isEqualTo(table.getTreeItem(0).getValue().bytes());
    }

    @Test
    void noTwoCommandsShareAKey() {
        open("hwloc-gpu");

        List<MenuItem> items = Fx.get(() -> Stream.concat(
                        itemsOf(lookup(".menu-bar").queryAs(MenuBar.class).getMenus()),
                        Menus.byKeyAlone(window.bench().orElseThrow()).stream().map(Command::menuItem))
                .toList());

        assertThat(items.stream()
                        .filter(item -> item.getAccelerator() != null)
                        .collect(groupingBy(MenuItem::getAccelerator, Collectors.mapping(MenuItem::getText, toSet()))))
                .isNotEmpty()
                .allSatisfy((key, names) -> assertThat(names).hasSize(1));
    }
}
