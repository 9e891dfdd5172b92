package ldscope.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;

/** Findings that appear or go although every request is answered alike, as when a parameter file differs. */
final class FindingChanges {
    private FindingChanges() {}

    static List<Difference> of(List<Finding> gone, List<Finding> appeared, Matching matching) {
        return Stream.concat(lines(true, appeared, matching), lines(false, gone, matching))
                .toList();
    }

    /** Such as "new error: libcudart.so.12 is not found". */
    static String sentence(boolean isNew, Finding finding) {
        String severity = finding.severity().id();
        return (isNew ? "new " + severity : severity + " gone") + ": " + finding.message();
    }

    /** Such as "2 new warnings, 1 error gone". */
    static String summary(List<Finding> gone, List<Finding> appeared) {
        List<String> parts = new ArrayList<>();
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING)) {
            int more = having(severity, appeared).size();
            int fewer = having(severity, gone).size();
            if (more > 0) {
                parts.add(Words.count(more, "new " + severity.id()));
            }
            if (fewer > 0) {
                parts.add(Words.count(fewer, severity.id()) + " gone");
            }
        }
        return String.join(", ", parts);
    }

    private static List<Finding> having(Severity severity, List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.severity() == severity)
                .toList();
    }

    /** A line for each error and warning, and one for all the notes. */
    private static Stream<Difference> lines(boolean isNew, List<Finding> findings, Matching matching) {
        List<Finding> notes = having(Severity.NOTE, findings);
        String kinds = Words.list(notes.stream().map(note -> note.kind().id()).toList());
        String counted = notes.size() + (isNew ? " new " + kinds + " notes" : " " + kinds + " notes gone");
        List<Difference> ofNotes =
                notes.stream().map(note -> line(isNew, note, "")).toList();
        return Stream.concat(
                findings.stream()
                        .filter(finding -> finding.severity() != Severity.NOTE)
                        .map(finding -> line(
                                isNew,
                                finding,
                                !isNew && matching.lacksProgramsOf(finding)
                                        ? " (its programs are not on the right)"
                                        : "")),
                Difference.fold(ofNotes, 1, subjects -> counted + ", on " + subjects).stream());
    }

    private static Difference line(boolean isNew, Finding finding, String remark) {
        End end = End.along(finding.severity().id() + " " + finding.kind().id(), finding.edges())
                .with(List.of(finding));
        return Difference.of(
                Topic.FINDING,
                finding.subject(),
                sentence(isNew, finding) + remark,
                isNew ? End.NOTHING : end,
                isNew ? end : End.NOTHING);
    }
}
