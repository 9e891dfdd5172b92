package ldscope.plugin.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.shell.Containers;
import ldscope.shell.Environment;
import ldscope.shell.ExitStatus;
import ldscope.shell.Option;
import ldscope.shell.ScriptListing;
import ldscope.shell.Shell;
import ldscope.shell.ShellContext;
import ldscope.shell.Starter;
import ldscope.shell.Syntax;
import ldscope.shell.Transcript;
import ldscope.shell.Unknown;
import ldscope.sysroot.Glob;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** Follows a job from the shell to its programs, through scripts, wrappers, launchers and containers. */
public final class Planner {
    /** Processes of one job. A loop over many folders may pass it. */
    private static final int MOST_LAUNCHES = 500;

    final Transcript transcript = new Transcript();
    final ShellContext context;
    private final FileEffects effects = new FileEffects(transcript.made);
    private final List<Dlopen> steps;
    private final List<Launch> launches = new ArrayList<>();
    private final List<Job.Fault> faults = new ArrayList<>();
    private boolean modesMayChange;

    /**
     * A command on its way to its program.
     *
     * @param role that of the programs which it leads to
     * @param input the text that it reads, if the script holds that
     */
    record Call(List<String> words, Environment environment, String role, Optional<String> input) {
        Call then(Collection<String> rest, Environment next) {
            return new Call(List.copyOf(rest), next, role, input);
        }

        String name() {
            return PosixPath.name(words.get(0));
        }
    }

    /** The programs also take the {@code steps} that the user says they do. */
    public Planner(ShellContext context, List<Dlopen> steps) {
        this.context = context;
        this.steps = steps;
    }

    public Job follow(JobLine line, Environment shell) {
        shell(shell, "").run(line.text());
        return job();
    }

    /** A script that is named, with no word of its arguments. A batch script is taken as submitted. */
    public Job followScript(String path, Environment shell) {
        new ShellScripts(this).named(new Call(List.of(path), shell, "", Optional.empty()));
        return job();
    }

    private Job job() {
        transcript.failures.forEach(failure ->
                faults.add(new Job.Fault(new Launch.Failed(failure), failure.lines(), failure.environment())));
        return new Job(
                List.copyOf(launches),
                List.copyOf(faults),
                List.copyOf(transcript.gaps),
                List.copyOf(transcript.notChecked),
                transcript.listing(),
                List.copyOf(transcript.files));
    }

    Shell shell(Environment environment, String role) {
        return new Shell(
                environment, transcript, context, (words, given, input) -> follow(new Call(words, given, role, input)));
    }

    ExitStatus follow(Call call) {
        if (call.words().isEmpty() || call.words().get(0).isEmpty()) {
            return transcript.gap(
                    "command", "it names no program", "", transcript.lines().isEmpty());
        }
        try {
            return transcript.within(
                    "",
                    () -> transcript.isExhausted()
                            ? transcript.gap(
                                    "limit",
                                    "it takes more commands, or calls itself more deeply, than the limit",
                                    "",
                                    false)
                            : dispatch(call));
        } catch (Refusal refusal) {
            String why = Objects.requireNonNull(refusal.getMessage());
            return call.words().stream()
                    .filter(word -> Unknown.in(word)
                            .filter(value -> why.endsWith(" depends on " + value.source()))
                            .isPresent())
                    .findFirst()
                    .map(word -> transcript.dependsOn(why.substring(0, why.indexOf(" depends on ")), word))
                    .orElseGet(() -> transcript.gap(
                            call.name(), why, "", transcript.lines().isEmpty()));
        }
    }

