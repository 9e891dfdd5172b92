package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Finding;
import ldscope.drawing.Figure;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pictures of real analyses. */
class PicturesTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mixed-ucx",
                "hwloc-gpu",
                "mpirun-loses-cuda",
                "romio-cuda/gpu-node",
                "romio-cuda/cpu-node",
                "overlinked-cudart/before",
                "overlinked-cudart/after"
            })
    void aSampleOpensOnAReadablePictureAndEachFindingHasOne(String sample) {
        Analysis analysis = Samples.analyse(sample);
        Pictures pictures = Pictures.of(analysis);

        assertThat(pictures.diagram(View.OPENING).drawing().bounds().width()).isLessThan(1250);
        assertThat(Sketches.overlappingLabels(pictures.poster(View.OPENING).drawing()))
                .isEmpty();
        for (Finding finding : analysis.findings()) {
            Sketch sketch = pictures.sketch(View.of(Pictures.scopeOf(finding)));
            assertThat(Pictures.culprits(finding))
                    .as(finding.key())
                    .anyMatch(node -> sketch.cardOf(node).isPresent());
        }
    }

    @Test
    void aCaptionNamesTheHostForSomeoneElsewhere() {
        Source here = Sources.open(Optional.empty(), List.of(folder.toString()), Progress.NONE);

        assertThat(Poster.origin(Analysis.run(here, Scenario.AS_IS, Progress.NONE)))
                .isEqualTo(folder + " on the host " + here.machine().host());
    }

    @Test
    void anEdgeWithTwoMarksCarriesBoth() {
        assertThat(Pictures.of(Samples.analyse("mixed-ucx"))
                        .diagram(View.OPENING)
                        .drawing()
                        .figures())
                .extracting(Figure::classes)
                .contains("edge duplicated not-found needed");
    }

    @Test
    void aLoneHarmlessDuplicateIsMarkedInFull() {
        Root root = new Root(folder)
                .library("/opt/a/lib/libx.so.1")
                .put(Root.SYSTEM + "/libx.so.1", Elf.library("libx.so.1").defines("other"));
        root.put("/opt/a/bin/app", Elf.program().needs("libx.so.1").runpath("/opt/a/lib"));
        Sketch sketch = Pictures.of(root.analyse("/opt/a/bin/app")).sketch(View.OPENING);

        assertThat(sketch.links()).extracting(Link::status).containsExactly(Status.DUPLICATED);
        assertThat(sketch.cardOf("/opt/a/lib/libx.so.1").orElseThrow().ghosts())
                .extracting(Card.Ghost::path)
                .containsExactly(Root.SYSTEM + "/libx.so.1");
    }

    @Test
    void eachProgramSeesOnlyItsOwnProvider() {
        Root root = new Root(folder)
                .library("/opt/a/lib/libx.so.1")
                .library("/opt/b/lib/libx.so.1")
                .library(Root.SYSTEM + "/libshared.so.1", "libx.so.1");
        root.put("/opt/a/bin/app", Elf.program().needs("libshared.so.1").rpath("/opt/a/lib"));
        root.put("/opt/b/bin/app", Elf.program().needs("libshared.so.1").rpath("/opt/b/lib"));
        View view = View.of(Scope.EVERYTHING).filtered(View.Filter.NONE.seenBy(Optional.of("/opt/b/bin/app")));

        assertThat(Pictures.of(root.analyse("/opt")).sketch(view).cards())
                .extracting(Card::id)
                .contains("/opt/b/lib/libx.so.1")
                .noneMatch(id -> id.startsWith("/opt/a"));
    }

    @Test
    void aDamagedProgramIsDrawnThoughNoProcessHasIt() {
        Root root = new Root(folder)
                .put("/opt/a/bin/app", Arrays.copyOf(Elf.program().bytes(), 100));

        assertThat(Pictures.of(root.analyse("/opt/a/bin/app"))
                        .sketch(View.OPENING)
                        .cards())
                .singleElement()
                .matches(card -> card.label().equals("app") && card.alarm() != Alarm.NONE);
    }

    @Test
    void theMiddleOfAVeryLongChainIsFolded() {
        Root root = new Root(folder).put("/opt/a/bin/app", Elf.program().needs("lib0.so"));
        for (int i = 0; i < 300; i++) {
            root.library(Root.SYSTEM + "/lib" + i + ".so", "lib" + (i + 1) + ".so");
        }

        assertThat(Pictures.of(root.analyse("/opt/a/bin/app"))
                        .sketch(View.OPENING)
                        .cards())
                .extracting(Card::label)
                .contains("app", "lib0.so", "lib298.so", "lib299.so", "lib300.so")
                .hasSizeLessThan(30);
    }
}
