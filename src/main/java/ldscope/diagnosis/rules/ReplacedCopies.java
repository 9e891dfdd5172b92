package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Conditions;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** A variable gives a file another build of a library than the one that it would get. Every symbol binds, so nothing reports it. */
public final class ReplacedCopies implements DiagnosticRule {
    private static final int MOST_TOLD = 3;
    /**
     * What one entry of a variable does to one process.
     *
     * @param copies the libraries that it brings there; if one of them is at fault in another way, that says more
     */
    private record Replacement(List<Contest> contests, List<LoadedObject> copies) {
        Symptoms symptoms() {
            return new Symptoms(contests.stream().map(Contest::use).toList(), List.of(), copies);
        }
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<List<String>, List<Contest>> byFamily = new LinkedHashMap<>();
        Map<String, List<Contest>> byFolder = new LinkedHashMap<>();
        Map<List<String>, List<Contest>> byEntry = new LinkedHashMap<>();
        for (Contest contest : byVariable(evidence)) {
            byEntry.computeIfAbsent(List.of(contest.variable(), contest.entry()), key -> new ArrayList<>())
                    .add(contest);
            otherRelease(contest)
                    .ifPresent(family -> byFamily.computeIfAbsent(
                                    List.of(
                                            family,
                                            evidence.installOf(contest.winner().file())),
                                    key -> new ArrayList<>())
                            .add(contest));
            if (contest.variable().equals(LoaderVariables.LIBRARY_PATH)
                    && contest.winner().firstRequest().orElse(null) == contest.request()) {
                byFolder.computeIfAbsent(PosixPath.parent(contest.winner().path()), folder -> new ArrayList<>())
                        .add(contest);
            }
        }
        List<Claim> claims = new ArrayList<>();
        byFamily.forEach((key, all) ->
                claims.add(claim(all, contests -> contests, left -> ofOtherRelease(key.get(0), left))));
        byFolder.forEach((folder, all) ->
                claims.add(claim(all, contests -> fromOtherStack(folder, contests), ReplacedCopies::ofOtherStack)));
        byEntry.values()
                .forEach(all -> claims.add(claim(all, ReplacedCopies::inPlaceOfOwn, ReplacedCopies::ofOwnCopy)));
        return claims;
    }

    private static List<Contest> byVariable(Evidence evidence) {
        List<Contest> contests = new ArrayList<>();
        for (Opening opening : evidence.facts.graph().openings()) {
            Conditions conditions = opening.program().image().conditions();
            if (!conditions.variable(LoaderVariables.LIBRARY_PATH).isEmpty()
                    || !conditions.variable(LoaderVariables.PRELOAD).isEmpty()) {
                opening.load().requests().stream()
                        .filter(request -> request.provider().isPresent())
                        .map(request -> evidence.contest(new Use(opening, request)))
                        .filter(contest -> !contest.variable().isEmpty())
                        .forEach(contests::add);
            }
        }
        return contests;
    }

