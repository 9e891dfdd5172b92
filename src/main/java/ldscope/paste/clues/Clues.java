package ldscope.paste.clues;

import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import ldscope.catalogue.Knowledge;
import ldscope.paste.clues.Clue.Missing;

/**
 * All that the readers find in one paste.
 *
 * @param byStart the passages, by where they start in the text
 * @param lookups the failed lookups in a loader's log, which has one for every {@code dlsym} that finds nothing
 */
public record Clues(SortedMap<Integer, Passage> byStart, List<Lookup> lookups) {
    /** It is last if the log calls it fatal, and has nothing of that process after it. */
    public record Lookup(String symbol, String file, Span span, boolean isLast) {}
    /** What the catalogue already knows of the text is not read again as an error message. */
    public static Clues in(PastedText text, BitSet known, Knowledge catalogue) {
        DebugLogs logs = new DebugLogs(text);
        BitSet taken = (BitSet) known.clone();
        logs.lookups()
                .forEach(
                        lookup -> taken.set(lookup.span().start(), lookup.span().end()));
        SortedMap<Integer, Passage> found = new TreeMap<>(LddListings.in(text));
        found.putAll(ErrorMessages.in(text, taken));
        found.putAll(Backtraces.in(text));
        found.putAll(LogFailures.in(text, found.values()));
        found.putAll(logs.passages(Mention.of(List.copyOf(found.values()), Missing.class, Missing::name)
                .keySet()));
        found.replaceAll((start, passage) -> passage.knowing(catalogue));
        return new Clues(found, logs.lookups());
    }

    public List<Passage> passages() {
        return List.copyOf(byStart.values());
    }
}
