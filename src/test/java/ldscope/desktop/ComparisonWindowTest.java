package ldscope.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javafx.css.PseudoClass;
import javafx.geometry.Point2D;
import javafx.geometry.VerticalDirection;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.catalogue.Knowledge;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Row;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.canvas.PairPane;
import ldscope.desktop.canvas.Viewport;
import ldscope.desktop.compare.PairInspector;
import ldscope.desktop.dialogs.PasteDialog;
import ldscope.desktop.inspector.Inspector;
import ldscope.desktop.panes.DependencyTree;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.SearchIndex;
import ldscope.desktop.state.Selection;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Delta;
import ldscope.diagram.PictureFormat;
import ldscope.diagram.Scope;
import ldscope.drawing.Box;
import ldscope.drawing.Theme;
import ldscope.source.Snapshots;
import ldscope.sysroot.Progress;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;

class ComparisonWindowTest extends WindowRobot {
    private PairPane sides;

    private void compare(String left, String right) {
        Fx.run(() -> window.open(Examination.of(Samples.analyse(left)), Examination.of(Samples.analyse(right))));
        settle();
        sides = window.bench().orElseThrow().graph.sides;
    }

    private String bothSides() {
        return Fx.get(only(PairInspector.class)::plainText);
    }

    private List<Difference> differences() {
        return navigator().comparison().orElseThrow().differences();
    }

    private static List<String> labels(DiagramPane side) {
        return Fx.get(() -> side.diagram().get().sketch().cards().stream()
                .map(card -> card.delta().glyph() + card.label())
                .toList());
    }

    private static Point2D at(DiagramPane side, String label) {
        return Fx.get(() -> side.diagram().get().sketch().cards().stream()
                .filter(card -> card.label().equals(label))
                .findFirst()
                .flatMap(card -> side.onScreen(card.id()))
                .orElseThrow());
    }

    @Test
    void theGpuAndCpuNodesShowTheirOneCauseWithBothTraces() {
        compare("romio-cuda/gpu-node", "romio-cuda/cpu-node");
        assertThat(differences()).extracting(Difference::subject).containsExactly("libcuda.so.1");
        assertThat(labels(sides.left)).contains("solver", "libmpi.so.40", "≠libcuda.so.1");
        assertThat(bothSides()).containsSubsequence("In solver", "In solver");
        assertThat(bothSides()).containsSubsequence("libcuda.so.550.54.15", "chosen", "=> not found", "absent");
        assertThat(window.surroundings().stage().getTitle()).contains("gpu-node", "cpu-node", "ldscope");
    }

    @Test
    void sidesThatCouldNotBeFollowedAreNotCalledAlike() throws IOException {
        Path script = Files.writeString(folder.resolve("job.sbatch"), "#!/bin/bash\n$(date +%s)/solver\n");
        dropFiles(script, script);

        assertThat(shownText()).contains("not all could be followed").doesNotContain("alike", "✓");
    }

    @Test
    void theRebuildShowsTheDroppedDependencyAndSwappedAnAddedOne() {
        compare("overlinked-cudart/before", "overlinked-cudart/after");
        assertThat(shownText()).contains("libmpi.so.40 no longer needs libcudart.so.12");
        assertThat(labels(sides.left)).contains("−libcudart.so.12");
        click("Swap sides");
        assertThat(shownText()).contains("libmpi.so.40 now needs libcudart.so.12");
        assertThat(labels(canvas())).contains("+libcudart.so.12");
    }

    @Test
    void theListDrivesBothGraphsAndOneKeyOverlaysThem() {
        compare("overlinked-cudart/before", "overlinked-cudart/after");
        keys(KeyCode.F2);
        assertThat(bothSides()).contains("without mca_io_romio341_component");
        keys(KeyCode.SHIFT, KeyCode.F2);
        assertThat(bothSides()).startsWith("libmpi.so.40 no longer needs");
        assertThat(labels(sides.right)).doesNotContain("−libcudart.so.12");
        keys(KeyCode.CONTROL, KeyCode.D);
        assertThat(labels(sides.right)).contains("−libcudart.so.12");
        assertThat(labels(sides.left)).isEmpty();
    }

