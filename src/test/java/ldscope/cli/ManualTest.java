package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class ManualTest {
    @Test
    void thePageHasEachCommandWithItsOptionsAndExamples() {
        assertThat(Manual.page())
                .contains(".SS ldscope snapshot\n", ".TP\n\\fB\\-\\-ssh \\fIHOST\\fR\n", "\\fB\\-\\-redact\\fR\n")
                .contains("\\-\\-setup \\(aqmodule load openmpi\\(aq");
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpFitsTwoScreensAndHasEveryOptionAndAnExample(String name) {
        CommandLine root = Cli.complete(request -> Optional.empty());
        String help = (name.isEmpty() ? Invocation.of("--help") : Invocation.of(name, "--help")).out();

        assertThat(help.lines()).hasSizeLessThanOrEqualTo(60).allMatch(line -> line.length() <= 100);
        assertThat(help).containsPattern("Examples?:\n  .*ldscope " + name);
        for (OptionSpec option : root.getSubcommands().getOrDefault(name, root).getCommandSpec().options().stream()
                .filter(one -> !one.hidden())
                .toList()) {
            boolean described = Pattern.compile("(?m)^ +(-\\w, )?" + option.longestName() + "[= \\[]")
                    .matcher(help + Invocation.of("check", "--help").out())
                    .find();
            assertThat(help).contains(option.longestName());
            assertThat(described).as(option.longestName()).isTrue();
        }
    }

    static Stream<String> commands() {
        return Stream.concat(
                Stream.of(""), Cli.complete(request -> Optional.empty()).getSubcommands().keySet().stream());
    }
}
