package ldscope.plugin.python;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.sysroot.Script;

/** What Python's own command line has it import. */
final class PythonArguments {
    /** Flags may be run together, and the last may take a value, in the same word or the next. */
    private static final Pattern OPTION = Pattern.compile("-([a-zA-Z&&[^cmWX]]*+)(?:([cmWX])(.*))?", Pattern.DOTALL);

    private PythonArguments() {}

    /** With the steps that these arguments lead to, and without the variables that they switch off. */
    static Launch apply(Launch python, List<String> arguments) {
        Environment environment = python.environment();
        List<Dlopen> steps = new ArrayList<>();
        Deque<String> words = new ArrayDeque<>(arguments);
        while (!words.isEmpty()) {
            String word = words.pop();
            Matcher option = OPTION.matcher(word);
            if (!word.startsWith("-")) {
                steps.add(Dlopen.script(environment.absolute(word)));
                break;
            } else if (!option.matches()) {
                continue;
            }
            if (option.group(1).matches(".*[EI].*")) {
                environment = environment.keeping(name -> !name.startsWith("PYTHON"));
            }
            if (option.group(1).matches(".*[sI].*")) {
                environment = environment.with("PYTHONNOUSERSITE", "1");
            }
            String letter = Objects.requireNonNullElse(option.group(2), "");
            String value = letter.isEmpty()
                    ? ""
                    : option.group(3).isEmpty() && !words.isEmpty() ? words.pop() : option.group(3);
            if (letter.equals("c")) {
                ImportStatement.in(Script.of(value.strip().replaceAll("; *", "\n")), "")
                        .forEach(statement -> steps.add(Dlopen.importing(statement.module())));
                break;
            } else if (letter.equals("m")) {
                steps.add(Dlopen.importing(value));
                // Modules such as mpi4py and cProfile go on to run a script.
                words.stream()
                        .filter(next -> next.endsWith(".py"))
                        .limit(1)
                        .forEach(script ->
                                steps.add(Dlopen.script(python.environment().absolute(script))));
                break;
            }
        }
        return new Launch(python.path(), python.role(), environment, steps);
    }
}
