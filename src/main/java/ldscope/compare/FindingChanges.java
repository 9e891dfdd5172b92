package ldscope.compare;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;

/** Findings that appear or go although every request is answered alike, as when a parameter file differs. */
final class FindingChanges {
    private FindingChanges() {}

    static List<Difference> of(List<Finding> gone, List<Finding> appeared) {
        List<Difference> differences = new ArrayList<>();
        differences.addAll(lines(
                appeared,
                "new",
                (message, finding) ->
                        Difference.of(Topic.FINDING, finding.subject(), message, End.NOTHING, end(finding))));
        differences.addAll(lines(
                gone,
                "gone",
                (message, finding) ->
                        Difference.of(Topic.FINDING, finding.subject(), message, end(finding), End.NOTHING)));
        return differences;
    }

    /** Such as "new error: libcudart.so.12 is not found". */
    static String sentence(String fate, Finding finding) {
        String severity = finding.severity().id();
        return (fate.equals("new") ? "new " + severity : severity + " gone") + ": " + finding.message();
    }

    /** Such as "2 new warnings, 1 error gone". */
    static String summary(List<Finding> gone, List<Finding> appeared) {
        List<String> parts = new ArrayList<>();
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING)) {
            long more = appeared.stream()
                    .filter(finding -> finding.severity() == severity)
                    .count();
            long fewer = gone.stream()
                    .filter(finding -> finding.severity() == severity)
                    .count();
            parts.add(more == 0 ? "" : Words.count(more, "new " + severity.id()));
            parts.add(fewer == 0 ? "" : Words.count(fewer, severity.id()) + " gone");
        }
        return parts.stream().filter(part -> !part.isEmpty()).collect(joining(", "));
    }

    /** A line for each error and warning, and one for all the notes. */
    private static List<Difference> lines(
            List<Finding> findings, String fate, BiFunction<String, Finding, Difference> line) {
        List<Difference> serious = new ArrayList<>();
        List<Difference> notes = new ArrayList<>();
        for (Finding finding : findings) {
            (finding.severity() == Severity.NOTE ? notes : serious).add(line.apply(sentence(fate, finding), finding));
        }
        List<String> kinds = findings.stream()
                .filter(finding -> finding.severity() == Severity.NOTE)
                .map(finding -> finding.kind().id())
                .toList();
        String counted = notes.size()
                + (fate.equals("new") ? " new " : " ")
                + Words.list(kinds)
                + (fate.equals("new") ? " notes" : " notes gone");
        serious.addAll(Difference.fold(notes, 1, subjects -> counted + ", on " + subjects));
        return serious;
    }

    private static End end(Finding finding) {
        End marked = End.along(finding.severity().id() + " " + finding.kind().id(), finding.edges());
        return new End(marked.value(), marked.nodes(), marked.edges(), List.of(finding));
    }
}