    private ExitStatus dispatch(Call call) {
        Optional<Containers.Entered> entered = context.containers()
                .enter(call.words(), call.environment())
                .or(() -> call.words().contains("run")
                        ? shell(call.environment(), "").enter(call.words())
                        : Optional.empty());
        if (entered.isPresent()) {
            entered.get().gaps().forEach(why -> transcript.gap(call.name(), why, "", false));
            transcript.notChecked.addAll(entered.get().notChecked());
            return entered.get().command().isEmpty()
                    ? ExitStatus.UNKNOWN
                    : follow(call.then(entered.get().command(), entered.get().inside()));
        } else if (Starters.COMMANDS.containers().contains(call.name())
                && call.words().stream().anyMatch(word -> word.matches("exec|run|shell|start|--image.*"))) {
            throw new Refusal(call.name() + " starts its program in a container, which is not followed");
        } else if (call.name().matches("sbatch|qsub") && call.words().size() > 1) {
            return new ShellScripts(this).submit(call);
        }
        Deque<String> words = new ArrayDeque<>(call.words());
        Optional<Syntax> syntax = Syntax.at(words);
        if (call.words().size() == 2 && call.words().get(1).matches("--?(version|help|info|V|h)|--mpi=list")) {
            return program(call);
        } else if (syntax.filter(Syntax::launches).isPresent()) {
            return new Ranks(this, call, syntax.get()).launch();
        }
        Optional<Starter> wrapper = Starter.take(words, word -> isProgram(word, call.environment()));
        if (wrapper.isEmpty()
                || (words.isEmpty()
                        && syntax.filter(known -> !known.first().repeats().equals("code"))
                                .isPresent())) {
            return program(call);
        }
        Environment inside = after(wrapper.get(), call.environment());
        if (syntax.isPresent() && syntax.get().first().runsPython()) {
            return workers(call, wrapper.get(), call.then(words, inside));
        } else if (syntax.isPresent()) {
            aside(call.then(call.words().subList(0, 1), call.environment()), Launch.UTILITY);
            if (!syntax.get().first().repeats().isEmpty()) {
                return repeated(
                        call.name(),
                        wrapper.get(),
                        call.then(words, inside),
                        syntax.get().first().repeats().equals("code"));
            }
        }
        return follow(call.then(words, inside));
    }

    Environment after(Starter starter, Environment before) {
        starter.options().stream()
                .filter(option -> option.effect() == Effect.UNKNOWN || option.effect() == Effect.UNREAD)
                .forEach(option -> transcript.notChecked.add("what " + option.typed() + " does"));
        return before.after(starter.step(transcript.lines()));
    }

    /** Such as {@code torchrun}, a script that has its own Python run another. */
    private ExitStatus workers(Call call, Starter starter, Call worker) {
        Optional<Exec.Starts> own = resolve(call.then(call.words().subList(0, 1), call.environment()));
        if (own.isEmpty()) {
            return ExitStatus.UNKNOWN;
        }
        add(own.get().launch().as("launcher", List.of()));
        List<String> given = starter.options().stream().map(Option::typed).toList();
        List<String> words = new ArrayList<>(worker.words());
        if (given.stream().noneMatch(option -> option.matches("--no.python"))) {
            words.addAll(
                    0,
                    given.contains("-m") || given.contains("--module")
                            ? List.of(own.get().launch().path(), "-m")
                            : List.of(own.get().launch().path()));
        }
        return follow(new Call(words, worker.environment(), "rank", call.input()));
    }

    /** Such as {@code xargs}, which puts each of its inputs in place of a marker in the command, or else after it. */
    private ExitStatus repeated(String name, Starter starter, Call call, boolean isCode) {
        String input = transcript.unknown("each input of " + name);
        String marker = starter.options().stream()
                .filter(option -> option.typed().equals("-I"))
                .map(option -> Pattern.quote(option.value()))
                .findFirst()
                .orElse("\\{[\\d./#%]*}");
        List<String> typed =
                call.words().stream().takeWhile(word -> !word.startsWith(":::")).toList();
        List<String> words = new ArrayList<>(
                typed.stream().map(word -> word.replaceAll(marker, input)).toList());
        if (words.equals(typed)) {
            words.add(input);
        }
        return isCode
                ? shell(call.environment(), call.role()).run(String.join(" ", words))
                : follow(call.then(words, call.environment()));
    }

    static boolean isProgram(String word, Environment environment) {
        return environment
                        .find(word)
                        .flatMap(environment.root()::file)
                        .filter(file -> file.isExecutable() || Languages.isSource(word))
                        .isPresent()
                || (Languages.isSource(word) && !word.contains("="));
    }

