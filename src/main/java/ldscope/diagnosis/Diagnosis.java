package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.IgnorePatterns;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.diagnosis.evidence.VitalPlugins;
import ldscope.diagnosis.rules.BadFiles;
import ldscope.diagnosis.rules.BorrowedLibraries;
import ldscope.diagnosis.rules.BoundDrivers;
import ldscope.diagnosis.rules.CoLoaded;
import ldscope.diagnosis.rules.DamagedPackages;
import ldscope.diagnosis.rules.DamagedRecords;
import ldscope.diagnosis.rules.FailedImports;
import ldscope.diagnosis.rules.ForeignLibc;
import ldscope.diagnosis.rules.FragilePaths;
import ldscope.diagnosis.rules.GoneDependencies;
import ldscope.diagnosis.rules.GoneFiles;
import ldscope.diagnosis.rules.GpuDrivers;
import ldscope.diagnosis.rules.GpuStubs;
import ldscope.diagnosis.rules.HardGpu;
import ldscope.diagnosis.rules.HostedModules;
import ldscope.diagnosis.rules.MissingLibraries;
import ldscope.diagnosis.rules.MixedFamilies;
import ldscope.diagnosis.rules.NeedsModules;
import ldscope.diagnosis.rules.OptionalGpu;
import ldscope.diagnosis.rules.OtherArchitectures;
import ldscope.diagnosis.rules.OtherReleases;
import ldscope.diagnosis.rules.OwnDlopens;
import ldscope.diagnosis.rules.PluginChoices;
import ldscope.diagnosis.rules.Probes;
import ldscope.diagnosis.rules.ReplacedCopies;
import ldscope.diagnosis.rules.ReplacedPackages;
import ldscope.diagnosis.rules.RivalRuntimes;
import ldscope.diagnosis.rules.RunDepartures;
import ldscope.diagnosis.rules.Scripts;
import ldscope.diagnosis.rules.Shadowed;
import ldscope.diagnosis.rules.SharedInstalls;
import ldscope.diagnosis.rules.SlowFallbacks;
import ldscope.diagnosis.rules.SlurmTasks;
import ldscope.diagnosis.rules.UnboundSymbols;
import ldscope.diagnosis.rules.Unknowns;
import ldscope.diagnosis.rules.UnmetVariables;
import ldscope.diagnosis.rules.UnusedDependencies;
import ldscope.diagnosis.rules.WastedLookups;
import ldscope.diagnosis.rules.WrongLaunchers;
import ldscope.graph.Edge;
import ldscope.graph.Use;

/** Turns facts into findings: the rules make their claims, and each symptom goes to the {@link Cause} that explains the others. */
public final class Diagnosis {
    /** In any order. */
    static final List<DiagnosticRule> RULES = List.of(
            new BadFiles(),
            new BorrowedLibraries(),
            new BoundDrivers(),
            new CoLoaded(),
            new DamagedPackages(),
            new DamagedRecords(),
            new FailedImports(),
            new ForeignLibc(),
            new FragilePaths(),
            new GoneFiles(),
            new GoneDependencies(),
            new GpuDrivers(),
            new GpuStubs(),
            new HardGpu(),
            new HostedModules(),
            new MissingLibraries(),
            new MixedFamilies(),
            new NeedsModules(),
            new OptionalGpu(),
            new OtherArchitectures(),
            new OtherReleases(),
            new OwnDlopens(),
            new PluginChoices(),
            new Probes(),
            new ReplacedCopies(),
            new ReplacedPackages(),
            new RivalRuntimes(),
            new Scripts(),
            new RunDepartures(),
            new Shadowed(),
            new SharedInstalls(),
            new SlowFallbacks(),
            new SlurmTasks(),
            new UnboundSymbols(),
            new UnmetVariables(),
            new Unknowns(),
            new UnusedDependencies(),
            new WastedLookups(),
            new WrongLaunchers());

    /** Each list has the worst first. */
    @Internal
    public record Result(List<Finding> shown, List<Finding> ignored) {}

    private final Evidence evidence;
    private final IgnorePatterns patterns;

    /** Requests, breakages and loaded files. */
    private final Set<Object> explained = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Result result = new Result(new ArrayList<>(), new ArrayList<>());
    private final List<Edge> marked = new ArrayList<>();

    private Diagnosis(Evidence evidence, List<String> ignored) {
        this.evidence = evidence;
        this.patterns = new IgnorePatterns(ignored);
    }

    /** The findings at or above a severity, worst first. */
    public static List<Finding> of(Facts facts, Severity least) {
        return of(new Evidence(facts, true), least, RULES);
    }

