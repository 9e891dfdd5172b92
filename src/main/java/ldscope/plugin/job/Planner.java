package ldscope.plugin.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.EnvironmentStep;
import ldscope.shell.Expansion;
import ldscope.shell.Option;
import ldscope.shell.Starter;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Follows one command of a job from the shell to its program, as the ranks on the launcher's own node get there. */
final class Planner {
    private final JobPlan plan;
    private final Sysroot sysroot;
    private final Expansion expansion;
    private Environment now;
    private boolean searchesCwd;
    private boolean searchesPath = true;

    Planner(JobPlan plan, Environment shell) {
        this.plan = plan;
        this.sysroot = shell.root();
        this.expansion = new Expansion(shell, plan.unexpanded());
        this.now = shell;
    }

    void follow(JobLine.Command command, List<Dlopen> steps) {
        for (Starter starter : command.starters()) {
            if (starter.launches()) {
                launch(starter);
            } else {
                now = now.after(starter.step(expansion));
            }
        }
        List<String> words =
                new ArrayList<>(command.words().stream().map(expansion::expand).toList());
        words.set(0, expansion.path(command.words().get(0)));
        String name = words.get(0);
        if (searchesCwd
                && !name.contains("/")
                && (!searchesPath || now.find(name).isEmpty())) {
            if (sysroot.file(now.absolute(name)).isPresent()) {
                words.set(0, "./" + name);
            } else if (!searchesPath) {
                plan.faults().add(new Launch.LacksPath(name));
                return;
            }
        }
        start(words, command.starters().stream().anyMatch(Starter::launches) ? "rank" : "", true, steps);
    }

    private void launch(Starter starter) {
        String typed = expansion.path(starter.word());
        Environment before = now;
        String path = now.find(typed).orElse("");
        Optional<RootFile> file = sysroot.file(path).map(this::behindScript);
        Optional<LauncherKind> kind = file.flatMap(launcher -> LauncherKind.of(launcher, sysroot));
        // A launcher reads its own parameters too.
        List<Option> own = new ArrayList<>(starter.only(Effect.MCA).options());
        for (Option option : starter.only(Effect.OWN).options()) {
            kind.flatMap(known -> known.variableOf(option))
                    .ifPresent(name ->
                            own.add(new Option(option.typed(), Effect.SET, List.of(name, option.value()), Set.of())));
        }
        now = now.after(new Starter(starter.word(), true, own).step(expansion));
        start(
                List.of(file.filter(real -> real != sysroot.lookup(path))
                        .map(RootFile::path)
                        .orElse(typed)),
                "launcher",
                false,
                List.of());
        kind.ifPresent(known -> {
            startHelpers(known, file.orElseThrow());
            starter.options().stream()
                    .filter(option -> !known.mpi().isEmpty()
                            && !option.syntaxes().isEmpty()
                            && !option.syntaxes().contains(known.mpi()))
                    .forEach(option -> plan.faults()
                            .add(new Launch.ForeignOption(
                                    option.typed(), option.syntaxes().iterator().next())));
            searchesCwd = known.known().inCwd();
        });
        now = now.after(starter.step(expansion));
        noteOverruled(starter);
        searchesPath =
                before.variable("PATH").isEmpty() || !now.variable("PATH").isEmpty();
        if (kind.filter(known -> known.known().byPath()).isPresent()) {
            prefix(typed, starter.options())
                    .ifPresent(prefix -> now = now.after(new OwnPrefix(
                            PosixPath.name(typed), prefix, kind.get().known().runtime())));
        }
    }

    /** Intel's {@code mpirun} is a script that ends in the Hydra beside it. */
    private RootFile behindScript(RootFile launcher) {
        return launcher.elf().isPresent()
                ? launcher
                : Starters.LAUNCHERS.stream()
                        .flatMap(section -> section.behindScript().stream())
                        .flatMap(name -> sysroot.file(LauncherKind.beside(launcher, name)).stream())
                        .findFirst()
                        .orElse(launcher);
    }

    private void startHelpers(LauncherKind kind, RootFile launcher) {
        for (String helper : kind.known().helpers()) {
            String chosen = now.variable("OMPI_" + helper.toUpperCase(Locale.ROOT));
            String path = chosen.isEmpty() ? LauncherKind.beside(launcher, helper) : chosen;
            if (sysroot.file(path).filter(file -> file != launcher).isPresent()) {
                start(List.of(path), "helper", false, List.of());
            } else if (kind.known().required().contains(helper) && sysroot.lacks(path)) {
                plan.faults().add(new Launch.LacksHelper(path));
            }
        }
    }

    /** The one that is asked for, or else the one above the {@code bin} by which the launcher is called. */
    private Optional<String> prefix(String typed, List<Option> options) {
        boolean byPath = typed.startsWith("/")
                && PosixPath.name(PosixPath.parent(typed)).equals("bin")
                && options.stream().noneMatch(option -> option.effect() == Effect.NO_PREFIX);
        return options.stream()
                .filter(option -> option.effect() == Effect.PREFIX)
                .findFirst()
                .map(option -> expansion.path(option.value()))
                .or(() -> byPath ? Optional.of(PosixPath.parent(PosixPath.parent(typed))) : Optional.empty());
    }

    /** The variables that {@code --export} gives a value in vain. */
    private void noteOverruled(Starter starter) {
        starter.only(Effect.KEEP).options().stream()
                .flatMap(option -> Stream.of(option.value().split(",")))
                .map(item -> item.split("=", 2))
                .filter(pair -> pair.length == 2
                        && !now.variable(pair[0]).isEmpty()
                        && !now.variable(pair[0]).equals(expansion.expand(pair[1])))
                .forEach(pair -> plan.faults().add(new Launch.Overruled(pair[0])));
    }

    /** Open MPI 4's {@code mpirun}, when it is called by its path, puts its own install first. */
    private record OwnPrefix(String launcher, String prefix, String runtime) implements EnvironmentStep {
        @Override
        public String title() {
            return launcher + ", being called by its path,";
        }

        @Override
        public Environment apply(Environment before) {
            String folder = Stream.of("lib", "lib64")
                    .map(name -> PosixPath.join(prefix, name))
                    .filter(lib -> !before.root()
                            .glob(lib + "/" + runtime + ".so*", Sysroot.PASSING_OVER)
                            .isEmpty())
                    .findFirst()
                    .orElse(PosixPath.join(prefix, "lib"));
            return before.withFirst("PATH", PosixPath.join(prefix, "bin"))
                    .withFirst(LoaderVariables.LIBRARY_PATH, folder);
        }
    }

    private void start(List<String> words, String role, boolean isProgram, List<Dlopen> steps) {
        Exec exec = Exec.of(words, now);
        if (exec instanceof Exec.Fails failure) {
            plan.faults().add(new Launch.CannotStart(failure));
        } else if (exec instanceof Exec.Starts starts) {
            Launch launch = starts.launch().as(role, steps);
            if (plan.launches().stream()
                    .noneMatch(known ->
                            known.isLike(launch) || (!isProgram && known.path().equals(launch.path())))) {
                plan.launches().add(launch);
            }
        }
    }
}
