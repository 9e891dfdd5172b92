package ldscope.plugin.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import ldscope.catalogue.Starters;
import ldscope.plugin.Exec;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.ExitStatus;
import ldscope.shell.Input;
import ldscope.shell.Modules;
import ldscope.shell.Option;
import ldscope.shell.Parser;
import ldscope.shell.Shell;
import ldscope.shell.Syntax;
import ldscope.shell.Unknown;
import ldscope.shell.Word;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** Starts the shell of a script: as a command does, or as a scheduler does when the script is submitted. */
record ShellScripts(Planner planner) {
    private static final String LOGIN = "what a login sets up";
    private static final Pattern C_SHELL_SYNTAX =
            Pattern.compile("(?m)^\\s*(if|foreach|while|switch|goto|set|@|alias)\\b");

    /** A script that is examined by its name. Any that is not a shell's has its name as its role. */
    void named(Call call) {
        String path = call.words().get(0);
        Environment environment = submitted(path, List.of(), call.environment(), "");
        if (Exec.of(call.words(), environment) instanceof Exec.Starts starts
                && Starters.COMMANDS.isShell(PosixPath.name(starts.launch().path()))) {
            run(starts, call, true);
        } else {
            planner.follow(new Call(call.words(), environment, call.name(), Input.NONE));
        }
    }

    /** For {@code sbatch} and {@code qsub}. */
    ExitStatus submit(Call call) {
        Environment shell = call.environment();
        Deque<String> words =
                new ArrayDeque<>(call.words().subList(1, call.words().size()));
        List<Option> options = Syntax.of(call.name())
                .orElseThrow()
                .take(
                        call.name(),
                        words,
                        word -> shell.root().file(shell.absolute(word)).isPresent() || words.size() == 1);
        Optional<String> code = options.stream()
                .filter(option -> option.typed().equals("--wrap"))
                .map(Option::value)
                .findFirst()
                .or(() -> words.isEmpty() ? textOf(call.input()) : Optional.empty());
        if (code.isEmpty() && words.isEmpty() && call.input() instanceof Input.File file) {
            words.add(file.path());
        }
        if (code.isPresent() || words.isEmpty()) {
            planner.shell(submitted("", options, shell, call.name()), "")
                    .run(code.orElseThrow(() -> new Refusal(call.name() + " names no script")));
            return ExitStatus.PRESUMED;
        }
        String path = shell.absolute(words.pop());
        words.push(path);
        boolean resubmits = planner.transcript.lines().stream()
                .anyMatch(line ->
                        shell.root().lookup(line.script()) == shell.root().lookup(path));
        if (!resubmits) {
            planner.follow(new Call(List.copyOf(words), submitted(path, options, shell, call.name()), "", Input.NONE));
        }
        return ExitStatus.PRESUMED;
    }

    /** After the directives at the top of a script, and then the options of the command that submits it. */
    private Environment submitted(String path, List<Option> given, Environment shell, String command) {
        List<String> head = Shell.text(path, shell.root())
                .orElse("")
                .lines()
                .map(String::strip)
                .takeWhile(line -> line.isEmpty() || line.startsWith("#"))
                .toList();
        String submitter = !command.isEmpty()
                ? command
                : head.stream().anyMatch(line -> line.startsWith("#SBATCH"))
                        ? "sbatch"
                        : head.stream().anyMatch(line -> line.startsWith("#PBS")) ? "qsub" : "";
        if (submitter.isEmpty()) {
            return head.stream().anyMatch(line -> line.matches("#(BSUB|\\$) .*"))
                    ? shell.with("LS_SUBCWD", shell.cwd()).with("SGE_O_WORKDIR", shell.cwd())
                    : shell;
        }
        boolean isSlurm = submitter.equals("sbatch");
        List<Option> options = new ArrayList<>();
        head.stream()
                .filter(line -> line.startsWith(isSlurm ? "#SBATCH" : "#PBS"))
                .forEach(line -> options.addAll(directive(line, submitter)));
        options.addAll(given);
        Function<String, Optional<String>> value = names -> options.stream()
                .filter(option ->
                        option.typed().matches(names) && !option.values().isEmpty())
                .map(Option::value)
                .reduce((earlier, later) -> later);
        // PBS passes on nothing unless it is told to, and starts in the home folder.
        String passed = isSlurm
                ? value.apply("--export").orElse("ALL")
                : options.stream().anyMatch(option -> option.typed().equals("-V")) ? "ALL" : "NONE";
        List<String> items = List.of((passed
                        + value.apply("-v")
                                .filter(list -> !isSlurm)
                                .map(","::concat)
                                .orElse(""))
                .split(","));
        Environment now = items.stream().anyMatch("ALL"::equalsIgnoreCase) ? shell : atLogin(shell, items);
        for (String item : items) {
            String[] pair = item.split("=", 2);
            now = pair.length == 2 ? now.with(pair[0], pair[1]) : now;
        }
        if (isSlurm) {
            now = now.with("SLURM_SUBMIT_DIR", shell.cwd())
                    .with("SLURM_EXPORT_ENV", passed.toUpperCase(Locale.ROOT).matches("ALL(,.*)?") ? "" : passed);
            for (Map.Entry<String, String> known : Map.of(
                            "-n|--ntasks",
                            "SLURM_NTASKS",
                            "-N|--nodes",
                            "SLURM_JOB_NUM_NODES",
                            "-c|--cpus-per-task",
                            "SLURM_CPUS_PER_TASK",
                            "-J|--job-name",
                            "SLURM_JOB_NAME")
                    .entrySet()) {
                now = now.with(known.getValue(), value.apply(known.getKey()).orElse(""));
            }
            return now.in(value.apply("-D|--chdir").orElse(""));
        }
        return now.with("PBS_O_WORKDIR", shell.cwd())
                .with("PBS_JOBNAME", value.apply("-N").orElse(""))
                .in(value.apply("-d").orElse(shell.variable("HOME")));
    }

