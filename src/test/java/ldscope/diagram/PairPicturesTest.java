package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import ldscope.compare.Comparison;
import ldscope.diagram.PairPictures.Pair;
import ldscope.drawing.Box;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PairPicturesTest {
    private static Pair pair(String left, String right, boolean context) {
        PairPictures pictures = new PairPictures(Comparison.of(Samples.analyse(left), Samples.analyse(right)));
        return pictures.pair(pictures.leading(), context, Set.of());
    }

    private static List<String> badged(Diagram diagram) {
        return diagram.sketch().cards().stream()
                .filter(card -> card.delta() != Delta.SAME)
                .map(card -> card.delta().glyph() + card.label())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLibraryHasTheSamePlaceOnBothSides(boolean context) {
        Pair pair = pair("romio-cuda/gpu-node", "romio-cuda/cpu-node", context);
        assertThat(pair.left().sketch().cards())
                .hasSizeGreaterThan(2)
                .allSatisfy(card -> assertThat(pair.right().box(card.id()))
                        .isEqualTo(pair.left().box(card.id())));
        assertThat(badged(pair.left())).containsExactly("≠libcuda.so.1").isEqualTo(badged(pair.right()));
        assertThat(pair.left().sketch().cards()).noneMatch(card -> card.form() == Card.Form.MISSING);
        assertThat(pair.right().sketch().cards())
                .filteredOn(card -> card.form() == Card.Form.MISSING)
                .extracting(Card::label)
                .containsExactly("libcuda.so.1");
    }

    @Test
    void whatOneSideLacksIsBadgedOnTheOther() {
        Pair pair = pair("overlinked-cudart/before", "overlinked-cudart/after", false);
        assertThat(badged(pair.left())).containsExactlyInAnyOrder("≠libmpi.so.40", "−libcudart.so.12");
        assertThat(badged(pair.right())).containsExactlyInAnyOrder("≠libmpi.so.40", "+mca_io_romio341.so");
    }

    @Test
    void differencesOnlyLeavesOutWhatIsAlike() {
        assertThat(pair("romio-cuda/gpu-node", "romio-cuda/cpu-node", false)
                        .right()
                        .sketch()
                        .cards())
                .extracting(Card::label)
                .containsExactly("solver", "libmpi.so.40", "libcuda.so.1");
    }

    @Test
    void aDamagedFileThatNothingLoadsIsDrawnToo(@TempDir Path scratch) throws IOException {
        Path root = Samples.copy("romio-cuda/gpu-node", scratch);
        Path library = root.resolve("opt/openmpi/lib/libhwloc.so.15");
        Files.write(library.resolveSibling("libcut.so.1"), Arrays.copyOf(Files.readAllBytes(library), 200));
        PairPictures pictures =
                new PairPictures(Comparison.of(Samples.analyse("romio-cuda/gpu-node"), Samples.analyse(root)));
        assertThat(badged(pictures.pair(pictures.leading(), false, Set.of()).right()))
                .containsExactly("+libcut.so.1");
    }

    @Test
    void sidesThatAreAlikeAreStillDrawn() {
        Pair pair = pair("hwloc-gpu", "hwloc-gpu", false);
        assertThat(pair.left().sketch().cards()).extracting(Card::label).contains("libhwloc.so.15");
        assertThat(badged(pair.left())).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"DOWN", "RIGHT"})
    void aSideTakesTheOthersDirectionIfItHasTheRoom(Flow flow) {
        Sketch sketch =
                pair("romio-cuda/gpu-node", "romio-cuda/cpu-node", false).left().sketch();

        assertThat(Fitting.of(View.OPENING, new Box(0, 0, 2000, 2000), flow, (view, boxes) -> sketch, List::of)
                        .placement()
                        .flow())
                .isEqualTo(flow);
    }
}
