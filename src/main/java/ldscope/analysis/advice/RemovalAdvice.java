package ldscope.analysis.advice;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.sysroot.PosixPath;

/** What is missing only because a what-if took its package away needs no installing. */
record RemovalAdvice(Change.RemovePackage removed) implements Retelling {
    @Override
    public Optional<Finding> of(Finding finding, UnaryOperator<Finding> tried) {
        boolean isItsFile = finding.edges().stream()
                .filter(edge -> edge.answer() != Edge.Answer.PROVIDED)
                .map(edge -> PosixPath.name(edge.example().request().name()))
                .anyMatch(name -> removed.files().stream()
                        .anyMatch(file -> PosixPath.name(file).equals(name)));
        if (!isItsFile || finding.severity() == Severity.NOTE) {
            return Optional.empty();
        }
        return Optional.of(finding.retold("Without " + removed.name() + ", " + finding.message(), List.of())
                .withFixes(List.of(Fix.advice("Keep " + removed.name() + ", or first replace what needs it"))));
    }
}
