package ldscope.modules;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
import ldscope.sysroot.LoaderVariables;

/** The module commands that a shell has run, each as the words after {@code module}. It tells one state of the modules from another. */
public record History(List<List<String>> commands) {
    public static final History NONE = new History(List.of());

    /** Where an {@link Environment} carries it. */
    private static final String VARIABLE = "__LDSCOPE_MODULES";

    public static History of(Environment environment) {
        return new History(Tokens.words(environment.variable(VARIABLE), "\n").stream()
                .map(line -> Tokens.words(line, "\t"))
                .toList());
    }

    Environment noteIn(Environment environment) {
        return environment.with(
                VARIABLE,
                commands.stream().map(words -> String.join("\t", words)).collect(Collectors.joining("\n")));
    }

    public History then(List<String> command) {
        return new History(Stream.concat(commands.stream(), Stream.of(List.copyOf(command)))
                .toList());
    }

    /** After one {@code load} of all these, if there are any. */
    public History loading(List<String> names) {
        return names.isEmpty()
                ? this
                : then(Stream.concat(Stream.of("load"), names.stream()).toList());
    }

    /** After a {@code load} of each in turn. */
    public History loadingEach(List<String> names) {
        History history = this;
        for (String name : names) {
            history = history.loading(List.of(name));
        }
        return history;
    }

    public boolean isEmpty() {
        return commands.isEmpty();
    }

    /** Without its last command. */
    public History before() {
        return new History(commands.subList(0, commands.size() - 1));
    }

    public List<String> last() {
        return commands.get(commands.size() - 1);
    }

    /** Whether a command loads the modules that follow its first word. */
    public static boolean isLoad(List<String> command) {
        return Set.of("load", "add").contains(command.get(0));
    }

    /** Whether modules add entries to a variable, and do not set it whole. */
    static boolean isList(String variable) {
        return variable.endsWith("PATH") || variable.endsWith("PREFIXES") || variable.equals(LoaderVariables.PRELOAD);
    }
}
