package ldscope.modules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;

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

    /** What its commands load, as typed. */
    public List<String> names() {
        return commands.stream()
                .filter(History::isLoad)
                .flatMap(command -> command.stream().skip(1))
                .filter(word -> !word.startsWith("-"))
                .toList();
    }

    /** With the load of one module moved to just before that of another; empty unless it has both, the other way round. */
    Optional<History> moving(String module, String before) {
        List<List<String>> moved = new ArrayList<>();
        commands.forEach(command -> moved.add(new ArrayList<>(command)));
        int[] from = lastLoad(module);
        int[] to = lastLoad(before);
        if (to.length == 0 || Arrays.compare(from, to) <= 0) {
            return Optional.empty();
        }
        moved.get(to[0]).add(to[1], moved.get(from[0]).remove(from[1]));
        moved.removeIf(command -> isLoad(command) && command.size() == 1);
        return Optional.of(new History(moved));
    }

    /** The index of the command, and of the word in it; neither if no command loads the module. */
    private int[] lastLoad(String module) {
        int[] found = {};
        for (int at = 0; at < commands.size(); at++) {
            for (int word = 1; word < commands.get(at).size(); word++) {
                if (isLoad(commands.get(at))
                        && Modulefile.means(commands.get(at).get(word), module)) {
                    found = new int[] {at, word};
                }
            }
        }
        return found;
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
    private static boolean isLoad(List<String> command) {
        return Set.of("load", "add").contains(command.get(0));
    }
}
