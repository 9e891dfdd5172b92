package ldscope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import ldscope.report.Terminal;
import ldscope.source.WholeFile;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** Results go to standard output; progress and errors to standard error. */
final class Console {
    enum Colour {
        AUTO,
        ALWAYS,
        NEVER
    }

    /** In place of a file's name. */
    static final String STANDARD_OUTPUT = "-";

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean outIsTerminal;
    private final ProgressLine progress;
    private boolean colour;

    Console(Writer out, Writer err, boolean outIsTerminal, boolean errIsTerminal) {
        this.out = new PrintWriter(out);
        this.err = new PrintWriter(err, true);
        this.outIsTerminal = outIsTerminal;
        this.progress = new ProgressLine(this.err, errIsTerminal);
    }

    /** Java 17 cannot tell which streams are terminals, so the launcher does. */
    static Console ofProcess() {
        String terminals = System.getProperty("ldscope.terminals", "");
        return new Console(
                new BufferedWriter(new OutputStreamWriter(new StandardOutput(), UTF_8), 1 << 16),
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8),
                terminals.contains("1"),
                terminals.contains("2"));
    }

    void colour(Colour when) {
        colour = when == Colour.ALWAYS
                || (when == Colour.AUTO
                        && outIsTerminal
                        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
    }

    boolean hasColour() {
        return colour;
    }

    Progress progress() {
        return progress;
    }

    PrintWriter out() {
        progress.clear();
        return out;
    }

    Terminal terminal() {
        return new Terminal(out(), colour);
    }

    PrintWriter err() {
        progress.clear();
        return err;
    }

    /** One line on standard error. */
    void tell(String line) {
        err().println(Terminal.escape(line));
    }

    void complain(String message) {
        err().println(complaint(message));
    }

    static String complaint(String message) {
        return "ldscope: " + Terminal.escape(message);
    }

    /** Writes what is not text to standard output. */
    void pipe(WholeFile.Body body) {
        if (outIsTerminal) {
            throw new Refusal("will not write binary data to a terminal; redirect it, or name a file");
        }
        try (OutputStream bytes = new BufferedOutputStream(new StandardOutput())) {
            body.writeTo(bytes);
        } catch (IOException e) {
            throw new Refusal("cannot write to standard output", e);
        }
    }

    void flush() {
        out().flush();
    }

    /** A reader that went away, as {@code head} does, is no error; a full disk is. */
    private static final class StandardOutput extends OutputStream {
        private final OutputStream stream = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                stream.write(bytes, offset, length);
            } catch (IOException e) {
                if (!"Broken pipe".equals(e.getMessage())) {
                    throw new Refusal("cannot write to standard output", e);
                }
            }
        }
    }
}
