package ldscope.analysis;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.loader.Status;
import ldscope.plugin.Program;

/**
 * An analysis in a line or two.
 *
 * @param headline such as "2 of 9 programs will not start"
 * @param tally such as "1 error, 3 notes"
 * @param notChecked what a clean result does not vouch for
 */
public record Verdict(String headline, String tally, List<String> notChecked) {
    private static final String NO_FINDINGS = "no findings";

    private static final Set<Cause> WITHHOLDING = EnumSet.of(
            Cause.NOT_FOLLOWED,
            Cause.AWAITS_HOST,
            Cause.NOTHING_EXAMINED,
            Cause.NOT_VERIFIED,
            Cause.NEEDS_MODULES,
            Cause.UNEXPLAINED_FAILURE,
            Cause.INCOMPLETE_RECORD);

    public static Verdict of(Analysis analysis) {
        List<String> counts = new ArrayList<>();
        for (Severity severity : Severity.values()) {
            if (analysis.count(severity) > 0) {
                counts.add(Words.count(analysis.count(severity), severity.id()));
            }
        }
        if (!analysis.ignored().isEmpty()) {
            counts.add(analysis.ignored().size() + " ignored");
        }
        return new Verdict(
                Headline.of(analysis),
                counts.isEmpty() ? NO_FINDINGS : String.join(", ", counts),
                NotChecked.of(analysis).clauses());
    }

    /** Whether some of the very thing that was asked about could not be examined. */
    @Internal
    public static boolean isWithheld(Analysis analysis) {
        boolean hasUnseen = analysis.findings().stream()
                .anyMatch(finding -> finding.cause() == Cause.UNSEEN_PATH && finding.severity() != Severity.NOTE);
        return analysis.findings().stream().anyMatch(Verdict::withholds)
                || (hasUnseen
                        && analysis.programs().stream()
                                .anyMatch(program -> !program.isStray() && program.status() == Status.UNKNOWN));
    }

    static boolean withholds(Finding finding) {
        return finding.severity() != Severity.NOTE && WITHHOLDING.contains(finding.cause());
    }

    static Set<String> programsOf(Analysis analysis, Predicate<Finding> which) {
        return analysis.findings().stream()
                .filter(which)
                .flatMap(finding -> finding.programs().stream())
                .collect(Collectors.toSet());
    }

    @Override
    public String toString() {
        return tally.equals(NO_FINDINGS) ? headline : headline + ": " + tally;
    }

    /** The paths of the libraries that do not load alone, and are at no fault: their host would bring what they lack. */
    @Internal
    public static Set<String> awaitingHosts(Analysis analysis) {
        Set<String> waiting = new HashSet<>(programsOf(
                analysis,
                finding -> finding.cause() == Cause.AWAITS_HOST || finding.cause() == Cause.ABSENT_FOR_PLUGIN));
        waiting.removeAll(programsOf(
                analysis, finding -> finding.severity() != Severity.NOTE && finding.cause() != Cause.AWAITS_HOST));
        waiting.retainAll(analysis.programs().stream()
                .filter(program -> !program.image().isExecutable() && program.status() != Status.OK)
                .map(Program::path)
                .collect(Collectors.toSet()));
        return waiting;
    }
}
