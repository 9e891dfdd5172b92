package ldscope.paste.clues;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Patterns for sentences that programs print, written so that they still read like those sentences. */
final class Phrase {
    static final String NOT_IN_NAME = "\\s:,;()'\"`‘’“”<>|";

    // A name is matched only from its first character and never given back, which keeps a scan linear.
    private static final String NAME = "(?<![^\\[" + NOT_IN_NAME + "])(?!\\[)[^" + NOT_IN_NAME + "]{1,4096}+";

    private Phrase() {}

    /**
     * A regular expression in which {@code <group>} is a file or symbol name, {@code ’} any quotation mark or none,
     * and a space any white space, since mail wraps lines anywhere.
     */
    static Pattern of(String sentence) {
        String spaced = sentence.replace("’", "[`'‘’\"]?+").replace(" ", "\\s++");
        return Pattern.compile(spaced.replaceAll("(?<!\\(\\?)<(\\w+)>", "(?<$1>" + NAME.replace("\\", "\\\\") + ")"));
    }

    /** A name that may stand last in someone's sentence, without the full stop. */
    static String word(Matcher m, String group) {
        String word = m.group(group);
        int end = word.length();
        while (end > 1 && ".!?*".indexOf(word.charAt(end - 1)) >= 0) {
            end--;
        }
        return word.substring(0, end);
    }

    static String oneLine(String wrapped) {
        return wrapped.replaceAll("\\s++", " ").strip();
    }
}
