package ldscope.plugin.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.loader.Conditions;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Launch;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** Follows one command of a job from the shell to its program, as the ranks on the launcher's own node get there. */
final class Planner {
    private final JobPlan plan;
    private final Sysroot sysroot;
    private final JobEnvironment environment;
    private boolean searchesCwd;
    private boolean searchesPath = true;

    Planner(JobPlan plan, Sysroot sysroot, Conditions shell) {
        this.plan = plan;
        this.sysroot = sysroot;
        this.environment = new JobEnvironment(shell, plan.unexpanded());
    }

    void follow(JobLine.Command command, List<Dlopen> steps) {
        for (JobLine.Starter starter : command.starters()) {
            if (starter.launches()) {
                launch(starter);
            } else {
                starter.options().forEach(environment::apply);
            }
        }
        List<String> words = new ArrayList<>(
                command.words().stream().map(environment::expand).toList());
        words.set(0, environment.path(command.words().get(0)));
        Conditions now = environment.now();
        String name = words.get(0);
        if (searchesCwd
                && !name.contains("/")
                && (!searchesPath
                        || SearchPath.find(name, sysroot, now.env(), now.cwd()).isEmpty())) {
            if (sysroot.file(PosixPath.absolute(name, now.cwd())).isPresent()) {
                words.set(0, "./" + name);
            } else if (!searchesPath) {
                plan.faults().add(new Launch.LacksPath(name));
                return;
            }
        }
        start(words, command.starters().stream().anyMatch(JobLine.Starter::launches) ? "rank" : "", true, steps);
    }

    private void launch(JobLine.Starter starter) {
        String typed = environment.path(starter.word());
        Conditions now = environment.now();
        String path = typed.contains("/")
                ? PosixPath.absolute(typed, now.cwd())
                : SearchPath.find(typed, sysroot, now.env(), now.cwd()).orElse("");
        Optional<RootFile> file = sysroot.file(path).map(this::behindScript);
        Optional<LauncherKind> kind = file.flatMap(launcher -> LauncherKind.of(launcher, sysroot));
        // A launcher reads its own parameters too.
        starter.options().stream()
                .filter(option -> option.effect() == Effect.MCA)
                .forEach(environment::apply);
        kind.ifPresent(known -> starter.options().stream()
                .filter(option -> option.effect() == Effect.OWN)
                .forEach(option -> known.variableOf(option).ifPresent(name -> environment.set(name, option.value()))));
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
        starter.options().forEach(environment::apply);
        environment.overruled().forEach(name -> plan.faults().add(new Launch.Overruled(name)));
        searchesPath = now.variable("PATH").isEmpty()
                || !environment.now().variable("PATH").isEmpty();
        if (kind.filter(known -> known.known().byPath()).isPresent()) {
            prefix(typed, starter.options()).ifPresent(prefix -> putFirst(prefix, kind.get()));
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
            String chosen = environment.now().variable("OMPI_" + helper.toUpperCase(Locale.ROOT));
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
                .map(option -> environment.path(option.value()))
                .or(() -> byPath ? Optional.of(PosixPath.parent(PosixPath.parent(typed))) : Optional.empty());
    }

    private void putFirst(String prefix, LauncherKind kind) {
        String folder = Stream.of("lib", "lib64")
                .map(name -> PosixPath.join(prefix, name))
                .filter(lib -> !sysroot.glob(lib + "/" + kind.known().runtime() + ".so*", Sysroot.PASSING_OVER)
                        .isEmpty())
                .findFirst()
                .orElse(PosixPath.join(prefix, "lib"));
        environment.prepend("PATH", PosixPath.join(prefix, "bin"));
        environment.prepend(LoaderVariables.LIBRARY_PATH, folder);
    }

    private void start(List<String> words, String role, boolean isProgram, List<Dlopen> steps) {
        Exec exec = Exec.of(words, sysroot, environment.now());
        if (exec instanceof Exec.Fails failure) {
            plan.faults().add(new Launch.CannotStart(failure));
        } else if (exec instanceof Exec.Starts starts) {
            Launch own = starts.launch();
            Launch launch = new Launch(
                    own.path(),
                    role,
                    own.env(),
                    own.cwd(),
                    Stream.concat(own.steps().stream(), steps.stream()).toList());
            if (plan.launches().stream()
                    .noneMatch(known ->
                            known.equals(launch) || (!isProgram && known.path().equals(launch.path())))) {
                plan.launches().add(launch);
            }
        }
    }
}