    @Test
    void theTableAlignsPackagesLibrariesAndPlugins() {
        compare("overlinked-cudart/before", "overlinked-cudart/after");
        assertThat(navigator().comparison().orElseThrow().rows())
                .extracting(row -> row.kind().id(), Row::name, row -> Delta.of(row.change()))
                .contains(
                        tuple("library", "libcudart", Delta.REMOVED),
                        tuple("library", "libmpi", Delta.CHANGED),
                        tuple("library", "libpmix", Delta.SAME),
                        tuple("plugin", "Open MPI io/romio341", Delta.CHANGED));
    }

    @Test
    void selectionZoomAndDraggingAreLinked() {
        compare("romio-cuda/gpu-node", "romio-cuda/cpu-node");
        clickOn(at(sides.left, "libmpi.so.40"));
        assertThat(Fx.get(sides.right::selectedCard)).hasValue("/opt/openmpi/lib/libmpi.so.40.40.6");
        assertThat(bothSides()).containsSubsequence("libcuda.so.550.54.15", "libcuda.so.1", "not found");
        Point2D before = at(sides.right, "libmpi.so.40");
        drag(at(sides.left, "libmpi.so.40"), MouseButton.PRIMARY).dropBy(0, 60);
        assertThat(at(sides.right, "libmpi.so.40").getY()).isGreaterThan(before.getY() + 30);
        Viewport fitted = sides.right.viewport().get();
        scroll(3, VerticalDirection.UP);
        assertThat(Fx.get(sides.right.viewport()::get))
                .isNotEqualTo(fitted)
                .isEqualTo(Fx.get(sides.left.viewport()::get));
    }

    @Test
    void theTreesOfBothSidesShareTheirRows() {
        compare("romio-cuda/gpu-node", "romio-cuda/cpu-node");
        click("Programs");
        DependencyTree tree = only(DependencyTree.class);
        assertThat(Fx.get(tree::plainText))
                .matches("≠ libcuda.so.1 => .*550.54.15.* \\| libcuda.so.1 => not found.*\n");
        assertThat(shownText()).contains("libc.so.6");
        click("Only what changed");
        assertThat(shownText()).contains("=> not found").doesNotContain("libc.so.6");
    }

    @Test
    void searchAndFindingsSeeTheLeftSideToo() {
        compare("overlinked-cudart/before", "overlinked-cudart/after");
        click("Findings");
        assertThat(shownText()).contains("Left · ");
        assertThat(new SearchIndex(
                                navigator().pictures().getValue(),
                                window.bench().orElseThrow().session.overview())
                        .files("libcudart"))
                .anyMatch(hit ->
                        hit.name().equals("libcudart.so.12") && hit.detail().startsWith("only on the left"));
    }

    @Test
    void aFixIsTriedOnTheSideThatHasTheFault() {
        compare("mixed-ucx", "hwloc-gpu");
        Comparison before = navigator().comparison().orElseThrow();
        Fx.run(() -> navigator().showFinding(before.left().findings().get(0)));
        settle();
        Fx.run(() -> lookup("Try this fix").queryButton().fire());
        settle();
        Comparison after = navigator().comparison().orElseThrow();
        assertThat(before.left().reaches(Severity.ERROR)).isTrue();
        assertThat(after.left().reaches(Severity.ERROR)).isFalse();
        assertThat(after.right()).isSameAs(before.right());
        keys(KeyCode.CONTROL, KeyCode.Z);
        assertThat(navigator().comparison()).containsSame(before);
    }

    @Test
    void theInspectorHasBothCardsAndKnowsWhatOnlyTheLeftHas() {
        compare("overlinked-cudart/before", "overlinked-cudart/after");
        Fx.run(() -> navigator().select(new Selection.Nothing()));
        keys(KeyCode.CONTROL, KeyCode.DIGIT5);
        Inspector inspector = only(Inspector.class);
        assertThat(Fx.get(inspector::plainText)).containsSubsequence("before", "libcudart", "after");
        clickOn(at(sides.left, "libcudart.so.12"));
        assertThat(Fx.get(inspector::plainText))
                .contains("On the left, in before", "Used by", "libmpi.so.40")
                .doesNotContain("what-if");
    }

