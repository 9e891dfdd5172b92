package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void thePageHasEachCommandWithItsOptionsAndExamples() {
        assertThat(Manual.page())
                .contains(".SS ldscope snapshot\n", ".TP\n\\fB\\-\\-ssh \\fIHOST\\fR\n", "\\fB\\-\\-redact\\fR\n")
                .contains("\\-\\-setup \\(aqmodule load openmpi\\(aq");
    }
}
