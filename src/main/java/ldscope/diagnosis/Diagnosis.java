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
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.IgnorePatterns;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.diagnosis.evidence.VitalPlugins;
import ldscope.diagnosis.rules.AbsentParts;
import ldscope.diagnosis.rules.BadFiles;
import ldscope.diagnosis.rules.BorrowedLibraries;
import ldscope.diagnosis.rules.BoundDrivers;
import ldscope.diagnosis.rules.BrokenParts;
import ldscope.diagnosis.rules.CoLoaded;
import ldscope.diagnosis.rules.DamagedPackages;
import ldscope.diagnosis.rules.DamagedRecords;
import ldscope.diagnosis.rules.FailedImports;
import ldscope.diagnosis.rules.ForeignLibc;
import ldscope.diagnosis.rules.ForeignParts;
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
import ldscope.diagnosis.rules.PluginChoices;
import ldscope.diagnosis.rules.Probes;
import ldscope.diagnosis.rules.ReplacedCopies;
import ldscope.diagnosis.rules.ReplacedPackages;
import ldscope.diagnosis.rules.RivalRuntimes;
import ldscope.diagnosis.rules.RunDepartures;
import ldscope.diagnosis.rules.RunGaps;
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
    /** Those that can make an error or a warning, in any order. Checking a fix runs no others. */
    private static final List<DiagnosticRule> ALARMING = List.of(
            new AbsentParts(),
            new BadFiles(),
            new BrokenParts(),
            new CoLoaded(),
            new DamagedPackages(),
            new FailedImports(),
            new ForeignLibc(),
            new ForeignParts(),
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
            new PluginChoices(),
            new Probes(),
            new ReplacedCopies(),
            new ReplacedPackages(),
            new RivalRuntimes(),
            new RunDepartures(),
            new RunGaps(),
            new Scripts(),
            new Shadowed(),
            new SharedInstalls(),
            new SlowFallbacks(),
            new SlurmTasks(),
            new UnboundSymbols(),
            new UnmetVariables(),
            new Unknowns(),
            new WrongLaunchers());

    private static final List<DiagnosticRule> ONLY_NOTING = List.of(
            new BorrowedLibraries(),
            new BoundDrivers(),
            new DamagedRecords(),
            new UnusedDependencies(),
            new WastedLookups());

    static final List<DiagnosticRule> RULES =
            Stream.concat(ALARMING.stream(), ONLY_NOTING.stream()).toList();

    /** Each list has the worst first. */
    @Internal
    public record Result(List<Finding> shown, List<Finding> ignored) {
        public List<Finding> all() {
            return Stream.concat(shown.stream(), ignored.stream()).toList();
        }
    }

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
        if (!patterns.isEmpty() && result.shown().stream().anyMatch(Diagnosis::isOfChangedFile)) {
            ignoreHarmlessChanges(result, facts, patterns);
        }
        return result;
    }

    private static boolean isOfChangedFile(Finding finding) {
        return finding.cause() == Cause.OVERWRITTEN_FILE;
    }

    /** A changed file is set aside too, if the patterns match all the findings that would be shown in its place. */
    private static void ignoreHarmlessChanges(Result result, Facts facts, List<String> patterns) {
        DiagnosticRule allOthers = evidence -> claims(evidence, ALARMING).stream()
                .filter(claim -> claim.cause() != Cause.OVERWRITTEN_FILE)
                .toList();
        Result instead = new Diagnosis(new Evidence(facts, false), patterns).run(Severity.WARNING, List.of(allOthers));
        Set<String> told = result.all().stream().map(Finding::key).collect(Collectors.toSet());
        for (Finding file :
                result.shown().stream().filter(Diagnosis::isOfChangedFile).toList()) {
            Predicate<Finding> isItsHarm = finding ->
                    !told.contains(finding.key()) && !Collections.disjoint(finding.programs(), file.programs());
            if (instead.ignored().stream().anyMatch(isItsHarm)
                    && instead.shown().stream().noneMatch(isItsHarm)) {
                result.shown().remove(file);
                result.ignored().add(file);
            }
        }
    }

    /** The errors and warnings, for a caller that reads neither their details nor their fixes. */
    @Internal
    public static List<Finding> alarms(Facts facts) {
        return of(new Evidence(facts, false), Severity.WARNING, ALARMING);
    }

    static List<Finding> of(Evidence evidence, Severity least, List<DiagnosticRule> rules) {
        return new Diagnosis(evidence, List.of()).run(least, rules).shown();
    }

    private static List<Claim> claims(Evidence evidence, List<DiagnosticRule> rules) {
        return rules.stream().flatMap(rule -> rule.claims(evidence).stream()).toList();
    }

    private Result run(Severity least, List<DiagnosticRule> rules) {
        Map<Integer, List<Claim>> rows = new TreeMap<>(
                Groups.by(claims(evidence, rules), claim -> claim.cause().row()));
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
        if (!explains) {
            // The last row tells only of edges that no other finding marks.
            Edge.usesOf(marked).forEach(use -> explained.add(use.request()));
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
        if (cases.isEmpty()) {
            return Optional.empty();
        }
        return claim.wording()
                .apply(cases)
                .map(finding -> finding.cause() == Cause.UNSTATED ? finding.as(claim.cause()) : finding)
                .map(finding -> VitalPlugins.weigh(finding, evidence));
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
