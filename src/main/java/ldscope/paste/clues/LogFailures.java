package ldscope.paste.clues;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.trace.LogReader;
import ldscope.trace.Recording;
import ldscope.trace.TracedLoad;
import ldscope.trace.TracedProcess;

/** The loads that fail in a loader's log. A name that is only tried is none, but a module that lacks a library is. */
final class LogFailures {

    private LogFailures() {}

    /** A passage for each failure that no message outside the log tells of, by where it shows in the text. */
    static Map<Integer, Passage> in(PastedText text, Collection<Passage> told) {
        if (!text.holds("link map") && !text.holds("find library=")) {
            return Map.of();
        }
        Set<String> known = told.stream()
                .flatMap(passage -> passage.clues().stream())
                .map(LogFailures::subject)
                .collect(Collectors.toCollection(HashSet::new));
        Map<Integer, Passage> found = new HashMap<>();
        for (TracedProcess process : processes(text.asPasted())) {
            for (TracedLoad load : Stream.concat(Stream.of(process.startup()), process.steps().stream())
                    .toList()) {
                clue(process, load).filter(clue -> known.add(subject(clue))).ifPresent(clue -> {
                    Span span = where(text, clue);
                    boolean survived = load != process.startup()
                            && !process.loadsAfter(load).isEmpty();
                    String subject = load == process.startup()
                            ? process.name()
                            : load.root().name();
                    found.put(
                            span.end(),
                            new Passage(
                                    survived ? Passage.Origin.PLUGIN_HOST : Passage.Origin.LOADER,
                                    subject.isEmpty() ? null : subject,
                                    List.of(clue),
                                    List.of(span),
                                    load.error().orElse("")));
                });
            }
        }
        return found;
    }

    private static List<TracedProcess> processes(String pasted) {
        try {
            var logs = LogReader.logsIn(new StringReader(pasted));
            return new Recording(Recording.Origin.TRACE, "", Recording.UNKNOWN, logs, List.of()).processes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Clue> clue(TracedProcess process, TracedLoad load) {
        if (load != process.startup() && (load.result() != TracedLoad.Result.FAILED || process.recoversFrom(load))) {
            return Optional.empty();
        }
        return load.error()
                .flatMap(ErrorMessages::quoted)
                .filter(clue -> clue instanceof Clue.Unbound || clue instanceof Clue.MissingVersion)
                .or(() -> load.missing()
                        .map(need -> new Clue.Missing(need.name(), need.by().isEmpty() ? null : need.by())));
    }

    private static String subject(Clue clue) {
        return clue instanceof Clue.Missing missing
                ? missing.name()
                : clue instanceof Clue.Unbound unbound
                        ? unbound.symbol()
                        : clue instanceof Clue.MissingVersion lacking ? lacking.version() : "";
    }

    private static Span where(PastedText text, Clue clue) {
        String words = clue instanceof Clue.Missing
                ? "=" + subject(clue) + " ["
                : clue instanceof Clue.Unbound ? "symbol: " + subject(clue) : "`" + subject(clue);
        int start = text.plain().lastIndexOf(words);
        return start < 0 ? new Span(0, 0) : new Span(start, start + words.length());
    }
}
