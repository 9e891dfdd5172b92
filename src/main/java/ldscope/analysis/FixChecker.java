package ldscope.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;

/** Tries fixes by resolving everything again with each one applied. */
final class FixChecker {
    /** Each try is a whole analysis. The worst findings come first, and the rest keep their fixes untried. */
    private static final int MOST_TRIES = 40;

    private final Function<List<Change>, List<Finding>> analyse;
    private final Map<String, Severity> before = new HashMap<>();
    private final Map<String, List<Finding>> tried = new HashMap<>();

    /** @param analyse gives the errors and warnings that remain after these changes */
    FixChecker(List<Finding> findings, Function<List<Change>, List<Finding>> analyse) {
        this.analyse = analyse;
        findings.forEach(finding -> before.putIfAbsent(finding.key(), finding.severity()));
    }

    /** Drops the fixes that turn out not to work. A note has nothing to cure. */
    Finding check(Finding finding) {
        if (finding.severity() == Severity.NOTE) {
            return finding;
        }
        List<Fix> fixes = new ArrayList<>();
        for (Fix fix : finding.fixes()) {
            if (fix.changes().isEmpty() || (tried.size() >= MOST_TRIES && !tried.containsKey(fix.command()))) {
                fixes.add(fix);
            } else {
                judge(finding, tried.computeIfAbsent(fix.command(), unused -> analyse.apply(fix.changes())))
                        .map(fix::checked)
                        .ifPresent(fixes::add);
            }
        }
        // Of the fixes that cannot get the program running, one is enough, and it comes last.
        Optional<Fix> partial =
                fixes.stream().filter(fix -> fix.check() == Fix.Check.PARTIAL).findFirst();
        fixes.removeIf(fix -> fix.check() == Fix.Check.PARTIAL);
        partial.ifPresent(fixes::add);
        if (fixes.isEmpty() && !finding.fixes().isEmpty()) {
            fixes.add(
                    Fix.advice(
                            "Each change that was tried leaves this, or breaks something else. Rebuild against one set of libraries, or examine one program at a time"));
        }
        return finding.withFixes(fixes);
    }

    private Optional<Fix.Check> judge(Finding finding, List<Finding> after) {
        Fix.Check check = Fix.Check.VERIFIED;
        for (Finding left : after) {
            if (!left.severity().isAtLeast(finding.severity())) {
                continue;
            }
            boolean isNew = !before.getOrDefault(left.key(), Severity.NOTE).isAtLeast(left.severity());
            boolean sameProgram = !Collections.disjoint(new HashSet<>(left.programs()), finding.programs());
            if (isNew
                    || (left.key().equals(finding.key())
                            && (sameProgram || finding.programs().isEmpty()))) {
                return Optional.empty();
            } else if (finding.severity() == Severity.ERROR && sameProgram) {
                check = Fix.Check.PARTIAL;
            }
        }
        return Optional.of(check);
    }
}
