package ldscope.shell;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** Code that a script brings in with {@code source} or {@code eval}. It is read, and executed only if that fails and the user allows it. */
record Sourcing(Shell shell) {
    private static final String ADVICE = "Let its set-up be executed, with --run-setup";

    ExitStatus source(List<String> arguments, String typed) {
        boolean startsJob = arguments.stream()
                .limit(1)
                .flatMap(name -> Shell.text(
                        shell.environment().absolute(name), shell.environment().root())
                        .stream())
                .flatMap(text -> Parser.commands(text).stream())
                .flatMap(List::stream)
                .anyMatch(
                        word -> Syntax.of(word.text()).filter(Syntax::launches).isPresent());
        return orExecuting(
                startsJob ? "" : typed,
                () -> arguments.isEmpty()
                        ? shell.faults.lose("source", "what it sources is the output of a command", ADVICE)
                        : read(arguments.get(0), arguments.subList(1, arguments.size())));
    }

    ExitStatus eval(String code, String typed) {
        // An unknown value among the arguments of a known command is taken for one more of them.
        boolean isOpaque = Parser.commands(code).stream()
                .anyMatch(words ->
                        !words.isEmpty() && Unknown.isIn(words.get(0).text().split("=", 2)[0]));
        // Any other eval may be what starts the job.
        boolean isSetup = typed.matches("eval\\s+\"?(\\$\\([^()]*\\)|`[^`]*`)\"?");
        return orExecuting(
                isSetup ? typed : "",
                () -> isOpaque
                        ? shell.faults.lose(
                                "eval",
                                "what eval gets from "
                                        + Unknown.in(code).orElseThrow().source() + " is not known",
                                ADVICE)
                        : shell.evaluate(code));
    }

    private ExitStatus read(String name, List<String> arguments) {
        Environment environment = shell.environment();
        String path = Stream.of(
                        name.contains("/")
                                ? new String[0]
                                : environment.variable("PATH").split(":"))
                .map(folder -> PosixPath.join(environment.absolute(folder), name))
                .filter(found -> environment.root().file(found).isPresent())
                .findFirst()
                .orElse(environment.absolute(name));
        Optional<ExitStatus> known = new Activations(shell).source(path, arguments);
        if (known.isPresent()) {
            return known.get();
        } else if (shell.transcript.made.text(path).isPresent()) {
            return shell.branches.returnable(
                    same -> shell.evaluate(shell.transcript.made.text(path).get()));
        } else if (Unknown.isIn(path)) {
            return shell.faults.loseTo(path, "the file that it sources");
        } else if (shell.transcript.made.isWritten(path)
                || (environment.root().lacks(path) && shell.transcript.made.mayHold(path))) {
            return shell.faults.lose(name, "an earlier line may write " + name, "");
        } else if (environment.root().lacks(path)) {
            return shell.faults.fail(
                    Transcript.Reason.FILE, path, "there is no file " + PosixPath.normalize(path) + " to source");
        }
        Optional<String> text = Shell.text(path, environment.root());
        if (text.isEmpty() || text.get().contains("\r\n")) {
            return shell.faults.lose(
                    name,
                    path + (text.isEmpty() ? " cannot be read whole" : " has carriage returns at its lines' ends"),
                    "");
        }
        Supplier<ExitStatus> reading = () -> shell.branches.returnable(same -> shell.read(path, text.get()));
        return arguments.isEmpty() ? reading.get() : shell.withArguments(arguments, reading);
    }

    /** Reading comes first, since it tells which line adds each folder. With nothing {@code typed}, nothing is executed. */
    ExitStatus orExecuting(String typed, Supplier<ExitStatus> reading) {
        if (shell.context.setup().isEmpty() || typed.isEmpty() || !shell.transcript.isCertain()) {
            return reading.get();
        }
        ShellState before = shell.state.copy();
        Optional<ExitStatus> read = shell.transcript.trying(
                reading,
                () -> shell.environment().variables().entrySet().stream()
                        .noneMatch(variable -> Unknown.isIn(variable.getValue())
                                && !Unknown.isIn(before.environment.variable(variable.getKey()))));
        if (read.isPresent()) {
            return read.get();
        }
        shell.state = before;
        Optional<String> unknown = Stream.concat(
                        Stream.of(before.environment.cwd()),
                        Stream.of("PATH", "LD_LIBRARY_PATH").map(before.environment::variable))
                .filter(Unknown::isIn)
                .findFirst();
        if (unknown.isPresent()) {
            return shell.faults.loseTo(unknown.get(), "its set-up");
        }
        StringBuilder code = new StringBuilder();
        before.locals.forEach((name, values) -> {
            if (name.matches("(?!BASH)[A-Za-z_]\\w*")
                    && values.size() == 1
                    && !Unknown.isIn(values.get(0))
                    && !before.environment.variables().containsKey(name)) {
                code.append(name)
                        .append('=')
                        .append(Quoting.quote(values.get(0)))
                        .append('\n');
            }
        });
        try {
            Environment after = shell.context.setup().get().run(code + typed, before.environment);
            shell.change(now -> now.with(after.variables()).in(after.cwd()));
            return ExitStatus.TRUE;
        } catch (Refusal failed) {
            return shell.faults.lose("source", Objects.requireNonNull(failed.getMessage()), "");
        }
    }
}
