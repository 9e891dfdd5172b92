package ldscope.paste;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.packages.Place;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.PastedText;
import ldscope.paste.clues.Span;

/** A crash, or a change of the search path, in a text that has no error of the loader to account for it. */
final class Unexplained {
    private static final Pattern CRASH = Pattern.compile(
            "(?i)segmentation (?:fault|violation)|SIG(?:SEGV|BUS|ABRT)\\b|\\(core dumped\\)|Bus error|signal:? (?:6|7|11)\\b|caught segfault|segfault at "
                    + "|stack smashing detected|double free or corruption|(?:free|munmap_chunk)\\(\\): invalid");
    private static final String CHANGES_PATH =
            "(export |env |setenv )?LD_(LIBRARY_PATH|PRELOAD)[= ]|module (load|add|swap|switch) |(conda|mamba|source) activate|spack (load|env activate) ";

    private Unexplained() {}

    static List<Draft> in(PastedText text, List<Passage> passages, Context context) {
        List<Span> signals = CRASH.matcher(text.plain())
                .results()
                .filter(signal ->
                        !text.isProse(signal.start()) || signal.group().startsWith("("))
                .map(Span::of)
                .toList();
        if (!signals.isEmpty()) {
            return List.of(crash(signals, passages, context));
        } else if (passages.isEmpty() && context.commands.has(CHANGES_PATH)) {
            Draft finding = new Draft(
                    Kind.SHADOWED,
                    Severity.WARNING,
                    "search path",
                    "The commands change the search path, and the text has no error of the loader");
            context.commands.settings().forEach(setting -> finding.mark(setting.span()));
            return List.of(finding.weigh(new Signs("changed-path", context)));
        }
        return List.of();
    }

    /** A library in the backtrace is suspect if the text shows another install's copy of it. */
    private static Draft crash(List<Span> signals, List<Passage> passages, Context context) {
        List<Mention<Resolved>> frames = passages.stream()
                .filter(passage -> passage.origin() == Origin.BACKTRACE)
                .flatMap(passage -> passage.mentions(Resolved.class))
                .toList();
        Signs signs = new Signs("crash", context);
        for (Mention<Resolved> seen : frames) {
            Resolved frame = seen.clue();
            Optional<Place> loaded = Place.of(frame.path());
            Optional<Place> other = context.copies(frame.name()).stream()
                    .map(Place::of)
                    .filter(place -> !place.equals(loaded))
                    .flatMap(Optional::stream)
                    .findFirst();
            if (other.isPresent() && !context.catalogue.isRuntime(frame.name())) {
                signs.put("library", frame.name())
                        .place("provider", loaded)
                        .place("copy", other)
                        .bringing(frame.path());
                break;
            }
        }
        Draft finding = new Draft(Kind.KNOWN_MESSAGE, Severity.ERROR, "crash", "The process crashed").cite(frames);
        signals.forEach(finding::mark);
        return finding.weigh(signs);
    }
}
