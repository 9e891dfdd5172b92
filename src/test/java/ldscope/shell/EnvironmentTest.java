package ldscope.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnvironmentTest {
    @Test
    void eachEntryOfASearchPathRemembersTheStepThatAddedIt(@TempDir Path folder) {
        Environment shell =
                new Environment(new Root(folder).open("/").sysroot(), "/", Map.of("LD_LIBRARY_PATH", "/own"));
        Deque<String> words = new ArrayDeque<>(List.of(
                "mpirun", "-x", "LD_LIBRARY_PATH=/mpi/:/own", "env", "-C", "work", "LD_LIBRARY_PATH=/line:/mpi:/own"));

        Environment now = shell;
        while (!words.isEmpty()) {
            now = now.after(Starter.take(words, word -> true).orElseThrow().step(List.of()));
        }

        assertThat(now.cwd()).isEqualTo("/work");
        assertThat(now.originOf("LD_LIBRARY_PATH", "/own")).isEmpty();
        assertThat(now.originOf("LD_LIBRARY_PATH", "/mpi").map(EnvironmentStep::title))
                .contains("mpirun");
        assertThat(now.originOf("LD_LIBRARY_PATH", "/line").map(EnvironmentStep::title))
                .contains("the job's line");
    }
}
