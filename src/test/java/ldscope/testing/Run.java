package ldscope.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;

/** A finished system program: its status, and its standard output and error together. */
public record Run(int status, String output) {
    public static Run of(String... command) {
        return of(List.of(command));
    }

    public static Run of(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Run(process.waitFor(), output);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(command.toString(), e);
        }
    }

    public String succeeded() {
        assertThat(status).as(output).isZero();
        return output;
    }
}
