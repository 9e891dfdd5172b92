package ldscope.diagram.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Change;
import ldscope.diagram.Delta;
import ldscope.drawing.Drawing;
import ldscope.drawing.Figure;
import ldscope.drawing.Shape;
import ldscope.plugin.Plugin;
import ldscope.sysroot.Progress;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginMatrixTest {
    private static final Analysis AFTER = Samples.analyse("overlinked-cudart/after");

    private static Fate fate(PluginMatrix matrix, int side, String component) {
        return matrix.chips()
                .filter(chip ->
                        chip.side() == side && chip.plugin().component().label().equals(component))
                .map(PluginMatrix.Chip::fate)
                .findFirst()
                .orElseThrow();
    }

    private static Analysis with(Change change) {
        return AFTER.rerun(Scenario.AS_IS.plus(List.of(change)), Progress.NONE);
    }

    @Test
    void aPluginThatLacksOnlyAGpuLibraryIsToldFromOneThatIsBroken() {
        String file = "/opt/openmpi/lib/openmpi/mca_btl_smcuda.so";
        assertThat(fate(PluginMatrix.of(AFTER), 0, "btl/smcuda")).isEqualTo(Fate.LACKS_GPU);

        Analysis broken = with(new Change.RemoveNeeded(file, "libcuda.so.1"));
        assertThat(fate(PluginMatrix.of(broken), 0, "btl/smcuda")).isEqualTo(Fate.FAILS);
    }

    @Test
    void twoSidesShareTheirRowsAndOnlyWhatChangedIsMarked() {
        PluginMatrix matrix =
                PluginMatrix.of("before", AFTER, "after", with(new Change.SetVariable("OMPI_MCA_btl", "^smcuda")));

        assertThat(fate(matrix, 1, "btl/smcuda")).isEqualTo(Fate.OFF);
        assertThat(matrix.cells().filter(cell -> cell.delta() != Delta.SAME))
                .extracting(PluginMatrix.Cell::name)
                .containsExactly("smcuda");

        assertThat(matrix.changesFirst().hosts().get(0).rows().get(0).framework())
                .isEqualTo("btl");
    }

    @Test
    void aPluginOfOneSideOnlyIsAddedOrRemoved() {
        Analysis less = with(new Change.Hide("/opt/openmpi/lib/openmpi/mca_btl_smcuda.so"));

        assertThat(PluginMatrix.of("", AFTER, "", less).cells().map(PluginMatrix.Cell::delta))
                .containsOnlyOnce(Delta.REMOVED)
                .doesNotContain(Delta.ADDED);
        assertThat(PluginMatrix.of("", less, "", AFTER).cells().map(PluginMatrix.Cell::delta))
                .containsOnlyOnce(Delta.ADDED);
    }

    @ParameterizedTest
    @ValueSource(ints = {480, 740, 1500})
    void everyChipIsDrawnLegiblyWithinTheWidthAndClearOfTheOthers(int width) {
        for (PluginMatrix matrix : List.of(PluginMatrix.of(AFTER), PluginMatrix.of("left", AFTER, "right", AFTER))) {
            Drawing drawing = matrix.drawing(width);
            List<Figure> chips = drawing.figures().stream()
                    .filter(figure -> !figure.id().isEmpty())
                    .toList();

            assertThat(chips)
                    .hasSize((int) matrix.chips().count())
                    .isNotEmpty()
                    .allMatch(chip -> drawing.bounds().contains(chip.bounds()))
                    .allMatch(chip -> chips.stream()
                                    .filter(other -> other.bounds().overlaps(chip.bounds()))
                                    .count()
                            == 1);
            assertThat(drawing.figures())
                    .flatExtracting(Figure::shapes)
                    .noneMatch(shape ->
                            shape instanceof Shape.Label label && label.face().size() < 11);
        }
    }

    @Test
    void aFileThatIsNowBuiltInIsAChangeAsItIsInTheTable() {
        PluginMatrix.Chip file = PluginMatrix.of(AFTER)
                .chips()
                .filter(chip -> chip.fate() == Fate.LOADS)
                .findFirst()
                .orElseThrow();
        Plugin builtIn = new Plugin(
                file.plugin().offer(),
                file.plugin().host(),
                Optional.empty(),
                Plugin.State.BUILT_IN,
                "",
                Optional.empty());

        assertThat(new PluginMatrix.Cell(
                                "",
                                List.of(
                                        Optional.of(file),
                                        Optional.of(new PluginMatrix.Chip(1, builtIn, Fate.BUILT_IN))))
                        .delta())
                .isEqualTo(Delta.CHANGED);
    }
}
