package ldscope.paste;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.paste.clues.PastedText;
import ldscope.sysroot.Refusal;

/**
 * What pasted text shows. Its findings have no chain, since a flat list does not say who needs whom.
 *
 * @param reading what was recognised, such as "2 ldd listings and 1 error message"
 * @param unsettled what the text leaves open and a snapshot would settle
 * @param snapshotCommand the line that makes that snapshot
 * @param conclusions the findings again, each with how sure it is and the lines that show it
 * @param arrows the graph that the text draws, which may be empty
 */
public record Explanation(
        String reading,
        List<Finding> findings,
        List<String> unsettled,
        String snapshotCommand,
        @Internal List<Conclusion> conclusions,
        @Internal List<Arrow> arrows,
        @Internal NextStep next) {
    /** Some 25,000 lines, and thirty times what a tracker takes in one comment. */
    public static final int LIMIT = 2 << 20;

    @Internal
    public Explanation {}

    public Explanation(String reading, List<Finding> findings, List<String> unsettled, String snapshotCommand) {
        this(
                reading,
                findings,
                unsettled,
                snapshotCommand,
                findings.stream()
                        .map(finding -> new Conclusion(finding, Confidence.POSSIBLE, List.of(), List.of(), 0))
                        .toList(),
                List.of(),
                new NextStep(snapshotCommand, "", Optional.empty()));
    }

    /** Refuses text that is too long, or holds nothing that it can read. */
    @SuppressWarnings("deprecation")
    public static Explanation of(String text, Catalogue catalogue) {
        return of(text, catalogue.knowledge());
    }

    @Internal
    public static Explanation of(String text, Knowledge catalogue) {
        requireWithinLimit(text.length());
        return new Paste(new PastedText(text), catalogue).explain();
    }

    public static void requireWithinLimit(int length) {
        if (length > LIMIT) {
            throw new Refusal("the text is longer than the limit of " + (LIMIT >> 20) + " MiB");
        }
    }

    public boolean reaches(Severity severity) {
        return findings.stream().anyMatch(finding -> finding.severity().isAtLeast(severity));
    }

    /** Such as "1 error, 2 notes". */
    public String verdict() {
        String counts = findings.stream()
                .collect(groupingBy(Finding::severity, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> Words.count(count.getValue(), count.getKey().id()))
                .collect(joining(", "));
        return findings.isEmpty() ? "The text shows nothing wrong" : "The text shows " + counts;
    }
}
