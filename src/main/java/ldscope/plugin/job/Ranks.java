package ldscope.plugin.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.elf.Tokens;
import ldscope.plugin.Launch;
import ldscope.shell.Containers;
import ldscope.shell.Environment;
import ldscope.shell.EnvironmentStep;
import ldscope.shell.ExitStatus;
import ldscope.shell.Option;
import ldscope.shell.ScriptLine;
import ldscope.shell.Starter;
import ldscope.shell.Syntax;
import ldscope.shell.Unknown;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Follows a launcher to its programs, as the ranks on its own node get there. */
final class Ranks {
    private final Planner planner;
    private final Call call;
    private final Sysroot sysroot;
    private final String typed;
    private final String path;
    private final Optional<RootFile> file;
    private final Optional<LauncherKind> kind;
    private final Syntax syntax;

    /** One of the programs that colons part. */
    private record Part(List<Option> options, List<String> words) {}

    Ranks(Planner planner, Call call, Syntax syntax) {
        this.planner = planner;
        this.call = call;
        this.sysroot = call.environment().root();
        this.typed = call.words().get(0);
        this.path = call.environment().find(typed).orElse("");
        this.file = sysroot.file(path).map(this::behindScript);
        this.kind = file.flatMap(launcher -> LauncherKind.of(launcher, sysroot));
        this.syntax = syntax.preferring(section ->
                isOwn(section) || (kind.isEmpty() && !section.beside().isEmpty() && file.isPresent()));
    }

    private boolean isOwn(Starters.Syntax section) {
        return section.beside().isEmpty()
                ? kind.filter(known -> known.mpi().equals(section.name())).isPresent()
                : file.filter(launcher -> !sysroot.lacks(LauncherKind.beside(launcher, section.beside())))
                        .isPresent();
    }

    ExitStatus launch() {
        // Ranks are the job itself, however their errors are treated.
        planner.transcript.isProbing = false;
        List<Part> parts = parts();
        List<Option> all =
                parts.stream().flatMap(part -> part.options().stream()).toList();
        // A launcher reads its own parameters too.
        List<Option> own =
                new ArrayList<>(new Starter(typed, true, all).only(Effect.MCA).options());
        for (Option option : all) {
            kind.flatMap(known -> known.variableOf(option))
                    .ifPresent(name ->
                            own.add(new Option(option.typed(), Effect.SET, List.of(name, option.value()), Set.of())));
        }
        Environment environment = planner.after(new Starter(typed, true, own), call.environment());
        start(environment);
        planner.transcript.notChecked.add("the job's other nodes");
        for (Option option : kind.filter(known -> !known.mpi().isEmpty()).isPresent() ? all : List.<Option>of()) {
            if (!option.syntaxes().isEmpty()
                    && syntax.sections().stream()
                            .filter(this::isOwn)
                            .noneMatch(section -> Stream.of(Effect.values())
                                    .anyMatch(effect ->
                                            section.has(effect, option.typed().replaceFirst("^--?", ""))))) {
                planner.launches.fault(
                        new Launch.ForeignOption(path, option.typed(), Collections.min(option.syntaxes())),
                        environment);
            }
        }
        ExitStatus status = ExitStatus.PRESUMED;
        for (Part part : parts) {
            status = ranks(new Starter(typed, true, optionsOf(part, parts, environment)), part.words(), environment);
        }
        return status;
    }

    private List<Part> parts() {
        Deque<String> words = new ArrayDeque<>(call.words());
        List<Part> parts = new ArrayList<>();
        while (words.poll() != null) {
            List<Option> options = syntax.take(
                    typed, words, word -> CommandSearch.isProgram(word, call.environment()) || word.startsWith("./"));
            List<String> own = new ArrayList<>();
            while (!words.isEmpty() && !words.getFirst().equals(":")) {
                own.add(words.pop());
            }
            if (own.isEmpty()) {
                throw new Refusal(call.name() + " names no program");
            }
            parts.add(new Part(options, own));
        }
        return parts;
    }

    /** What is global holds for every program, wherever it stands, and gives way to what is a program's own. */
    private List<Option> optionsOf(Part part, List<Part> parts, Environment environment) {
        Predicate<Option> isLocal = option -> option.effect() == Effect.SET_HERE
                || option.effect() == Effect.CWD
                || (option.effect() == Effect.EXPORT
                        && kind.filter(known -> known.known().exportsHere()).isPresent());
        List<Option> options = new ArrayList<>();
        if (kind.filter(known -> known.known().pmix()).isPresent()) {
            Tokens.words(environment.variable("OMPI_MCA_mca_base_env_list"), ";")
                    .forEach(item -> options.add(new Option("-x", Effect.EXPORT, List.of(item), Set.of())));
        }
        parts.stream()
                .flatMap(one -> one.options().stream())
                .filter(isLocal.negate())
                .forEach(options::add);
        part.options().stream().filter(isLocal).forEach(options::add);
        String passed = environment.variable("SLURM_EXPORT_ENV");
        if (call.name().equals("srun")
                && !passed.isEmpty()
                && options.stream().noneMatch(option -> option.effect() == Effect.KEEP)) {
            options.add(new Option("--export", Effect.KEEP, List.of(passed), Set.of()));
        }
        return options;
    }

