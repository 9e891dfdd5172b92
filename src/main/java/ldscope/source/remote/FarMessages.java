package ldscope.source.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.source.Remote;

/** What the far side prints on its standard error: the collector's progress, why it failed, and the output of a command that it runs. */
final class FarMessages {
    private static final Pattern PROGRESS = Pattern.compile("ldscope-progress (\\d{1,9})\\r?\\n");
    private static final Pattern MARK = Pattern.compile(
            "ldscope-progress \\d+\\r?\\n|ldscope collector: .*\\n|ldscope-(no-python|setup-failed)\\n");
    private static final int KEPT = 1 << 16;
    private static final int SSH_FAILED = 255;

    /** All of it; or, if it is relayed, the latest. */
    final ByteArrayOutputStream recent = new ByteArrayOutputStream();

    /** Passes it on, without the collector's own marks. */
    void relay(InputStream in, Writer output) throws IOException {
        InputStream buffered = new BufferedInputStream(in);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = 0; next >= 0; ) {
            next = buffered.read();
            if (next >= 0) {
                line.write(next);
            }
            if (next == '\n' || next < 0 || line.size() > KEPT) {
                if (recent.size() > KEPT) {
                    recent.reset();
                }
                line.writeTo(recent);
                output.write(MARK.matcher(line.toString(UTF_8)).replaceAll(""));
                output.flush();
                line.reset();
            }
        }
    }

    /** Negative until the collector has started. */
    long filesSeen() {
        long files = -1;
        for (Matcher line = PROGRESS.matcher(recent.toString(ISO_8859_1)); line.find(); ) {
            files = Long.parseLong(line.group(1));
        }
        return files;
    }

    /** Why no whole snapshot came. */
    String whyNot(Remote remote, int status, boolean begun) {
        String said = recent.toString(UTF_8);
        boolean started = begun || filesSeen() >= 0;
        if (said.contains(RemoteScript.NO_PYTHON)) {
            return "no Python 3.6 or later was found there; if a module provides one, load it with --setup";
        } else if (said.contains(RemoteScript.SETUP_FAILED)) {
            return "the setup command failed" + lastWords();
        } else if (said.contains("ldscope collector: ")) {
            return said.substring(said.lastIndexOf("ldscope collector: "))
                    .lines()
                    .findFirst()
                    .orElseThrow()
                    .split(": ", 2)[1];
        } else if (started) {
            return "the connection or the collector ended before the snapshot was complete" + lastWords();
        } else if (status == SSH_FAILED && said.matches("(?s).*(Permission denied|Host key verification).*")) {
            return "the login was refused" + lastWords()
                    + (remote.mayPrompt()
                            ? ""
                            : " The window cannot answer ssh's questions: use a key in your agent, log in once from a"
                                    + " terminal with ControlMaster, or run ldscope snapshot --ssh there.");
        } else if (status == 0) {
            return "the command ended with no snapshot: does it pass standard input on, as docker exec -i does?";
        }
        return (remote.route() instanceof Remote.Ssh && status == SSH_FAILED
                        ? "cannot connect"
                        : "the command ended with status " + status)
                + lastWords();
    }

    /** Banners come first and the reason last, unless an error is followed by hints, as a module tool's is. */
    String lastWords() {
        List<String> lines = recent.toString(UTF_8)
                .replaceAll("\033\\[[\\d;]*m", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("ldscope-") && line.matches(".*\\p{Alpha}.*"))
                .toList();
        List<String> fromError = lines.stream()
                .dropWhile(line -> !line.matches("(?i).*\\b(error|fatal):.*"))
                .limit(3)
                .toList();
        String words =
                fromError.isEmpty() ? lines.isEmpty() ? "" : lines.get(lines.size() - 1) : String.join(" ", fromError);
        return words.isEmpty() ? "" : ": " + words.substring(0, Math.min(words.length(), 240));
    }
}
