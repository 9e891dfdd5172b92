package ldscope.shell;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value that only running the script would give. It travels inside text as a {@link #mark}, so that it stands in the way of a
 * verdict only if it reaches something that matters.
 *
 * @param source what stood for it, such as {@code $(date)}
 * @param from the line of the outermost script on which it arose; none in a line that was typed
 * @param unset whether it is a variable that nothing is seen to set, which a test takes to be empty
 */
public record Unknown(String source, List<ScriptLine> from, boolean unset) {
    private static final Pattern MARK = Pattern.compile("@@([uk])(\\d{1,9})_((?:[0-9a-f]{2})*+)_((?:[0-9a-f]{2})*+)@@");
    private static final int LONGEST = 60;

    /** It has no character that parts words, paths or lists. */
    String mark() {
        String brief = source.length() > LONGEST ? source.substring(0, LONGEST) + "…" : source;
        ScriptLine line = from.isEmpty() ? new ScriptLine("", 0) : from.get(0);
        return "@@" + (unset ? "u" : "k") + line.line() + "_" + hex(line.script()) + "_"
                + hex(brief.replaceAll("\\s+", " ")) + "@@";
    }

    public static Optional<Unknown> in(String text) {
        Matcher mark = MARK.matcher(text);
        if (!mark.find()) {
            return Optional.empty();
        }
        int line = Integer.parseInt(mark.group(2));
        return Optional.of(new Unknown(
                text(mark.group(4)),
                line == 0 ? List.of() : List.of(new ScriptLine(text(mark.group(3)), line)),
                mark.group(1).equals("u")));
    }

    public static boolean isIn(String text) {
        return text.contains("@@") && MARK.matcher(text).find();
    }

    public static boolean isAll(String text) {
        return MARK.matcher(text.strip()).matches();
    }

    /** With what stood for each unknown value, for a message. */
    public static String shown(String text) {
        return MARK.matcher(text).replaceAll(mark -> Matcher.quoteReplacement(text(mark.group(4))));
    }

    /** As a test sees it. */
    static String withoutUnset(String text) {
        return MARK.matcher(text).replaceAll(mark -> mark.group(1).equals("u") ? "" : mark.group());
    }

    /** Whether there is some text, whatever the unknown values are. */
    static boolean isSomething(String text) {
        return !MARK.matcher(text).replaceAll("").isEmpty();
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String text(String hex) {
        return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
    }
}
