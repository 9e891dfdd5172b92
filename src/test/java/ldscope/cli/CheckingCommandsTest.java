package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Samples;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check}, {@code tree} and {@code why}, from arguments to output and exit status. */
class CheckingCommandsTest {
    private static final String MIXED = "sample-sysroots/mixed-ucx";
    private static final String UCX_INFO = "/opt/hpcx/ucx/bin/ucx_info";

    @TempDir
    Path scratch;

    private final List<Process> writers = new ArrayList<>();

    private static JsonNode json(Invocation run) throws IOException {
        return new ObjectMapper().readTree(run.out());
    }

    @Test
    void jsonHasTheDocumentedFields() throws IOException {
        Invocation run = Invocation.of("check", "--format", "json", "--root", MIXED, UCX_INFO);
        JsonNode program = json(run).at("/programs/0");
        JsonNode finding = json(run).at("/findings/0");
        assertThat(run.status()).isEqualTo(1);
        assertThat(json(run).get("schema").asInt()).isEqualTo(1);
        assertThat(program.fieldNames())
                .toIterable()
                .startsWith("path", "status", "loaded", "notFound", "undefinedSymbols", "missingVersions", "plugins");
        assertThat(program.get("loaded"))
                .extracting(JsonNode::toString)
                .anyMatch(
                        loaded -> loaded.matches(
                                "\\{\"name\":\"libucm.so.0\",\"path\":\"/usr/lib/x86_64-linux-gnu/libucm.so.0.0.0\",\"neededBy\":\"/opt/hpcx/[^\"]+\",\"via\":\"cache\"}"));
        assertThat(program.get("undefinedSymbols"))
                .extracting(JsonNode::toString)
                .contains(
                        "{\"symbol\":\"ucm_set_global_opts\",\"version\":null,\"in\":\"/opt/hpcx/ucx/lib/libucs.so.0.0.0\"}");
        assertThat(finding.fieldNames())
                .toIterable()
                .contains("kind", "severity", "subject", "files", "message", "fixes");
        assertThat(finding.at("/fixes/0/env/LD_LIBRARY_PATH").asText()).isEqualTo("/opt/hpcx/ucx/lib");
        assertThat(finding.at("/fixes/0/verified").asBoolean()).isTrue();
        assertThat(Invocation.of("check", "--format", "json", "--root", MIXED, UCX_INFO)
                        .out())
                .isEqualTo(run.out());
    }

    @ParameterizedTest
    @CsvSource({"error, 0", "warning, 1", "note, 1", "never, 0"})
    void theExitStatusFollowsFailOn(String level, int status) {
        assertThat(Invocation.of("check", "sample-sysroots/mpirun-loses-cuda", "--fail-on", level)
                        .status())
                .isEqualTo(status);
    }

