package ldscope.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Difference.Topic;
import ldscope.compare.PackagePair.Fate;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.packages.Project;
import ldscope.sysroot.PosixPath;

/** The largest change in a few plain words. */
final class Headline {
    private static final int MOST_LETTERS = 80;

    private Headline() {}

    /** The main package whose change is the largest: another version before another build. */
    static Optional<PackagePair> largest(List<PackagePair> packages, Analysis left, Analysis right) {
        // An MPI is what its install is about. Otherwise it is the package that the others stand on, as Python.
        ToLongFunction<PackagePair> users = pair -> users(pair.left(), left) + users(pair.right(), right);
        return packages.stream()
                .filter(pair ->
                        pair.isNotable() && (pair.fate() == Fate.OTHER_VERSION || pair.fate() == Fate.OTHER_BUILD))
                .min(Comparator.comparing(PackagePair::fate)
                        .thenComparing(pair -> pair.role() != Project.Role.MPI)
                        .thenComparing(pair -> pair.members().allMatch(Stack.Member::isOutside))
                        .thenComparing(pair -> pair.members().noneMatch(Stack.Member::isSubject))
                        .thenComparing(pair -> -users.applyAsLong(pair))
                        .thenComparing(pair -> -pair.files().size()));
    }

    private static long users(Optional<Stack.Member> member, Analysis side) {
        PackageTree tree = Stack.of(side).tree();
        return member.filter(Stack.Member::isSubject).stream()
                .flatMap(subject -> tree.users(subject.project()).stream())
                .filter(tree.subjects()::contains)
                .count();
    }

    /** Where nothing stops or starts: an error, else a main package, else the first difference. */
    static String of(Comparison comparison, List<Difference> replacements, Optional<PackagePair> largest) {
        List<Difference> differences = comparison.differences();
        if (differences.isEmpty()) {
            return comparison.isIncomplete()
                    ? "No difference in what could be followed"
                    : "No difference: both resolve alike";
        }
        return differences.stream()
                .filter(difference -> difference.severity().equals(Optional.of(Severity.ERROR)))
                .findFirst()
                .map(difference -> brief(difference, comparison.matching()))
                .or(() -> replacements.stream().findFirst().map(Difference::message))
                .or(() -> largest.filter(pair -> pair.fate() == Fate.OTHER_VERSION)
                        .map(pair -> PackageChanges.line(pair).message()))
                .or(() -> largest.filter(pair -> differences.stream()
                                .anyMatch(it -> it.topic() == Topic.VERSION
                                        && it.subject().equals(pair.title())))
                        .map(pair -> pair.title() + " " + pair.versions() + " is another build"
                                + needs(", with ", pair.right(), comparison.right(), Fate.ADDED, comparison)
                                + needs(", without ", pair.left(), comparison.left(), Fate.REMOVED, comparison)))
                .orElseGet(() -> brief(differences.get(0), comparison.matching()));
    }

    /** The main packages that one side's build needs and the other side lacks, such as an MPI. */
    private static String needs(
            String preposition, Optional<Stack.Member> build, Analysis side, Fate fate, Comparison comparison) {
        List<Project> needs = Stack.of(side).tree().needs(build.orElseThrow().project());
        List<String> titles = comparison.packages().stream()
                .filter(pair -> pair.fate() == fate
                        && pair.isNotable()
                        && pair.members().anyMatch(member -> needs.contains(member.project())))
                .map(PackagePair::title)
                .toList();
        return titles.isEmpty() ? "" : preposition + Words.list(titles);
    }

    /** A message gives the cause first, and after a colon what follows from it or what it sums up. */
    private static String brief(Difference difference, Matching matching) {
        List<Finding> findings = difference.findings().toList();
        boolean findingAlone = findings.size() == 1
                && difference.subject().equals(findings.get(0).subject())
                && difference.message().contains(findings.get(0).message());
        if (!findingAlone) {
            return difference.message().split(": |, with(out)? ", 2)[0];
        }
        String message = findings.get(0).message();
        if (!difference.right().findings().isEmpty() && message.length() <= MOST_LETTERS) {
            return message;
        }
        String about = findings.get(0).severity().id() + " about " + PosixPath.name(difference.subject());
        if (!difference.right().findings().isEmpty()) {
            return "A new " + about;
        }
        return matching.lacksProgramsOf(findings.get(0))
                ? "The programs with the " + about + " are not on the right"
                : "The " + about + " is gone";
    }
}
