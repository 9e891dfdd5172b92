package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.elf.Soname;
import ldscope.packages.Place;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.PastedText;
import ldscope.paste.clues.Span;

/** A crash, a program's own complaint about a library, or a change of the search path, in a text that has no error of the loader. */
final class Unexplained {
    private static final Pattern CRASH = Pattern.compile(
            "(?i)segmentation (?:fault|violation)|SIG(?:SEGV|BUS|ABRT)\\b|\\(core dumped\\)|Bus error|signal:? (?:6|7|11)\\b|caught segfault|segfault at "
                    + "|stack smashing detected|double free or corruption|(?:free|munmap_chunk)\\(\\): invalid");
    private static final String CHANGES_PATH =
            "(export |env |setenv )?LD_(LIBRARY_PATH|PRELOAD)[= ]|module (load|add|swap|switch) |(conda|mamba|source) activate|spack (load|env activate) ";

    private static final Pattern COMPLAINT = Pattern.compile(
            "(?i)\\b(?:(?:fail(?:ed|s|ure)?|unable) to|could ?n[o']t|can ?not|can't) (?:load|find|locate|open) (?:\\S{1,200}+ ){0,5}?"
                    + "(?:librar(?:y|ies)|shared object|\\S{0,200}?\\.so\\b)|\\bmissing (?:\\S{1,40}+ ){0,3}?librar(?:y|ies)"
                    + "|\\.so[.\\d]{0,20}+['\"`]? (?:can ?not be loaded|could not be (?:loaded|found)|(?:is |was )?not found|is missing)");
    private static final List<String> COMPLAINT_WORDS = List.of("librar", "shared object", ".so");
    private static final Pattern LIBRARY = Pattern.compile("\\blib[\\w.+-]{1,100}?\\.so(?:\\.\\d++)*+");

    private Unexplained() {}

    /** @param isSilent whether no message at all was recognised */
    static List<Draft> in(PastedText text, List<Passage> passages, boolean isSilent, Context context) {
        List<Span> signals = CRASH.matcher(text.plain())
                .results()
                .filter(signal ->
                        !text.isProse(signal.start()) || signal.group().startsWith("("))
                .map(Span::of)
                .toList();
        if (!signals.isEmpty()) {
            return List.of(crash(signals, passages, context));
        }
        List<Span> complaints = new ArrayList<>();
        if (isSilent) {
            text.find(COMPLAINT_WORDS, () -> COMPLAINT, match -> complaints.add(Span.of(match)));
        }
        if (!complaints.isEmpty()) {
            return List.of(complaint(complaints.get(0), text, context));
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

    /** The program has kept the loader's reason to itself, so no cause stands out. */
    private static Draft complaint(Span words, PastedText text, Context context) {
        Matcher near = LIBRARY.matcher(text.plain())
                .region(Math.max(0, words.start() - 60), Math.min(text.plain().length(), words.end() + 100));
        Optional<String> name = near.find() ? Optional.of(near.group()) : Optional.empty();
        return new Draft(
                        Kind.NOT_FOUND,
                        Severity.ERROR,
                        name.orElse("library"),
                        "The program says that it cannot load " + name.orElse("a library"))
                .mark(words)
                .weigh(new Signs("missing", context)
                        .flag("own-words", true)
                        .flag(
                                "driver",
                                name.filter(context.catalogue::isGpuDriver).isPresent())
                        .about(name.orElse("the library"), Optional.empty())
                        .put("any-release", name.map(library -> Soname.stem(library) + ".so*")));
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
