package ldscope.source.run;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import ldscope.source.remote.RemoteScript;
import ldscope.source.snapshot.Collector;
import ldscope.source.snapshot.SnapshotFormat;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.trace.Recording;
import org.apache.commons.io.FileUtils;

/** The private folder in which {@code ldscope run} leaves its wishes for the collector, and finds the record. */
public record RunFolder(Path path) {
    public static final String NO_PYTHON = "recording needs Python 3.6 or later, and none was found";

    private static final String RECORD = "run.json";

    /**
     * How a command is recorded.
     *
     * @param loaderLog whether glibc's log is kept too, at a risk to the job
     * @param outputAside whether its standard output goes to standard error, to keep ours for one document
     * @param then the command that takes the collector's place afterwards; may be empty
     */
    public record Wishes(boolean loaderLog, boolean outputAside, List<String> then) {}

    public static RunFolder create(String tmpdir) {
        Path parent = Path.of(tmpdir.isEmpty() ? System.getProperty("java.io.tmpdir") : tmpdir)
                .toAbsolutePath();
        try {
            return new RunFolder(Files.createTempDirectory(parent, "ldscope-run-"));
        } catch (IOException e) {
            throw unusable(parent, e);
        }
    }

    private static Refusal unusable(Path parent, IOException e) {
        return new Refusal("cannot keep the record in the temporary folder " + parent + ": " + Refusal.reason(e)
                + "; name another in TMPDIR. Nothing was run");
    }

    /**
     * Returns shell code that records its own arguments as a command.
     *
     * @param environ the command's variables, as the kernel lists them
     * @param ignored the signals that the caller ignores
     */
    public String prepare(Wishes wishes, byte[] environ, List<Integer> ignored) {
        List<Integer> descriptors = Pattern.compile("/(?:dev|self)/fd/(\\d{1,9})\\b")
                .matcher(String.join(" ", wishes.then()))
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
        try {
            Files.writeString(path.resolve("recorder.py"), Collector.recorder());
            Files.write(path.resolve("environ"), environ);
            // By hand, since a mapper would take longer to start than all the rest.
            Files.writeString(
                    path.resolve("wishes.json"),
                    "{\"loader_log\": %s, \"output_aside\": %s, \"then\": %s, \"own_descriptors\": %s, \"ignored_signals\": %s}"
                            .formatted(
                                    wishes.loaderLog(),
                                    wishes.outputAside(),
                                    wishes.then().stream()
                                            .map(Collector::literal)
                                            .toList(),
                                    descriptors,
                                    ignored));
        } catch (IOException e) {
            remove();
            throw unusable(Objects.requireNonNull(path.getParent()), e);
        }
        String folder = RemoteScript.quote(path.toString());
        return RemoteScript.withPython("exec \"$python\" -I -S -B %s/recorder.py %s \"$@\"".formatted(folder, folder))
                + "rm -r " + folder + "\necho 'ldscope: " + NO_PYTHON + "' >&2\nexit 2\n";
    }

    /** Whether a recorder has left a record here. */
    public boolean holdsRecord() {
        return Files.isRegularFile(path.resolve(RECORD));
    }

    /** A recorder that was killed has not read the loader's logs yet. */
    public Recording read(Progress progress) {
        try {
            byte[] json = Files.readAllBytes(path.resolve(RECORD));
            Optional<Recording> recording = SnapshotFormat.recording(json);
            if (recording.isEmpty()) {
                JsonNode refused = SnapshotFormat.JSON.readTree(json).path("refused");
                if (refused.isTextual()) {
                    remove();
                }
                throw new Refusal(refused.asText(path + ": the record is damaged"));
            }
            Path logs = path.resolve("logs");
            return recording.get().logs().isEmpty() && Files.isDirectory(logs)
                    ? recording.get().withLogs(LogFiles.read(LogFiles.filesAt(logs), progress))
                    : recording.get();
        } catch (JacksonException e) {
            throw new Refusal(path + ": the record is damaged");
        } catch (IOException e) {
            throw new Refusal(path.resolve(RECORD), e);
        }
    }

    /** It stays while a process that outlived the command still logs into it. */
    public void remove() {
        if (path.toString().contains("ldscope-run-") && !Files.exists(path.resolve("in-use"))) {
            FileUtils.deleteQuietly(path.toFile());
        }
    }
}
