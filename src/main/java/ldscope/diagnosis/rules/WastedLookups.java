package ldscope.diagnosis.rules;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.fixes.SearchFixes;
import ldscope.elf.Tokens;
import ldscope.graph.Opening;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** A long LD_LIBRARY_PATH makes every start try each library in each folder. On a shared file system, thousands of ranks do so at once. */
public final class WastedLookups implements DiagnosticRule {
    private static final int FEWEST_FOLDERS = 5;
    private static final int FEWEST_LOOKUPS = 200;

    /** @param idle the entries of the path from which nothing comes */
    private record Waste(Program program, int lookups, List<String> entries, List<String> idle) {}

    @Override
    public List<Claim> claims(Evidence evidence) {
        return evidence.facts.programs().stream()
                .filter(program -> program.named() && program.image().isExecutable())
                .flatMap(program -> waste(program, evidence.sysroot).stream())
                .max(Comparator.comparingInt(Waste::lookups))
                .map(waste -> List.of(Claim.alone(Cause.WASTED_LOOKUPS, finding(waste))))
                .orElse(List.of());
    }

    private static Optional<Waste> waste(Program program, Sysroot root) {
        String variable = LoaderVariables.LIBRARY_PATH;
        List<String> entries =
                LoaderVariables.entries(variable, program.image().conditions().variable(variable)).stream()
                        .distinct()
                        .toList();
        if (entries.size() < FEWEST_FOLDERS) {
            return Optional.empty();
        }
        int lookups = 0;
        Set<String> missing = new HashSet<>();
        Set<String> supplying = new HashSet<>();
        for (Opening opening : Opening.of(program)) {
            for (Request request : opening.load().requests()) {
                for (Step step : request.trace()) {
                    if (step.rule() == Rule.LD_LIBRARY_PATH && step.result() == Step.Result.CHOSEN) {
                        supplying.add(SearchFixes.searchFolder(step));
                    } else if (step.rule() == Rule.LD_LIBRARY_PATH && step.result() == Step.Result.ABSENT) {
                        // The loader remembers a folder that is not there.
                        String folder = PosixPath.parent(step.path());
                        lookups += !root.lacks(folder) || missing.add(folder) ? 1 : 0;
                    }
                }
            }
        }
        List<String> idle = entries.stream()
                .filter(entry -> entry.startsWith("/")
                        && !entry.contains("$")
                        && !supplying.contains(Tokens.withoutTrailingSlashes(entry)))
                .toList();
        return lookups < FEWEST_LOOKUPS || idle.isEmpty()
                ? Optional.empty()
                : Optional.of(new Waste(program, lookups, entries, idle));
    }

    private static Finding finding(Waste waste) {
        String variable = LoaderVariables.LIBRARY_PATH;
        String shorter = waste.entries().stream()
                .filter(entry -> !waste.idle().contains(entry))
                .collect(Collectors.joining(":"));
        return Finding.of(
                        Kind.SLOW_START,
                        Severity.NOTE,
                        variable,
                        waste.entries().size() + " folders on " + variable + " cost "
                                + waste.program().file().name() + " at least " + waste.lookups()
                                + " failed look-ups at each start")
                .detail(Words.subjects(waste.idle(), "bring") + " it nothing.")
                .program(waste.program().path())
                .fix(
                        Fix.setting("Shorten the path for this program", Map.of(variable, shorter))
                                .costing(
                                        "A library that it opens later by name, and that ldscope cannot foresee, may need another of them."))
                .build();
    }
}
