package ldscope.shell;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** The shell's own commands, and the few programs whose output scripts make paths of. */
record Builtins(Shell shell) {
    /** Empty if it is none of them. The {@code text} is the command as it was typed. */
    Optional<ExitStatus> run(List<String> words, String text) {
        List<String> arguments = words.subList(1, words.size());
        List<String> operands = arguments.stream()
                .dropWhile(word -> word.matches("-[a-zA-Z-]+"))
                .toList();
        String first = operands.isEmpty() ? "" : operands.get(0);
        return Optional.ofNullable(
                        switch (words.get(0)) {
                            case ":", "true", "exec", "umask", "rehash", "complete", "disown", "jobs", "times" ->
                                ExitStatus.TRUE;
                            case "ulimit", "limit", "unlimit", "wait", "kill" -> ExitStatus.PRESUMED;
                            case "trap" -> Trap.set(operands, shell);
                            case "shopt" -> new ShellOptions(shell.state).shopt(arguments);
                            case "hash" -> operands.isEmpty() ? ExitStatus.TRUE : locate(first);
                            case "enable",
                                    "compgen",
                                    "compopt",
                                    "caller",
                                    "bind",
                                    "dirs",
                                    "history",
                                    "fc",
                                    "fg",
                                    "bg",
                                    "help" -> {
                                shell.print(shell.transcript.unknown(""));
                                yield ExitStatus.UNKNOWN;
                            }
                            case "export", "declare", "typeset", "local", "readonly" ->
                                shell.assignments.declare(
                                        words.stream().map(Word::plain).toList());
                            case "false" -> ExitStatus.FALSE;
                            case "test", "[" ->
                                new Conditions(shell, false)
                                        .test(
                                                words.get(0).equals("[") && !arguments.isEmpty()
                                                        ? arguments.subList(0, arguments.size() - 1)
                                                        : arguments);
                            case "cd", "pushd" ->
                                cd(
                                        operands.isEmpty() ? shell.expansion.text(Expansion.word("~")) : first,
                                        words.get(0).equals("pushd"));
                            case "popd" -> popd();
                            case "set" -> new ShellOptions(shell.state).set(arguments);
                            case "shift" -> shift(first.isEmpty() ? "1" : first);
                            case "unset", "unsetenv" ->
                                each(
                                        operands,
                                        arguments.contains("-f")
                                                ? shell.state.functions::remove
                                                : name -> shell.state.set(name, List.of(), shell.transcript));
                            case "setenv" ->
                                each(operands.subList(0, Math.min(1, operands.size())), name -> {
                                    shell.state.exported.add(name);
                                    shell.set(name, String.join(" ", operands.subList(1, operands.size())));
                                });
                            case "read", "getopts", "mapfile", "readarray" -> {
                                if (words.get(0).equals("getopts")
                                        && operands.size() == 2
                                        && shell.expansion.value("@").isEmpty()) {
                                    shell.set("OPTIND", "1");
                                    yield ExitStatus.FALSE;
                                }
                                operands.stream()
                                        .filter(name -> name.matches("\\w+"))
                                        .forEach(name -> shell.set(
                                                name, shell.transcript.unknown("what " + words.get(0) + " gets")));
                                yield ExitStatus.UNKNOWN;
                            }
                            case "let" -> shell.assignments.calculate(String.join(" ", arguments));
                            case "alias" ->
                                each(
                                        operands.stream()
                                                .filter(word -> word.contains("="))
                                                .toList(),
                                        alias -> shell.set("alias " + alias.split("=", 2)[0], alias.split("=", 2)[1]));
                            case "unalias" -> each(operands, name -> shell.state.locals.remove("alias " + name));
                            case "break" -> shell.branches.leaveLoops(ShellState.Flow.BREAK, first);
                            case "continue" -> shell.branches.leaveLoops(ShellState.Flow.CONTINUE, first);
                            case "return" ->
                                shell.branches.canReturn() ? leave(ShellState.Flow.RETURN, first) : ExitStatus.FALSE;
                            case "exit", "logout" -> exit(first);
                            case "source", "." -> new Sourcing(shell).source(arguments, text);
                            case "eval" -> new Sourcing(shell).eval(String.join(" ", arguments), text);
                            case "builtin", "command" ->
                                arguments.contains("-v") || arguments.contains("-V") || operands.isEmpty()
                                        ? locate(first)
                                        : shell.command(operands, text);
                            case "type", "which" -> locate(first);
                            case "echo" -> echo(arguments);
                            case "printf" -> printf(arguments);
                            case "pwd" ->
                                shell.print(
                                        arguments.contains("-P")
                                                ? real(".")
                                                : shell.environment().cwd());
                            default -> utility(words, operands);
                        })
                .or(() -> new Activations(shell).run(words, text));
    }

