package ldscope.paste;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.paste.clues.Clues;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.PastedText;
import ldscope.shell.Quoting;
import ldscope.sysroot.Refusal;

/** Reads one paste, and draws findings from its clues, the surest kinds first. */
final class Paste {
    private final PastedText text;
    private final KnownMessages known;
    private final Clues clues;
    private final List<Passage> passages;
    private final Context context;
    private final List<Conclusion> conclusions = new ArrayList<>();

    Paste(PastedText text, Knowledge catalogue) {
        this.text = text;
        known = new KnownMessages(text, catalogue);
        clues = Clues.in(text, known.taken(), catalogue);
        passages = clues.passages();
        context = new Context(text, passages, catalogue);
    }

    Explanation explain() {
        LoadedFiles loaded = new LoadedFiles(passages, context);

        conclude(loaded.findings());
        conclude(Absences.in(passages, context));
        conclude(Bindings.in(passages, loaded.explained(), context));
        conclude(UnusedVariables.in(clues.byStart(), context));
        conclude(known.findings(false, context));

        if (isCalm()) {
            conclude(known.findings(true, context));
        }
        conclude(LogNotes.in(clues, context));
        if (isCalm()) {
            conclude(Unexplained.in(text, passages, passages.isEmpty() && conclusions.isEmpty(), context));
        }
        if (passages.isEmpty() && conclusions.isEmpty()) {
            throw new Refusal(
                    text.holds("not a dynamic executable") || text.holds("statically linked")
                            ? "ldd listed nothing: the file is a script, is linked statically, or is for another architecture"
                            : "nothing recognisable: the text holds no ldd or LD_DEBUG output, no loader or linker error, no crash, and no message in the catalogue");
        }
        conclusions.sort(Comparator.comparing(
                Conclusion::finding, Comparator.comparing(Finding::severity).thenComparing(Finding::kind)));
        List<Finding> findings = conclusions.stream().map(Conclusion::finding).toList();
        return new Explanation(
                recognised(),
                findings,
                unsettled(findings),
                snapshotCommand(passages),
                List.copyOf(conclusions),
                Arrow.in(passages, context),
                NextStep.after(passages, known.matches(), context));
    }

    private void conclude(List<Draft> drafts) {
        drafts.forEach(draft -> conclusions.add(draft.conclude(text, known, context)));
    }

    private boolean isCalm() {
        return conclusions.stream().allMatch(each -> each.finding().severity() == Severity.NOTE);
    }

    private String recognised() {
        long messages =
                passages.stream().filter(passage -> !passage.isListing()).count()
                        + known.matches().size();
        List<String> parts = new ArrayList<>();
        if (count(Origin.LDD) > 0) {
            parts.add(Words.count(count(Origin.LDD), "ldd listing"));
        }
        if (count(Origin.LOG) > 0 || !clues.lookups().isEmpty()) {
            parts.add("a log of the loader");
        }
        if (count(Origin.BACKTRACE) > 0) {
            parts.add("a backtrace");
        }
        if (messages > 0) {
            parts.add(Words.count(messages, "error message"));
        }
        return parts.isEmpty() ? "a text with no message of the loader" : Words.list(parts);
    }

    private long count(Origin origin) {
        return passages.stream().filter(passage -> passage.origin() == origin).count();
    }

    private static List<String> unsettled(List<Finding> findings) {
        Stream<String> particular = findings.stream().map(Finding::kind).flatMap(kind -> switch (kind) {
            case NOT_FOUND ->
                Stream.of("which file needs a missing library, and whether a copy lies off the search path");
            case HARD_GPU -> Stream.of("which library brings in a GPU dependency");
            case UNDEFINED_SYMBOL, MISSING_VERSION -> Stream.of("which copy on disk has what the loaded one lacks");
            case MIXED_FAMILY, CO_LOADED, BAD_FILE -> Stream.of("which search rule chose each copy");
            case GPU_STUB -> Stream.of("whether the file really is a stub, and what put it on the path");
            default -> Stream.empty();
        });
        List<String> open = particular.distinct().toList();
        return open.isEmpty()
                ? List.of("which libraries and plugins each process loads, and from which install")
                : open;
    }

    private static String snapshotCommand(List<Passage> passages) {
        String examined = passages.stream()
                .map(Passage::subject)
                .filter(subject -> subject != null && subject.startsWith("/"))
                .findFirst()
                .map(Quoting::quote)
                .orElse("PROGRAM");
        return "ldscope snapshot " + examined + " -o problem.ldsnap";
    }
}
