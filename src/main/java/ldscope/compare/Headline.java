package ldscope.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.analysis.Stack;
import ldscope.compare.Difference.Topic;
import ldscope.compare.PackagePair.Fate;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.packages.Project;
import ldscope.sysroot.PosixPath;

/** The largest change in a few plain words. */
final class Headline {
    /** An MPI is what its install is about; otherwise the package that is the install's own and has most files. */
    private static final Comparator<PackagePair> LARGEST = Comparator.comparing(
                    (PackagePair pair) -> pair.role() != Project.Role.MPI)
            .thenComparing(pair -> !pair.isNotable())
            .thenComparing(pair -> pair.members().allMatch(Stack.Member::isOutside))
            .thenComparing(pair -> -pair.files().size());

    private Headline() {}

    /** What stops or starts, else an error, else a main package, else what a warning or a plugin is about, else the first difference. */
    static String of(
            Optional<String> fate, List<Difference> differences, List<PackagePair> packages, PackageChanges changes) {
        if (fate.isPresent() || differences.isEmpty()) {
            return fate.orElse("No difference: both resolve alike");
        }
        Optional<Difference> error = differences.stream()
                .filter(difference -> difference.severity().equals(Optional.of(Severity.ERROR)))
                .findFirst();
        return error.map(Headline::brief)
                .or(() -> changes.replacements().stream().findFirst().map(Difference::message))
                .or(() -> largest(packages, Fate.OTHER_VERSION)
                        .map(pair -> PackageChanges.line(pair).message()))
                .or(() -> largest(packages, Fate.OTHER_BUILD)
                        .filter(pair -> differences.stream()
                                .anyMatch(it -> it.topic() == Topic.VERSION
                                        && it.subject().equals(pair.title())))
                        .map(pair -> pair.title() + " " + pair.versions() + " is another build"))
                .orElseGet(() -> brief(differences.get(0)));
    }

    private static Optional<PackagePair> largest(List<PackagePair> packages, Fate fate) {
        return packages.stream()
                .filter(pair -> pair.fate() == fate && pair.isNotable())
                .min(LARGEST);
    }

    /** A message gives the cause first, and after a colon what follows from it or what it sums up. */
    private static String brief(Difference difference) {
        List<Finding> findings = Stream.of(difference.right(), difference.left())
                .flatMap(end -> end.findings().stream())
                .toList();
        boolean findingAlone = findings.size() == 1
                && difference.subject().equals(findings.get(0).subject())
                && difference.message().contains(findings.get(0).message());
        if (!findingAlone) {
            return difference.message().split(": |, with(out)? ", 2)[0];
        }
        String about = findings.get(0).severity().id() + " about " + PosixPath.name(difference.subject());
        return difference.right().findings().isEmpty() ? "The " + about + " is gone" : "A new " + about;
    }
}
