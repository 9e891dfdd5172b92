package ldscope.diagnosis.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.elf.ElfFile;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.packages.Manager;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/**
 * A tree of NAME/VERSION prefixes whose programs have no path to their own libraries. Modules serve such a tree, and without them
 * nothing can be said of what it lacks.
 */
public final class NeedsModules implements DiagnosticRule {
    /** Fewer may simply be broken. */
    private static final int FEWEST_PREFIXES = 3;

    private static final Pattern PROGRAM = Pattern.compile("(.*/[^/]+[/-]v?\\d[^/]*)/s?bin/[^/]+");

    @Override
    public List<Claim> claims(Evidence evidence) {
        if (!evidence.facts.inventory().named().isEmpty()) {
            return List.of();
        }
        List<Use> lacking = evidence.uses(edge -> edge.answer() == Edge.Answer.NOT_FOUND);
        lacking.removeIf(use -> use.program().launch().isPresent());
        if (lacking.isEmpty()) {
            return List.of();
        }
        Set<String> inTree = new HashSet<>();
        for (RootFile file : evidence.facts.inventory().libraries()) {
            inTree.add(file.elf().flatMap(ElfFile::soname).orElse(file.name()));
        }
        List<Use> unserved = lacking.stream()
                .filter(use -> unservedPrefix(use.program()).isPresent())
                .toList();
        long prefixes = unserved.stream()
                .filter(use -> inTree.contains(use.request().name())
                        && use.asker().searchPath().isEmpty())
                .flatMap(use -> unservedPrefix(use.program()).stream())
                .distinct()
                .count();
        if (prefixes < FEWEST_PREFIXES
                && unserved.stream()
                        .noneMatch(
                                use -> evidence.owners.of(use.program().file()).manager() == Manager.EASYBUILD)) {
            return List.of();
        }
        lacking.removeIf(
                use -> !use.program().isStray() && unservedPrefix(use.program()).isEmpty());
        return List.of(evidence.claim(Cause.NEEDS_MODULES, lacking, uses -> finding(uses, inTree)));
    }

    /** A module would have put the program's folder on {@code PATH}. */
    private static Optional<String> unservedPrefix(Program program) {
        Matcher matcher = PROGRAM.matcher(program.path());
        boolean isOnPath = program.image().conditions().variable("PATH").contains(PosixPath.parent(program.path()));
        return matcher.matches() && !isOnPath ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    private static Finding.Builder finding(List<Use> uses, Set<String> inTree) {
        long programs = uses.stream()
                .map(Use::program)
                .filter(program -> !program.isStray())
                .distinct()
                .count();
        List<String> nowhere = uses.stream()
                .map(use -> use.request().name())
                .filter(name -> !inTree.contains(name))
                .distinct()
                .toList();
        Finding.Builder finding = Finding.of(
                        Kind.UNKNOWN,
                        Severity.WARNING,
                        "modules",
                        "Modules serve this tree, and " + Words.count(programs, "program")
                                + " cannot be judged without them")
                .detail("No path of their own leads to their libraries, and no module of theirs is known here.")
                .fix(Fix.running(
                        "In a shell whose module command has them, check each under its module",
                        "ldscope modules",
                        Harm.UNDO));
        if (!nowhere.isEmpty()) {
            finding.detail("Nowhere in this tree is " + Words.list(nowhere) + ".");
        }
        return finding;
    }
}
