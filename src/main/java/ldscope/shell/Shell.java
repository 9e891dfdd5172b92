package ldscope.shell;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** One shell process, which follows its code and executes none of it. */
public final class Shell {
    /** No script that people write is larger; an installer with an archive in it is. */
    private static final int LARGEST = 1 << 20;

    /** Is given each command that is not the shell's own. */
    public interface Programs {
        ExitStatus start(List<String> words, Environment environment, Input input);
    }

    /** What a file that was sourced leaves. */
    public record Sourced(Environment after, List<Gap> gaps) {}

    final Transcript transcript;
    final ShellContext context;
    final Expansion expansion = new Expansion(this);
    final Branches branches = new Branches(this);
    final Builtins builtins = new Builtins(this);
    final Assignments assignments = new Assignments(this);
    final Faults faults;
    ShellState state;

    /** For each function that is running, the values that its {@code local} hides. */
    final Deque<Map<String, List<String>>> hidden = new ArrayDeque<>();

    private final Programs programs;

    /** What the commands so far have printed. */
    StringBuilder printed = new StringBuilder();

    Input input = Input.NONE;
    private int subshells;

    public Shell(Environment environment, Transcript transcript, ShellContext context, Programs programs) {
        this.state = new ShellState(environment);
        this.transcript = transcript;
        this.context = context;
        this.programs = programs;
        this.faults = new Faults(this, transcript);
        Map.of("OSTYPE", "linux-gnu", "BASH_VERSION", "5", "-", "hB", "0", "bash", "IFS", " \t\n")
                .forEach(this::set);
        state.functions.putAll(transcript.exportedFunctions);
    }

    /** As after {@code source PATH}. The programs that it starts are passed over. */
    public static Sourced source(String path, Environment before) {
        Shell shell = alone(before);
        shell.builtins.run(List.of("source", path), "");
        return new Sourced(shell.environment(), shell.transcript.gaps);
    }

    /** As it would come out between double quotes. */
    public static String expand(String text, Environment environment) {
        return Unknown.withoutUnset(alone(environment).expansion.text(Expansion.word('"' + text + '"')));
    }

    /** The environment and the command that {@code conda run} or the like leads to; empty for any other command. */
    public Optional<Containers.Entered> enter(List<String> words) {
        return new EnvironmentRunners(this).enter(words);
    }

    private static Shell alone(Environment environment) {
        return new Shell(
                environment, new Transcript(), ShellContext.NONE, (words, given, input) -> ExitStatus.PRESUMED);
    }

    public Environment environment() {
        return state.environment;
    }

    /** The first is {@code $0}. */
    public Shell with(List<String> arguments) {
        set("0", arguments.get(0));
        state.locals.put("@", List.copyOf(arguments.subList(1, arguments.size())));
        return this;
    }

    /** As {@code set} takes them. */
    public Shell withOptions(List<String> options) {
        new ShellOptions(state).set(options);
        return this;
    }

    /** As a shell of this name starts: bash reads {@code BASH_ENV}, and the others expand aliases. */
    public Shell as(String name, Input given) {
        input = given;
        state.turn("expand_aliases", !name.equals("bash"));
        String first = environment().variable("BASH_ENV");
        if (name.equals("bash")
                && !first.isEmpty()
                && !environment().root().lacks(environment().absolute(first))) {
            builtins.run(List.of("source", environment().absolute(first)), "");
        }
        return this;
    }

    /** For a script that is examined with no word of how it is called. */
    public Shell withUnknownArguments() {
        state.turn(ShellState.UNKNOWN_ARGUMENTS, true);
        return this;
    }

    /** Follows code that stands in no file, to the shell's end. */
    public ExitStatus run(String code) {
        return whole(shell -> evaluate(code));
    }

    ExitStatus evaluate(String code) {
        return transcript.within("", () -> Parser.parse(code).run(this));
    }

    private ExitStatus whole(Command command) {
        ExitStatus status = command.run(this);
        Trap.followAll(this);
        return status;
    }

    public ExitStatus runFile(String path) {
        Optional<String> text = text(path, environment().root());
        text.ifPresent(content -> transcript.list(path, content));
        return text.isEmpty()
                ? faults.lose(path, path + " cannot be read whole", "")
                : whole(shell -> read(path, text.get()));
    }

    ExitStatus read(String path, String text) {
        transcript.files.add(path);
        List<String> outer = state.get("BASH_SOURCE").orElse(List.of());
        set("BASH_SOURCE", path);
        ExitStatus status = transcript.within(path, () -> Parser.parse(text).run(this));
        state.locals.put("BASH_SOURCE", outer);
        return status;
    }

    public static Optional<String> text(String path, Sysroot root) {
        return root.file(path).flatMap(Shell::text);
    }

