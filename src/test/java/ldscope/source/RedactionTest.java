package ldscope.source;

import static ldscope.source.ContractTest.answer;
import static ldscope.source.Fixtures.open;
import static ldscope.source.Fixtures.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import ldscope.analysis.Scenario;
import ldscope.sysroot.Cpu;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    void shortNamesNeverShareAnAlias() {
        List<String> homes =
                IntStream.range(10, 100).mapToObj(n -> "/home/" + n).toList();

        assertThat(homes.stream().map(aliases("", "/root", homes.toArray(String[]::new))))
                .doesNotHaveDuplicates();
    }
}
