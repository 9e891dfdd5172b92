package ldscope.desktop;

import static javafx.scene.input.KeyCode.ALT;
import static javafx.scene.input.KeyCode.CONTROL;
import static javafx.scene.input.KeyCode.SHIFT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import javafx.geometry.Point2D;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import ldscope.desktop.canvas.DiagramKeys;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Flow;
import ldscope.diagram.Layout;
import ldscope.diagram.Link;
import ldscope.diagram.Scope;
import ldscope.diagram.Status;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;

/** Finding one's way in the graph and in the other views. */
class ExploringWindowTest extends WindowRobot {
    private static final String HWLOC = "libhwloc.so.15";

    private void search(String text) {
        keys(CONTROL, KeyCode.F);
        enter("Search", text);
    }

    @Test
    void aNodeTellsItsFactsAndUsersAndAnEdgeWhyItsFileWon() {
        open("mixed-ucx");
        clickOn(at("libucs.so.0"));
        assertThat(shownText()).contains("/opt/hpcx/ucx/lib/libucs.so.0.0.0", "Package", "SONAME", "Used by");

        String link = Link.id(card("libucs.so.0").id(), card("libucm.so.0").id());
        clickOn(Fx.get(() -> {
            Shape.Curve line = (Shape.Curve)
                    canvas().diagram().get().figure(link).orElseThrow().shapes().get(0);
            Point pixel = canvas().viewport().get().toPixel(line.at(line.pieces() / 2.0));
            return canvas().localToScreen(pixel.x(), pixel.y());
        }));
        assertThat(shownText()).contains("libucs.so.0 → libucm.so.0", "ld.so.cache", "chosen", "Symbols used");

        keys(CONTROL, KeyCode.DIGIT5);
        keys(CONTROL, KeyCode.C);
        assertThat(clipboard()).containsPattern("\\d\\. ld.so.cache: \\S+/libucm.so.0: chosen");
    }

    @Test
    void searchFocusDepthAndHistoryWorkFromTheKeyboard() {
        open("hwloc-gpu");
        search("libcudart");
        assertThat(labels()).containsExactlyInAnyOrder("libcudart.so.11.0", HWLOC);

        click("One step further");
        keys(CONTROL, KeyCode.DIGIT1);
        assertThat(labels()).contains("libpmix.so.2");
        keys(Fx.get(() -> canvas().diagram().get().placement().flow()) == Flow.DOWN ? KeyCode.UP : KeyCode.LEFT);
        keys(KeyCode.ENTER);
        assertThat(navigator().view().scope())
                .isEqualTo(new Scope.Around(card(HWLOC).id(), 2));

        keys(ALT, KeyCode.LEFT);
        keys(ALT, KeyCode.LEFT);
        assertThat(labels()).hasSize(2);
        keys(ALT, KeyCode.RIGHT);
        assertThat(labels()).contains("libpmix.so.2");
    }

    @Test
    void aSymbolIsFoundWithThoseWhoUseIt() {
        open("mixed-ucx");
        search("ucm_set_global");
        Fx.await(() -> navigator().view().scope() instanceof Scope.Nodes);
        settle();

        assertThat(labels()).containsExactly("libucm.so.0", "libucs.so.0");
    }

    @Test
    void f2StepsThroughTheFindings() {
        open("hwloc-gpu");
        keys(KeyCode.F2);

        assertThat(navigator().selection())
                .isEqualTo(new Selection.OfFinding(
                        navigator().analysis().findings().get(1)));
    }

    @Test
    void notesOfOneKindShareARowUntilItIsOpened() {
        Root root = new Root(folder.resolve("root"));
        for (String name : List.of("liba.so.1", "libb.so.1")) {
            root.library("/opt/lib/" + name)
                    .put(Root.SYSTEM + "/" + name, Elf.library(name).defines("other"));
        }
        root.put("/opt/bin/app", Elf.program().needs("liba.so.1", "libb.so.1").runpath("/opt/lib"));
        open(root.analyse("/opt/bin/app"));
        assertThat(shownText()).contains("Packages").doesNotContain("hides another copy");

        click("Findings");
        click("▸ 4 routine notes");

        click("▸ 2 notes · hides another copy");
        click("○ note · hides another copy");
        assertThat(navigator().selection()).isInstanceOf(Selection.OfFinding.class);
    }

    @Test
    void theContextMenuAsksWhoNeedsThis() {
        open("hwloc-gpu");
        Point2D card = at(HWLOC);
        clickOn(card, MouseButton.SECONDARY);
        // The headless toolkit does not follow the click with this, as GTK does.
        interact(() -> canvas().fireEvent(new ContextMenuEvent(
                ContextMenuEvent.CONTEXT_MENU_REQUESTED, 0, 0, card.getX(), card.getY(), false, null)));
        clickOn(lookup(".context-menu .label").lookup("Who needs it?").queryLabeled());
        settle();

        assertThat(labels()).contains("solver", "mpirun").doesNotContain("libcudart.so.11.0");
    }

