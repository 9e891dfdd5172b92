package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.analysis.Scenario;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is done to a snapshot or an archive, it opens or is refused. {@code -Dfuzz.rounds=N} runs longer. */
class BadInputTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 200);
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

    private interface Mutator {
        byte[] mutant(Random random) throws IOException;
    }

    @TempDir
    Path folder;

    @Test
    void snapshots() throws IOException {
        byte[] whole = Files.readAllBytes(Fixtures.VERSION_1);
        Map<String, String> original = Fixtures.members(Fixtures.VERSION_1);
        survive("x.ldsnap", random -> {
            Map<String, String> members = new HashMap<>(original);
            switch (random.nextInt(5)) {
                case 0 -> {
                    return scrambled(whole, random);
                }
                case 1 -> members.compute("snapshot.json", (name, json) -> withOddValue(json, random));
                case 2, 3 -> members.compute("tree.json", (name, json) -> withOddValue(json, random));
                default ->
                    members.compute(
                            "ranges.bin",
                            (name, data) -> new String(scrambled(data.getBytes(ISO_8859_1), random), ISO_8859_1));
            }
            return Fixtures.zip(members);
        });
    }

    @Test
    void archivesAndImages() throws IOException {
        List<byte[]> originals = new ArrayList<>();
        for (String compressor : List.of("gz", "zstd", "bzip2", "xz")) {
            originals.add(sample().compressed(compressor));
        }
        for (int twice = 0; twice < 2; twice++) {
            originals.add(sample().file("long/".repeat(30) + "name", "").bytes());
            originals.add(Tar.dockerImage("{\"Env\": [\"HOME=/x\"]}", sample()).bytes());
            originals.add(Tar.ociImage("{\"Env\": [\"HOME=/x\"]}", sample()).bytes());
        }
        survive("x.tar", random -> scrambled(originals.get(random.nextInt(originals.size())), random));
    }

    private static Tar sample() throws IOException {
        return new Tar().tree("", Fixtures.MIXED_UCX);
    }

    private void survive(String name, Mutator mutator) throws IOException {
        int refused = 0;
        Map<String, Integer> faults = new HashMap<>();
        for (int seed = 0; seed < ROUNDS; seed++) {
            Path file = Files.write(folder.resolve(name), mutator.mutant(new Random(seed * 7919L)));
            try {
                use(Fixtures.open(file));
            } catch (Refusal expected) {
                refused++;
            } catch (RuntimeException | Error e) {
                faults.putIfAbsent(
                        e.getClass() + " at "
                                + Stream.of(e.getStackTrace()).limit(5).toList(),
                        seed);
            }
        }
        assertThat(faults).as("each kind of fault, with its first seed").isEmpty();
        assertThat(refused)
                .as("mutants that reach the reader, and that pass it")
                .isBetween(ROUNDS / 20, ROUNDS - ROUNDS / 20);
    }

    private static void use(Source source) {
        ContractTest.answer(source, Scenario.AS_IS);
        Redaction.of(source, Progress.NONE);
    }

    private static String withOddValue(String json, Random random) {
        List<MatchResult> values = JSON_VALUE.matcher(json).results().toList();
        MatchResult victim = values.get(random.nextInt(values.size()));
        String odd = random.nextInt(4) == 0
                ? values.get(random.nextInt(values.size())).group()
                : ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
        return json.substring(0, victim.start()) + odd + json.substring(victim.end());
    }

    /** Padding is passed over, so that most changes land where they matter. */
    private static byte[] scrambled(byte[] original, Random random) {
        byte[] bytes = original.clone();
        for (int changes = 1 + random.nextInt(6); changes > 0; changes--) {
            int at = random.nextInt(bytes.length);
            for (int tries = random.nextInt(20); tries > 0 && bytes[at] == 0; tries--) {
                at = random.nextInt(bytes.length);
            }
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
        }
        return bytes;
    }
}
