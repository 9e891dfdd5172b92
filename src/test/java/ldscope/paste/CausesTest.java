package ldscope.paste;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Finding;
import ldscope.paste.Arrow.Outcome;
import ldscope.paste.clues.PastedText;
import ldscope.report.Explain;
import ldscope.report.Terminal;
import ldscope.sysroot.Refusal;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CausesTest {
    private static final String SYMBOL =
            "./app: symbol lookup error: /opt/solvers/2024.2/lib/x86_64/libsolve_core.so.3: undefined symbol: solve_sparse_system";

    private static String answer(Explanation explanation) {
        StringWriter out = new StringWriter();
        Explain.text(explanation, new Terminal(new PrintWriter(out), false));
        return out.toString();
    }

    private static Explanation explain(String text, String... site) {
        return Explanation.of(text, Catalogue.builtIn().with("site.ini", List.of(site)));
    }

    static Stream<Arguments> pastes() throws IOException {
        String all = IOUtils.resourceToString("/pastes.txt", UTF_8);
        return Arrays.stream(all.split("(?m)^=== "))
                .skip(1)
                .map(paste -> paste.split("\n---\n"))
                .map(parts -> Arguments.of(
                        Named.of(
                                parts[0].lines().findFirst().orElseThrow(),
                                parts[0].substring(parts[0].indexOf('\n') + 1)),
                        parts[1].strip().lines().toList()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pastes")
    void eachPasteGivesItsCause(String text, List<String> expected) {
        Explanation explanation = explain(text);
        String answer = answer(explanation);
        expected = expected.stream().filter(line -> !line.startsWith("@")).toList();
        assertThat(explanation.conclusions().stream()
                        .map(each -> each.finding().severity().id() + " "
                                + each.finding().kind().id() + " "
                                + each.confidence().id())
                        .collect(joining(", ")))
                .as(answer)
                .isEqualTo(expected.get(0).substring(1).strip());
        for (String line : expected.subList(1, expected.size())) {
            assertThat(answer.contains(line.substring(2)))
                    .as("%s%n%s", line, answer)
                    .isEqualTo(line.startsWith("+"));
        }
        assertThat(answer).endsWith(explanation.next().command() + "\n");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pastes")
    void quotingAndAJsonLogChangeNoFinding(String text, List<String> expected) {
        assertThat(explain("> " + text.replace("\n", "\r\n> ")).findings())
                .isEqualTo(explain(text).findings());
        if (!text.contains("trying file")) {
            String logged = "{\"log\": \"\\n"
                    + text.replace("\"", "\\\"").replace("\n", "\\n").replace("\t", "\\t") + "\\n\"}";
            assertThat(explain(logged).findings()).isEqualTo(explain(text).findings());
        }
    }

    static Stream<String> mangled() {
        return Stream.of(
                "It fails with " + SYMBOL + ". Any idea?",
                "**" + SYMBOL + "**",
                "{\"message\": \"" + SYMBOL + "\\nsrun: error: n1: task 0: Exited\"}",
                "undefined symbol: solve_sparse_system\n\n" + SYMBOL,
                SYMBOL.substring(0, 80) + "\n" + SYMBOL.substring(80),
                "> " + SYMBOL.substring(0, 80) + "\n> " + SYMBOL.substring(80));
    }

    @ParameterizedTest
    @MethodSource("mangled")
    void aMangledMessageReadsAsTheCleanOne(String text) {
        assertThat(explain(text).findings())
                .extracting(Finding::message, Finding::details)
                .isEqualTo(explain(SYMBOL).findings().stream()
                        .map(clean -> tuple(clean.message(), clean.details()))
                        .toList());
    }

    @Test
    void aLineMayBreakAtAnyLetter() {
        for (int indent = 0; indent < 78; indent++) {
            String line = "x".repeat(indent) + " " + SYMBOL;
            assertThat(explain(line.replaceAll(".{80}", "$0\n")).findings())
                    .as(line)
                    .extracting(Finding::message)
                    .containsExactly("libsolve_core.so.3 needs solve_sparse_system, which nothing defines");
        }
    }

    @Test
    void aLineThatFillsTheWidthByChanceIsNotJoined() {
        String full = "app: symbol lookup error: /opt/solvers/lib/libsolve.so: undefined symbol: solve_";
        assertThat(full).hasSize(80);
        assertThat(explain(full + "\nsrun: error: n1: task 0: Exited").findings())
                .extracting(Finding::subject)
                .containsExactly("solve_");
    }

    @Test
    void boldAndLinkedNamesAreNames() {
        assertThat(explain("**libx.so => not found**\n[liby.so](http://liby.so/) => not found")
                        .findings())
                .extracting(Finding::subject)
                .containsExactly("libx.so", "liby.so");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rank 0 of 16\nrank 0 of 16",
                "rank 0 of 1\nrank 0 of 16",
                "rank 0 of 1",
                "IP address version mismatch",
                "bash: cd: /nowhere: No such file or directory",
                "nvidia-nccl-cu12 2.27.3"
            })
    void healthyOrUnrelatedTextIsNoKnownMessage(String text) {
        assertThatThrownBy(() -> explain(text)).hasMessageContaining("nothing recognisable");
    }

    @Test
    void aConclusionKnowsItsLines() {
        Explanation explanation = explain("Hello,\n\n" + SYMBOL.substring(0, 80) + "\n" + SYMBOL.substring(80)
                + "\n\nand\nCUDA driver is a stub library");
        assertThat(explanation.conclusions()).extracting(Conclusion::lines).containsExactly(List.of(3, 4), List.of(7));
    }

    @Test
    void onlyWhatTheTextSaysIsADirectArrow() {
        assertThat(explain(
                                "./a: /l/libc.so.6: version `V_2' not found (required by /l/libb.so)\n$ ldd ./c\nlibd.so => not found")
                        .arrows())
                .containsExactly(
                        new Arrow("./a", "/l/libb.so", Outcome.FOUND, false),
                        new Arrow("/l/libb.so", "/l/libc.so.6", Outcome.LACKING, true),
                        new Arrow("./c", "libd.so", Outcome.MISSING, false));
    }

    @Test
    void aSiteAddsAMessageAheadOfTheBuiltInOnes() {
        Explanation explanation = explain(
                "solver: ERROR #7: no \"licence\" for $(x)&y.\nCUDA driver is a stub library",
                "[message licence]  # ours",
                "pattern = error #7: no 'licence' for $(x)<user>",
                "says = \"No licence for <user>\"",
                "likely = The server is down. # mostly",
                "fix = Ask it: `lmstat <user>`",
                "[message our stubs]",
                "pattern = is a stub library",
                "says = The module cuda/dev is loaded",
                "severity = warning",
                "certain = It has the stubs.");
        assertThat(explanation.findings())
                .extracting(Finding::key, Finding::message)
                .containsExactly(
                        tuple("known-message:licence", "No licence for &y"),
                        tuple("known-message:our stubs", "The module cuda/dev is loaded"));
        assertThat(explanation.findings().get(0).details()).containsExactly("Likely cause: The server is down.");
        assertThat(explanation.findings().get(0).fixes().get(0).command()).isEqualTo("lmstat '&y'");
    }

    @Test
    void aSiteAddsASupplier() {
        assertThat(answer(explain(
                        SYMBOL,
                        "[supplier our solvers]",
                        "symbols = solve_*",
                        "lacking = The module solvers/old is loaded.",
                        "repair = Swap it")))
                .contains("Likely cause: The module solvers/old is loaded.", "Fix: Swap it");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "likely = x | it has no pattern",
                "pattern = x | it has no cause",
                "pattern = x; likely = <y> | <y> is not in every pattern",
                "pattern = x; likely = y; kind = odd | is not one of",
                "pattern = ...; likely = y | has no word",
                "patern = x | has no 'patern'"
            })
    void aMessageThatCannotWorkIsRefused(String lines, String why) {
        assertThatThrownBy(() -> explain(SYMBOL, ("[message m]; " + lines).split("; ")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(why);
    }

    /** Each pattern, with its first choices and made-up words, must bring its own section to light. */
    @Test
    void everyBuiltInPatternCanMatch() {
        for (Known.Message section : Knowledge.BUILT_IN.all(Known.Message.class)) {
            for (String pattern : section.patterns()) {
                String text = Stream.concat(
                                Stream.of(pattern), section.with().stream().limit(1))
                        .map(CausesTest::example)
                        .collect(joining("\n"));
                assertThat(new KnownMessage(section).in(new PastedText(text)))
                        .as(text)
                        .isNotEmpty();
            }
        }
    }

    private static String example(String pattern) {
        return pattern.replace("execve()", "x")
                .replaceAll("\\(((?:[^()|]|\\([^()]*\\))*)\\|(?:[^()]|\\([^()]*\\))*\\)", "$1")
                .replaceAll("\\(([^()|]*)\\|[^()]*\\)", "$1")
                .replaceAll("<\\w+ ([^>]+)>", "$1")
                .replaceAll("<\\w+>|\\*", "w")
                .replace("...", "and so on");
    }
}
