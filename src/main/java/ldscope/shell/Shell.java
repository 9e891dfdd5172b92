package ldscope.shell;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** One shell process, which follows its code and executes none of it. */
public final class Shell {
    /** No script that people write is larger; an installer with an archive in it is. */
    private static final int LARGEST = 1 << 20;

    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)(\\[.*?])?(\\+?)=(.*)", Pattern.DOTALL);

    /** Is given each command that is not the shell's own. */
    public interface Programs {
        /** The {@code input} is the text that it reads, if the script holds that. */
        ExitStatus start(List<String> words, Environment environment, Optional<String> input);
    }

    /** What a file that was sourced leaves. */
    public record Sourced(Environment after, List<Gap> gaps) {}

    final Transcript transcript;
    final ShellContext context;
    final Expansion expansion = new Expansion(this);
    final Branches branches = new Branches(this);
    final Builtins builtins = new Builtins(this);
    ShellState state;

    /** For each function that is running, the values that its {@code local} hides. */
    final Deque<Map<String, List<String>>> hidden = new ArrayDeque<>();

    /** The last failure that the script looked at itself. It counts only if the script then gives up. */
    Optional<Transcript.Failure> handled = Optional.empty();

    private final Programs programs;
    private final boolean isOutermost;
    private StringBuilder printed = new StringBuilder();
    private int subshells;

    public Shell(Environment environment, Transcript transcript, ShellContext context, Programs programs) {
        this.state = new ShellState(environment);
        this.transcript = transcript;
        this.context = context;
        this.programs = programs;
        this.isOutermost = transcript.lines().isEmpty();
        Map.of("OSTYPE", "linux-gnu", "BASH_VERSION", "5", "-", "hB", "0", "bash", "IFS", " \t\n")
                .forEach(this::set);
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
        return new Activations(this).enter(words);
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
        builtins.run(Stream.concat(Stream.of("set"), options.stream()).toList(), "");
        return this;
    }

    /** For a script that is examined with no word of how it is called. */
    public Shell withUnknownArguments() {
        set("-unknown-arguments", "on");
        return this;
    }

    /** Code that stands in no file. */
    public ExitStatus run(String code) {
        return transcript.within("", () -> Parser.parse(code).run(this));
    }

    public ExitStatus runFile(String path) {
        Optional<String> text = text(path, environment().root());
        text.ifPresent(content -> transcript.list(path, content));
        return text.isEmpty() ? lose(path, path + " cannot be read whole", "") : read(path, text.get());
    }

    ExitStatus read(String path, String text) {
        transcript.files.add(path);
        List<String> outer = state.get("BASH_SOURCE").orElse(List.of());
        set("BASH_SOURCE", path);
        ExitStatus status =
                transcript.within(path, () -> branches.catching(ShellState.Flow.RETURN, Parser.parse(text)));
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
        subshells++;
        ExitStatus status = command.run(this);
        subshells--;
        state = outer;
        return status;
    }

    ExitStatus pipeline(List<Command> stages) {
        int before = printed.length();
        ExitStatus status = ExitStatus.TRUE;
        for (Command stage : stages) {
            printed.setLength(before);
            status = subshell(stage);
        }
        return status;
    }

    /** What some code prints, for {@code $(...)}. */
    String output(String code, String source) {
        StringBuilder outer = printed;
        printed = new StringBuilder();
        state.last = subshell(shell -> branches.tested(unused -> run(code)));
        String text = printed.toString().replaceFirst("\n+\\z", "");
        printed = outer;
        boolean ranProgram =
                Unknown.in(text).filter(unknown -> unknown.source().isEmpty()).isPresent();
        return ranProgram || text.length() >= LARGEST || state.last == ExitStatus.UNKNOWN
                ? transcript.unknown(source)
                : text;
    }

    ExitStatus define(String name, Command body) {
        state.functions.put(name, new ShellState.Function(transcript.script(), body));
        return ExitStatus.TRUE;
    }

    /** What it assigns becomes unknown. */
    ExitStatus calculate(String expression) {
        OptionalLong value = Arithmetic.of(expression, expansion);
        if (value.isPresent()) {
            return ExitStatus.of(value.getAsLong() != 0);
        }
        Pattern.compile("([a-zA-Z_]\\w*+)\\s*(?:[-+*/%]?=(?!=)|\\+\\+|--)|(?:\\+\\+|--)([a-zA-Z_]\\w*)")
                .matcher(expression)
                .results()
                .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)))
                .forEach(name -> set(name, transcript.unknown(expression)));
        return ExitStatus.UNKNOWN;
    }

    ExitStatus simple(Command.Simple command) {
        transcript.moveTo(command.line(), command.lastLine());
        if (transcript.isExhausted()) {
            return lose("limit", "it takes more commands, or calls itself more deeply, than the limit", "");
        } else if (command.text().startsWith("((")) {
            return calculate(command.text());
        }
        List<Word> assignments =
                command.words().stream().takeWhile(Shell::assigns).toList();
        List<Word> rest =
                command.words().subList(assignments.size(), command.words().size());
        if (!rest.isEmpty() && rest.get(0).text().matches("export|declare|typeset|local|readonly")) {
            return builtins.declare(rest);
        }
        List<String> words = expansion.fields(rest);
        Optional<String> input = redirect(command.redirections(), words);
        if (words.isEmpty()) {
            state.last = ExitStatus.TRUE;
            assignments.forEach(this::assign);
            return state.last;
        }
        Map<String, List<String>> outer = new HashMap<>();
        for (Word assignment : assignments) {
            String name = assignment.text().split("[\\[+=]", 2)[0];
            outer.putIfAbsent(name, state.get(name).orElse(List.of()));
            state.exported.add(name);
            assign(assignment);
        }
        int before = printed.length();
        ExitStatus status = state.flow == ShellState.Flow.ON
                ? redirected(command.redirections(), () -> call(words, command.text(), input))
                : ExitStatus.FALSE;
        outer.forEach((name, values) -> state.set(name, values, transcript));
        if (command.redirections().stream()
                .anyMatch(redirection -> redirection.operator().matches("[1&]?>.?"))) {
            printed.setLength(Math.min(before, printed.length()));
        }
        if (status == ExitStatus.FALSE && endsOnFailure() && state.flow == ShellState.Flow.ON) {
            return giveUp("set -e ends the script here");
        }
        return status;
    }

    /** A command that is tested, with its errors thrown away, is how a script asks whether there is such a command. */
    ExitStatus redirected(List<ShellReader.Redirection> redirections, Supplier<ExitStatus> running) {
        String typed = redirections.stream()
                .map(one -> " " + one.operator() + one.target().text())
                .collect(Collectors.joining());
        boolean outer = transcript.isProbing;
        transcript.isProbing |= branches.isTested() && typed.matches(".*( [2&]>>?/dev/null| 1?>/dev/null 2>&1).*");
        ExitStatus status = running.get();
        transcript.isProbing = outer;
        return status;
    }

    static boolean assigns(Word word) {
        return !word.pieces().isEmpty()
                && !word.pieces().get(0).quoted()
                && word.pieces().get(0).source().matches("(?s)[A-Za-z_].*")
                && ASSIGNMENT.matcher(word.text()).matches();
    }

    void assign(Word word) {
        boolean isArray = word.pieces().get(0) instanceof Word.Code;
        Matcher parts = ASSIGNMENT.matcher(isArray ? word.text() : expansion.text(word));
        if (!parts.matches()) {
            return;
        }
        String name = parts.group(1);
        String value = parts.group(4);
        List<String> old = parts.group(3).isEmpty()
                ? List.of()
                : expansion.value(name).stream()
                        .map(Unknown::withoutUnset)
                        .filter(part -> !part.isEmpty())
                        .toList();
        if (isArray) {
            List<Word> members = ShellReader.tokens(value.substring(1, value.length() - 1)).stream()
                    .filter(Word.class::isInstance)
                    .map(Word.class::cast)
                    .toList();
            state.set(
                    name,
                    Stream.concat(old.stream(), expansion.fields(members).stream())
                            .limit(LARGEST >> 8)
                            .toList(),
                    transcript);
        } else {
            set(name, parts.group(2) != null ? transcript.unknown("$" + name) : String.join("", old) + value);
        }
    }

    /** Notes the files that are written, and gives the text that is read. */
    private Optional<String> redirect(List<ShellReader.Redirection> redirections, List<String> words) {
        Map<String, Boolean> outputs = new HashMap<>();
        Optional<String> input = Optional.empty();
        for (ShellReader.Redirection redirection : redirections) {
            String target = expansion.text(redirection.target());
            if (target.startsWith("(") && target.endsWith(")")) {
                output(redirection.target().text(), target);
            } else if (redirection.operator().contains("<<")) {
                boolean isLiteral = redirection.target().pieces().stream().anyMatch(Word.Piece::quoted);
                input = Optional.of(
                        redirection.operator().contains("<<<")
                                ? target
                                : isLiteral
                                        ? redirection.document()
                                        : expansion.text(Expansion.word(
                                                '"' + redirection.document().replace("\"", "\\\"") + '"')));
            } else if (redirection.operator().contains(">")) {
                outputs.put(
                        environment().absolute(target), redirection.operator().matches("1?>"));
            }
        }
        for (Map.Entry<String, Boolean> output : outputs.entrySet()) {
            transcript.made.write(
                    output.getKey(), output.getValue() && words.equals(List.of("cat")) ? input : Optional.empty());
        }
        return input;
    }

    ExitStatus call(List<String> words, String text, Optional<String> input) {
        ShellState.Function function = state.functions.get(words.get(0));
        if (function == null || Activations.standsFor(words.get(0))) {
            return command(words, text, input);
        }
        hidden.push(new HashMap<>());
        ExitStatus status = withArguments(words.subList(1, words.size()), () -> {
            Supplier<ExitStatus> body = () -> branches.catching(ShellState.Flow.RETURN, function.body());
            // A function of the same script has lines of its own there; the frame still counts toward the limit.
            return hidden.size() > LARGEST >> 14
                    ? lose("limit", "it calls itself more deeply than the limit", "")
                    : function.script().equals(transcript.script())
                            ? body.get()
                            : transcript.within(function.script(), body);
        });
        hidden.pop().forEach((name, values) -> state.set(name, values, transcript));
        return status;
    }

    ExitStatus withArguments(List<String> arguments, Supplier<ExitStatus> following) {
        Map<String, List<String>> outer = new HashMap<>();
        Map.of("@", arguments, "-unknown-arguments", List.<String>of()).forEach((name, values) -> {
            outer.put(name, state.get(name).orElse(List.of()));
            state.locals.put(name, values);
        });
        ExitStatus status = following.get();
        state.locals.putAll(outer);
        return status;
    }

    /** A builtin or a program, whatever function has its name. */
    ExitStatus command(List<String> words, String text, Optional<String> input) {
        if (words.get(0).equals("exec") && words.size() > 1) {
            ExitStatus status = programs.start(words, environment(), input);
            state.flow = ShellState.Flow.EXIT;
            return status;
        }
        return builtins.run(words, text).orElseGet(() -> {
            print(transcript.unknown(""));
            return programs.start(words, environment(), input);
        });
    }

    /** Nothing is known of the shell from here on. */
    ExitStatus lose(String subject, String why, String advice) {
        if (state.flow == ShellState.Flow.ON) {
            state.flow = ShellState.Flow.LOST;
            transcript.gap(
                    subject,
                    why,
                    advice,
                    isOutermost && (subshells == 0 || transcript.lines().isEmpty()));
        }
        return ExitStatus.UNKNOWN;
    }

    /** As {@link #lose}, because of the unknown value in some text. */
    ExitStatus loseTo(String value, String what) {
        Unknown unknown = Unknown.in(value).orElseThrow();
        return lose(
                unknown.source(),
                what + " depends on " + unknown.source() + ", which is not known",
                unknown.source().matches("\\$[a-zA-Z_]\\w*")
                        ? "Give its value with --env " + unknown.source().substring(1) + "=VALUE"
                        : "");
    }

    private boolean endsOnFailure() {
        return state.has("-e") && !branches.isTested();
    }

    /** In a branch that may never run, it is no fault, and that branch has no verdict. */
    ExitStatus fail(Transcript.Reason reason, String subject, String message) {
        boolean ends = reason == Transcript.Reason.VARIABLE || endsOnFailure();
        Transcript.Failure failure =
                new Transcript.Failure(reason, subject, message, ends, transcript.lines(), environment());
        if (branches.isTested() && !ends) {
            handled = Optional.of(failure);
        } else if (!transcript.isCertain()) {
            return lose(subject, message + ", and whether the line runs is not known", "");
        } else if (!transcript.failures.contains(failure)) {
            transcript.failures.add(failure);
            transcript.mark(ScriptListing.Fate.FAILS);
        }
        state.flow = ends ? ShellState.Flow.EXIT : state.flow;
        return ExitStatus.FALSE;
    }

    void unbound(String name) {
        if (state.flow == ShellState.Flow.ON) {
            fail(Transcript.Reason.VARIABLE, name, "$" + name + " is not set");
        }
    }

    /** The script ends in failure. Unless a line of it has failed, that may come of a value which was only taken to be unset. */
    ExitStatus giveUp(String how) {
        if (transcript.isCertain() && !(subshells > 0 && branches.isTested())) {
            handled.ifPresent(failure -> {
                transcript.failures.add(new Transcript.Failure(
                        failure.reason(),
                        failure.subject(),
                        failure.message(),
                        true,
                        failure.lines(),
                        failure.environment()));
                transcript.mark(ScriptListing.Fate.FAILS);
            });
            if (handled.isEmpty() && !transcript.hasFailed()) {
                lose("exit", how, "If that comes of a variable or an argument, give it with --env or --job");
            }
        }
        state.flow = ShellState.Flow.EXIT;
        return ExitStatus.FALSE;
    }
}
