package ldscope.source;

import static ldscope.source.Fixtures.open;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Change;
import ldscope.loader.Status;
import ldscope.report.CheckJson;
import ldscope.source.snapshot.StoredTree;
import ldscope.sysroot.Progress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One tree gives the same answer however it arrives. */
class ContractTest {
    private static final List<Scenario> WHAT_IFS = List.of(
            Scenario.AS_IS,
            Scenario.AS_IS.withoutGpu(true),
            setting("LD_LIBRARY_PATH", "/opt/hpcx/ucx/lib:/usr/local/cuda/lib64"),
            setting("OMPI_MCA_accelerator", "^cuda"));

    @TempDir
    Path folder;

    static Stream<Path> roots() throws IOException {
        try (Stream<Path> all = Files.walk(Path.of("sample-sysroots"), 2)) {
            return all.filter(path -> Files.isDirectory(path.resolve("etc"))).sorted().toList().stream();
        }
    }

    /** Less an image's caveats, and what a fix could not be checked on, which is more where only one program was captured. */
    static String answer(Source source, Scenario scenario) {
        StringWriter json = new StringWriter();
        CheckJson.print(Analysis.run(source, scenario, Progress.NONE), json);
        return json.toString().replaceAll("\"unchecked\": .*|(?s:\"caveats\": .*)", "");
    }

    private static Scenario setting(String name, String value) {
        return Scenario.AS_IS.plus(List.of(new Change.SetVariable(name, value)));
    }

    private static void assertAgree(Source expected, List<Path> forms) {
        for (Scenario scenario : WHAT_IFS) {
            String answer = answer(expected, scenario);
            for (Path form : forms) {
                assertThat(answer(open(form), scenario))
                        .as("%s with %s", form.getFileName(), scenario.changes())
                        .isEqualTo(answer);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("roots")
    void asAnArchiveOrAnImage(Path root) throws Exception {
        Path tar = Files.write(
                folder.resolve("root.tgz"), new Tar().tree("top/", root).compressed("gz"));
        Tar below =
                new Tar().file("usr/lib/x86_64-linux-gnu/libc.so.6", "replaced").file("opt/libgone.so", "");
        Tar above = new Tar().file("opt/.wh.libgone.so", "").tree("", root);
        assertAgree(
                open(root),
                List.of(
                        tar,
                        Files.write(
                                folder.resolve("docker.tar"),
                                Tar.dockerImage("{}", below, above).bytes()),
                        Files.write(
                                folder.resolve("oci.tar"),
                                Tar.ociImage("{}", below, above).bytes()),
                        Fixtures.snapshot(open(tar), folder.resolve("of-tar.ldsnap"))));
    }

    @ParameterizedTest
    @MethodSource("roots")
    void asASnapshotOfTheWholeRoot(Path root) throws Exception {
        assertAgree(open(root), Fixtures.bothSnapshots(root, "/", folder));
    }

    @ParameterizedTest
    @MethodSource("roots")
    void asASnapshotOfOneProgram(Path root) throws Exception {
        Source whole = open(root);
        String program = Stream.of(
                        "/opt/*/bin/*", "/opt/hpcx/ucc/bin/ucc_info", "/opt/*/*/*/bin/*", "/usr/lib/*/libcuda*")
                .flatMap(pattern -> whole.sysroot().glob(pattern).stream().max(Comparator.naturalOrder()).stream())
                .findFirst()
                .orElseThrow();
        List<Path> snapshots = Fixtures.bothSnapshots(root, program, folder);

        for (Path snapshot : snapshots) {
            assertThat(answer(open(snapshot), Scenario.AS_IS)).isEqualTo(answer(open(root, program), Scenario.AS_IS));
        }
        assertThat(filesRead(snapshots.get(1))).isEqualTo(filesRead(snapshots.get(0)));
    }

    private static List<String> filesRead(Path snapshot) {
        StoredTree tree = (StoredTree) open(snapshot).sysroot().tree();
        return tree.entries().entrySet().stream()
                .filter(entry -> entry.getValue().listed() || entry.getValue().content() != null)
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void aCopyInASiblingPrefixIsTakenAlong() throws Exception {
        Path root = Fixtures.copyOf(Fixtures.MIXED_UCX, folder.resolve("root"));
        Path sibling = Files.createDirectories(root.resolve("opt/hpcx/other/lib"));
        Files.delete(root.resolve("opt/hpcx/ucx/lib/libucm.so.0"));
        Files.delete(root.resolve("usr/lib/x86_64-linux-gnu/libucm.so.0"));
        Files.move(root.resolve("opt/hpcx/ucx/lib/libucm.so.0.0.0"), sibling.resolve("libucm.so.0"));
        String program = "/opt/hpcx/ucx/bin/ucx_info";

        assertThat(answer(open(root, program), Scenario.AS_IS)).contains("/opt/hpcx/other/lib");
        assertAgree(open(root, program), Fixtures.bothSnapshots(root, program, folder));
    }

    @Test
    void aFolderThatAParameterFileNamesIsTakenWhateverItIsCalled() throws Exception {
        Path root = Fixtures.copyOf(Path.of("sample-sysroots/mpirun-loses-cuda"), folder.resolve("root"));
        String plugins = "/devel/my mpi@5+cuda";
        Fixtures.copyOf(root.resolve("opt/openmpi/lib/openmpi"), Path.of(root + plugins));
        Files.writeString(
                root.resolve("opt/openmpi/etc/openmpi-mca-params.conf"), "mca_base_component_path = " + plugins);
        String program = "/opt/solver/bin/solver";

        assertThat(answer(open(root, program), Scenario.AS_IS)).contains(plugins + "/mca_accelerator_cuda.so");
        assertAgree(open(root, program), Fixtures.bothSnapshots(root, program, folder));
    }

    @Test
    void aWhatIfThatLeavesTheCapturedFoldersIsUnknown() throws Exception {
        Path root = Fixtures.copyOf(Fixtures.MIXED_UCX, folder.resolve("root"));
        Fixtures.copyOf(root.resolve("opt/hpcx/ucx/lib"), root.resolve("data/build/lib"));
        Scenario elsewhere = setting("LD_LIBRARY_PATH", "/data/build/lib");
        String program = "/opt/hpcx/ucx/bin/ucx_info";
        assertThat(status(open(root, program), elsewhere)).isEqualTo(Status.OK);

        for (Path snapshot : Fixtures.bothSnapshots(root, program, folder)) {
            assertThat(status(open(snapshot), elsewhere)).isEqualTo(Status.UNKNOWN);
        }
    }

    private static Status status(Source source, Scenario scenario) {
        return Analysis.run(source, scenario, Progress.NONE).programs().get(0).status();
    }
}
