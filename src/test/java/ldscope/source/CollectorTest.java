package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static ldscope.source.Fixtures.COLLECTOR;
import static ldscope.source.Fixtures.MIXED_UCX;
import static ldscope.source.Fixtures.collect;
import static ldscope.source.Fixtures.open;
import static ldscope.source.Fixtures.run;
import static ldscope.source.Fixtures.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.elf.Reading;
import ldscope.sysroot.Machine;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorTest {
    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("x.ldsnap");
    }

    @Test
    void itRunsOnPython36InTheCLocaleWhateverTheNames() throws Exception {
        String python = Needs.program("python3.6");
        // A version manager leaves a stand-in for each version that is not selected.
        Needs.that(Run.of(python, "-V").status() == 0, python + " does not run");
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("root"));
        succeed(
                "sh",
                "-c",
                "cd \"$0/opt\" && mkfifo fifo.so && ln -s loop loop && for name in 'caf\\303\\251' 'bad\\377'; do"
                        + " cp hpcx/ucx/lib/libucs.so.0 \"$(printf \"$name\").so\"; done",
                root);

        Run ended = run(Map.of("LC_ALL", "C"), python, COLLECTOR, "--root", root, "-o", file());
        succeed("rm", "-r", root);

        assertThat(ended.status()).as(ended.output()).isZero();
        for (String name : List.of("café", "bad\uFFFD")) {
            assertThat(open(file()).sysroot().file("/opt/" + name + ".so").flatMap(RootFile::elf))
                    .isPresent();
        }
    }

    /** Once they are joined, the later of two would replace the earlier in silence. */
    @Test
    void noTwoOfItsPartsDefineOneName() {
        Stream<String> names = Pattern.compile("(?m)^(?:def |class )(\\w+)|^(\\w+(?:, \\w+)*)(?:: .*)? = ")
                .matcher(Snapshots.collector())
                .results()
                .flatMap(found -> Stream.of((found.group(1) == null ? found.group(2) : found.group(1)).split(", ")));

        assertThat(names).contains("main", "RULES").doesNotHaveDuplicates();
    }

    @Test
    void itDescribesThisMachineAsJavaDoes() throws Exception {
        Machine here = LocalMachine.open(List.of("/bin/sh")).machine();

        Machine collected = open(collect(file(), Map.of(), "/bin/sh")).machine();

        // A version manager's python3 may put itself on the PATH.
        assertThat(collected.withEnv(Map.of())).isEqualTo(here.withEnv(Map.of()));
        assertThat(collected.env().keySet()).isEqualTo(here.env().keySet());
    }

    @Test
    void noSecretReachesTheFile() throws Exception {
        Path key = Files.writeString(folder.resolve("site.key"), "hush");
        Map<String, String> env = Map.of(
                "AWS_SECRET_ACCESS_KEY", "hush",
                "OMPI_MCA_orte_precondition_transports", "hush",
                "PMIX_MCA_psec_token", "hush",
                "OMPI_MCA_btl_x_file", key.toString(),
                "OMPI_MCA_btl", "^openib");

        collect(file(), env, folder);

        assertThat(String.join("", Fixtures.members(file()).values()))
                .contains("^openib")
                .doesNotContain("hush");
    }

    @Test
    void neitherItNorJavaKeepsMachineCode() throws Exception {
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("root"));
        Path code = Files.writeString(
                folder.resolve("code.c"),
                "__asm__(\".text; .fill 64, 1, 0x90; .previous\"); int f(void) { return 1; }");
        // Without separate segments, code follows the tables directly.
        succeed(
                Needs.program("gcc"),
                "-shared",
                "-nostdlib",
                "-Wl,-z,noseparate-code",
                code,
                "-o",
                root.resolve("opt/libmpi.so"));
        String marker = "\u0090".repeat(16);
        assertThat(Files.readString(root.resolve("opt/libmpi.so"), ISO_8859_1)).contains(marker);

        for (Path file : List.of(
                collect(file(), Map.of(), "--root", root), Fixtures.snapshot(open(root), folder.resolve("java")))) {
            assertThat(Fixtures.members(file).get("ranges.bin").contains(marker))
                    .as("code in %s", file)
                    .isFalse();
        }
    }

    @Test
    void aDamagedFileStaysDamaged() throws Exception {
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("root"));
        byte[] library = Files.readAllBytes(root.resolve("opt/hpcx/ucx/lib/libucs.so.0"));
        List<Integer> lengths = List.of(4, 40, 100, library.length / 2);
        for (int length : lengths) {
            Files.write(root.resolve("opt/" + length + ".so"), Arrays.copyOf(library, length));
        }

        Source collected = open(collect(file(), Map.of(), "--root", root));

        for (int length : lengths) {
            String path = "/opt/" + length + ".so";
            assertThat(collected.sysroot().file(path).orElseThrow().reading())
                    .isInstanceOf(Reading.Damaged.class)
                    .isEqualTo(open(root).sysroot().file(path).orElseThrow().reading());
        }
    }

    @Test
    void ranksOfOneNodeLeaveOneFileNamedAfterIt() throws Exception {
        succeed(
                Needs.program("mpirun"),
                "--allow-run-as-root",
                "--oversubscribe",
                "--mca",
                "oob_tcp_if_include",
                "lo",
                "-n",
                "2",
                Needs.program("python3"),
                COLLECTOR,
                "--root",
                MIXED_UCX,
                "-o",
                folder + "/nodes/{host}.ldsnap");

        String host = LocalMachine.open(List.of()).machine().host();
        assertThat(folder.resolve("nodes").toFile().list()).containsExactly(host + ".ldsnap");
    }

    @Test
    void itNeverCrawlsTheMachineUnasked() throws Exception {
        Run ended = run(
                Map.of(),
                Needs.program("python3"),
                "-c",
                "import os, runpy, sys; os.environ['PATH'] = ''; runpy.run_path(sys.argv.pop(), run_name='__main__')",
                COLLECTOR);

        assertThat(ended.status()).isOne();
        assertThat(ended.output()).contains("name a program, folder or script").hasLineCount(1);
    }

    @Test
    void searchPathsThatLeadBackToTheirOwnFolderEnd() throws Exception {
        Path lib = Files.createDirectories(folder.resolve("root/opt/lib"));
        Path code = Files.writeString(folder.resolve("code.c"), "int f;");
        succeed(
                Needs.program("gcc"),
                "-shared",
                "-nostdlib",
                "-Wl,-rpath,$ORIGIN/.:$ORIGIN/../lib",
                code,
                "-o",
                lib.resolve("mca_a_b.so"));

        collect(file(), Map.of(), "--root", folder.resolve("root"));

        assertThat(open(file()).sysroot().names("/opt/lib")).containsExactly("mca_a_b.so");
    }

    @Test
    void aCopyWhoseEndIsZerosIsDamagedInEveryForm() throws Exception {
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("root"));
        Path program = Files.createDirectories(root.resolve("opt/z/bin")).resolve("whole");
        Fixtures.succeed(
                Needs.program("gcc"),
                "-o",
                program,
                Files.writeString(folder.resolve("a.c"), "int main(void) { return 0; }"));
        byte[] whole = Files.readAllBytes(program);
        // Before the dynamic section, just after it, and among the section headers, where it does no harm.
        Matcher dynamic = Pattern.compile("DYNAMIC +(\\w+) +\\w+ +\\w+ +(\\w+)")
                .matcher(Fixtures.run(Map.of(), Needs.program("readelf"), "-lW", program)
                        .succeeded());
        assertThat(dynamic.find()).isTrue();
        long start = Long.decode(dynamic.group(1));
        Map<String, Long> kept =
                Map.of("early", start, "late", start + Long.decode(dynamic.group(2)), "harmless", whole.length - 200L);
        for (var cut : kept.entrySet()) {
            Files.write(
                            program.resolveSibling(cut.getKey()),
                            Arrays.copyOf(Arrays.copyOf(whole, cut.getValue().intValue()), whole.length))
                    .toFile()
                    .setExecutable(true);
        }
        for (Source source : List.of(
                open(root),
                open(collect(file(), Map.of(), "--root", root)),
                open(Fixtures.snapshot(open(root), folder.resolve("java.ldsnap"))))) {
            assertThat(List.of("early", "late", "harmless", "whole"))
                    .filteredOn(name -> source.sysroot()
                                    .file("/opt/z/bin/" + name)
                                    .orElseThrow()
                                    .reading()
                            instanceof Reading.Damaged)
                    .containsExactly("early", "late");
        }
    }

    @Test
    void aSnapshotReplacesOnlyAnotherAndKeepsItsMode() throws Exception {
        Path other = Files.writeString(folder.resolve("program"), "precious");
        assertThatThrownBy(() -> Fixtures.snapshot(open(MIXED_UCX), other)).hasMessageContaining("is no snapshot");
        assertThat(Fixtures.run(
                                Map.of(),
                                Needs.program("python3"),
                                Fixtures.COLLECTOR,
                                "--root",
                                MIXED_UCX,
                                "-o",
                                other)
                        .output())
                .contains("is no snapshot");
        assertThat(other).hasContent("precious");

        Path own = Files.createTempFile(folder, "private", "");
        collect(Fixtures.snapshot(open(MIXED_UCX), own), Map.of(), "--root", MIXED_UCX);
        assertThat(Files.getPosixFilePermissions(Fixtures.snapshot(open(MIXED_UCX), own)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aScriptOfOddShapesIsKeptWithTheProgramThatItStarts() throws Exception {
        Root root = new Root(folder.resolve("odd"))
                .put("/opt/app/bin/app", Elf.program())
                .text(
                        "/work/job.sh",
                        "#!/bin/sh",
                        "for word in ''; do :; done",
                        "cat <<END",
                        "it's $(",
                        "END",
                        "top=${TOP:-/opt/app}",
                        "$top/bin/app");
        Source stored = Fixtures.open(
                Fixtures.collect(folder.resolve("odd.ldsnap"), Map.of(), "--root", root.folder, "/work/job.sh"));

        assertThat(stored.sysroot().file("/opt/app/bin/app").flatMap(RootFile::elf))
                .isPresent();
        assertThat(stored.sysroot().lines("/work/job.sh", Sysroot.PASSING_OVER)).contains("$top/bin/app");
    }
}
