package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code diff}, {@code report} and {@code explain}, from arguments to output and exit status. */
class ComparingCommandsTest {
    private static final String GPU = "sample-sysroots/romio-cuda/gpu-node";
    private static final String CPU = "sample-sysroots/romio-cuda/cpu-node";

    @TempDir
    Path scratch;

    private static JsonNode json(Invocation invocation) throws IOException {
        return new ObjectMapper().readTree(invocation.out());
    }

    @Test
    void diffExitsWithOneOnlyIfThereIsADifference() {
        assertThat(Invocation.of("diff", GPU, GPU))
                .matches(result -> result.status() == 0 && result.out().contains("No difference"));
        assertThat(Invocation.of("diff", GPU, CPU))
                .matches(result -> result.status() == 1 && result.out().contains("no longer start"));
        assertThat(Invocation.of("diff", GPU))
                .matches(result -> result.status() == 2 && result.err().contains("name two things"));
    }

    @Test
    void diffPrintsItsChangesAsJson() throws IOException {
        JsonNode changes = json(Invocation.of("diff", GPU, GPU, "--right-without-gpu", "--format", "json"))
                .get("changes");
        assertThat(changes).hasSize(1);
        assertThat(Stream.of("change", "subject", "left", "right")
                        .map(field -> changes.get(0).get(field).asText()))
                .containsExactly(
                        "changed", "libcuda.so.1", "/usr/lib/x86_64-linux-gnu/libcuda.so.550.54.15", "not found");
    }

    @Test
    void eachSideTakesItsOwnVariables() throws IOException {
        Path env = Files.writeString(scratch.resolve("env"), "export LD_LIBRARY_PATH=/opt/hpcx/ucx/lib\n");
        assertThat(Invocation.of("diff", "sample-sysroots/mixed-ucx", "--left-env-file", env)
                        .out())
                .contains("no longer start");
        assertThat(Invocation.of(
                                "diff",
                                "sample-sysroots/mixed-ucx",
                                "--left-env-file",
                                env,
                                "--right-env",
                                "LD_LIBRARY_PATH=/opt/hpcx/ucx/lib")
                        .status())
                .isZero();
    }

    @Test
    void diffDrawsBothSidesInOnePicture() throws IOException {
        Invocation.of("diff", GPU, CPU, "-o", scratch.resolve("both.svg"));
        assertThat(Files.readString(scratch.resolve("both.svg")))
                .contains("gpu-node", "cpu-node", "libcuda.so.1", "edge not-found", "changed");
    }

    @Test
    void manySnapshotsAreGroupedAndTheOddOnesNamed() throws IOException {
        Invocation.of("snapshot", "--root", GPU, "-o", scratch.resolve("node1.ldsnap"));
        Invocation.of("snapshot", "--root", CPU, "-o", scratch.resolve("node17.ldsnap"));
        Map<String, String> copies = Map.of("node2", "node1", "node3", "node1", "node42", "node17");
        for (Map.Entry<String, String> copy : copies.entrySet()) {
            Files.copy(scratch.resolve(copy.getValue() + ".ldsnap"), scratch.resolve(copy.getKey() + ".ldsnap"));
        }
        Stream<Path> nodes = Stream.of(17, 1, 2, 3, 42).map(number -> scratch.resolve("node" + number + ".ldsnap"));
        Invocation result =
                Invocation.of(Stream.concat(Stream.of("diff"), nodes).toArray());
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .containsSubsequence(
                        "5 nodes resolve in 2 ways", "node1, node2 and node3", "node17 and node42", "libcuda.so.1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mixed-ucx",
                "hwloc-gpu",
                "overlinked-cudart/after",
                "mpirun-loses-cuda",
                "romio-cuda/gpu-node romio-cuda/cpu-node"
            })
    void aReportIsSmallAndItsPictureWideEnough(String samples) throws IOException {
        Path folder = scratch.resolve("new/report");
        Invocation.of(Stream.concat(
                        Stream.of("report", "-o", folder),
                        Arrays.stream(samples.split(" ")).map(Samples::path))
                .toArray());
        assertThat(Files.size(folder.resolve("report.md")) + Files.size(folder.resolve("graph.png")))
                .isLessThan(150_000);
        assertThat(ImageIO.read(folder.resolve("graph.png").toFile()).getWidth())
                .isBetween(800, 1600);
        assertThat(Files.readString(folder.resolve("report.md")))
                .contains("(graph.png)", " → ", "**Fix", "glibc 2.36", "<details>");
    }

    @Test
    void aRedactedReportHoldsNoPersonalNameAndTheSameDiagnosis() throws IOException {
        Path root = Samples.copy("mixed-ucx", scratch.resolve("root"));
        Path home = Files.createDirectories(root.resolve("home/alice/lib"));
        Files.copy(root.resolve("usr/lib/x86_64-linux-gnu/libucm.so.0"), home.resolve("libucm.so.0"));
        Object[] arguments = {
            "report",
            "--root",
            root,
            "/opt/hpcx",
            "--env",
            "LD_LIBRARY_PATH=/home/alice/lib",
            "--env",
            "API_TOKEN=hunter2",
            "-o",
            scratch,
            "--redact"
        };
        Invocation.of(Arrays.copyOf(arguments, arguments.length - 1));
        assertThat(Files.readString(scratch.resolve("report.md")))
                .contains("/home/alice/lib/libucm.so.0")
                .doesNotContain("hunter2");
        Invocation.of(arguments);
        assertThat(Files.readString(scratch.resolve("report.md")))
                .contains("ucm_set_global_opts", "Fix (verified)")
                .containsPattern("/home/\\w{5}/lib/libucm")
                .doesNotContain("alice");
        Invocation.of(
                "diff",
                root,
                "--right-env",
                "LD_LIBRARY_PATH=/home/alice/lib",
                "--redact",
                "-o",
                scratch.resolve("both.svg"));
        assertThat(Files.readString(scratch.resolve("both.svg")))
                .contains("/home/")
                .doesNotContain("alice");
    }

