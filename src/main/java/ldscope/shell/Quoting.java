package ldscope.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Keeps text from a sysroot text when it is pasted into a shell. */
public final class Quoting {
    private Quoting() {}

    public static String quote(String word) {
        if (!word.isEmpty()
                && word.chars()
                        .allMatch(c -> c < 128 && (Character.isLetterOrDigit(c) || "_@%+=:,./-".indexOf(c) >= 0))) {
            return word;
        } else if (word.chars().noneMatch(Quoting::isUnprintable)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        // Inside plain quotes a control character would still reach the terminal.
        StringBuilder quoted = new StringBuilder("$'");
        word.codePoints().forEach(c -> {
            if (isUnprintable(c) || c == '\'' || c == '\\') {
                quoted.append("\\x")
                        .append(HexFormat.ofDelimiter("\\x")
                                .formatHex(Character.toString(c).getBytes(UTF_8)));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append('\'').toString();
    }

    static String line(List<String> words) {
        return words.stream().map(Quoting::quote).collect(Collectors.joining(" "));
    }

    /** Control characters, and those that reorder or break a line unseen. */
    public static boolean isUnprintable(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
