package ldscope.plugin.job;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.elf.Soname;
import ldscope.shell.Option;
import ldscope.shell.Syntax;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What a program called {@code mpirun}, {@code mpiexec} or {@code srun} really is. */
public record LauncherKind(Starters.Launcher known) {

    /** Empty if it is no launcher, or one that the catalogue does not know. */
    public static Optional<LauncherKind> of(RootFile program, Sysroot sysroot) {
        Optional<LauncherKind> named = first(section -> section.names().contains(program.name()));
        if (named.isPresent()
                || Syntax.of(program.name()).filter(Syntax::isOfKnownLauncher).isEmpty()) {
            return named;
        }
        List<String> needed = program.elf().stream()
                .flatMap(elf -> elf.dependencies().stream())
                .map(dependency -> Soname.stem(dependency.name()))
                .toList();
        return first(section -> !Collections.disjoint(section.needs(), needed))
                .or(() -> first(section -> section.helpers().stream()
                        .anyMatch(
                                helper -> sysroot.file(beside(program, helper)).isPresent())));
    }

    private static Optional<LauncherKind> first(Predicate<Starters.Launcher> test) {
        return Starters.LAUNCHERS.stream().filter(test).findFirst().map(LauncherKind::new);
    }

    static String beside(RootFile program, String name) {
        return PosixPath.join(PosixPath.parent(program.path()), name);
    }

    /** The implementation whose programs it starts; empty if it starts any. */
    public String mpi() {
        return known.mpi();
    }

    /** Whether ranks with this library can only be started by another kind of launcher. */
    public boolean shutsOut(String library) {
        return first(other -> other.runtime().equals(Soname.stem(library)))
                .filter(own -> !own.equals(this))
                .isPresent();
    }

    /** The launchers in an install's {@code bin} that start this implementation, those with the usual names first. */
    public static List<String> in(String prefix, String mpi, Sysroot sysroot) {
        return Stream.concat(
                        Stream.of("mpiexec", "mpirun"),
                        Starters.LAUNCHERS.stream().flatMap(section -> section.names().stream()))
                .map(name -> PosixPath.join(prefix, "bin/" + name))
                .filter(path -> sysroot.file(path)
                        .flatMap(file -> of(file, sysroot))
                        .filter(kind -> kind.mpi().equals(mpi))
                        .isPresent())
                .toList();
    }

    /** The variable that has the same effect on it as an option of its own. */
    Optional<String> variableOf(Option option) {
        return Optional.ofNullable(known.variables().get(option.typed()));
    }

    /** What the ranks of this project's MPI need of Slurm. */
    public static Optional<Starters.Ranks> ranksOf(String project) {
        return Starters.RANKS.stream()
                .filter(ranks -> ranks.project().equals(project))
                .findFirst();
    }
}
