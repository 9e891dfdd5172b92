package ldscope.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Workload;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.loader.Status;
import ldscope.plugin.Dlopen;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A snapshot holds what the catalogue leads to, by Java and by the collector, and never calls the rest absent. */
class CoverageTest {
    @TempDir
    Path folder;

    private Root root() {
        return new Root(folder.resolve("root"));
    }

    private Source snapshot(boolean byCollector, Root root, Coverage coverage, String path) {
        Path file = folder.resolve("taken.ldsnap");
        if (byCollector) {
            Fixtures.succeed(
                    Needs.program("python3"), Fixtures.collector(coverage), "--root", root.folder, "-o", file, path);
        } else {
            Snapshots.save(root.open(path), coverage, file, false, Progress.NONE);
        }
        return Fixtures.open(file);
    }

    private static Analysis opening(Source source, String name) {
        return Analysis.run(
                source,
                Scenario.AS_IS
                        .but()
                        .workload(new Workload(List.of(Dlopen.named(name, false))))
                        .build(),
                Progress.NONE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSitesPlacesAreTaken(boolean byCollector) {
        Root root = root().put("/opt/app", Elf.program().needs("libcudart.so.12"))
                .library("/apps/gpu/12.4/libs/libcudart.so.12");
        Catalogue site = Catalogue.builtIn()
                .with(
                        "site.ini",
                        List.of("[toolkit CUDA toolkit]", "libraries = libcudart", "places = /apps/gpu/*/libs"));
        Scenario scenario = Scenario.under(site.knowledge());
        Analysis analysis =
                Analysis.run(snapshot(byCollector, root, scenario.coverage(), "/opt/app"), scenario, Progress.NONE);
        assertThat(analysis.findings().get(0).files()).contains("/apps/gpu/12.4/libs/libcudart.so.12");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFamilyIsTakenWhole(boolean byCollector) {
        Root root = root().put("/usr/bin/mpirun", Elf.program())
                .library(Root.SYSTEM + "/libmpi.so.40", "libother.so")
                .library(Root.SYSTEM + "/libother.so");
        assertThat(opening(snapshot(byCollector, root, Coverage.USUAL, "/usr/bin/mpirun"), "libmpi.so.40")
                        .programs()
                        .get(0)
                        .status())
                .isEqualTo(Status.OK);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWillBeOpenedIsTaken(boolean byCollector) {
        Root root = root().put("/opt/app", Elf.program()).library(Root.SYSTEM + "/libodd.so.1");
        assertThat(opening(snapshot(byCollector, root, Coverage.USUAL, "/opt/app"), "libodd.so.1")
                        .programs()
                        .get(0)
                        .status())
                .isEqualTo(Status.UNKNOWN);
        Coverage coverage = new Coverage(Knowledge.BUILT_IN, List.of("libodd.so.1"));
        assertThat(opening(snapshot(byCollector, root, coverage, "/opt/app"), "libodd.so.1")
                        .programs()
                        .get(0)
                        .status())
                .isEqualTo(Status.OK);
    }

    @Test
    void aPluginFolderThatWasNotTakenLosesNothing() {
        Path file = Fixtures.snapshot(
                Fixtures.open(Samples.path("romio-cuda/gpu-node")).withPaths(List.of("/opt")),
                folder.resolve("taken.ldsnap"));
        Scenario elsewhere = Scenario.AS_IS.plus(
                List.of(new Change.SetVariable("OMPI_MCA_mca_base_component_path", "/scratch/plugins")));
        List<Finding> findings =
                Analysis.run(Fixtures.open(file), elsewhere, Progress.NONE).findings();
        assertThat(findings)
                .noneMatch(finding -> finding.kind() == Kind.PLUGIN_PATH)
                .anyMatch(finding ->
                        finding.kind() == Kind.UNKNOWN && finding.subject().startsWith("/scratch"));
    }
}