    /** The last command, which starts no other that is known. */
    ExitStatus program(Call call) {
        boolean isSystems = call.words().get(0).matches("((/usr)?/bin/)?[^/]+");
        boolean builds = isSystems && Glob.matchesAny(Starters.COMMANDS.builders(), call.name());
        if (isSystems
                && Starters.COMMANDS.isUtility(call.name())
                && call.words().stream().noneMatch(word -> word.startsWith("-exec") || word.contains("system("))) {
            if (!aside(call, Launch.UTILITY) && transcript.lines().isEmpty() && launches.isEmpty()) {
                transcript.notChecked.add(call.name() + ", which is not here");
            }
            modesMayChange |= call.name().equals("chmod");
            if (Glob.matchesAny(Starters.COMMANDS.writers(), call.name())) {
                effects.ofWriter(call);
            }
            return Glob.matchesAny(Starters.COMMANDS.tests(), call.name()) ? ExitStatus.UNKNOWN : ExitStatus.PRESUMED;
        }
        String path = call.environment().absolute(call.words().get(0));
        Optional<String> text = transcript
                .made
                .text(path)
                .filter(code -> !code.startsWith("#!") || code.matches("(?s)#![^\\n]*\\b(ba)?sh\\b.*"));
        Optional<String> original = transcript.made.original(path).filter(file -> isProgram(file, call.environment()));
        if (!isSystems && text.isPresent()) {
            return shell(call.environment(), call.role()).with(call.words()).run(text.get());
        } else if (!isSystems && original.isPresent()) {
            return follow(call.then(
                    Stream.concat(original.stream(), call.words().stream().skip(1))
                            .toList(),
                    call.environment()));
        }
        int before = faults.size();
        int gaps = transcript.gaps.size();
        Optional<Exec.Starts> starts = resolve(
                call.input().isPresent()
                                && Languages.ALL.stream().anyMatch(language -> language.readsInput(call.words()))
                        ? call.then(
                                List.of(call.words().get(0), "-c", call.input().get()), call.environment())
                        : call);
        if (starts.isEmpty()) {
            return faults.size() > before || (transcript.isProbing && transcript.gaps.size() == gaps)
                    ? ExitStatus.FALSE
                    : ExitStatus.UNKNOWN;
        }
        Launch launch = starts.get().launch();
        if (builds) {
            add(launch.as(transcript.lines().isEmpty() ? call.role() : Launch.UTILITY, List.of()));
            effects.ofBuilder(call);
            if (call.name().matches("g?make|ninja")) {
                String what = "what " + call.name() + " starts";
                if (transcript.lines().isEmpty()) {
                    return transcript.gap(call.name(), what + " is not known", "", false);
                }
                transcript.notChecked.add(what);
            }
            return ExitStatus.PRESUMED;
        } else if (Starters.COMMANDS.isShell(PosixPath.name(launch.path()))) {
            return new ShellScripts(this).run(starts.get(), call);
        }
        ExitStatus status = examine(launch, call);
        effects.ofAny(call);
        return status;
    }

    private ExitStatus examine(Launch launch, Call call) {
        Environment environment = launch.environment();
        for (Dlopen step : launch.steps()) {
            if (Unknown.isIn(step.name())) {
                return transcript.dependsOn("what " + call.name() + " runs", step.name());
            } else if (step.cause() == Dlopen.Cause.SCRIPT
                    && (environment.root().lacks(step.name()) || transcript.made.isWritten(step.name()))) {
                return absent(new Exec.Fails(Exec.Reason.NOT_FOUND, PosixPath.normalize(step.name()), ""), environment);
            }
        }
        Optional<Language> language = environment.root().file(launch.path()).flatMap(Languages::runBy);
        Optional<Map.Entry<String, String>> unknown = environment.variables().entrySet().stream()
                .filter(variable -> Unknown.isIn(variable.getValue()) && bearsOnLoading(variable.getKey(), language))
                .findFirst();
        if (unknown.isPresent()) {
            return transcript.dependsOn(unknown.get().getKey(), unknown.get().getValue());
        } else if (launches.size() >= MOST_LAUNCHES) {
            return transcript.gap(
                    "limit", "it starts more than the limit of " + MOST_LAUNCHES + " different processes", "", false);
        }
        add(launch.as(call.role(), steps));
        transcript.mark(ScriptListing.Fate.STARTS);
        if (language.isEmpty()) {
            launch.steps()
                    .forEach(script -> transcript.notChecked.add("what " + PosixPath.name(script.name()) + " loads"));
        }
        UnlistedWrappers.programOf(launch, call.words())
                .ifPresent(word -> transcript.gap(
                        call.name(),
                        call.name() + " may start " + word + ", which was not examined",
                        "Examine that as a job of its own",
                        false));
        return ExitStatus.PRESUMED;
    }

    private static boolean bearsOnLoading(String variable, Optional<Language> language) {
        boolean ofOther = Languages.ALL.stream()
                .anyMatch(one -> one.pathVariable().equals(variable) && !language.equals(Optional.of(one)));
        return !ofOther
                && !variable.matches("PATH|MODULEPATH|CONDA_.*|MAMBA_.*")
                && JobLine.namesFiles(variable)
                && Glob.matchesAny(CaptureRules.words("variables"), variable);
    }