    /** A scheduler's own launcher may be only where the script runs. */
    private void start(Environment environment) {
        Call own = call.then(
                List.of(file.filter(real -> real != sysroot.lookup(path))
                        .map(RootFile::path)
                        .orElse(typed)),
                environment);
        if (path.isEmpty()
                && !planner.transcript.lines().isEmpty()
                && syntax.sections().size() == 1
                && !syntax.first().name().equals("Open MPI")) {
            planner.transcript.notChecked.add(typed + ", which is not here");
        } else {
            planner.search.resolve(own, starts -> {
                planner.launches.add(starts.launch().as("launcher", List.of()));
                return ExitStatus.PRESUMED;
            });
        }
        for (String helper : kind.map(known -> known.known().helpers()).orElse(List.of())) {
            String chosen = environment.variable("OMPI_" + helper.toUpperCase(Locale.ROOT));
            String at = chosen.isEmpty() ? LauncherKind.beside(file.orElseThrow(), helper) : chosen;
            if (sysroot.file(at).filter(found -> found != file.orElseThrow()).isPresent()) {
                planner.launches.aside(call.then(List.of(at), environment), "helper");
            } else if (kind.orElseThrow().known().required().contains(helper) && sysroot.lacks(at)) {
                planner.launches.fault(new Launch.LacksHelper(path, at), environment);
            }
        }
    }

    private ExitStatus ranks(Starter starter, List<String> command, Environment before) {
        Environment now = planner.after(starter, before);
        noteOverruled(starter, now);
        boolean searchesPath =
                before.variable("PATH").isEmpty() || !now.variable("PATH").isEmpty();
        Optional<String> prefix =
                kind.filter(known -> known.known().byPath()).flatMap(known -> prefix(starter.options()));
        if (prefix.isPresent()) {
            now = now.after(new OwnPrefix(
                    call.name(),
                    prefix.get(),
                    kind.orElseThrow().known().runtime(),
                    ScriptLine.lineOf(planner.transcript.lines())));
        }
        List<String> words = new ArrayList<>(command);
        List<Option> container = starter.only(Effect.CONTAINER).options();
        String name = words.get(0);
        if (!container.isEmpty()) {
            words.addAll(
                    0,
                    Stream.of(
                                    Stream.of(call.name()),
                                    container.stream().map(option -> option.typed() + "=" + option.value()),
                                    Stream.of("--"))
                            .flatMap(some -> some)
                            .toList());
            Containers.Entered entered = planner.context
                    .containers()
                    .enter(words, now)
                    .orElseThrow(() -> new Refusal("cannot follow " + call.name() + "'s option "
                            + container.get(0).typed()));
            return planner.follow(new Call(entered.command(), entered.inside(), "rank", call.input()));
        } else if (kind.map(known -> known.known().inCwd()).orElse(true)
                && !name.contains("/")
                && (!searchesPath || now.find(name).isEmpty())) {
            if (sysroot.file(now.absolute(name)).isPresent()) {
                words.set(0, "./" + name);
            } else if (!searchesPath) {
                planner.launches.fault(new Launch.LacksPath(path.isEmpty() ? typed : path, name), now);
                return ExitStatus.FALSE;
            }
        }
        return planner.follow(new Call(words, now, "rank", call.input()));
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

    /** The one that is asked for, or else the one above the {@code bin} by which the launcher is called. */
    private Optional<String> prefix(List<Option> options) {
        boolean byPath = typed.startsWith("/")
                && PosixPath.name(PosixPath.parent(typed)).equals("bin")
                && options.stream().noneMatch(option -> option.effect() == Effect.NO_PREFIX);
        return options.stream()
                .filter(option -> option.effect() == Effect.PREFIX)
                .findFirst()
                .map(Option::value)
                .or(() -> byPath ? Optional.of(PosixPath.parent(PosixPath.parent(typed))) : Optional.empty());
    }

    /** The variables that {@code --export} gives a value in vain. */
    private void noteOverruled(Starter starter, Environment now) {
        starter.only(Effect.KEEP).options().stream()
                .flatMap(option -> Stream.of(option.value().split(",")))
                .map(item -> item.split("=", 2))
                .filter(pair -> pair.length == 2
                        && !now.variable(pair[0]).isEmpty()
                        && !now.variable(pair[0]).equals(pair[1])
                        && !Unknown.isIn(pair[1] + now.variable(pair[0])))
                .forEach(pair ->
                        planner.launches.fault(new Launch.Overruled(path.isEmpty() ? typed : path, pair[0]), now));
    }

    /** Open MPI 4's {@code mpirun}, when it is called by its path, puts its own install first. */
    private record OwnPrefix(String launcher, String prefix, String runtime, OptionalInt line)
            implements EnvironmentStep {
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
}
