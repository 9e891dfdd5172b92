package ldscope;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Holds the public classes to the list of what the releases 1.0 and 1.1 offer, which is the same for both. Nothing leaves the list,
 * and nothing joins it.
 */
class OfferedApiTest {
    private static final Path LIST = Path.of("src/test/resources/offered-api.txt");

    private static SortedSet<String> listed;
    private static SortedSet<String> present;

    @BeforeAll
    static void read() throws Exception {
        present = Signatures.offered();
        listed = new TreeSet<>(Files.readAllLines(LIST));
    }

    @Test
    void nothingThatWasOfferedIsGone() {
        assertThat(listed).contains("analysis.Analysis findings(): List<diagnosis.Finding>");
        assertThat(without(listed, present))
                .as("offered, and now gone or changed; a record that grows keeps its old constructor")
                .isEmpty();
    }

    @Test
    void whateverElseIsPublicIsMarkedInternal() {
        assertThat(without(present, listed))
                .as("newly public: make it package-private, or mark it @Internal")
                .isEmpty();
    }

    private static List<String> without(SortedSet<String> all, SortedSet<String> others) {
        return all.stream().filter(line -> !others.contains(line)).toList();
    }
}
