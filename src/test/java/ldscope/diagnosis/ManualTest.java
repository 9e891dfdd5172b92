package ldscope.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void everyCauseOfAFindingIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("docs/findings.md"));
        assertThat(EnumSet.complementOf(EnumSet.of(Cause.PROBE, Cause.ONLY_TRIED, Cause.UNSTATED)))
                .filteredOn(cause -> !manual.contains("`" + cause.id() + "`"))
                .isEmpty();
    }
}
