package ldscope.paste.clues;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Clues.Lookup;
import ldscope.paste.clues.Passage.Origin;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** Finds what {@code LD_DEBUG=libs} or {@code files} printed, however little of it was pasted. */
final class DebugLogs {
    private static final Pattern PART = Phrase.of(
            "file=(?<asked>\\S{1,4096}+) \\[\\d++]; (?:(?:needed|dynamically loaded) by <by>|(?<mapped>generating link map))"
                    + "|find library=(?<sought>\\S{1,4096}+) \\[\\d++]; searching"
                    + "|search (?<cache>cache)=|search path=\\S*+ \\((?<rule>[^()\\n]{1,4096}+)\\)"
                    + "|trying file=(?<tried>\\S{1,4096}+)|calling init: <started>|(?:initialize program|transferring control): <program>"
                    + "|(?<probe><object>: error: (?:symbol |version )?lookup error: (?:undefined symbol: <symbol>)?.{0,4096}?\\((?:(?<fatal>fatal)|continued)\\))");
    private static final String DEFAULT_FOLDERS = "the default folders";
    private static final Pattern PID = Pattern.compile("(\\d++):\\s");

    /** One search: its last try won, if the log shows that file being mapped or started. */
    private record Try(Resolved resolved, Span span, boolean isLastResort) {}

    private static final class Log {
        final Map<String, Try> lastTries = new LinkedHashMap<>();
        final Map<String, String> askers = new HashMap<>();
        final Set<String> loaded = new HashSet<>();

        @Nullable
        String program;

        /** The fatal lookup after which it has loaded nothing. */
        @Nullable
        Lookup last;

        String sought = "";
        String rule = "";
    }

    private final Map<String, Log> processes = new LinkedHashMap<>();

    private final List<Lookup> lookups = new ArrayList<>();

    DebugLogs(PastedText text) {
        boolean present = text.holds("trying file=") || text.holds("calling init:") || text.holds("lookup error");
        for (Matcher m = PART.matcher(present ? text.plain() : ""); m.find(); ) {
            Matcher pid = PID.matcher(text.pastedAt(m.start()));
            read(m, processes.computeIfAbsent(pid.find() ? pid.group(1) : "", unused -> new Log()));
        }
    }

    private void read(Matcher m, Log process) {
        if (m.group("probe") != null) {
            Lookup lookup =
                    new Lookup(Objects.requireNonNullElse(m.group("symbol"), ""), m.group("object"), Span.of(m), false);
            lookups.add(lookup);
            process.last = m.group("fatal") != null ? lookup : process.last;
            return;
        }
        process.last = null;
        if (m.group("by") != null) {
            process.askers.putIfAbsent(m.group("asked"), plain(m.group("by")));
        } else if (m.group("mapped") != null) {
            process.loaded.add(m.group("asked"));
        } else if (m.group("started") != null) {
            String path = m.group("started");
            String name = PosixPath.name(path);
            Try last = process.lastTries.get(name);
            // Without a search, this line alone tells where a file came from.
            if (last == null || (last.isLastResort && !last.resolved.path().equals(path))) {
                process.lastTries.put(
                        name, new Try(new Resolved(name, path, process.askers.get(name), null), Span.of(m), false));
            }
            process.loaded.add(name);
        } else if (m.group("program") != null) {
            process.program = m.group("program");
        } else if (m.group("sought") != null) {
            process.sought = m.group("sought");
        } else if (m.group("tried") != null) {
            String name = PosixPath.name(m.group("tried"));
            Resolved found = new Resolved(
                    name,
                    plain(m.group("tried")),
                    process.askers.get(name),
                    process.rule.isEmpty() ? null : process.rule);
            process.lastTries.put(name, new Try(found, Span.of(m), process.rule.equals(DEFAULT_FOLDERS)));
        } else {
            process.rule = m.group("cache") != null ? "ld.so.cache" : rule(m.group("rule"));
        }
    }

    /** $ORIGIN piles up dots. */
    private static String plain(String path) {
        return path.startsWith("/") ? PosixPath.normalize(path) : path;
    }

    private static String rule(String printed) {
        String[] parts = printed.split(" from file ", 2);
        return parts.length == 2
                ? "the " + parts[0] + " of " + PosixPath.name(parts[1])
                : printed.startsWith("system") ? DEFAULT_FOLDERS : printed;
    }

    List<Lookup> lookups() {
        Set<Lookup> last = processes.values().stream()
                .map(process -> process.last)
                .filter(Objects::nonNull)
                .collect(toSet());
        return lookups.stream()
                .map(each -> new Lookup(each.symbol(), each.file(), each.span(), last.contains(each)))
                .toList();
    }

    /** A passage for each process, by where it starts in the text. */
    SortedMap<Integer, Passage> passages(Set<String> missing) {
        SortedMap<Integer, Passage> found = new TreeMap<>();
        for (Log process : processes.values()) {
            // A search that ends before the last resort has found its file, unless the paste stops in the middle of it.
            List<Try> won = process.lastTries.values().stream()
                    .filter(last -> process.loaded.contains(last.resolved.name())
                            || !(last.isLastResort
                                    || missing.contains(last.resolved.name())
                                    || last.resolved.name().equals(process.sought)))
                    .toList();
            if (!won.isEmpty()) {
                found.put(
                        won.get(0).span.start(),
                        new Passage(
                                Origin.LOG,
                                process.program,
                                won.stream().<Clue>map(Try::resolved).toList(),
                                won.stream().map(Try::span).toList(),
                                ""));
            }
        }
        return found;
    }
}
