package ldscope.drawing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value for every {@link Ink}, read from the style sheet in {@code styles/} that also colours the window. */
public enum Theme {
    LIGHT,
    DARK;

    private volatile int @Nullable [] palette;

    public URL styleSheet() {
        return Objects.requireNonNull(Theme.class.getResource("/styles/" + this + ".css"));
    }

    /** The colour as 0xRRGGBB. */
    public int rgb(Ink ink) {
        int[] colours = palette;
        if (colours == null) {
            colours = readPalette();
            palette = colours;
        }
        return colours[ink.ordinal()];
    }

    /** The colour as {@code #RRGGBB}. */
    public String hex(Ink ink) {
        return "#" + Integer.toHexString(0x1000000 | rgb(ink)).substring(1).toUpperCase(Locale.ROOT);
    }

    private int[] readPalette() {
        try (InputStream in = styleSheet().openStream()) {
            String css = new String(in.readAllBytes(), UTF_8);
            return Arrays.stream(Ink.values()).mapToInt(ink -> find(ink, css)).toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int find(Ink ink, String css) {
        Matcher value =
                Pattern.compile(ink.property() + ":\\s*#(\\p{XDigit}{6});").matcher(css);
        if (!value.find()) {
            throw new IllegalStateException("styles/" + this + ".css lacks " + ink.property());
        }
        return Integer.parseInt(value.group(1), 16);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
