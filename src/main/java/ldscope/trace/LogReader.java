package ldscope.trace;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.sysroot.Refusal;

/** Picks the loader's lines out of text as it streams by. The collector keeps the same ones. */
public final class LogReader {
    /** A rank of a large Python job leaves about 3,000. */
    public static final int MOST_LINES = 30_000_000;

    private static final int MOST_DISTINCT_CHARACTERS = 256 << 20;
    private static final int LONGEST_LINE = 1 << 20;
    static final String TRYING = "trying file=";
    static final String RELOCATING = "relocation processing: ";
    static final String INITIALISED = "calling init: ";
    static final String STARTED = "transferring control: ";

    /** Where a line names the file, or the program, on whose behalf the loader works. */
    private static final Pattern ASKING = Pattern.compile(
            "(];\\s+(?:dynamically loaded|needed) by | from file |^(?=.*: error: ))(.*?)(?: \\[\\d+].*|\\)$|: error: |$)");

    private static final List<String> KEPT = List.of(
            "file=",
            "find library=",
            "search path=",
            "search cache=",
            TRYING,
            RELOCATING,
            INITIALISED,
            "opening file=",
            STARTED,
            "Initial object scopes");

    /** What srun, Open MPI and Hydra put before a rank's lines. Ranks on two nodes can share a pid. */
    private static final Pattern RANK =
            Pattern.compile(" *(?:(\\d{1,9}): |\\[(?:[^\\],]{1,80},)?(\\d{1,9})\\](?:<std...>:)?)");

    private final Map<String, String> distinct = new HashMap<>();
    private final Map<List<String>, List<String>> pidsByLines = new LinkedHashMap<>();
    private long kept;
    private long characters;

    /** Reads one file, which may hold many processes, and a job's own output among them. */
    public void read(Reader in) throws IOException {
        OneLog log = new OneLog();
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[1 << 16];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            int start = 0;
            for (int at = 0; at < count; at++) {
                if (buffer[at] == '\n') {
                    log.take(
                            line.isEmpty()
                                    ? new String(buffer, start, at - start)
                                    : line.append(buffer, start, at - start).toString());
                    line.setLength(0);
                    start = at + 1;
                }
            }
            if (line.length() < LONGEST_LINE) {
                line.append(buffer, start, count - start);
            }
        }
        // A last line may be cut short, which only shows if it has a fixed ending.
        if (Stream.of("]", ")", " map").anyMatch(line.toString()::endsWith)) {
            log.take(line.toString());
        }
        if (!log.lines.isEmpty()) {
            pidsByLines.computeIfAbsent(log.lines, same -> new ArrayList<>()).add(log.owner);
        }
    }

    public List<Log> logs() {
        return pidsByLines.entrySet().stream()
                .map(log -> new Log(log.getValue(), log.getKey()))
                .toList();
    }

    public static List<Log> logsIn(Reader in) throws IOException {
        LogReader reader = new LogReader();
        reader.read(in);
        return reader.logs();
    }

    private static boolean isKept(String line, int at) {
        for (String start : KEPT) {
            if (line.startsWith(start, at)) {
                return true;
            }
        }
        return line.startsWith("add ", at)
                ? line.endsWith(" to global scope")
                : line.endsWith(")") && line.indexOf(" lookup error: ", at) >= 0;
    }

    private String shared(String text) {
        String known = distinct.putIfAbsent(text, text);
        characters += known == null ? text.length() + 40 : 0;
        if (characters > MOST_DISTINCT_CHARACTERS || ++kept > MOST_LINES) {
            throw new Refusal(
                    "the log is past the limit of " + MOST_LINES / 1_000_000 + " million lines about loading, or "
                            + (MOST_DISTINCT_CHARACTERS >> 20) + " MiB of different ones: take that of one node");
        }
        return known == null ? text : known;
    }

    private final class OneLog {
        final List<String> lines = new ArrayList<>();
        final Map<String, Integer> lastOf = new HashMap<>();
        String owner = "";
        String current = "";
        String program = "";
        final Map<String, String> programs = new HashMap<>();
        final Set<String> named = new HashSet<>();

        /** A message follows {@code PID:} and a tab, which a paste turns into blanks. A process can write into another's line, so the last counts. */
        void take(String raw) {
            String line = raw.stripTrailing();
            // A search path has hundreds of colons, which need trying only if the tab is gone.
            int tab = line.indexOf('\t');
            boolean whole = tab > 1
                    && line.charAt(tab - 1) == ':'
                    && (line.indexOf('\t', tab + 1) < 0 || line.lastIndexOf(":\t") == tab - 1);
            for (int colon = whole ? tab - 1 : line.lastIndexOf(':');
                    colon > 0;
                    colon = line.lastIndexOf(':', colon - 1)) {
                int digits = colon;
                while (digits > 0 && Character.isDigit(line.charAt(digits - 1))) {
                    digits--;
                }
                int message = colon + 1;
                while (message < line.length() && Character.isWhitespace(line.charAt(message))) {
                    message++;
                }
                if (digits < colon
                        && message > colon + 1
                        && (digits == 0 || line.charAt(digits - 1) == ' ' || line.charAt(colon + 1) == '\t')
                        && isKept(line, message)) {
                    keep(rankOf(line, digits) + line.substring(digits, colon), line.substring(message));
                    return;
                }
            }
        }

        private static String rankOf(String line, int end) {
            if (end <= 10 && line.substring(0, end).isBlank()) {
                return "";
            }
            Matcher rank = RANK.matcher(line).region(0, end);
            return rank.lookingAt() ? Objects.requireNonNullElse(rank.group(1), rank.group(2)) + "/" : "";
        }

        /** A program may write its arguments over its name, by which the log calls it. */
        private String withoutTitle(String pid, String message) {
            if (message.startsWith(STARTED)) {
                program = message.substring(STARTED.length());
                programs.put(pid, program);
            }
            if (program.isEmpty()
                    || !(message.contains(" by ")
                            || message.contains(" from file ")
                            || message.contains(": error: "))) {
                return message;
            }
            Matcher asking = ASKING.matcher(message);
            if (!asking.find()) {
                return message;
            }
            String name = asking.group(2);
            if (asking.group(1).contains("needed") && message.endsWith("]")) {
                named.add(name);
            }
            return named.contains(name) || name.matches("\\S*\\.so[.\\d]*")
                    ? message
                    : message.substring(0, asking.start(2))
                            + programs.getOrDefault(pid, program)
                            + message.substring(asking.end(2));
        }

        private void keep(String pid, String said) {
            if (said.startsWith(INITIALISED)) {
                named.add(said.substring(INITIALISED.length()));
            }
            if (said.startsWith(TRYING) && said.indexOf(' ', TRYING.length()) > 0) {
                named.add(said.substring(TRYING.length()));
            }
            String message = withoutTitle(pid, said);
            if (owner.isEmpty()) {
                owner = pid;
                current = pid;
            }
            Integer last = lastOf.get(pid);
            if (last != null && message.startsWith(TRYING) && lines.get(last).startsWith(TRYING)) {
                // Of one list, only the last attempt can have won.
                kept--;
                lines.set(last, shared(message));
                return;
            }
            if (!pid.equals(current)) {
                lines.add(shared(Log.TURN + (pid.equals(owner) ? "" : pid)));
                current = pid;
            }
            lastOf.put(pid, lines.size());
            lines.add(shared(message));
        }
    }
}
