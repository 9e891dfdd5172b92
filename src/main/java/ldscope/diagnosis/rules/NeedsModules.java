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
import ldscope.loader.Outcome;
import ldscope.packages.Manager;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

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
        List<Use> lacking = evidence.edges().stream()
                .filter(edge -> edge.answer() != Edge.Answer.PROVIDED)
                .flatMap(edge -> edge.uses().stream())
                .filter(use -> use.request().outcome() instanceof Outcome.NotFound
                        && use.program().launch().isEmpty())
                .toList();
        if (lacking.isEmpty()) {
            return List.of();
        }
        Set<String> inTree = new HashSet<>();
        evidence.facts
                .inventory()
                .libraries()
                .forEach(file -> inTree.add(file.elf().flatMap(ElfFile::soname).orElse(file.name())));
        List<Use> unserved = lacking.stream()
                .filter(use -> unservedPrefix(use.program()).isPresent())
                .toList();
        long prefixes = unserved.stream()
                .filter(use -> inTree.contains(use.request().name())
                        && use.request().by().searchPath().isEmpty())
                .flatMap(use -> unservedPrefix(use.program()).stream())
                .distinct()
                .count();
        if (prefixes < FEWEST_PREFIXES
                && unserved.stream()
                        .noneMatch(use ->
                                evidence.facts.owners().of(use.program().file()).manager() == Manager.EASYBUILD)) {
            return List.of();
        }
        List<Use> taken = lacking.stream()
                .filter(use ->
                        use.program().isStray() || unservedPrefix(use.program()).isPresent())
                .toList();
        return List.of(Claim.on(Cause.NEEDS_MODULES, taken, uses -> finding(uses, inTree, evidence)));
    }

    /** A module would have put the program's folder on {@code PATH}. */
    private static Optional<String> unservedPrefix(Program program) {
        Matcher matcher = PROGRAM.matcher(program.path());
        boolean isOnPath = program.image().conditions().variable("PATH").contains(PosixPath.parent(program.path()));
        return matcher.matches() && !isOnPath ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    private static Finding finding(List<Use> uses, Set<String> inTree, Evidence evidence) {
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
        return evidence.blame(finding, uses).build();
    }
}
