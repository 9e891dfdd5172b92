package ldscope.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.compare.Difference.Direction;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.source.Source;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
    private static final String SYSTEM = "usr/lib/x86_64-linux-gnu";

    @TempDir
    Path scratch;

    private static List<String> messages(Comparison comparison) {
        return comparison.differences().stream().map(Difference::message).toList();
    }

    private static Comparison whatIf(Analysis analysis, Scenario scenario) {
        return Comparison.of(analysis, analysis.rerun(scenario, Progress.NONE));
    }

    private static Scenario with(String name, String value) {
        return Scenario.AS_IS.plus(List.of(new Change.SetVariable(name, value)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mixed-ucx", "hwloc-gpu", "mpirun-loses-cuda", "overlinked-cudart/after"})
    void aRootDoesNotDifferFromItsCopy(String sample) throws IOException {
        Analysis copy = Samples.analyse(Samples.copy(sample, scratch));
        assertThat(Comparison.of(Samples.analyse(sample), copy).differences()).isEmpty();
    }

    @Test
    void aMissingDriverIsOneCauseWithItsConsequences() {
        Comparison comparison =
                Comparison.of(Samples.analyse("romio-cuda/gpu-node"), Samples.analyse("romio-cuda/cpu-node"));
        assertThat(comparison.differences()).singleElement().satisfies(difference -> {
            assertThat(difference.topic()).isEqualTo(Topic.LOADING);
            assertThat(difference.subject()).isEqualTo("libcuda.so.1");
            assertThat(difference.left().value()).isEqualTo("/" + SYSTEM + "/libcuda.so.550.54.15");
            assertThat(difference.right().value()).isEqualTo("not found");
            assertThat(difference.message()).contains("libmpi.so.40").endsWith("ompi_info and solver no longer start");
        });
    }

    @Test
    void aDroppedDependencyLeadsAndABuiltInComponentMatchesItsFile() {
        Analysis before = Samples.analyse("overlinked-cudart/before");
        Analysis after = Samples.analyse("overlinked-cudart/after");
        assertThat(messages(Comparison.of(before, after)))
                .containsExactly(
                        "libmpi.so.40 no longer needs libcudart.so.12, which was not found: ompi_info and solver now start",
                        "libmpi.so.40 of Open MPI 5.0.6 is another build, without mca_io_romio341_component",
                        "Open MPI has the plugin io/romio341 loadable from a file instead of built in");
        assertThat(Comparison.of(after, before).differences().get(0).direction())
                .isEqualTo(Direction.ADDED);
    }

    @Test
    void aVariableThatMovesAProviderIsToldByWhatItDoes() {
        Comparison comparison = whatIf(Samples.analyse("mixed-ucx"), with("LD_LIBRARY_PATH", "/opt/hpcx/ucx/lib"));
        assertThat(messages(comparison))
                .containsExactly(
                        "libucm.so.0 comes from /opt/hpcx/ucx (through LD_LIBRARY_PATH) instead of /usr: ucc_info and ucx_info now start",
                        "LD_LIBRARY_PATH is /opt/hpcx/ucx/lib instead of unset");
    }

    @Test
    void pluginsThatLoseTheDriverShareOneLine() {
        Comparison comparison = whatIf(Samples.analyse("mpirun-loses-cuda"), Scenario.AS_IS.withoutGpu(true));
        assertThat(messages(comparison).get(0))
                .startsWith("libcuda.so.1, needed by 4 files, is now not found")
                .contains("4 plugins");
        assertThat(comparison.differences()).noneMatch(difference -> difference.topic() == Topic.PLUGIN);
    }

    @Test
    void aParameterFileAloneShowsAsAFindingThatGoes() throws IOException {
        Path fixed = Samples.copy("mpirun-loses-cuda", scratch);
        Files.writeString(fixed.resolve(SYSTEM + "/pmix2/share/pmix-mca-params.conf"), "");
        assertThat(Comparison.of(Samples.analyse("mpirun-loses-cuda"), Samples.analyse(fixed))
                        .differences())
                .singleElement()
                .satisfies(difference -> {
                    assertThat(difference.direction()).isEqualTo(Direction.REMOVED);
                    assertThat(difference.left().findings())
                            .extracting(Finding::kind)
                            .containsExactly(Kind.PLUGIN_PATH);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "opt/a,sw/mpi/b",
        "spack/openmpi-5.0.6-abcdefghijklmnopqrstuvwxyz234567,spack/openmpi-5.0.7-765432zyxwvutsrqponmlkjihgfedcba"
    })
    void anotherPrefixHashOrVersionedFolderIsNoDifference(String here, String there) throws Exception {
        Path left = relocated(here, "left");
        Path right = relocated(there, "right");
        assertThat(messages(Comparison.of(Samples.analyse(left), Samples.analyse(right))))
                .isEmpty();
        assertThat(messages(Comparison.of(Samples.analyse(left, "/" + here), Samples.analyse(right, "/" + there))))
                .isEmpty();
    }

    /** Open MPI under another prefix, with search paths to match. */
    private Path relocated(String prefix, String name) throws Exception {
        Path root = Samples.copy("romio-cuda/gpu-node", scratch.resolve(name));
        Files.createDirectories(root.resolve(prefix).getParent());
        Files.move(root.resolve("opt/openmpi"), root.resolve(prefix));
        try (Stream<Path> files = Stream.of(prefix + "/bin", prefix + "/lib", "opt/solver/bin")
                .flatMap(folder -> Arrays.stream(root.resolve(folder).toFile().listFiles()))
                .map(File::toPath)) {
            List<String> command =
                    new ArrayList<>(List.of(Needs.program("patchelf"), "--set-rpath", "/" + prefix + "/lib"));
            files.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .forEach(file -> command.add(file.toString()));
            assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        }
        return root;
    }

    @Test
    void aCopyThatStillLoadsTheOriginalShowsJustThat() throws IOException {
        Path root = Samples.copy("romio-cuda/gpu-node", scratch);
        Samples.copyTree(root.resolve("opt/openmpi"), root.resolve("opt/copy"));
        assertThat(messages(Comparison.of(Samples.analyse(root, "/opt/openmpi"), Samples.analyse(root, "/opt/copy"))))
                .singleElement()
                .asString()
                .contains("libmpi.so.40")
                .contains("come from /opt/openmpi on both sides, so the right one does not use its own");
    }

    @Test
    void aNewVersionSuffixIsAVersionAndNothingElse() throws IOException {
        Path root = Samples.copy("romio-cuda/gpu-node", scratch);
        Path lib = root.resolve("opt/openmpi/lib");
        Files.move(lib.resolve("libhwloc.so.15.7.0"), lib.resolve("libhwloc.so.15.9.0"));
        Files.delete(lib.resolve("libhwloc.so.15"));
        Files.createSymbolicLink(lib.resolve("libhwloc.so.15"), Path.of("libhwloc.so.15.9.0"));
        assertThat(messages(Comparison.of(Samples.analyse("romio-cuda/gpu-node"), Samples.analyse(root))))
                .containsExactly("libhwloc.so.15.7.0 → libhwloc.so.15.9.0");
    }

    @Test
    void aMatchAmongEqualCandidatesIsCalledAmbiguous() throws IOException {
        Path left = Samples.copy("romio-cuda/gpu-node", scratch.resolve("left"));
        Path right = Samples.copy("romio-cuda/gpu-node", scratch.resolve("right"));
        Samples.copyTree(right.resolve("opt/solver"), right.resolve("opt/two"));
        Files.move(right.resolve("opt/solver"), right.resolve("opt/one"));
        assertThat(Comparison.of(Samples.analyse(left), Samples.analyse(right))
                        .matching()
                        .ambiguities())
                .singleElement()
                .asString()
                .contains("solver is ambiguous (1 on the left, 2 on the right)");
    }

    @Test
    void aNodeWhoseKernelDriverIsNotLoadedDiffersThoughItsFilesDoNot() {
        Source files = Samples.analyse("romio-cuda/gpu-node").source();
        Function<Machine, Analysis> on = machine -> Analysis.run(
                new Source("node", Source.Kind.SNAPSHOT, files.sysroot(), machine, files.paths(), List.of()),
                Scenario.AS_IS,
                Progress.NONE);
        assertThat(messages(Comparison.of(on.apply(files.machine()), on.apply(Machine.BARE))))
                .containsExactly("The NVIDIA kernel driver is not loaded (it was 550.54.15)");
    }

    @Test
    void manyNodesAreGroupedAndHeldAgainstTheLargestGroup() {
        Source gpu = Samples.analyse("romio-cuda/gpu-node").source();
        Source cpu = Samples.analyse("romio-cuda/cpu-node").source();
        Function<String, Source> open = name -> {
            Source files = name.startsWith("odd") ? cpu : gpu;
            Machine machine = files.machine().withEnv(Map.of("HOME", "/home/" + name));
            return new Source(name, Source.Kind.SNAPSHOT, files.sysroot(), machine, files.paths(), List.of());
        };
        Fleet fleet =
                Fleet.of(List.of("odd1", "n1", "n2", "odd2", "n3"), open, source -> Scenario.AS_IS, Progress.NONE);
        assertThat(fleet.groups())
                .extracting(Fleet.Group::nodes)
                .containsExactly(List.of("n1", "n2", "n3"), List.of("odd1", "odd2"));
        assertThat(fleet.groups().get(0).differences()).isEmpty();
        assertThat(fleet.groups().get(1).differences())
                .extracting(Difference::subject)
                .containsExactly("libcuda.so.1");
    }

    @Test
    void aLibraryFromOutsideThatIsOnlyGuessedToBeOpenedIsNoDifference() {
        Function<String, Analysis> naming = name -> new Root(scratch.resolve(name))
                .library(Root.SYSTEM + "/libnuma.so.1")
                .put(
                        "/opt/a/lib/libx.so.1",
                        Elf.library("libx.so.1").readsWeakly("dlopen").strings(name))
                .put("/opt/a/bin/app", Elf.program().needs("libx.so.1").rpath("/opt/a/lib"))
                .analyse("/opt/a");
        Analysis guessing = naming.apply("libnuma.so.1");
        Analysis plain = naming.apply("another-text");

        assertThat(guessing.graph().node(Root.SYSTEM + "/libnuma.so.1")).isPresent();
        assertThat(messages(Comparison.of(plain, guessing))).isEmpty();
    }

    @Test
    void aFileThatIsDamagedInPlaceIsOneLineWithTheReason() {
        Function<String, Root> install = name -> new Root(scratch.resolve(name))
                .put("/opt/a/lib/libx.so.1", Elf.library("libx.so.1").runpath("$ORIGIN"))
                .put("/opt/a/bin/app", Elf.program().needs("libx.so.1").rpath("/opt/a/lib"));

        assertThat(messages(Comparison.of(
                        install.apply("whole").analyse("/opt/a"),
                        install.apply("cut").text("/opt/a/lib/libx.so.1", "no").analyse("/opt/a"))))
                .containsExactly("libx.so.1, needed by app, is now rejected (file too short): app no longer starts");
    }
}