    /** @param wrong picks, from the contests of one process, those that the wrong copy wins */
    private static Claim claim(
            List<Contest> all, UnaryOperator<List<Contest>> wrong, Function<List<Contest>, Finding> wording) {
        List<Replacement> cases = all.stream()
                .collect(Collectors.groupingBy(
                        contest -> contest.use().program(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(contests -> new Replacement(
                        wrong.apply(contests),
                        contests.stream().map(Contest::winner).toList()))
                .filter(replacement -> !replacement.contests().isEmpty())
                .toList();
        return Claim.of(
                Cause.REPLACED_COPY,
                cases,
                Replacement::symptoms,
                left -> Optional.of(wording.apply(
                        left.stream().flatMap(one -> one.contests().stream()).toList())));
    }

    /** The family, if the asker's own search path leads to another release of it. A driver is meant to come from the machine. */
    private static Optional<String> otherRelease(Contest contest) {
        Evidence evidence = contest.evidence();
        if (contest.request().kind() != Request.Kind.NEEDED
                || !evidence.impact(contest.use().opening()).hitsAProcess()
                || evidence.catalogue.isGpuDriver(contest.winner().name())
                || contest.linkedWith().isEmpty()) {
            return Optional.empty();
        }
        return evidence.implementations
                .family(contest.winner().file())
                .filter(family -> !contest.isOfOneRelease(contest.linkedWith().orElseThrow()))
                .map(Known.Family::name);
    }

    /** Of any library: the requests that do not get the copy which their program was installed with, and have no need of another. */
    private static List<Contest> inPlaceOfOwn(List<Contest> process) {
        List<Contest> wrong = process.stream()
                .filter(contest -> contest.installedWith().isPresent() && !isMeant(contest))
                .toList();
        if (wrong.isEmpty()
                || process.stream()
                        .anyMatch(contest -> contest.lacksVersions()
                                || otherRelease(contest).isPresent()
                                || (contest.use().isEssential()
                                        && contest.use().load().status() == Status.FAILS))
                || !fromOtherStack(PosixPath.parent(process.get(0).winner().path()), process)
                        .isEmpty()) {
            return List.of();
        }
        return wrong.stream()
                .filter(contest -> process.stream()
                        .noneMatch(other -> other.winner() == contest.winner()
                                && !other.wouldDoWith(contest.installedWith().orElseThrow())))
                .toList();
    }

    /**
     * What healthy machines do all day: a GPU library from its toolkit, a newer compiler's runtime, a module's library for the
     * system's tools. After a failed run, only the first is beyond suspicion.
     */
    private static boolean isMeant(Contest contest) {
        Evidence evidence = contest.evidence();
        LoadedObject winner = contest.winner();
        RootFile own = contest.installedWith().orElseThrow();
        boolean ofSystem = evidence.installOf(own).equals(Prefixes.SYSTEM);
        if (evidence.impact(contest.use().opening()) != Impact.PROGRAM
                || evidence.catalogue.isGpuDriver(winner.name())
                || (ofSystem && evidence.catalogue.gpu(winner.name()).isPresent())
                || evidence.catalogue.isOfCLibrary(winner.name())) {
            return true;
        } else if (Evidence.isOfFailedRun(contest.use().program())) {
            return false;
        }
        Project.Role role = evidence.facts.owners().roleOf(winner.name());
        boolean isNewerRuntime = (role == Project.Role.CXX_RUNTIME || role == Project.Role.OPENMP)
                && winner.elf()
                        .versionDefinitions()
                        .containsAll(own.elf().orElseThrow().versionDefinitions());
        return isNewerRuntime
                || (ofSystem && evidence.isOfModule(winner.file(), contest.use().program()));
    }

    /** The folder is there for a conda environment or an MPI, and reaches a process that has no use for either. */
    private static List<Contest> fromOtherStack(String folder, List<Contest> process) {
        Evidence evidence = process.get(0).evidence();
        RootFile first = process.get(0).winner().file();
        String install = evidence.installOf(first);
        List<Contest> entering = process.stream()
                .filter(contest -> !PosixPath.isWithin(contest.asker().path(), install))
                .toList();
        if (process.stream().anyMatch(Contest::lacksVersions)) {
            return List.of();
        } else if (evidence.facts.owners().isInConda(first)) {
            return entering.stream().anyMatch(contest -> wasBuiltIn(install, contest))
                    ? List.of()
                    : entering.stream()
                            .filter(contest -> isMadeFor(contest) || hangsOnItsInstall(contest))
                            .filter(contest -> evidence.installOf(
                                            contest.usual().orElseThrow())
                                    .equals(Prefixes.SYSTEM))
                            .toList();
        }
        return entering.stream()
                .filter(contest -> isMadeFor(contest)
                        && contest.usual()
                                .filter(usual -> !contest.isOfOneMajor(usual))
                                .isPresent()
                        && !evidence.facts
                                .sysroot()
                                .glob(folder + "/libmpi.so.*", Sysroot.PASSING_OVER)
                                .isEmpty())
                .toList();
    }

    /** A program that cannot do without a library of an environment was built there, wherever it lies. */
    private static boolean wasBuiltIn(String environment, Contest contest) {
        return contest.use().program().objects().stream()
                        .anyMatch(object -> PosixPath.isWithin(object.path(), environment) && !isBroughtIn(object))
                || contest.evidence().mpiOf(contest.winner()).isPresent()
                || contest.usual().filter(contest::wouldDoWith).isEmpty();
    }

    private static boolean isBroughtIn(LoadedObject object) {
        return object.firstRequest().stream()
                .flatMap(request -> request.chain().stream())
                .flatMap(link -> link.provider().stream())
                .anyMatch(Arrival::isByVariable);
    }

    /** Whether the asker opens the library that it is named after, as Slurm's {@code mpi_pmix_v3} does one PMIx. */
    private static boolean isMadeFor(Contest contest) {
        return contest.request().kind() == Request.Kind.DLOPEN
                && !contest.use().program().isStray()
                && contest.evidence().bondOf(contest.request()) == OwnLibrary.Bond.NAMESAKE;
    }

    /** A family's library that reads files of its install. Any other, such as zlib, does the same anywhere. */
    private static boolean hangsOnItsInstall(Contest contest) {
        return contest.evidence().impact(contest.use().opening()) == Impact.PROGRAM
                && contest.evidence().catalogue.family(contest.request().name()).isPresent()
                && ownData(contest).isPresent();
    }

    /** conda writes its prefix into a library that reads data or settings. */
    private static Optional<String> ownData(Contest contest) {
        String prefix = contest.evidence().installOf(contest.winner().file()) + "/";
        return contest.winner().file().strings().stream()
                .filter(text -> text.startsWith(prefix))
                .findFirst();
    }

    private static Finding ofOtherRelease(String family, List<Contest> all) {
        Contest contest = example(all);
        RootFile own = contest.linkedWith().orElseThrow();
        String given = contest.evidence().projectOf(contest.winner().file()).version();
        String asker = contest.asker().name();
        return finding(
                        all,
                        Contest::linkedWith,
                        "replaces the "
                                + (family + " "
                                                + contest.evidence()
                                                        .projectOf(own)
                                                        .version())
                                        .strip() + " that " + asker + " was linked with by "
                                + (given.isEmpty() ? "another build" : given),
                        ", or start " + asker + " with the launcher of the release that it was linked with")
                .detail("Replaced: "
                        + Words.list(
                                all.stream().map(one -> one.winner().name()).toList())
                        + ". No symbol is missing, so nothing will report it.")
                .build();
    }

    private static Finding ofOwnCopy(List<Contest> all) {
        Program program = example(all).use().program();
        return finding(
                        all,
                        Contest::installedWith,
                        "replaces the "
                                + names(all.stream()
                                        .filter(one -> one.use().program().equals(program))
                                        .toList()) + " that " + program.file().name() + " was installed with",
                        "")
                .detail("No symbol is missing, but another build may read other files, or behave otherwise.")
                .build();
    }

    private static Finding ofOtherStack(List<Contest> all) {
        Contest contest = example(all);
        String asker = contest.asker().name();
        String stack =
                contest.evidence().facts.owners().isInConda(contest.winner().file())
                        ? " a conda environment's "
                        : " an MPI's own ";
        Finding.Builder finding = finding(
                all,
                Contest::usual,
                "gives "
                        + Words.list(all.stream().map(one -> one.asker().name()).toList()) + stack + names(all),
                "");
        if (!isMadeFor(contest)) {
            return finding.detail("No symbol is missing, but this copy looks for its files in its own install, as in "
                            + ownData(contest).orElseThrow() + ".")
                    .build();
        }
        return finding.detail("No symbol is missing, but it may be another release than the one that " + asker
                        + " was built for.")
                .fix(Fix.advice("Set the variable only for the ranks, or give " + asker + " an RPATH to the "
                        + contest.request().name() + " that it was built with"))
                .build();
    }

    /** What the entry {@code does}, which copies it puts in place of their {@code own}, and how to undo it. */
    private static Finding.Builder finding(
            List<Contest> all, Function<Contest, Optional<RootFile>> own, String does, String otherwise) {
        Contest contest = example(all);
        Evidence evidence = contest.evidence();
        Finding.Builder finding = Finding.of(
                Kind.SHADOWED,
                Severity.WARNING,
                contest.request().name(),
                contest.entry() + " on " + contest.variable() + " " + does);
        all.stream()
                .filter(one -> one.use().program().equals(contest.use().program()))
                .limit(MOST_TOLD)
                .forEach(one -> finding.detail(one.asker().name() + " gets "
                        + evidence.withOwner(one.winner().file()) + " in place of "
                        + evidence.withOwner(own.apply(one).orElseThrow()) + "."));
        all.forEach(one -> finding.file(one.winner().path())
                .rival(one.winner().path(), own.apply(one).orElseThrow()));
        contest.step()
                .ifPresentOrElse(
                        step -> finding.detail("The shell does not have it: " + step.title() + " puts it there.")
                                .fix(Fix.advice("Take it out of the job's line" + otherwise)),
                        () -> evidence.fixes.toAvoid(
                                finding, contest.winner().firstRequest().orElseThrow()));
        return evidence.blame(finding, all.stream().map(Contest::use).toList());
    }

    private static Contest example(List<Contest> all) {
        Evidence evidence = all.get(0).evidence();
        return evidence.contest(evidence.example(all.stream().map(Contest::use).toList()));
    }

    private static String names(List<Contest> all) {
        return Words.list(all.stream().map(one -> one.request().name()).toList());
    }
}