    /** One that cannot be read is for the scheduler to complain of. */
    private static List<Option> directive(String line, String submitter) {
        try {
            Deque<String> words = Parser.commands(line.substring(1)).stream()
                    .limit(1)
                    .flatMap(List::stream)
                    .skip(1)
                    .map(Word::text)
                    .collect(Collectors.toCollection(ArrayDeque::new));
            return Syntax.of(submitter).orElseThrow().take(submitter, words, word -> false);
        } catch (Refusal unread) {
            return List.of();
        }
    }

    /** The job gets what a login sets up, and the variables that are named. A login's modules are those that a reset leaves. */
    private Environment atLogin(Environment shell, List<String> named) {
        planner.transcript.notChecked.add(LOGIN);
        if (!shell.variable("LOADEDMODULES").isEmpty()) {
            for (String verb : List.of("reset", "purge")) {
                if (planner.context.modules().run(List.of(verb), shell) instanceof Modules.Done done) {
                    return done.after();
                }
            }
        }
        return shell.keeping(name -> named.contains(name) || !name.matches("LD_.*|PYTHON.*|OMPI_.*|UCX_.*|R_LIBS.*"));
    }

    ExitStatus run(Exec.Starts starts, Call call) {
        return run(starts, call, false);
    }

    private ExitStatus run(Exec.Starts starts, Call call, boolean argumentsUnknown) {
        Launch launch = starts.launch();
        String name = PosixPath.name(launch.path());
        Environment environment = launch.environment();
        planner.launches.add(launch.as(Launch.UTILITY, List.of()));
        if (!launch.steps().isEmpty() && starts.arguments().get(0).endsWith("\r")) {
            return planner.search.absent(
                    new Exec.Fails(
                            Exec.Reason.CARRIAGE_RETURN,
                            name,
                            launch.steps().get(0).name()),
                    environment);
        }
        Deque<String> words = new ArrayDeque<>(starts.arguments());
        List<String> options = new ArrayList<>();
        while (!words.isEmpty() && words.getFirst().matches("[-+].*")) {
            String option = words.pop();
            options.addAll(
                    option.startsWith("--") || option.length() == 1
                            ? List.of()
                            : option.matches(".*[oO]") && !words.isEmpty()
                                    ? List.of(option, words.pop())
                                    : List.of(option));
        }
        if (starts.arguments().stream()
                .takeWhile(word -> word.startsWith("-"))
                .anyMatch(word -> word.matches("--login|-[a-z]*l[a-z]*"))) {
            planner.transcript.notChecked.add(LOGIN);
        }
        boolean readsInput = words.isEmpty() || options.contains("-s");
        Shell shell = planner.shell(environment, call.role())
                .as(name, readsInput ? Input.NONE : call.input())
                .withOptions(options);
        boolean isCode = options.stream().anyMatch(option -> option.matches("-\\w*c\\w*"));
        if (readsInput && call.input() instanceof Input.File file) {
            words.push(file.path());
        } else if (readsInput) {
            if (textOf(call.input()).isEmpty()
                    && starts.arguments().stream().noneMatch(option -> option.matches("--version|--help"))) {
                return planner.transcript.gap(
                        name, name + " reads its commands from its input, which is not known", "", false);
            }
            return presumed(shell.run(textOf(call.input()).orElse("")));
        }
        String first = words.pop();
        String path = environment.absolute(first);
        Optional<String> text = isCode ? Optional.of(first) : Shell.text(path, environment.root());
        if (!isCode && Unknown.isIn(path)) {
            return planner.transcript.dependsOn("its script", path);
        } else if (!isCode && (environment.root().lacks(path) || planner.transcript.made.isWritten(path))) {
            return planner.search.absent(
                    new Exec.Fails(Exec.Reason.NOT_FOUND, first.contains("/") ? first : "./" + first, ""), environment);
        } else if (!isCode && text.filter(code -> code.contains("\r\n")).isPresent()) {
            return planner.search.absent(new Exec.Fails(Exec.Reason.CARRIAGE_RETURN, name, path), environment);
        } else if (name.equals("fish")
                || (Starters.COMMANDS.cShells().contains(name)
                        && text.filter(code -> C_SHELL_SYNTAX.matcher(code).find())
                                .isPresent())) {
            return planner.transcript.gap(
                    name,
                    (isCode ? "it" : PosixPath.name(path)) + " is in the language of " + name + ", which is not read",
                    "",
                    false);
        }
        if (!isCode || words.isEmpty()) {
            words.push(isCode ? name : first);
        }
        shell.with(List.copyOf(words));
        // A version manager's shim stands for its program, so its lines are nobody's concern.
        boolean isShim = PosixPath.parent(path).endsWith("/shims") && text.isPresent();
        return presumed(
                isCode || isShim
                        ? shell.run(text.orElseThrow())
                        : (argumentsUnknown && words.size() == 1 ? shell.withUnknownArguments() : shell)
                                .runFile(PosixPath.normalize(path)));
    }

    private static ExitStatus presumed(ExitStatus status) {
        return status == ExitStatus.UNKNOWN ? ExitStatus.PRESUMED : status;
    }

    private static Optional<String> textOf(Input input) {
        return input instanceof Input.Text given && !Unknown.isAll(given.text())
                ? Optional.of(given.text())
                : Optional.empty();
    }
}
