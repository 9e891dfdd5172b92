package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import ldscope.analysis.Scenario;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.testing.Fuzz;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is done to a snapshot or an archive, it is analysed or refused. */
class BadInputTest {
    private static final int ROUNDS = 150;
    private static final Pattern JSON_VALUE = Pattern.compile("\"[^\"]*\"|\\d+|true|\\[[^\\[\\]]*]");
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "0",
            "-1",
            "1e99",
            "2147483648",
            "9223372036854775807",
            "70000000000000",
            "true",
            "[]",
            "{}",
            "[null]",
            "\"\"",
            "\"/\"",
            "\"..\"",
            "\"/a/../b\"",
            "\"\\u0000\"",
            "\"\\ud800\"",
            "\"link\"",
            "\"folder\"",
            "\"file\"");

    @TempDir
    Path folder;

    private int analysed;
    private int refused;

    /** Inside a sound zip file, since its checksums would stop every other change. */
    @Test
    void theMembersOfASnapshot() throws IOException {
        Map<String, String> original = Fixtures.members(Fixtures.VERSION_1);

        Fuzz.run(List.of(original.get("ranges.bin").getBytes(ISO_8859_1)), ROUNDS, ranges -> {
            Random random = new Random(Arrays.hashCode(ranges));
            String victim = List.of("ranges.bin", "snapshot.json", "tree.json").get(random.nextInt(3));
            Map<String, String> members = new HashMap<>(original);
            members.put(
                    victim,
                    victim.endsWith(".json")
                            ? withOddValue(original.get(victim), random)
                            : new String(ranges, ISO_8859_1));
            examine(Fixtures.zip(members));
        });

        assertThat(Math.min(analysed, refused)).isGreaterThan(ROUNDS / 20);
    }

    @Test
    void theBytesOfASnapshotAnArchiveOrAnImage() throws IOException {
        List<byte[]> seeds = new ArrayList<>(List.of(
                Files.readAllBytes(Fixtures.VERSION_1),
                sample().file("long/".repeat(30) + "name", "").bytes(),
                Tar.dockerImage("{\"Env\": [\"HOME=/x\"]}", sample()).bytes(),
                Tar.ociImage("{\"Env\": [\"HOME=/x\"]}", sample()).bytes()));
        for (String compressor : List.of("gz", "zstd", "bzip2", "xz")) {
            seeds.add(sample().compressed(compressor));
        }

        Fuzz.run(seeds, ROUNDS, this::examine);

        assertThat(Math.min(analysed, refused)).isGreaterThan(ROUNDS / 20);
    }

    private static Tar sample() throws IOException {
        return new Tar().tree("", Fixtures.MIXED_UCX);
    }

    private void examine(byte[] file) throws IOException {
        try {
            Source source = Fixtures.open(Files.write(folder.resolve("input"), file));
            ContractTest.answer(source, Scenario.AS_IS);
            Redaction.of(source, Progress.NONE);
            analysed++;
        } catch (Refusal expected) {
            refused++;
        }
    }

    private static String withOddValue(String json, Random random) {
        List<MatchResult> values = JSON_VALUE.matcher(json).results().toList();
        MatchResult victim = values.get(random.nextInt(values.size()));
        String odd = random.nextInt(4) == 0
                ? values.get(random.nextInt(values.size())).group()
                : ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
        return json.substring(0, victim.start()) + odd + json.substring(victim.end());
    }
}
