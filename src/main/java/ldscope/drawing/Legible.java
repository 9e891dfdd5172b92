package ldscope.drawing;

import java.util.regex.Pattern;

/** Makes a name from someone else's machine fit to be shown. */
public final class Legible {
    /** Controls, direction overrides, lone surrogates and line breaks: XML forbids some, and the rest mislead. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\uFFFE\\uFFFF]");

    private Legible() {}

    public static String text(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("\uFFFD");
    }

    /** Drops the middle of a text that has more than {@code length} characters. */
    public static String shortened(String text, int length) {
        if (text.codePointCount(0, text.length()) <= length) {
            return text;
        }
        int head = (length - 1) / 2;
        return text.substring(0, text.offsetByCodePoints(0, head))
                + "…"
                + text.substring(text.offsetByCodePoints(text.length(), -(length - 1 - head)));
    }
}
