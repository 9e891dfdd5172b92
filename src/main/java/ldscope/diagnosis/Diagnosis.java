package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.diagnosis.rules.BadFiles;
import ldscope.diagnosis.rules.BorrowedLibraries;
import ldscope.diagnosis.rules.CoLoaded;
import ldscope.diagnosis.rules.DamagedRecords;
import ldscope.diagnosis.rules.FailedImports;
import ldscope.diagnosis.rules.FragilePaths;
import ldscope.diagnosis.rules.GoneFiles;
import ldscope.diagnosis.rules.GpuDrivers;
import ldscope.diagnosis.rules.GpuStubs;
import ldscope.diagnosis.rules.HardGpu;
import ldscope.diagnosis.rules.HostedModules;
import ldscope.diagnosis.rules.Intruders;
import ldscope.diagnosis.rules.MissingLibraries;
import ldscope.diagnosis.rules.MixedFamilies;
import ldscope.diagnosis.rules.OptionalGpu;
import ldscope.diagnosis.rules.OtherReleases;
import ldscope.diagnosis.rules.OwnDlopens;
import ldscope.diagnosis.rules.PluginChoices;
import ldscope.diagnosis.rules.ReplacedReleases;
import ldscope.diagnosis.rules.RivalRuntimes;
import ldscope.diagnosis.rules.RunDepartures;
import ldscope.diagnosis.rules.Scripts;
import ldscope.diagnosis.rules.Shadowed;
import ldscope.diagnosis.rules.SlurmTasks;
import ldscope.diagnosis.rules.UnboundSymbols;
import ldscope.diagnosis.rules.Unknowns;
import ldscope.diagnosis.rules.UnmetVariables;
import ldscope.diagnosis.rules.UnusedDependencies;
import ldscope.diagnosis.rules.WrongLaunchers;
import ldscope.graph.Use;
import ldscope.loader.Request;
import ldscope.plugin.Dlopen;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Plugin;

/** Turns facts into findings: the rules make their claims, and each symptom goes to the deepest cause. */
public final class Diagnosis {
    /** In any order. */
    static final List<DiagnosticRule> RULES = List.of(
            new BadFiles(),
            new BorrowedLibraries(),
            new CoLoaded(),
            new DamagedRecords(),
            new FailedImports(),
            new FragilePaths(),
            new GoneFiles(),
            new GpuDrivers(),
            new GpuStubs(),
            new HardGpu(),
            new HostedModules(),
            new Intruders(),
            new MissingLibraries(),
            new MixedFamilies(),
            new OptionalGpu(),
            new OtherReleases(),
            new OwnDlopens(),
            new PluginChoices(),
            new ReplacedReleases(),
            new RivalRuntimes(),
            new Scripts(),
            new RunDepartures(),
            new Shadowed(),
            new SlurmTasks(),
            new UnboundSymbols(),
            new UnmetVariables(),
            new Unknowns(),
            new UnusedDependencies(),
            new WrongLaunchers());

    private final Set<Request> explained = new HashSet<>();
    private final Set<Breakage> explainedBreakages = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Finding> findings = new ArrayList<>();

    private Diagnosis() {}

    /** The findings at or above a severity, worst first. */
    public static List<Finding> of(Facts facts, Severity least) {
        return of(new Evidence(facts, true), least, RULES);
    }

    /** The errors and warnings, for a caller that reads neither their details nor their fixes. */
    @Internal
    public static List<Finding> alarms(Facts facts) {
        return of(new Evidence(facts, false), Severity.WARNING, RULES);
    }

