package ldscope.source;

import static ldscope.source.ContractTest.answer;
import static ldscope.source.Fixtures.open;
import static ldscope.source.Fixtures.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.Scenario;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Cpu;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    private static Machine machine(String host, Map<String, String> env) {
        return new Machine(host, env, "/scratch/alice", Cpu.UNKNOWN, Optional.empty(), Set.of());
    }

    private static Aliases aliases(String host, String home, String... texts) {
        return Aliases.of(machine(host, Map.of("HOME", home)), List.of(texts));
    }

    @Test
    void aRedactedSnapshotNamesNobodyAndResolvesAsBefore(@TempDir Path folder) throws Exception {
        Path root = Fixtures.copyOf(Fixtures.MIXED_UCX, folder.resolve("root"));
        Files.createDirectories(root.resolve("home/roberta"));
        Files.createDirectories(root.resolve("scratch/alice/.openmpi"));
        Files.move(root.resolve("opt/hpcx/ucx"), root.resolve("scratch/alice/ucx-gpu17"));
        Files.createSymbolicLink(root.resolve("home/roberta/ucx"), Path.of("/scratch/alice/ucx-gpu17"));
        Files.writeString(
                root.resolve("scratch/alice/.openmpi/mca-params.conf"), "# by alice\nhosts = gpu17.lab.test\n");
        String program = "/scratch/alice/ucx-gpu17/bin/ucx_info";
        succeed(Needs.program("patchelf"), "--set-rpath", "$ORIGIN:/home/roberta/ucx/lib", root + program);
        Source bare = open(root, program);
        Machine machine =
                machine("gpu17.lab.test", Map.of("HOME", "/scratch/alice/", "LD_LIBRARY_PATH", "/scratch/alice/none"));
        Source source = new Source("x", bare.kind(), bare.sysroot(), machine, bare.paths(), List.of());
        Path file = folder.resolve("x.ldsnap");

        Snapshots.save(source, file, true, Progress.NONE);

        String everything = String.join("", Fixtures.members(file).values());
        assertThat(List.of("alice", "roberta", "gpu17", "lab.test")).noneMatch(everything::contains);
        String before = answer(source, Scenario.AS_IS);
        assertThat(before).contains("/scratch/alice/ucx-gpu17/lib/libucs.so.0.0.0");
        assertThat(answer(open(file), Scenario.AS_IS))
                .isEqualTo(Redaction.of(source, Progress.NONE).aliases().apply(before));
    }

    @Test
    void anAliasIsTheSameInEveryRelease() {
        assertThat(aliases("node7", "/home/alice").apply("alice@node7")).isEqualTo("u0b1a@hboky");
    }

    @Test
    void anAliasHasAsManyBytesAsItsName() {
        assertThat(aliases("", "/home/zoë").apply("/home/zoë/lib")).matches("/home/u\\w{3}/lib");
    }

    @Test
    void partsOfWordsLibraryNamesAndOrdinaryWordsStay() {
        String text = "/usr/local/cuda/lib/libal.so /opt/al-x.so.1 /opt/final";

        assertThat(aliases("cuda", "/home/al").apply(text)).isEqualTo(text);
    }

    @Test
    void aFileInSomeonesHomeKeepsItsName() {
        Aliases aliases = aliases("", "/root", "/home/bob/run.py", "/home/bob/pyvenv.cfg");
        assertThat(aliases.apply("/home/bob/run.py /home/bob/pyvenv.cfg"))
                .matches("/home/u../run.py /home/u../pyvenv.cfg");
    }

    @Test
    void aNameEndsAtAShellsPunctuation() {
        assertThat(aliases("", "/root", "$(ls /home/bob)").apply("(bob) bob")).matches("\\(u..\\) u..");
    }

    @Test
    void shortNamesNeverShareAnAlias() {
        List<String> homes =
                IntStream.range(10, 100).mapToObj(n -> "/home/" + n).toList();

        assertThat(homes.stream().map(aliases("", "/root", homes.toArray(String[]::new))))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "/home/physics/bob/lib,physics bob",
        "/home1/01234/bob/lib,bob",
        "/global/homes/b/bob/lib,bob",
        "/u/bob/lib,bob",
        "/home/bob/miniconda3,bob",
        "/home/alice/solver,alice"
    })
    void usersAreFoundInEachLayoutOfHomeFolders(String path, String names) {
        String redacted = aliases("", "/home/alice", path).apply(path);
        assertThat(Stream.of(path.split("/")).filter(part -> !redacted.contains(part)))
                .containsExactly(names.split(" "));
    }

    @Test
    void theLoginNameTheDomainsCommentsAndOwnWordsGo(@TempDir Path folder) {
        Root root = new Root(folder)
                .glibc("2.36")
                .text(
                        "/etc/ld.so.conf",
                        "# ask Carol",
                        "/opt/apollo/lib # says Dave",
                        "/scratch/asmith/lib",
                        "/afs/uni.test/lib");
        Source bare = root.open();
        Machine machine = machine("n1.hpc.uni.test", Map.of("HOME", "/home/alice", "USER", "asmith"));
        Source source = new Source(
                "/data/" + System.getProperty("user.name"),
                bare.kind(),
                bare.sysroot(),
                machine,
                bare.paths(),
                List.of());
        Source redacted = Redaction.of(source, Coverage.USUAL, List.of("apollo"), Progress.NONE)
                .source();
        assertThat(String.join("|", redacted.sysroot().lines("/etc/ld.so.conf", Sysroot.PASSING_OVER)))
                .matches("# +\\|/opt/w\\w{5}/lib # +\\|/scratch/u\\w{5}/lib\\|/afs/h\\w{7}/lib");
        assertThat(redacted.name()).matches("/data/(root|u\\w+)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "carol@login1.uni.test",
                "ssh://carol@login1.uni.test:2222",
                "ssh -t -p 22 -J carol@gate.uni.test login1 srun -N1",
                "srun --nodelist=login1 ssh carol@gate.uni.test"
            })
    void theWayToARemoteMachineGoes(String way) {
        Source bare = open(Fixtures.MIXED_UCX);
        Remote remote = new Remote(
                way.contains(" ") ? new Remote.Via(way) : new Remote.Ssh(way, Optional.empty()),
                Optional.empty(),
                Remote.DEFAULT_TIMEOUT,
                false);
        Redaction redaction = Redaction.of(bare.named(way).reachedBy(remote), Progress.NONE);
        assertThat(redaction.source().name() + redaction.aliases().apply("/afs/uni.test/login1/carol"))
                .doesNotContain("carol", "login1", "uni.test");
    }

    @Test
    void aShellsCaseIsNoComment(@TempDir Path folder) throws IOException {
        String script = "#!/bin/sh\ncase $1 in\n  a) true\n  ;;\n  b) true\n  ;& # by Ann\n  *)\n  ;; esac\n";
        Root root = new Root(folder.resolve("root")).text("/etc/ld.so.conf", script + ";; by Ann");

        Source redacted =
                Redaction.of(Fixtures.open(root.folder), Progress.NONE).source();

        assertThat(new String(
                                redacted.sysroot()
                                        .file("/etc/ld.so.conf")
                                        .orElseThrow()
                                        .bytes(),
                                StandardCharsets.UTF_8)
                        .stripTrailing())
                .isEqualTo(script.replace("by Ann", "      ") + ";");
    }

    @Test
    void aRedactedCopyOfThisMachineAsksNeitherItsShellNorItsModuleTool() {
        Source here = Sources.open(Optional.empty(), List.of("/bin/sh"), Progress.NONE);
        Source redacted = Redaction.of(here, Progress.NONE).source();

        assertThat(here.isLive()).isTrue();
        assertThat(redacted.isLive()).isFalse();
        assertThat(OwnShell.variable(redacted, "PATH")).isEmpty();
    }
}
