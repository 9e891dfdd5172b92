package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each {@code $ ./ldscope} example in the README and the manual, and compares it with the output shown there. */
class DocumentedExamplesTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("^\\$ \\./ldscope (.*sample-sysroots.*)\\n((?:(?!\\$ |```).*\\n)*)", Pattern.MULTILINE);

    private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");

    private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md"), Path.of("sample-sysroots/README.md")),
                            pages.filter(file -> file.toString().endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    static Stream<Object[]> examples() throws IOException {
        List<Object[]> examples = new ArrayList<>();
        for (Path page : pages()) {
            EXAMPLE.matcher(Files.readString(page))
                    .results()
                    .forEach(match -> examples.add(new Object[] {page, match.group(1), match.group(2)}));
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
        Object[] words = WORD.matcher(arguments)
                .results()
                .map(word -> word.group().replace("'", ""))
                .toArray();
        assertThat(Invocation.of(words).out()).as(page.toString()).matches(pattern);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as(link.group()).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(line -> line.toLowerCase(Locale.ROOT)
                                        .replaceAll("[^\\w -]", "")
                                        .strip()
                                        .replace(' ', '-')))
                        .as(link.group())
                        .contains(link.group(2));
            }
        }
    }
}