    @Test
    void thePathBetweenTwoNodesIsShown() {
        open("hwloc-gpu");
        search("solver");
        choose("Start a path here");
        search("libOpenCL");
        choose("Path to here");

        assertThat(labels())
                .contains("solver", "libmpi.so.40", HWLOC, "libOpenCL.so.1")
                .doesNotContain("mpirun");
    }

    @Test
    void aProgramInTheListShowsTheGraphAsItSeesIt() {
        open("mixed-ucx");
        click("Programs");
        enter("Narrow the programs", "ucx_i");
        click("ucx_info");
        keys(KeyCode.ENTER);

        assertThat(labels()).contains("ucx_info", "libucs.so.0").doesNotContain("ucc_info");
    }

    @Test
    void aFilterKeepsOneMark() {
        open("overlinked-cudart/after");
        click("Filter");
        click("Marked optional GPU");

        assertThat(sketch().links()).extracting(Link::status).contains(Status.OPTIONAL_GPU);
        assertThat(labels()).doesNotContain("libhwloc.so.15");
    }

    @Test
    void aPackageOpensInPlaceAndClosesAgain() {
        open("overlinked-cudart/after");
        Point2D before = at("Open MPI");
        doubleClick(before);
        assertThat(labels()).contains("mpirun", "libmpi.so.40", "mca_rcache_gpusm.so", "PMIx");

        keys(KeyCode.ENTER);
        assertThat(labels()).doesNotContain("mpirun");
        assertThat(at("Open MPI").distance(before)).isLessThan(1);
    }

    @Test
    void theLegendCollapses() {
        open("hwloc-gpu");
        double before = canvas().getHeight();
        click("Legend");
        assertThat(canvas().getHeight()).isGreaterThan(before + 20);
    }

    @Test
    void anInstallOpensIntoItsPackages() {
        open("hwloc-gpu");
        choose("Map by install");
        assertThat(card("/opt/openmpi").caption()).isEqualTo("5 programs fail");
        assertThat(labels()).contains("GPU libraries", "3 missing libraries");
        clickOn(at("/opt/openmpi"));
        keys(SHIFT, KeyCode.ENTER);
        assertThat(labels()).contains("Open MPI", "PRRTE", "/opt/solver").doesNotContain("mpirun");
    }

    @Test
    void theSelectedNodeStaysInSightWhenTheLayoutChanges() {
        open("hwloc-gpu");
        Point2D before = at(HWLOC);
        clickOn(before);
        choose("Radial");

        assertThat(navigator().view().layout()).isEqualTo(Layout.RADIAL);
        assertThat(Fx.get(() -> canvas().localToScreen(canvas().getLayoutBounds()))
                        .contains(at(HWLOC)))
                .isTrue();
    }

    @Test
    void aCardIsDraggedAndThePaperIsPannedZoomedAndFitted() {
        open("hwloc-gpu");
        Point2D start = at(HWLOC);
        Point2D other = at("libcudart.so.11.0");
        drag(start).dropBy(0, 30);
        assertThat(at(HWLOC).distance(start.add(0, 30))).isLessThan(2);
        assertThat(at("libcudart.so.11.0")).isEqualTo(other);

        drag(Fx.get(() -> canvas().localToScreen(5, 5))).dropBy(300, 0);
        assertThat(at("libcudart.so.11.0").distance(other.add(300, 0))).isLessThan(2);
        assertThat(lookup(".minimap").query().isVisible()).isTrue();

        type(KeyCode.DIGIT0, KeyCode.EQUALS);
        assertThat(canvas().viewport().get().scale()).isCloseTo(DiagramKeys.ZOOM_STEP, within(0.001));
        type(KeyCode.F);
        assertThat(lookup(".minimap").query().isVisible()).isFalse();
    }

    @Test
    void theTreeAndTheTablesShareTheSelection() {
        open("overlinked-cudart/after");
        search("mca_btl_smcuda");
        keys(CONTROL, KeyCode.DIGIT2);
        keys(CONTROL, KeyCode.C);
        assertThat(clipboard()).startsWith("plugin mca_btl_smcuda.so => /opt/openmpi/lib/openmpi/");

        keys(CONTROL, KeyCode.DIGIT4);
        click("Table");
        keys(CONTROL, KeyCode.DIGIT4);
        keys(CONTROL, KeyCode.C);
        assertThat(clipboard()).contains("Open MPI\tbtl\tsmcuda\tfile\tfails\t", "libcuda.so.1");

        keys(CONTROL, KeyCode.DIGIT3);
        click("List");
        click("Name");
        enter("Narrow the files", "pmix");
        click("libpmix.so.2");
        assertThat(navigator().selectedNode()).contains("/opt/openmpi/lib/libpmix.so.2.13.6");
        keys(KeyCode.ENTER);
        assertThat(labels()).contains("libpmix.so.2");
    }
}
