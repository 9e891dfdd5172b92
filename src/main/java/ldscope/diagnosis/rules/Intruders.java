package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.SymbolUse;
import ldscope.elf.ElfFile;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** {@code LD_LIBRARY_PATH} gives a process the library of a stack that it has no use for. All binds, so nothing reports it. */
public final class Intruders implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<String, List<Use>> byFolder = new LinkedHashMap<>();
        for (Edge edge : evidence.edges()) {
            for (Use use : edge.uses()) {
                use.request()
                        .provider()
                        .filter(given -> given.firstRequest().orElse(null) == use.request()
                                && Arrival.isThrough(Rule.LD_LIBRARY_PATH, given))
                        .ifPresent(given -> byFolder.computeIfAbsent(
                                        PosixPath.parent(given.path()), folder -> new ArrayList<>())
                                .add(use));
            }
        }
        List<Claim> claims = new ArrayList<>();
        byFolder.forEach((folder, all) -> {
            List<Use> uses = showsItself(evidence, folder, all)
                    ? List.of()
                    : evidence.facts.owners().isInConda(given(all.get(0)).file())
                            ? fromEnvironment(evidence, all)
                            : fromMpi(evidence, folder, all);
            if (!uses.isEmpty()) {
                claims.add(Claim.on(Claim.Depth.LOSS, uses, left -> finding(evidence, folder, left)));
            }
        });
        return claims;
    }

    /** A symbol or a version that the folder costs has a finding of its own, which says more. */
    private static boolean showsItself(Evidence evidence, String folder, List<Use> uses) {
        return evidence.breakages().stream()
                        .anyMatch(breakage ->
                                PosixPath.parent(breakage.culprit().path()).equals(folder)
                                        && evidence.impact(breakage.opening()).hitsAProcess())
                || uses.stream().anyMatch(use -> SymbolUse.getsNoVersions(use.request()));
    }

    /**
     * A program that needs any library of a conda environment was built there, wherever it lies. Only a family's library is
     * known to hang on its install: ssh does well with another libcrypto.
     */
    private static List<Use> fromEnvironment(Evidence evidence, List<Use> all) {
        String environment = evidence.facts.owners().installOf(given(all.get(0)).path());
        List<Use> entering = all.stream()
                .filter(use -> !PosixPath.isWithin(use.request().by().path(), environment))
                .toList();
        Set<Program> belonging = new HashSet<>();
        for (Use use : entering) {
            if (use.program().objects().stream()
                            .anyMatch(object -> PosixPath.isWithin(object.path(), environment) && !isBroughtIn(object))
                    || evidence.mpiOf(given(use)).isPresent()
                    || own(use).filter(file -> serves(file.elf().orElseThrow(), use.request()))
                            .isEmpty()) {
                belonging.add(use.program());
            }
        }
        return entering.stream()
                .filter(use -> !belonging.contains(use.program())
                        && (isMadeFor(evidence, use)
                                || (evidence.impact(use.opening()) == Impact.PROGRAM
                                        && evidence.catalogue
                                                .family(use.request().name())
                                                .isPresent()
                                        && ownData(evidence, given(use)).isPresent()))
                        && own(use).filter(file -> evidence.installOf(file).equals(Prefixes.SYSTEM))
                                .isPresent())
                .toList();
    }

    /** conda writes its prefix into a library that reads data or settings. One without, such as zlib, does the same anywhere. */
    private static Optional<String> ownData(Evidence evidence, LoadedObject library) {
        String prefix = evidence.installOf(library.file()) + "/";
        return library.file().strings().stream()
                .filter(text -> text.startsWith(prefix))
                .findFirst();
    }

    private static boolean isBroughtIn(LoadedObject object) {
        return object.firstRequest().stream()
                .flatMap(request -> request.chain().stream())
                .flatMap(link -> link.provider().stream())
                .anyMatch(Arrival::isByVariable);
    }

    /** An MPI's folder is on the path for that MPI's sake, and not for a plugin that opens a library by its bare name. */
    private static List<Use> fromMpi(Evidence evidence, String folder, List<Use> all) {
        return all.stream()
                .filter(use -> isMadeFor(evidence, use)
                        && !evidence.facts
                                .owners()
                                .installOf(use.request().by().path())
                                .equals(evidence.facts
                                        .owners()
                                        .installOf(given(use).path()))
                        && own(use).filter(file -> !isOfOneMajor(
                                        evidence.projectOf(file),
                                        evidence.projectOf(given(use).file())))
                                .isPresent()
                        && !evidence.facts
                                .sysroot()
                                .glob(folder + "/libmpi.so.*", Sysroot.PASSING_OVER)
                                .isEmpty())
                .toList();
    }

    /** As Slurm's {@code mpi_pmix_v3} is for one PMIx. */
    private static boolean isMadeFor(Evidence evidence, Use use) {
        return use.request().kind() == Request.Kind.DLOPEN
                && !use.program().isStray()
                && evidence.bondOf(use.request()) == OwnLibrary.Bond.NAMESAKE;
    }

    private static boolean isOfOneMajor(Project one, Project other) {
        return !one.major().isEmpty() && one.major().equals(other.major());
    }

    private static LoadedObject given(Use use) {
        return use.request().provider().orElseThrow();
    }

    /** What it would get without the variable. */
    private static Optional<RootFile> own(Use use) {
        return use.request().losers().stream()
                .filter(step -> step.rule() != Rule.LD_LIBRARY_PATH)
                .findFirst()
                .map(Step::file);
    }

    private static boolean serves(ElfFile elf, Request request) {
        return request.symbols().stream()
                .allMatch(symbol -> symbol.isWeak() || elf.symbols().satisfies(symbol));
    }

    private static Finding finding(Evidence evidence, String folder, List<Use> uses) {
        Use telling = evidence.telling(uses);
        Request request = telling.request();
        List<String> names = uses.stream().map(use -> use.request().name()).toList();
        String stack =
                evidence.facts.owners().isInConda(given(telling).file()) ? "a conda environment's " : "an MPI's own ";
        Finding.Builder finding = Finding.of(
                Kind.SHADOWED,
                Severity.WARNING,
                request.name(),
                folder + " on LD_LIBRARY_PATH gives "
                        + Words.list(uses.stream()
                                .map(use -> use.request().by().name())
                                .toList()) + " " + stack + Words.list(names));
        finding.detail("Without it, " + request.by().name() + " gets "
                        + own(telling).orElseThrow().path() + ".")
                .detail(ownData(evidence, given(telling))
                        .filter(path -> !isMadeFor(evidence, telling))
                        .map(path ->
                                "No symbol is missing, but this copy looks for its files in its own install, as in "
                                        + path + ".")
                        .orElse("No symbol is missing, but it may be another release than the one that "
                                + request.by().name() + " was built for."));
        uses.forEach(use -> finding.file(given(use).path()).rival(given(use).path(), own(use).orElseThrow()));
        evidence.fixes.toAvoid(finding, request);
        if (isMadeFor(evidence, telling)) {
            finding.fix(Fix.advice("Set the variable only for the ranks, or give "
                    + request.by().name() + " an RPATH to the " + request.name() + " that it was built with"));
        }
        return evidence.blame(finding, uses).build();
    }
}