    /** Empty once it has noted why the command gets to no program. */
    Optional<Exec.Starts> resolve(Call call) {
        String name = call.words().get(0);
        Environment environment = call.environment();
        Optional<String> unknown = environment.unknownOnWayTo(name);
        if (unknown.isPresent()) {
            transcript.dependsOn(Unknown.isIn(name) ? "its program" : "which " + name + " it starts", unknown.get());
            return Optional.empty();
        }
        Exec exec = environment.find(name).filter(transcript.made::isWritten).isPresent()
                ? new Exec.Fails(Exec.Reason.NOT_FOUND, name, "")
                : lacksPermission(name, environment)
                        ? new Exec.Fails(Exec.Reason.NOT_EXECUTABLE, name, "")
                        : Exec.of(call.words(), environment);
        if (exec instanceof Exec.Fails failure) {
            absent(failure, environment);
        }
        return exec instanceof Exec.Starts starts ? Optional.of(starts) : Optional.empty();
    }

    private boolean lacksPermission(String name, Environment environment) {
        String path = environment.absolute(name);
        return name.contains("/")
                && !modesMayChange
                && !transcript.made.mayHold(path)
                && environment
                        .root()
                        .file(path)
                        .filter(file -> file.elf().isPresent() && !file.isExecutable())
                        .isPresent();
    }

    ExitStatus absent(Exec.Fails failure, Environment environment) {
        String name = failure.name();
        boolean mayBeMade = failure.reason() == Exec.Reason.NOT_FOUND
                && failure.script().isEmpty()
                && (name.contains("/")
                        ? transcript.made.mayHold(environment.absolute(name))
                        : Stream.of(environment.variable("PATH").split(":"))
                                .anyMatch(
                                        folder -> transcript.made.mayHold(environment.absolute(folder) + "/" + name)));
        if (failure.reason() == Exec.Reason.UNSEEN) {
            return transcript.gap(
                    name,
                    failure.message()
                            + (transcript.lines().isEmpty() ? "; a snapshot must be taken with the same --job" : ""),
                    "",
                    transcript.lines().isEmpty());
        } else if (transcript.isProbing && !transcript.lines().isEmpty() && !name.startsWith(".")) {
            transcript.notChecked.add(name + ", which is not here");
            return ExitStatus.FALSE;
        } else if (mayBeMade) {
            return transcript.gap(
                    name,
                    name + " is not there until an earlier command has made it",
                    "Make it first, and leave that command out",
                    false);
        } else if (!transcript.isCertain()) {
            return transcript.gap(name, failure.message() + ", and whether the line runs is not known", "", false);
        }
        fault(new Launch.CannotStart(failure), environment);
        return ExitStatus.FALSE;
    }

    /** Adds a process that the job does not hang on being found here. Returns whether it is. */
    boolean aside(Call call, String role) {
        if (call.environment().unknownOnWayTo(call.words().get(0)).isEmpty()
                && Exec.of(call.words(), call.environment()) instanceof Exec.Starts starts) {
            add(starts.launch().as(role, List.of()));
            return true;
        }
        return false;
    }

    void fault(Launch.Fault fault, Environment environment) {
        if (faults.stream().noneMatch(known -> known.what().equals(fault))) {
            faults.add(new Job.Fault(fault, transcript.lines(), known(environment)));
        }
        if (!(fault instanceof Launch.Overruled)) {
            transcript.mark(ScriptListing.Fate.FAILS);
        }
    }

    void add(Launch found) {
        Launch launch = found.at(transcript.lines(), known(found.environment()));
        boolean isHelper = launch.role().matches("launcher|helper|" + Launch.UTILITY);
        boolean isOpen = isHelper
                && found.environment().variables().entrySet().stream()
                        .anyMatch(variable -> Unknown.isIn(variable.getValue())
                                && bearsOnLoading(variable.getKey(), Optional.empty()));
        if (!isOpen
                && launches.size() < MOST_LAUNCHES
                && launches.stream()
                        .noneMatch(known -> known.isLike(launch)
                                || (isHelper && known.path().equals(launch.path()) && loadsAlike(known, launch)))) {
            launches.add(launch);
        }
    }

    private static boolean loadsAlike(Launch one, Launch other) {
        return one.environment().root() == other.environment().root()
                && Stream.of(LoaderVariables.LIBRARY_PATH, LoaderVariables.PRELOAD)
                        .allMatch(name -> one.environment()
                                .variable(name)
                                .equals(other.environment().variable(name)));
    }

    /** Without what is unknown, and so does not matter; and without what a script may hold in secret. */
    private static Environment known(Environment environment) {
        Environment known = environment
                .with(
                        "PATH",
                        Stream.of(environment.variable("PATH").split(":", -1))
                                .filter(folder -> !Unknown.isIn(folder))
                                .collect(Collectors.joining(":")))
                .in(Unknown.isIn(environment.cwd()) ? "/" : environment.cwd());
        return known.keeping(name -> !Unknown.isIn(known.variable(name))
                && !Glob.matchesAny(CaptureRules.words("secret"), name.toLowerCase(Locale.ROOT)));
    }
}
