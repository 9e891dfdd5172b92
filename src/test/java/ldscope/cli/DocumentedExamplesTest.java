package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each {@code $ ./ldscope} example in the README and the manual, and compares it with the output shown there. */
class DocumentedExamplesTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("^\\$ \\./ldscope (.*sample-sysroots.*)\\n((?:(?!\\$ |```).*\\n)*)", Pattern.MULTILINE);

    static Stream<Object[]> examples() throws IOException {
        List<Object[]> examples = new ArrayList<>();
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page : Stream.concat(
                            Stream.of(Path.of("README.md")),
                            pages.filter(file -> file.toString().endsWith(".md"))
                                    .sorted())
                    .toList()) {
                EXAMPLE.matcher(Files.readString(page))
                        .results()
                        .forEach(match -> examples.add(new Object[] {page, match.group(1), match.group(2)}));
            }
        }
        return examples.stream();
    }

    /** A line of three dots stands for any lines. */
    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("examples")
    void theOutputShownIsTheOutputGiven(Path page, String arguments, String shown) {
        String pattern = Arrays.stream(shown.strip().split("\n"))
                .map(line -> line.strip().equals("...") ? "(?s:.*)" : Pattern.quote(line + "\n"))
                .collect(Collectors.joining());
        assertThat(Invocation.of((Object[]) arguments.split(" +")).out())
                .as(page.toString())
                .matches(pattern);
    }
}