    @Test
    void thePairIsExportedAsOnePicture() {
        compare("romio-cuda/gpu-node", "romio-cuda/cpu-node");
        Path file = folder.resolve("both.svg");
        PictureFormat.SVG.save(
                navigator().pictures().getValue().pairPoster(navigator().view()), Theme.LIGHT, file);
        assertThat(file).content().contains("gpu-node", "cpu-node", "edge not-found");
    }

    @Test
    void pastedTextIsExplainedAndReadAgainWhenItIsEdited() {
        List<String> opened = new ArrayList<>();
        PasteDialog dialog = Fx.get(() -> new PasteDialog(
                window.surroundings().stage(),
                "\tlibcudart.so.12 => not found",
                Knowledge.BUILT_IN,
                window.surroundings().theme(),
                opened::add));
        Fx.run(dialog::show);
        Fx.await(() -> dialog.answer().contains("A snapshot would settle"));
        assertThat(shownText()).contains("libcudart.so.12 is not found");
        Fx.await(() -> dialog.getDialogPane().lookupAll(".marked-lines .list-cell").stream()
                .anyMatch(line -> line.getPseudoClassStates().contains(PseudoClass.getPseudoClass("error"))));
        assertThat(Fx.get(() -> ((DiagramPane) dialog.getDialogPane().lookup(".diagram"))
                        .diagram()
                        .get()
                        .sketch()
                        .cardOf("libcudart.so.12")))
                .isPresent();
        Fx.run(() -> dialog.text.setText("help"));
        Fx.await(() -> !dialog.answer().contains("libcudart"));
        assertThat(shownText()).contains("nothing recognisable");
        Fx.run(() -> dialog.text.setText(
                "/bin/sh: error while loading shared libraries: libq.so.1: cannot open shared object file"));
        Fx.await(() -> dialog.answer().contains("libq.so.1"));
        Fx.run(() -> dialog.getDialogPane().lookupAll(".button").stream()
                .map(Button.class::cast)
                .filter(button -> button.getText().startsWith("Open /bin/sh"))
                .forEach(Button::fire));
        assertThat(opened).containsExactly("/bin/sh");
    }

    @Test
    void aClickOnAnOddNodeComparesItWithTheMajority() {
        for (String node : List.of("a", "b", "odd")) {
            Snapshots.save(
                    Samples.analyse("romio-cuda/" + (node.equals("odd") ? "cpu" : "gpu") + "-node")
                            .source(),
                    folder.resolve(node + ".ldsnap"),
                    false,
                    Progress.NONE);
        }
        dropFiles(folder);
        assertThat(shownText()).contains("1 of 3 nodes differs from the rest");

        Fx.run(() -> named("Nodes", Node.class).requestFocus());
        // From the odd group's cause to its node.
        keys(KeyCode.DOWN);
        keys(KeyCode.DOWN);
        keys(KeyCode.ENTER);
        Fx.await(() -> Window.getWindows().stream()
                .anyMatch(shown ->
                        shown instanceof Stage stage && stage.getTitle().matches(".*a.ldsnap ↔ .*odd.ldsnap.*")));
    }

    @Test
    void onlyWhatChangedFiltersTheGraphUntilSomethingElseIsAskedFor() {
        compare("romio-cuda/gpu-node", "romio-cuda/cpu-node");
        Fx.run(() -> navigator().show(Scope.EVERYTHING));
        click("Only what changed");
        assertThat(labels(sides.left)).contains("≠libcuda.so.1").doesNotContain("libpmix.so.2");
        Fx.run(() -> navigator()
                .focus(navigator()
                        .analysis()
                        .graph()
                        .named("libpmix.so.2")
                        .get(0)
                        .id()));
        settle();
        assertThat(labels(sides.left)).contains("libpmix.so.2");
    }

    @Test
    void theMapsShrinkAndAreNotCroppedWhenTheyLoseRoom() {
        compare("overlinked-cudart/before", "overlinked-cudart/after");
        Fx.run(() -> {
            DiagramPane pane = sides.right;
            Box all = pane.diagram().get().drawing().bounds();
            pane.fit();
            pane.resize(pane.getWidth(), 0.8 * all.height());
            pane.layout();
            assertThat(pane.viewport()
                            .get()
                            .area(pane.getWidth(), pane.getHeight())
                            .grown(10)
                            .contains(all))
                    .isTrue();
        });
    }
}
