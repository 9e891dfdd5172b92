package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.FamilyMix;
import ldscope.diagnosis.evidence.Impact;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** A variable gives a file another release of a family than the one that its own search path supplies. */
public final class ReplacedReleases implements DiagnosticRule {
    /** @param own the file that the requester's search path leads to */
    private record Replacement(String family, Use use, LoadedObject given, RootFile own) {
        Request taken() {
            return given.firstRequest().orElseThrow();
        }
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<List<String>, List<Replacement>> alike = new LinkedHashMap<>();
        for (Edge edge : evidence.edges()) {
            for (Use use : edge.kind() == Edge.Kind.NEEDED ? edge.uses() : List.<Use>of()) {
                replacement(evidence, use)
                        .ifPresent(one -> alike.computeIfAbsent(
                                        List.of(
                                                one.family(),
                                                evidence.facts
                                                        .owners()
                                                        .installOf(one.given().path())),
                                        key -> new ArrayList<>())
                                .add(one));
            }
        }
        if (alike.isEmpty()) {
            return List.of();
        }
        Set<LoadedObject> troubled = troubled(evidence);
        List<Claim> claims = new ArrayList<>();
        for (List<Replacement> group : alike.values()) {
            Set<Program> told = group.stream()
                    .filter(one -> troubled.contains(one.given()))
                    .map(one -> one.use().program())
                    .collect(Collectors.toSet());
            List<Replacement> silent = group.stream()
                    .filter(one -> !told.contains(one.use().program()))
                    .toList();
            if (!silent.isEmpty()) {
                claims.add(Claim.on(
                        Claim.Depth.LOSS,
                        silent.stream().map(Replacement::use).toList(),
                        uses -> finding(evidence, silent, uses)));
            }
        }
        return claims;
    }

    private static Optional<Replacement> replacement(Evidence evidence, Use use) {
        Request request = use.request();
        LoadedObject given =
                request.provider().filter(ReplacedReleases::comesByVariable).orElse(null);
        if (given == null
                || !evidence.impact(use.opening()).hitsAProcess()
                || evidence.catalogue.isGpuDriver(given.name())) {
            return Optional.empty();
        }
        return evidence.implementations
                .family(given.file())
                .flatMap(family -> request.losers().stream()
                        .filter(step -> (step.rule() == Rule.RUNPATH || step.rule() == Rule.RPATH)
                                && step.owner().equals(request.by().path()))
                        .flatMap(step -> Stream.ofNullable(step.file()))
                        .findFirst()
                        .filter(own -> !evidence.gpus.isStub(own)
                                && (release(evidence, own).isEmpty()
                                        || !release(evidence, own).equals(release(evidence, given.file()))))
                        .map(own -> new Replacement(family.name(), use, given, own)));
    }

    /** {@code /etc/ld.so.preload} is no variable. */
    private static boolean comesByVariable(LoadedObject object) {
        return Arrival.isPreload(object)
                ? !object.load()
                        .process()
                        .conditions()
                        .variable(LoaderVariables.PRELOAD)
                        .isEmpty()
                : Arrival.isThrough(Rule.LD_LIBRARY_PATH, object);
    }

    /** Where the exchange already shows as a mixed family or a missing symbol, that says more. */
    private static Set<LoadedObject> troubled(Evidence evidence) {
        Set<LoadedObject> troubled = new HashSet<>();
        FamilyMix.all(evidence).forEach(mix -> troubled.addAll(mix.members()));
        evidence.breakages().stream()
                .filter(breakage -> evidence.impact(breakage.opening()) != Impact.NOTHING)
                .forEach(breakage -> troubled.add(breakage.culprit()));
        return troubled;
    }

    private static String release(Evidence evidence, RootFile file) {
        return evidence.projectOf(file).version();
    }

    private static Finding finding(Evidence evidence, List<Replacement> all, List<Use> uses) {
        Use use = evidence.telling(uses);
        Replacement telling =
                all.stream().filter(one -> one.use().equals(use)).findFirst().orElseThrow();
        boolean preloaded = Arrival.isPreload(telling.given());
        String entry = preloaded
                ? telling.taken().name()
                : PosixPath.parent(telling.given().openedAs());
        String variable = preloaded ? LoaderVariables.PRELOAD : LoaderVariables.LIBRARY_PATH;
        String own = release(evidence, telling.own());
        String given = release(evidence, telling.given().file());
        String asker = use.request().by().name();
        Finding.Builder finding = Finding.of(
                Kind.SHADOWED,
                Severity.WARNING,
                use.request().name(),
                entry + " on " + variable + " replaces the " + (telling.family() + " " + own).strip() + " that " + asker
                        + " was linked with by " + (given.isEmpty() ? "another build" : given));
        finding.detail("The search path of " + asker + " leads to "
                + telling.own().path() + ", but the variable comes first.");
        all.forEach(one -> finding.file(one.given().path()).rival(one.given().path(), one.own()));
        finding.detail("Replaced: "
                + Words.list(all.stream().map(one -> one.given().name()).toList())
                + ". No symbol is missing, so nothing will report it.");
        if (evidence.facts.conditions().variable(variable).contains(entry)
                || use.program().launch().isEmpty()) {
            evidence.fixes.toAvoid(finding, telling.taken());
        } else {
            finding.detail(
                    "The job's launcher or line puts it there, as Open MPI 4's mpirun does with its own lib when it is called by its path.");
            finding.fix(Fix.advice("Take it out of the job's line, or start " + asker
                    + " with the launcher of the release that it was linked with"));
        }
        return evidence.blame(finding, uses).build();
    }
}