    static List<Finding> of(Evidence evidence, Severity least, List<DiagnosticRule> rules) {
        Map<Claim.Depth, List<Claim>> claims = new EnumMap<>(Claim.Depth.class);
        for (DiagnosticRule rule : rules) {
            if (least == Severity.NOTE || !rule.onlyNotes()) {
                for (Claim claim : rule.claims(evidence)) {
                    claims.computeIfAbsent(claim.depth(), depth -> new ArrayList<>())
                            .add(claim);
                }
            }
        }
        Diagnosis diagnosis = new Diagnosis();
        diagnosis.passOverProbes(evidence);
        claims.forEach(diagnosis::decide);
        diagnosis.findings.replaceAll(finding -> graver(evidence, finding));
        diagnosis.findings.removeIf(finding -> !finding.severity().isAtLeast(least));
        diagnosis.findings.sort(Finding.ORDER);
        return diagnosis.findings;
    }

    /** Claims of one depth take nothing from each other. One that has lost all its symptoms lapses. */
    private void decide(Claim.Depth depth, List<Claim> claims) {
        if (depth == Claim.Depth.REMARK) {
            findings.stream().flatMap(finding -> finding.edges().stream()).forEach(edge -> explain(edge.uses()));
        }
        List<Symptoms> taken = new ArrayList<>();
        for (Claim claim : claims) {
            Symptoms left = unexplained(claim.symptoms());
            if (!left.isEmpty() || claim.symptoms().isEmpty()) {
                claim.wording().apply(left).ifPresent(findings::add);
                taken.add(left);
            }
        }
        for (Symptoms symptoms : depth == Claim.Depth.REMARK ? List.<Symptoms>of() : taken) {
            explain(symptoms.uses());
            explainedBreakages.addAll(symptoms.breakages());
        }
    }

    /** A host carries on without a plugin, whatever the fault, unless a parameter insists on it. */
    private static Finding graver(Evidence evidence, Finding finding) {
        return finding.edges().stream()
                .flatMap(edge -> edge.uses().stream())
                .filter(use -> !use.program().isStray())
                .flatMap(use -> disabled(evidence, finding.kind(), use))
                .filter(Plugin::isVital)
                .findFirst()
                .map(plugin -> finding.ledBy(
                                plugin.component().system() + " stops at the start, since it is told to use "
                                        + plugin.component().label() + ".")
                        .as(Severity.ERROR))
                .orElse(finding);
    }

    /** The plugin that does not open and has no stand-in, or that does not find the library it is named after. */
    private static Stream<Plugin> disabled(Evidence evidence, Kind kind, Use use) {
        List<Plugin> all = use.program().plugins();
        if (kind == Kind.PLUGIN_UNLOADABLE || kind == Kind.OPTIONAL_GPU) {
            return use.plugin().stream()
                    .filter(plugin -> plugin.state() == Plugin.State.FAILS
                            && all.stream()
                                    .noneMatch(other -> other.offer().equals(plugin.offer())
                                            && other.state() == Plugin.State.LOADABLE));
        }
        return kind == Kind.NOT_FOUND
                        && use.opening().is(Dlopen.Cause.INFERRED)
                        && evidence.bondOf(use.request()) == OwnLibrary.Bond.NAMESAKE
                ? all.stream()
                        .filter(plugin ->
                                plugin.file().orElse(null) == use.request().by().file())
                : Stream.empty();
    }

    private void explain(List<Use> uses) {
        uses.forEach(use -> explained.add(use.request()));
    }

    /** A process that tries a name, and goes on, has no fault to explain. */
    private void passOverProbes(Evidence evidence) {
        evidence.facts.graph().openings().stream()
                .filter(opening -> opening.is(Dlopen.Cause.PROBE))
                .forEach(probe -> explained.addAll(probe.load().requests()));
        evidence.breakages().stream()
                .filter(breakage -> breakage.opening().is(Dlopen.Cause.PROBE))
                .forEach(explainedBreakages::add);
    }

    private Symptoms unexplained(Symptoms symptoms) {
        return new Symptoms(
                symptoms.uses().stream()
                        .filter(use -> !explained.contains(use.request()))
                        .toList(),
                symptoms.breakages().stream()
                        .filter(breakage -> !explainedBreakages.contains(breakage))
                        .toList());
    }
}
