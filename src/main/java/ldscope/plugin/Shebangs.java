package ldscope.plugin;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.shell.Environment;
import ldscope.shell.Expansion;
import ldscope.shell.ShellReader;
import ldscope.shell.Starter;
import ldscope.shell.Word;
import ldscope.sysroot.Folder;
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
            if (found instanceof Lookup.Absent) {
                return new Exec.Fails(
                        name.endsWith("\r") ? Exec.Reason.CARRIAGE_RETURN : Exec.Reason.NOT_FOUND, name, scriptPath);
            } else if (found instanceof RootFile file && file.elf().isPresent()) {
                return new Exec.Starts(launch(path, file, words, scriptPath));
            }
            Optional<Script> script = found instanceof RootFile file ? Script.of(file) : Optional.empty();
            List<String> interpreter =
                    script.map(lines -> interpreter(path, lines)).orElse(List.of());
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
        Launch launch =
                new Launch(path, "", environment, script.isEmpty() ? List.of() : List.of(Dlopen.script(script)));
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
        return words.size() == 2 && PosixPath.name(words.get(0)).equals("env") ? afterEnv(words.get(1)) : words;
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
        Expansion expansion = new Expansion(environment, new HashSet<>());
        do {
            environment = environment.after(Starter.take(words).orElseThrow().step(expansion));
        } while (!words.isEmpty() && words.getFirst().matches("(?s)[A-Za-z_]\\w*=.*"));
        return List.copyOf(words);
    }
}