    /** Empty unless all of it is at hand: what a snapshot or an archive left out reads as zeros. */
    public static Optional<String> text(RootFile file) {
        try {
            return file.size() > LARGEST
                    ? Optional.empty()
                    : Optional.of(new String(file.bytes(), StandardCharsets.UTF_8))
                            .filter(text -> text.indexOf('\0') < 0);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    Shell on(int line) {
        transcript.moveTo(line, line);
        return this;
    }

    void set(String name, String value) {
        state.set(name, List.of(value), transcript);
    }

    void change(UnaryOperator<Environment> change) {
        Environment before = state.environment;
        state.environment = before.after(transcript.step(change));
        before.variables().keySet().stream()
                .filter(name -> !state.environment.variables().containsKey(name))
                .forEach(name -> state.locals.put(name, List.of()));
    }

    ExitStatus print(String text) {
        printed.append(printed.length() < LARGEST ? text : "");
        return ExitStatus.TRUE;
    }

    ExitStatus sequence(List<Command> commands) {
        ExitStatus status = ExitStatus.TRUE;
        for (Command command : commands) {
            if (state.flow == ShellState.Flow.ON) {
                status = command.run(this);
                state.last = status;
            }
        }
        return status;
    }

    ExitStatus subshell(Command command) {
        ShellState outer = state;
        state = outer.copy();
        state.traps.clear();
        subshells++;
        ExitStatus status = whole(command);
        subshells--;
        state = outer;
        return status;
    }

    ExitStatus pipeline(List<Command> stages) {
        int before = printed.length();
        Input outer = input;
        ExitStatus status = ExitStatus.TRUE;
        for (Command stage : stages) {
            printed.setLength(before);
            ExitStatus own = subshell(stage);
            status = own == ExitStatus.TRUE && state.has("pipefail") ? status : own;
            input = new Input.Text(known(printed.substring(before), "its input"));
        }
        input = outer;
        return status;
    }

    /** What some code prints, for {@code $(...)}. */
    String output(String code, String source) {
        StringBuilder outer = printed;
        printed = new StringBuilder();
        state.last = subshell(shell -> branches.tested(same -> evaluate(code)));
        String text = printed.toString().replaceFirst("\n+\\z", "");
        printed = outer;
        return state.last == ExitStatus.UNKNOWN ? transcript.unknown(source) : known(text, source);
    }

    /** What was printed, unless a program printed some of it. */
    private String known(String text, String source) {
        boolean ranProgram =
                Unknown.in(text).filter(unknown -> unknown.source().isEmpty()).isPresent();
        return ranProgram || text.length() >= LARGEST ? transcript.unknown(source) : text;
    }

    boolean isInSubshell() {
        return subshells > 0;
    }

    ExitStatus define(String name, Command body) {
        state.functions.put(name, new ShellState.Function(transcript.script(), body));
        return ExitStatus.TRUE;
    }

    ExitStatus simple(Command.Simple command) {
        transcript.moveTo(command.line(), command.lastLine());
        if (transcript.isExhausted()) {
            return faults.lose("limit", Transcript.EXHAUSTED, "");
        } else if (command.text().startsWith("((")) {
            return assignments.calculate(command.text());
        }
        List<Word> settings =
                command.words().stream().takeWhile(Assignments::assigns).toList();
        List<Word> rest =
                command.words().subList(settings.size(), command.words().size());
        Redirections redirections = new Redirections(command.redirections());
        if (!rest.isEmpty() && rest.get(0).text().matches("export|declare|typeset|local|readonly")) {
            return redirections.around(this, shell -> assignments.declare(rest));
        }
        List<String> words = expansion.fields(rest);
        ExitStatus status = redirections.around(
                this,
                words.equals(List.of("cat")),
                shell -> words.isEmpty()
                        ? assignments.all(settings)
                        : assignments.during(settings, same -> call(words, command.text())));
        if (status == ExitStatus.FALSE
                && !words.isEmpty()
                && faults.endsOnFailure()
                && state.flow == ShellState.Flow.ON) {
            return faults.giveUp("set -e ends the script here");
        }
        return status;
    }

    ExitStatus call(List<String> words, String text) {
        String key = "alias " + words.get(0);
        List<String> alias = state.get(key).orElse(List.of());
        if (!alias.isEmpty() && state.has("expand_aliases")) {
            // An alias is not expanded within itself.
            state.locals.remove(key);
            ExitStatus status = evaluate(alias.get(0) + " " + Quoting.line(words.subList(1, words.size())));
            state.locals.putIfAbsent(key, alias);
            return status;
        }
        ShellState.Function function = state.functions.get(words.get(0));
        if (function == null || Activations.standsFor(words.get(0))) {
            return command(words, text);
        }
        hidden.push(new HashMap<>());
        ExitStatus status = withArguments(words.subList(1, words.size()), () -> {
            Supplier<ExitStatus> body = () -> branches.returnable(function.body());
            // A function of the same script has lines of its own there; the frame still counts toward the limit.
            return hidden.size() > LARGEST >> 14
                    ? faults.lose("limit", "it calls itself more deeply than the limit", "")
                    : function.script().equals(transcript.script())
                            ? body.get()
                            : transcript.within(function.script(), body);
        });
        hidden.pop().forEach((name, values) -> state.set(name, values, transcript));
        return status;
    }

    ExitStatus withArguments(List<String> arguments, Supplier<ExitStatus> following) {
        Map<String, List<String>> outer = new HashMap<>();
        Map.of("@", arguments, "-" + ShellState.UNKNOWN_ARGUMENTS, List.<String>of())
                .forEach((name, values) -> {
                    outer.put(name, state.get(name).orElse(List.of()));
                    state.locals.put(name, values);
                });
        ExitStatus status = following.get();
        state.locals.putAll(outer);
        return status;
    }

    /** A builtin or a program, whatever function has its name. */
    ExitStatus command(List<String> words, String text) {
        if (words.get(0).equals("exec") && words.size() > 1) {
            ExitStatus status = programs.start(words, environment(), input);
            state.flow = ShellState.Flow.EXIT;
            state.traps.clear();
            return status;
        }
        return builtins.run(words, text).orElseGet(() -> {
            print(transcript.unknown(""));
            return programs.start(words, environment(), input);
        });
    }

    ExitStatus dropFromPath(String folder) {
        set(
                "PATH",
                Stream.of(environment().variable("PATH").split(":"))
                        .filter(entry -> !entry.equals(folder))
                        .collect(Collectors.joining(":")));
        return ExitStatus.TRUE;
    }
}
