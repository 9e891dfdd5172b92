package ldscope.paste.clues;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a person's sentence from a command and from what a program prints. */
final class Sentences {
    /** Up to a prompt's last character. A lone {@code #} is as often a heading, so what follows it is judged as a line. */
    private static final Pattern PROMPT = Pattern.compile(
            "(?:\\([^()\\n]{1,200}+\\) ?)?+(?:\\[[^\\]\\n]{1,200}+\\] ?[$#%>]|\\S{0,200}?[@:]\\S{0,200}?(?: \\S{1,200}?)?? ?[$#%>]|\\S{0,200}?[$❯]|%|\\++) ");

    /** {@code ld:}, {@code ImportError:}, {@code [node:7]} or a time: how programs begin their lines. */
    private static final Pattern SPEAKER = Pattern.compile(
            "(?:[^\\sA-Z]\\S{0,512}?|\\S{0,512}?(?:Error|ERROR|FATAL|Exception)\\S{0,80}?)[:\\]](?: |$)|\\[?\\d[\\d:/-]{5}");

    /** The words that hold an English sentence together, and that commands do without. */
    private static final Set<String> GLUE = Set.of(
            ("i i'm i've we my our me you it it's its is are was were be been am the a an to of not no never and but or so if that this "
                            + "there when after before with without did didn't do don't does doesn't have has had on also then why what which still works worked fails tried "
                            + "maybe should would can't using used use because helps help see")
                    .split(" "));

    private Sentences() {}

    static boolean isSentence(String line) {
        int glue = 0;
        for (String word : line.split(" ", 40)) {
            glue += word.length() < 9 && GLUE.contains(bare(word)) ? 1 : 0;
        }
        boolean isCapitalised = line.length() > 1
                && Character.isUpperCase(line.charAt(0))
                && !Character.isUpperCase(line.charAt(1))
                && line.contains(" ");
        return glue >= (isCapitalised ? 1 : 2)
                && !PROMPT.matcher(line).lookingAt()
                && !SPEAKER.matcher(line).lookingAt();
    }

    private static String bare(String word) {
        boolean isStopped = word.length() > 1 && ".,?!:".indexOf(word.charAt(word.length() - 1)) >= 0;
        return word.substring(0, word.length() - (isStopped ? 1 : 0))
                .replace('’', '\'')
                .toLowerCase(Locale.ROOT);
    }
}
