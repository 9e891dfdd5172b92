package ldscope.report;

import java.io.PrintWriter;
import java.util.HexFormat;
import ldscope.diagnosis.Severity;
import ldscope.shell.Quoting;

/** Text for a terminal. Whatever came from a sysroot is escaped here, so that it cannot move the cursor or recolour. */
public final class Terminal {
    public enum Style {
        PLAIN(""),
        STRONG("1"),
        FAINT("2"),
        ERROR("1;31"),
        WARNING("1;33"),
        NOTE("1;34"),
        GOOD("32"),
        COMMAND("36");

        private final String code;

        Style(String code) {
            this.code = code;
        }

        public static Style of(Severity severity) {
            return switch (severity) {
                case ERROR -> ERROR;
                case WARNING -> WARNING;
                case NOTE -> NOTE;
            };
        }
    }

    private final PrintWriter out;
    private final boolean colour;

    public Terminal(PrintWriter out, boolean colour) {
        this.out = out;
        this.colour = colour;
    }

    public Terminal text(String text) {
        out.print(escape(text));
        return this;
    }

    public Terminal text(Style style, String text) {
        out.print(
                colour && style != Style.PLAIN && !text.isEmpty()
                        ? "\033[" + style.code + "m" + escape(text) + "\033[0m"
                        : escape(text));
        return this;
    }

    public Terminal line() {
        out.print('\n');
        return this;
    }

    public Terminal line(String text) {
        return text(text).line();
    }

    public Terminal line(Style style, String text) {
        return text(style, text).line();
    }

    public static String escape(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!Quoting.isUnprintable(c)) {
                safe.append(c);
            } else {
                safe.append(
                        c < 0x100
                                ? "\\x" + HexFormat.of().toHexDigits((byte) c)
                                : "\\u" + HexFormat.of().toHexDigits(c));
            }
        }
        return safe.toString();
    }
}
