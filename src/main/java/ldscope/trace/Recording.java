package ldscope.trace;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * All that is known of a real run, as a snapshot stores it. It never holds the command's arguments or output.
 *
 * @param program the path of the command, or of the program that the user says a log is of; else empty
 * @param status how the command ended, as a shell gives it; {@link #UNKNOWN} if that was not seen
 * @param cutShort whether the folder of the logs filled up, after which glibc drops lines in silence
 * @param polled whether the kernel refused to tell of events, so that only {@code /proc} was watched
 * @param overrun whether events came faster than they could be read
 */
public record Recording(
        Origin origin,
        String program,
        int status,
        List<Log> logs,
        List<Sighting> sightings,
        boolean cutShort,
        boolean polled,
        boolean overrun) {
    public static final int UNKNOWN = -1;

    /** What glibc is asked to log: who opens what, where it is sought, and with which flags. */
    public static final String LD_DEBUG = "files,libs,scopes,reloc";

    public Recording(Origin origin, String program, int status, List<Log> logs, List<Sighting> sightings) {
        this(origin, program, status, logs, sightings, false, false, false);
    }

    public enum Origin {
        @JsonProperty("run")
        RUN("a run of "),
        /** A log that someone made themselves. */
        @JsonProperty("trace")
        TRACE("the log "),
        /** A running process. */
        @JsonProperty("pid")
        PID("");

        private final String beforeName;

        Origin(String beforeName) {
            this.beforeName = beforeName;
        }

        /** The words before the name of its source, which is the command's, the log's or the process's only where it was taken. */
        public String subject(boolean takenHere) {
            return takenHere ? beforeName : this == PID ? "a process in " : "a run in ";
        }
    }

    /** Whether the command ended badly of its own accord, and not by SIGHUP, SIGINT, SIGKILL or SIGTERM. */
    public boolean failed() {
        return status > 0 && !Set.of(129, 130, 137, 143).contains(status);
    }

    /** What this way of recording cannot show, each as a phrase. */
    public List<String> notRecorded() {
        if (origin != Origin.RUN) {
            return List.of();
        }
        String afar = "processes on other nodes or under another user";
        return logs.isEmpty()
                ? List.of(polled ? "short processes and failed loads" : "names that dlopen did not find", afar)
                : polled ? List.of("short processes whose variables were cleared", afar) : List.of(afar);
    }

    /** The programs that ran in a container. Their paths mean other files here. */
    public List<String> elsewhere() {
        return sightings.stream()
                .filter(Sighting::elsewhere)
                .map(Sighting::program)
                .distinct()
                .toList();
    }

    public Recording withLogs(List<Log> read) {
        return new Recording(origin, program, status, read, sightings, cutShort, polled, overrun);
    }

    /** Each program that a log shows to have started, in order. */
    public List<TracedProcess> processes() {
        return logs.stream().flatMap(log -> LogParser.parse(log).stream()).toList();
    }

    /** With every name and path rewritten, as for a redaction. */
    public Recording map(UnaryOperator<String> text) {
        Map<String, String> done = new HashMap<>();
        UnaryOperator<String> once = original -> done.computeIfAbsent(original, text);
        return new Recording(
                origin,
                text.apply(program),
                status,
                logs.stream().map(log -> log.map(once)).toList(),
                sightings.stream().map(sighting -> sighting.map(once)).toList(),
                cutShort,
                polled,
                overrun);
    }

    /** Every piece of text in it, each once. */
    public Set<String> texts() {
        Set<String> texts = new LinkedHashSet<>();
        Recording unused = map(text -> {
            texts.add(text);
            return text;
        });
        return texts;
    }
}
