package ldscope.plugin.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import ldscope.shell.ShellReader;
import ldscope.shell.Word;
import ldscope.sysroot.Refusal;

/** The words of one command that someone typed or pasted. */
final class TypedLine {
    /** Far above any real line. */
    private static final int LONGEST = 1 << 16;

    private TypedLine() {}

    /** Up to a pipe, and without redirections. Nothing is expanded. */
    static List<String> words(String typed) {
        if (typed.length() > LONGEST) {
            throw new Refusal("the job's line is longer than the limit of " + LONGEST + " characters");
        }
        List<String> words = new ArrayList<>();
        boolean ended = false;
        for (ShellReader.Token token : ShellReader.tokens(asMeant(typed))) {
            String operator = token instanceof ShellReader.Operator one ? one.text() : "";
            if (operator.equals("|") || operator.equals("|&")) {
                break;
            } else if (Set.of(";", "&", "\n").contains(operator)) {
                ended = true;
            } else if (ended || !operator.isEmpty()) {
                throw new Refusal(
                        "the job's line holds more than one command: give only the one that starts the program, or use 'ldscope run'");
            } else if (token instanceof Word word && !word.unclosed().isEmpty()) {
                throw new Refusal("the job's line has a " + word.unclosed() + " that nothing closes");
            } else if (token instanceof Word word) {
                words.add(word.text());
            }
        }
        return words;
    }

    /** Undoes what copying from a script, a terminal or a web page does. */
    private static String asMeant(String typed) {
        return typed.replace("\ufeff", "")
                .replace('\u00a0', ' ')
                .replace("\r\n", "\n")
                .replaceAll("\\\\[ \t]*\n", "")
                .replaceAll("[\u2018\u2019]", "'")
                .replaceAll("[\u201c\u201d]", "\"")
                .replaceAll("(?<= )[\u2013\u2014](?=\\w)", "--")
                .replaceAll("(?<= )--(?=\\w )", "-")
                .strip()
                .replaceFirst("^\\$ ", "");
    }
}
