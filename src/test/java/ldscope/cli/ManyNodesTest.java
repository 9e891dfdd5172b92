package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyNodesTest {
    @TempDir
    Path folder;

    /** The broken node lacks libmid, and so cannot show that the odd one has another libleaf. */
    private Path node(String name, String kind) throws IOException {
        Root root = new Root(Files.createDirectories(folder.resolve("roots/" + name)))
                .put("/opt/app", Elf.program().needs("libmid.so"));
        if (!kind.equals("broken")) {
            root.library(Root.SYSTEM + "/libmid.so", "libleaf.so")
                    .library(Root.SYSTEM + "/libleaf.so", kind.equals("odd") ? "libextra.so" : "libc.so.6")
                    .library(Root.SYSTEM + "/libextra.so");
        }
        Path snapshot = Files.createDirectories(folder.resolve(name)).resolve("job.ldsnap");
        assertThat(Invocation.of("snapshot", "--root", root.folder, "/opt/app", "-o", snapshot)
                        .status())
                .isZero();
        return snapshot;
    }

    private List<Path> five() throws IOException {
        return new ArrayList<>(List.of(
                node("n1", "broken"),
                node("n2", "usual"),
                node("n3", "odd"),
                node("n4", "usual"),
                node("n5", "usual")));
    }

    private static Invocation diff(List<Path> nodes, String... options) {
        return Invocation.of(Stream.of(List.of("diff"), nodes, List.of(options))
                .flatMap(List::stream)
                .toArray());
    }

    @Test
    void theGroupsDoNotDependOnTheOrderAndNodesGoByWhatDiffersInTheirPaths() throws IOException {
        List<Path> nodes = five();
        String first = diff(nodes).out();

        assertThat(first)
                .containsSubsequence(
                        "5 nodes resolve in 3 ways",
                        "n2, n4 and n5 (3 nodes)",
                        "n3 (1 node)",
                        "n1 (1 node)",
                        "will not start");
        for (int seed = 0; seed < 6; seed++) {
            Collections.shuffle(nodes, new Random(seed));
            assertThat(diff(nodes).out()).isEqualTo(first);
        }
    }

    @Test
    void aRedactedNodeKeepsItsOwnVerdict() throws IOException {
        assertThat(diff(five(), "--redact").out())
                .containsSubsequence("node-3 (1 node)", "loadable", "node-1 (1 node)", "will not start");
    }

    @Test
    void aDamagedSnapshotIsRefusedAlsoBehindAnIntactTwin() throws IOException {
        Path intact = node("n1", "usual");
        byte[] bytes = Files.readAllBytes(intact);
        int member = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("ranges.bin");
        bytes[member + 80] ^= 0x55;
        Path damaged = Files.write(folder.resolve("z.ldsnap"), bytes);

        Invocation result = diff(List.of(intact, Files.copy(intact, folder.resolve("twin.ldsnap")), damaged));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("z.ldsnap", "damaged");
    }
}
