package ldscope.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ShellReaderTest {
    private static List<String> words(String line) {
        return ShellReader.tokens(line).stream()
                .map(token -> token instanceof Word word
                        ? word.text()
                        : token instanceof ShellReader.Operator operator
                                ? "<" + operator.text() + ">"
                                : "<redirection>")
                .toList();
    }

    @Test
    void wordsEndAtOperatorsButNotInsideQuotesOrCode() {
        assertThat(words("a 'b c'\"d\\\"\" e\\ f>out 2>&1&&g $(h \")\"; i) ${j:-k l} ''|m # n"))
                .containsExactly(
                        "a",
                        "b cd\"",
                        "e f",
                        "<redirection>",
                        "<redirection>",
                        "<&&>",
                        "g",
                        "$(h \")\"; i)",
                        "${j:-k l}",
                        "",
                        "<|>",
                        "m");
    }

    @Test
    void onlyWhatAShellWouldExpandIsAParameter() {
        Word word = (Word) ShellReader.tokens("$A'$B'\"${C}\"\\$D").get(0);

        assertThat(word.expand(parameter -> "<" + parameter.name() + ">")).isEqualTo("<A>$B<C>$D");
    }

    @Test
    void whateverIsQuotedReadsBackAsItWasAndAnyTextIsReadToItsEnd() {
        Random random = new Random(1);
        String alphabet = "a \n'\"\\$`(){};&|<>#";
        for (int round = 0; round < 5000; round++) {
            String text = random.ints(random.nextInt(12), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());
            String printable = text.replace("\n", "");

            assertThat(words(Quoting.quote(printable))).containsExactly(printable);
            assertThat(ShellReader.tokens(text))
                    .extracting(ShellReader.Token::start)
                    .isSorted();
        }
    }
}
