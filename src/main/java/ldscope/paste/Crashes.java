package ldscope.paste;

import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.packages.Place;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.PastedText;

/** What a backtrace shows of a crash that nothing else in the text accounts for. */
final class Crashes {
    private Crashes() {}

    static List<Draft> in(PastedText text, List<Passage> passages, Context context) {
        List<Mention<Resolved>> frames = passages.stream()
                .filter(passage -> passage.origin() == Origin.BACKTRACE)
                .flatMap(passage -> passage.mentions(Resolved.class))
                .toList();
        if (frames.isEmpty() || !(text.holds("signal") || text.holds("segmentation"))) {
            return List.of();
        }
        Draft finding = new Draft(Kind.KNOWN_MESSAGE, Severity.ERROR, "crash", "The process crashed").cite(frames);
        frames.stream()
                .map(Mention::clue)
                .filter(frame -> !context.catalogue.isRuntime(frame.name()))
                .flatMap(frame -> otherCopy(frame, context).stream())
                .findFirst()
                .ifPresent(finding::cause);
        return List.of(
                finding.cause(Cause.possible("It is a fault of the program or of a library, and not of loading.")));
    }

    private static Optional<Cause> otherCopy(Resolved frame, Context context) {
        Place loaded = Place.of(frame.path()).orElseThrow();
        return context.copies(frame.name()).stream()
                .flatMap(copy -> Place.of(copy).filter(place -> !place.equals(loaded)).stream())
                .findFirst()
                .map(
                        other -> context.bringer(frame.path())
                                .orElse(
                                        Cause.likely("It ran with the " + frame.name() + " of " + loaded.title()
                                                        + ", and the text shows another in " + other.title()
                                                        + ", with which it may have been built.")
                                                .fix(
                                                        "Run it with the copy that it was built with: put that one's folder first on LD_LIBRARY_PATH, or link with -Wl,-rpath")));
    }
}
