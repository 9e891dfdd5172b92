package ldscope.plugin.python;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.Unknown;
import ldscope.sysroot.Script;

/** What Python's own command line has it import. */
final class PythonArguments {
    /** Flags may be run together, and the last may take a value, in the same word or the next. */
    private static final Pattern OPTION = Pattern.compile("-([a-zA-Z&&[^cmWX]]*+)(?:([cmWX])(.*))?", Pattern.DOTALL);

    /** Two options have no variable of their own in every release, so they pass to the search under these names. */
    static final String SAFE_PATH = "python -P";

    static final String NO_SITE = "python -S";

    private PythonArguments() {}

    /** With the steps that these arguments lead to, and without the variables that they switch off. */
    static Launch apply(Launch python, List<String> arguments) {
        Environment environment = python.environment();
        List<Dlopen> steps = new ArrayList<>();
        StringBuilder flags = new StringBuilder();
        Deque<String> words = new ArrayDeque<>(arguments);
        while (!words.isEmpty()) {
            String word = words.pop();
            Matcher option = OPTION.matcher(word);
            if (word.equals("-")) {
                break;
            } else if (!word.startsWith("-")) {
                String script = environment.absolute(word);
                steps.add(Dlopen.script(
                        environment.root().folder(script).isPresent() ? script + "/__main__.py" : script));
                break;
            } else if (!option.matches()) {
                continue;
            }
            flags.append(option.group(1));
            String letter = Objects.requireNonNullElse(option.group(2), "");
            String value = letter.isEmpty()
                    ? ""
                    : option.group(3).isEmpty() && !words.isEmpty() ? words.pop() : option.group(3);
            if (letter.equals("c")) {
                ImportStatement.in(Script.of(value.strip().replaceAll("; *", "\n")), "", true).stream()
                        .filter(statement -> statement.when() == ImportStatement.When.ALWAYS)
                        .forEach(statement -> steps.add(Dlopen.importing(statement.text())));
                // Code, or a module's name, that only running the shell would give.
                Stream.of(value.strip().split("(?:^|[;\n])\\s*(?:import |from )?"))
                        .filter(code -> code.startsWith("@") && Unknown.isIn(code))
                        .forEach(code -> steps.add(Dlopen.importing(code)));
                break;
            } else if (letter.equals("m")) {
                steps.addAll(List.of(Dlopen.importing(value), Dlopen.importing(value + ".__main__")));
                // Modules such as mpi4py and cProfile go on to run a script.
                words.stream()
                        .filter(next -> next.endsWith(".py")
                                && !python.environment()
                                        .root()
                                        .lacks(python.environment().absolute(next)))
                        .limit(1)
                        .forEach(script ->
                                steps.add(Dlopen.script(python.environment().absolute(script))));
                break;
            }
        }
        if (flags.toString().matches(".*[EI].*")) {
            environment = environment.keeping(name -> !name.startsWith("PYTHON"));
        }
        for (Map.Entry<String, String> option : Map.of("[sI]", "PYTHONNOUSERSITE", "[PI]", SAFE_PATH, "S", NO_SITE)
                .entrySet()) {
            environment = flags.toString().matches(".*" + option.getKey() + ".*")
                    ? environment.with(option.getValue(), "1")
                    : environment;
        }
        return new Launch(python.path(), python.role(), environment, steps);
    }
}