    @Test
    void anEnvFileSetsVariablesAndAnEmptyEnvUnsetsOne() throws IOException {
        Path file = Files.writeString(scratch.resolve("env"), "export LD_LIBRARY_PATH=\"/opt/hpcx/ucx/lib\"\r\n");
        assertThat(Invocation.of("check", MIXED, "--env-file", file).status()).isZero();
        assertThat(Invocation.of("check", MIXED, "--env-file", file, "--env", "LD_LIBRARY_PATH=")
                        .status())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"libucm*", "mixed-family", "mixed-family:libucm.so.0", "/usr/lib/*"})
    void anIgnoredFindingIsCountedAndDoesNotFail(String pattern) throws IOException {
        Invocation run = Invocation.of("check", MIXED, "--ignore", pattern);
        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("1 ignored").doesNotContain("two installs");
        assertThat(json(Invocation.of("check", MIXED, "--ignore", pattern, "--format", "json"))
                        .at("/findings/0/ignored")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void anIgnoreFileAndACatalogueOfTheFirstReleaseStillWork() {
        String stored = "src/test/resources/stored/";
        Invocation run = Invocation.of(
                "check",
                "sample-sysroots/hwloc-gpu",
                "--ignore-file",
                stored + "ignore-v1.txt",
                "--catalogue",
                stored + "catalogue-v1.ini");
        assertThat(run.out())
                .contains(
                        "1 error, 1 note, 2 ignored", "part of the site driver", "Rebuild our hwloc with --site-flag");
    }

    @Test
    void withoutGpuShowsWhatACpuNodeWouldDo() {
        assertThat(Invocation.of("check", "sample-sysroots/romio-cuda/gpu-node").status())
                .isZero();
        assertThat(Invocation.of("check", "sample-sysroots/romio-cuda/gpu-node", "--without-gpu")
                        .out())
                .contains("without a GPU", "libcuda.so.1 is not found");
    }

    @Test
    void notesAreSummedUpUnlessAskedFor() {
        assertThat(Invocation.of("check", "sample-sysroots/overlinked-cudart/after")
                        .out())
                .contains("note [optional-gpu] libcuda.so.1", "show_load_errors=0")
                .doesNotContain("→");
        assertThat(Invocation.of("check", "sample-sysroots/overlinked-cudart/after", "-v")
                        .out())
                .contains("note [optional-gpu]", "unable to open mca_accelerator_cuda");
    }

    @Test
    void treeShowsEachLibraryWithItsRule() throws IOException {
        assertThat(Invocation.of("tree", "--root", "sample-sysroots/hwloc-gpu", "/opt/openmpi/bin/mpirun")
                        .out())
                .contains(
                        "── libhwloc.so.15 => /opt/openmpi/lib/libhwloc.so.15.7.0 [runpath]",
                        "── libcudart.so.11.0 => not found");
        assertThat(json(Invocation.of("tree", "--format", "json", "--root", MIXED, UCX_INFO))
                        .at("/programs/0/tree")
                        .findValuesAsText("name"))
                .contains("libucm.so.0");
    }

    @Test
    void whyTracesALibraryOrASymbol() throws IOException {
        assertThat(Invocation.of("why", "ucm", MIXED).out())
                .contains(
                        "LD_LIBRARY_PATH: not searched (not set)",
                        "ld.so.cache: /usr/lib/x86_64-linux-gnu/libucm.so.0: chosen");
        assertThat(Invocation.of("why", "ucm_set_global_opts", MIXED).out())
                .contains(
                        "needs ucm_set_global_opts => undefined",
                        "/opt/hpcx/ucx/lib/libucm.so.0.0.0 (not loaded there)");
        assertThat(json(Invocation.of("why", "libucm.so.0", MIXED, "--format", "json"))
                        .at("/requests/0/trace")
                        .findValuesAsText("result"))
                .contains("omitted", "chosen");
        assertThat(Invocation.of("why", "libnone.so", MIXED).out()).contains("Nothing examined needs");
    }

    @Test
    void withNoDisplayTheWindowCommandPrintsTheCheck() {
        Invocation run = Invocation.of(MIXED);
        assertThat(run.out()).isEqualTo(Invocation.of("check", MIXED).out());
        assertThat(run.err()).contains("there is no display");
    }

    @Test
    void colourIsOffUnlessAskedFor() {
        assertThat(Invocation.of("check", MIXED).out()).doesNotContain("\033");
        assertThat(Invocation.of("check", MIXED, "--color=always").out()).contains("\033[1;31merror");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "check /no/such/path | /no/such/path: no such file or folder",
                "check --root sample-sysroots/mixed-ucx /etc/ld.so.conf | /etc/ld.so.conf: not an ELF program or shared library",
                "check | name a program, library or folder to examine, or a root with --root",
                "check sample-sysroots/mixed-ucx --env X | 'X' is not of the form NAME=VALUE",
                "check sample-sysroots/mixed-ucx --ignore-file none | none: no such file or folder",
                "chek | chek: no such file, folder or command; see 'ldscope --help'"
            },
            quoteCharacter = '~')
    void whatCannotRunGetsOneLineAndStatus2(String arguments, String message) {
        assertThat(Invocation.of((Object[]) arguments.split(" ")))
                .isEqualTo(new Invocation(2, "", "ldscope: " + message + "\n"));
    }

    @Test
    void hostileNamesStayTextInTheTerminalAndInFixes() throws IOException {
        String folder = "/opt/$(touch pwned)'\033[2J\n`x`";
        Root root = new Root(scratch)
                .put(folder + "/lib/libx.so", Elf.library("libx.so").defines("f"))
                .put(folder + "/bin/app", Elf.program().needs("libx.so").calls("f"));
        assertThat(Stream.of("check", "tree")
                        .map(command -> Invocation.of(command, root.folder).out()))
                .allMatch(out -> out.contains("\\x1b[2J") && !out.contains("\033"));
        String command = json(Invocation.of("check", root.folder, "--format", "json"))
                .at("/findings/0/fixes/0/command")
                .asText();
        assertThat(Run.of(Needs.program("bash"), "-c", command + "; printf %s \"$LD_LIBRARY_PATH\"")
                        .succeeded())
                .isEqualTo(folder + "/lib");
    }

    @Test
    void aPipeOfVariablesOrPatternsHoldsForAllThatAsks() throws IOException {
        assertThat(Invocation.of(
                                "check",
                                "--root",
                                MIXED,
                                UCX_INFO,
                                "--env-file",
                                pipe("env", "LD_LIBRARY_PATH=/opt/hpcx/ucx/lib"))
                        .status())
                .isZero();
        assertThat(Invocation.of("diff", MIXED, MIXED, "--ignore-file", pipe("ignore", "mixed-family"))
                        .out())
                .contains("No difference");
    }

    /** It gives the text once, and then nothing. */
    private Path pipe(String name, String text) throws IOException {
        Path pipe = scratch.resolve(name);
        Run.of(Needs.program("mkfifo"), pipe.toString()).succeeded();
        writers.add(new ProcessBuilder(
                        "sh", "-c", "echo \"$1\" > \"$0\"; while :; do : > \"$0\"; done", pipe.toString(), text)
                .start());
        return pipe;
    }

    @AfterEach
    void endWriters() {
        writers.forEach(Process::destroyForcibly);
    }

    @Test
    void theWindowOpensWhatCheckWould() {
        Object[] line = {"--root", Samples.path("site"), "--module", "weather", "forecast"};
        assertThat(Invocation.of(line).out()).contains("forecast is loadable");
    }
}
