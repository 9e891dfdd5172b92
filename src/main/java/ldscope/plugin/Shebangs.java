package ldscope.plugin;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.shell.Environment;
import ldscope.shell.Shell;
import ldscope.shell.ShellReader;
import ldscope.shell.Starter;
import ldscope.shell.Word;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;

/** Follows one command from script to interpreter, as the kernel and {@code env} do. */
final class Shebangs {
    /** The kernel's limit, and one more each for {@code env} and the program. */
    private static final int MOST_HOPS = 7;

    private Environment environment;

    Shebangs(Environment environment) {
        this.environment = environment;
    }

    Exec follow(List<String> command) {
        List<String> words = new ArrayList<>(command);
        String scriptPath = "";
        for (int hop = 0; hop < MOST_HOPS; hop++) {
            String name = words.remove(0);
            String path = environment.find(name).orElse("");
            Lookup found =
                    path.isEmpty() ? Lookup.Absent.ENOENT : environment.root().lookup(path);
            Optional<String> behind =
                    found instanceof RootFile front ? Languages.behind(front, environment) : Optional.empty();
            if (behind.isPresent()) {
                words.add(0, behind.get());
                scriptPath = path;
                continue;
            } else if (found instanceof Lookup.Absent) {
                return new Exec.Fails(
                        name.endsWith("\r") ? Exec.Reason.CARRIAGE_RETURN : Exec.Reason.NOT_FOUND, name, scriptPath);
            } else if (found instanceof RootFile file && file.elf().isPresent()) {
                return new Exec.Starts(launch(path, file, words, scriptPath), List.copyOf(words));
            }
            Optional<Script> script = found instanceof RootFile file ? Script.of(file) : Optional.empty();
            if (script.flatMap(Script::head)
                    .filter(head -> head.text().startsWith("\ufeff"))
                    .isPresent()) {
                return new Exec.Fails(Exec.Reason.BYTE_ORDER_MARK, path, "");
            }
            List<String> interpreter =
                    script.map(lines -> interpreter(path, lines)).orElse(List.of());
            if (interpreter.isEmpty() && found instanceof RootFile file && isForShell(file)) {
                interpreter = List.of(environment.root().lacks("/bin/bash") ? "/bin/sh" : "/bin/bash");
            }
            if (interpreter.isEmpty() || !(found instanceof RootFile file)) {
                return new Exec.Fails(
                        script.isEmpty() && !(found instanceof Folder) ? Exec.Reason.UNSEEN : Exec.Reason.NO_PROGRAM,
                        name,
                        scriptPath);
            }
            words.add(0, path);
            words.addAll(0, interpreter);
            scriptPath = file.path();
        }
        return new Exec.Fails(Exec.Reason.NO_PROGRAM, command.get(0), "");
    }

    private Launch launch(String path, RootFile program, List<String> arguments, String script) {
        Stream<String> scripts = !script.isEmpty()
                ? Stream.of(script)
                : arguments.stream()
                        .filter(word -> Glob.matchesAny(Starters.COMMANDS.interpreters(), PosixPath.name(path))
                                && word.matches("[^-\\s]\\S*")
                                && Glob.matchesAny(Starters.COMMANDS.sources(), PosixPath.name(word)))
                        .limit(1)
                        .map(environment::absolute);
        Launch launch =
                new Launch(path, "", environment, scripts.map(Dlopen::script).toList());
        return Languages.runBy(program)
                .map(language -> language.withArguments(launch, arguments))
                .orElse(launch);
    }

    /** The words that go in front of a script's path; none if it is no script. */
    private List<String> interpreter(String path, Script script) {
        String head = script.head().map(Script.Line::text).orElse("");
        Optional<String> implied = Languages.interpreterOf(path, head, environment);
        if (implied.isPresent() || head.isEmpty()) {
            return implied.stream().toList();
        }
        // The kernel splits the line once, and only at blanks: a carriage return stays.
        List<String> words = Stream.of(head.split("\n")[0]
                        .replaceAll("^#![ \t]*+|(?<![ \t])[ \t]++\\z", "")
                        .split("[ \t]+", 2))
                .filter(word -> !word.isEmpty())
                .toList();
        if (words.size() == 2 && words.get(0).endsWith("/env")) {
            return afterEnv(words.get(1));
        }
        // Nor does it search PATH: a bare name is a file in the working directory.
        return Stream.concat(
                        words.stream().limit(1).map(name -> name.contains("/") ? name : "./" + name),
                        words.stream().skip(1))
                .toList();
    }

    /** Only with {@code -S} does {@code env} split its one argument. */
    private List<String> afterEnv(String argument) {
        if (!argument.startsWith("-S")) {
            return List.of(argument);
        }
        Deque<String> words = new ArrayDeque<>(List.of("env"));
        for (ShellReader.Token token : ShellReader.tokens(argument.substring(2))) {
            if (token instanceof Word word) {
                words.add(word.expand(parameter -> parameter.source().contains("{")
                        ? environment.variable(parameter.name())
                        : parameter.source()));
            }
        }

        do {
            environment = environment.after(
                    Starter.take(words, word -> true).orElseThrow().step(List.of()));
        } while (!words.isEmpty() && words.getFirst().matches("(?s)[A-Za-z_]\\w*=.*"));
        return List.copyOf(words);
    }

    /** With no {@code #!} line, a shell or a scheduler runs it as its own code. */
    static boolean isForShell(RootFile file) {
        return file.size() > 0
                && (file.name().matches(".*\\.(sh|bash|sbatch|slurm|sl|pbs|lsf|job)")
                        || Shell.text(file)
                                .filter(text -> Pattern.compile("(?m)^#(SBATCH|PBS|BSUB) ")
                                        .matcher(text)
                                        .find())
                                .isPresent());
    }
}