    private @Nullable ExitStatus utility(List<String> words, List<String> operands) {
        String first = operands.isEmpty() ? "" : operands.get(0);
        String path = Tokens.withoutTrailingSlashes(first);
        String options = String.join(" ", words.subList(1, words.size() - operands.size()));
        String answer =
                switch (words.get(0).replaceFirst("^(/usr)?/bin/", "")
                        + (options.matches("(--)?") ? "" : " " + options.replace(" --", ""))) {
                    case "dirname" -> Unknown.isIn(path) ? path : PosixPath.parent(path);
                    case "basename" ->
                        PosixPath.name(path)
                                .replaceFirst(operands.size() == 2 ? Pattern.quote(operands.get(1)) + "$" : "$", "");
                    case "realpath", "readlink -f", "readlink -e", "readlink -m" -> real(first);
                    case "uname", "uname -s" -> "Linux";
                    case "whoami", "id -un" -> shell.expansion.joined("USER");
                    case "seq" ->
                        String.join(" ", operands).matches("\\d{1,4}( \\d{1,4})?")
                                ? IntStream.rangeClosed(
                                                operands.size() == 1 ? 1 : Integer.parseInt(first),
                                                Integer.parseInt(operands.get(operands.size() - 1)))
                                        .mapToObj(String::valueOf)
                                        .collect(Collectors.joining("\n"))
                                : null;
                    default -> null;
                };
        // Typed alone, it is the program that is asked about.
        return answer == null || !shell.branches.isTested() ? null : shell.print(answer + "\n");
    }

    private String real(String name) {
        String path = shell.environment().absolute(name);
        Sysroot root = shell.environment().root();
        return Unknown.isIn(path) ? path : root.folder(path).map(Folder::path).orElseGet(() -> root.endOfLinks(path));
    }

    private static ExitStatus each(List<String> names, Consumer<String> action) {
        names.forEach(action);
        return ExitStatus.TRUE;
    }

    private ExitStatus cd(String folder, boolean remembers) {
        Environment before = shell.environment();
        String named = folder.equals("-") ? shell.expansion.joined("OLDPWD") : folder;
        String path = Unknown.isIn(before.absolute(named))
                ? before.absolute(named)
                : PosixPath.normalize(before.absolute(named));
        if (!Unknown.isIn(path) && before.root().lacks(path) && !shell.transcript.made.mayHold(path)) {
            return shell.faults.fail(Transcript.Reason.FOLDER, path, "there is no folder " + path);
        }
        shell.set("OLDPWD", before.cwd());
        if (remembers) {
            shell.state.locals.merge(
                    "-folders",
                    List.of(before.cwd()),
                    (earlier, last) ->
                            Stream.concat(last.stream(), earlier.stream()).toList());
        }
        shell.change(now -> now.in(path));
        return ExitStatus.TRUE;
    }

    private ExitStatus popd() {
        List<String> folders = shell.state.get("-folders").orElse(List.of());
        shell.state.locals.put("-folders", folders.stream().skip(1).toList());
        return folders.isEmpty() ? ExitStatus.FALSE : cd(folders.get(0), false);
    }

    private ExitStatus shift(String count) {
        List<String> arguments = shell.state.get("@").orElse(List.of());
        if (count.matches("\\d{1,9}")) {
            shell.state.locals.put(
                    "@", arguments.stream().skip(Integer.parseInt(count)).toList());
        } else {
            shell.withUnknownArguments();
        }
        return ExitStatus.TRUE;
    }

    /** {@code $?} is 1 after {@code FALSE}, so any other code is unknown. */
    private ExitStatus leave(ShellState.Flow flow, String code) {
        shell.state.flow = flow;
        return code.isEmpty()
                ? shell.state.last
                : code.matches("[01]") ? ExitStatus.of(code.equals("0")) : ExitStatus.UNKNOWN;
    }

    private ExitStatus exit(String code) {
        shell.transcript.noteExit();
        return code.matches("-?[1-9]\\d*")
                ? shell.faults.giveUp("the script gives up here")
                : leave(ShellState.Flow.EXIT, code);
    }

    private ExitStatus locate(String name) {
        Environment environment = shell.environment();
        if (shell.state.functions.containsKey(name) || name.matches("module|ml|cd|echo|source")) {
            return shell.print(name + "\n");
        }
        Optional<String> path =
                environment.find(name).filter(found -> !environment.root().lacks(found));
        if (environment.unknownOnWayTo(name).isPresent()
                || path.filter(found -> environment.root().file(found).isEmpty())
                        .isPresent()) {
            return ExitStatus.UNKNOWN;
        }
        return path.map(found -> shell.print(found + "\n")).orElse(ExitStatus.FALSE);
    }

    private ExitStatus echo(List<String> arguments) {
        List<String> options =
                arguments.stream().takeWhile(word -> word.matches("-[neE]+")).toList();
        String letters = String.join("", options);
        String text = String.join(" ", arguments.subList(options.size(), arguments.size()));
        return shell.print(
                (letters.contains("e") ? text.replace("\\n", "\n") : text) + (letters.contains("n") ? "" : "\n"));
    }

    private ExitStatus printf(List<String> arguments) {
        boolean assigns = arguments.size() > 2 && arguments.get(0).equals("-v");
        List<String> words = arguments.subList(assigns ? 2 : 0, arguments.size());
        boolean isPlain = words.size() == 2 && words.get(0).matches("%s(\\\\n)?");
        String text = isPlain ? words.get(1) : shell.transcript.unknown(assigns ? "what printf gives" : "");
        return assigns ? each(arguments.subList(1, 2), name -> shell.set(name, text)) : shell.print(text);
    }
}
