package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.graph.Opening;
import ldscope.loader.Conditions;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.plugin.OwnLibrary;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Which of the copies that a variable brings into a process are wrong there, although every symbol binds. */
public final class WrongCopies {
    private WrongCopies() {}

    /** Every request whose file a variable brings. */
    public static List<Contest> byVariable(Evidence evidence) {
        List<Contest> contests = new ArrayList<>();
        for (Opening opening : evidence.graph.openings()) {
            Conditions conditions = opening.program().image().conditions();
            if (!conditions.variable(LoaderVariables.LIBRARY_PATH).isEmpty()
                    || !conditions.variable(LoaderVariables.PRELOAD).isEmpty()) {
                opening.uses().stream()
                        .filter(use -> use.request().provider().isPresent())
                        .map(evidence::contest)
                        .filter(contest -> !contest.variable().isEmpty())
                        .forEach(contests::add);
            }
        }
        return contests;
    }

    /** The family, if the asker's own search path leads to another release of it. A driver is meant to come from the machine. */
    public static Optional<String> otherRelease(Contest contest) {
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
    public static List<Contest> inPlaceOfOwn(List<Contest> process) {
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
        Project.Role role = evidence.owners.roleOf(winner.name());
        boolean isNewerRuntime = (role == Project.Role.CXX_RUNTIME || role == Project.Role.OPENMP)
                && winner.elf()
                        .versionDefinitions()
                        .containsAll(own.elf().orElseThrow().versionDefinitions());
        return isNewerRuntime
                || (ofSystem && evidence.isOfModule(winner.file(), contest.use().program()));
    }

    /** The folder is there for a conda environment or an MPI, and reaches a process that has no use for either. */
    public static List<Contest> fromOtherStack(String folder, List<Contest> process) {
        Evidence evidence = process.get(0).evidence();
        RootFile first = process.get(0).winner().file();
        String install = evidence.installOf(first);
        List<Contest> entering = process.stream()
                .filter(contest -> !PosixPath.isWithin(contest.asker().path(), install))
                .toList();
        if (process.stream().anyMatch(Contest::lacksVersions)) {
            return List.of();
        } else if (evidence.owners.isInConda(first)) {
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
                        && !evidence.sysroot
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
    public static boolean isMadeFor(Contest contest) {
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
    public static Optional<String> ownData(Contest contest) {
        String prefix = contest.evidence().installOf(contest.winner().file()) + "/";
        return contest.winner().file().strings().stream()
                .filter(text -> text.startsWith(prefix))
                .findFirst();
    }
}
