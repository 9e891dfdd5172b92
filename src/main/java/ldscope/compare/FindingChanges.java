package ldscope.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;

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

    /** A line for each error and warning, and one for all the notes. */
    private static List<Difference> lines(
            List<Finding> findings, String fate, BiFunction<String, Finding, Difference> line) {
        List<Difference> serious = new ArrayList<>();
        List<Difference> notes = new ArrayList<>();
        for (Finding finding : findings) {
            (finding.severity() == Severity.NOTE ? notes : serious).add(line.apply(sentence(fate, finding), finding));
        }
        String counted = fate.equals("new") ? notes.size() + " new notes" : notes.size() + " notes gone";
        serious.addAll(Difference.fold(notes, 1, subjects -> counted + ", on " + subjects));
        return serious;
    }

    private static End end(Finding finding) {
        End marked = End.along(finding.severity().id() + " " + finding.kind().id(), finding.edges());
        return new End(marked.value(), marked.nodes(), marked.edges(), List.of(finding));
    }
}