    /** All the findings, apart from what these patterns set aside. */
    @Internal
    public static Result ignoring(Facts facts, List<String> patterns) {
        Result result = new Diagnosis(new Evidence(facts, true), patterns).run(Severity.NOTE, RULES);
        List<Finding> changed = result.shown().stream()
                .filter(finding -> finding.cause() == Cause.OVERWRITTEN_FILE)
                .toList();
        if (!patterns.isEmpty() && !changed.isEmpty()) {
            // A changed file is known by its harm, so a pattern that sets all of that aside takes the file too.
            Result harm = new Diagnosis(new Evidence(facts, false), patterns)
                    .run(
                            Severity.WARNING,
                            RULES.stream()
                                    .<DiagnosticRule>map(rule -> evidence -> rule.claims(evidence).stream()
                                            .filter(claim -> claim.cause() != Cause.OVERWRITTEN_FILE)
                                            .toList())
                                    .toList());
            Set<String> told = Stream.concat(result.shown().stream(), result.ignored().stream())
                    .map(Finding::key)
                    .collect(Collectors.toSet());
            for (Finding file : changed) {
                Predicate<Finding> itsHarm = finding ->
                        !told.contains(finding.key()) && !Collections.disjoint(finding.programs(), file.programs());
                if (harm.ignored().stream().anyMatch(itsHarm)
                        && harm.shown().stream().noneMatch(itsHarm)) {
                    result.shown().remove(file);
                    result.ignored().add(file);
                }
            }
        }
        return result;
    }

    /** The errors and warnings, for a caller that reads neither their details nor their fixes. */
    @Internal
    public static List<Finding> alarms(Facts facts) {
        return of(new Evidence(facts, false), Severity.WARNING, RULES);
    }

    static List<Finding> of(Evidence evidence, Severity least, List<DiagnosticRule> rules) {
        return new Diagnosis(evidence, List.of()).run(least, rules).shown();
    }

    private Result run(Severity least, List<DiagnosticRule> rules) {
        Map<Integer, List<Claim>> rows = new TreeMap<>();
        for (DiagnosticRule rule : rules) {
            if (least == Severity.NOTE || !rule.onlyNotes()) {
                for (Claim claim : rule.claims(evidence)) {
                    rows.computeIfAbsent(claim.cause().row(), row -> new ArrayList<>())
                            .add(claim);
                }
            }
        }
        rows.values().forEach(this::decide);
        boolean runFailed = evidence.facts.programs().stream().anyMatch(Evidence::isOfFailedRun);
        for (List<Finding> findings : List.of(result.shown(), result.ignored())) {
            findings.removeIf(finding -> !finding.severity().isAtLeast(least));
            findings.sort(Comparator.comparing(Finding::severity)
                    .thenComparing(finding -> !finding.cause().leads(runFailed))
                    .thenComparing(Finding.ORDER));
        }
        return result;
    }

    /** The claims of one row, which take nothing from each other. */
    private void decide(List<Claim> claims) {
        boolean explains = !claims.get(0).cause().explainsNothing();
        for (Edge edge : explains ? List.<Edge>of() : marked) {
            edge.uses().forEach(use -> explained.add(use.request()));
        }
        List<Object> taken = new ArrayList<>();
        for (Claim claim : claims) {
            List<Claim.Case> standing = claim.cases().stream()
                    .filter(one -> !isExplained(one.symptoms()))
                    .toList();
            Optional<Finding> finding = word(claim, standing);
            finding.ifPresent(whole -> {
                marked.addAll(whole.edges());
                taken.addAll(claim.culprits());
                patterns.sort(whole, standing, some -> word(claim, some), result.shown(), result.ignored());
            });
            if (explains) {
                standing.forEach(one -> take(one.symptoms(), taken));
            }
        }
        explained.addAll(taken);
    }

    private Optional<Finding> word(Claim claim, List<Claim.Case> cases) {
        return cases.isEmpty()
                ? Optional.empty()
                : claim.wording()
                        .apply(cases)
                        .map(finding -> VitalPlugins.weigh(finding.because(claim.cause()), evidence));
    }

    private boolean isExplained(Symptoms symptoms) {
        for (Use use : symptoms.uses()) {
            if (explained.contains(use.request())) {
                return true;
            }
        }
        return !Collections.disjoint(explained, symptoms.breakages())
                || !Collections.disjoint(explained, symptoms.copies());
    }

    private void take(Symptoms symptoms, List<Object> taken) {
        symptoms.uses().forEach(use -> taken.add(use.request()));
        for (Breakage breakage : symptoms.breakages()) {
            taken.add(breakage);
            if (evidence.impact(breakage.opening()).hitsAProcess()) {
                taken.add(breakage.culprit());
            }
        }
    }
}