    @Test
    void aHostileNameStaysTextInAReportAndInADiff() throws IOException {
        Path root = Samples.copy("hwloc-gpu", scratch.resolve("root"));
        Files.move(root.resolve("usr/local/cuda"), root.resolve("usr/local/cuda<img src=x>`\033[2J\n# a"));
        Invocation.of("report", root, "-o", scratch);
        String report = Files.readString(scratch.resolve("report.md"));
        String outsideCode = report.replaceAll("(?s)(?<!`)(`++).*?(?<!`)\\1(?!`)", "");
        assertThat(report).contains("<img").doesNotContain("\033", "\n# a");
        assertThat(outsideCode).doesNotContain("<img", "src=x>");
        assertThat(Invocation.of("diff", "sample-sysroots/hwloc-gpu", root, "--right-env", "LD_PRELOAD=\033[2J")
                        .out())
                .contains("\\x1b[2J")
                .doesNotContain("\033");
    }

    @Test
    void aReportThatCannotBeWrittenWholeLeavesTheEarlierOne() throws IOException {
        Path earlier = Files.writeString(scratch.resolve("report.md"), "earlier");
        Files.createDirectory(scratch.resolve("graph.png"));
        assertThat(Invocation.of("report", CPU, "-o", scratch))
                .matches(result -> result.status() == 2 && result.err().contains("graph.png"));
        assertThat(earlier).hasContent("earlier");
        assertThat(Invocation.of("report", CPU, "-o", earlier).err()).contains("not a folder");
    }

    @Test
    void explainPrintsTheSameFindingsAsCheck() throws IOException {
        Path pasted = Files.writeString(scratch.resolve("comment.txt"), "> libcudart.so.12 => not found\r\n");
        Invocation result = Invocation.of("explain", pasted, "--format", "json");
        assertThat(result.status()).isEqualTo(1);
        assertThat(json(result).at("/findings/0/kind").asText()).isEqualTo("not-found");
        assertThat(Invocation.of("explain", pasted).out())
                .contains("libcudart.so.12 is not found", "A snapshot would settle");
        assertThat(Invocation.of("explain", Files.writeString(pasted, "help")))
                .matches(refused -> refused.status() == 2 && refused.err().contains("nothing recognisable"));
    }

    @Test
    void aFolderOfSnapshotsIsDrawnAsAGridAndCanBeRedacted(@TempDir Path nodes) {
        for (String node : List.of("alpha", "beta", "gamma")) {
            Invocation.of("snapshot", node.equals("beta") ? CPU : GPU, "-o", nodes.resolve(node + ".ldsnap"));
        }
        Path picture = nodes.resolve("grid.svg");

        assertThat(Invocation.of("diff", nodes, "-o", picture).status()).isEqualTo(1);
        assertThat(picture)
                .content()
                .containsSubsequence("1 of 3 nodes differs", "libcuda.so.1", "beta", "2 nodes alike", "alpha");
        assertThat(Invocation.of("diff", nodes, "--redact", "-o", picture).out())
                .contains("node-2", "libcuda.so.1")
                .doesNotContain("beta");
        assertThat(picture).content().doesNotContain("beta");
        assertThat(Invocation.of("diff", nodes, "-o", "grid.dot").err()).contains(".png");
    }

    @Test
    void aSiteWithoutAPackageLeadsWithTheModulesAndProgramsThatStop() throws IOException {
        Invocation run = Invocation.of("diff", "sample-sysroots/site", "--without", "hdf5");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .containsSubsequence(
                        "without hdf5",
                        "netcdf/4.9 and weather/4.5 break; ncdump and forecast no longer start",
                        "weather/4.5 break: ",
                        "libhdf5.so.310 is not found")
                .doesNotContain("archive/4.2", "Modules: ");
        assertThat(json(Invocation.of("diff", "sample-sysroots/site", "--without", "hdf5", "--format", "json"))
                        .get("modules"))
                .extracting(it -> it.get("name").asText() + " " + it.get("left").asText() + " "
                        + it.get("right").asText())
                .containsExactly("netcdf/4.9 ok broken", "weather/4.5 ok broken");
    }

    @Test
    void twoSidesThatCannotBeFollowedAreNotCalledAlike() throws IOException {
        Path root = Samples.copy("site", scratch);
        Files.delete(root.resolve(".ldscope/modules.json"));
        Invocation run = Invocation.of("diff", root, root);
        assertThat(run.out())
                .contains("No difference in what could be followed")
                .doesNotContain("alike");
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void aReportSaysIfReplacingNamesChangedItsAnswer() {
        // A search path without a slash is not known for a path, and so keeps the name that its folder loses.
        Root root = new Root(scratch.resolve("root"))
                .library("/apollo/libx.so.1")
                .put("/opt/app", Elf.program().needs("libx.so.1").runpath("apollo"));
        Invocation.of("report", "--root", root.folder, "/opt/app", "--redact-word", "apollo", "-o", scratch);
        assertThat(scratch.resolve("report.md")).content().contains("Replacing names changed the answer");
        Invocation.of("report", "--root", root.folder, "/opt/app", "--redact", "-o", scratch);
        assertThat(scratch.resolve("report.md")).content().doesNotContain("Replacing names");
    }
}
