package ldscope.shell;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** The options of a command that starts another. Whose {@code mpirun} it is shows only on disk, so that has both MPIs' options. */
public record Syntax(List<Starters.Syntax> sections) {

    public static Optional<Syntax> of(String command) {
        List<Starters.Syntax> sections = Starters.SYNTAXES.stream()
                .filter(section -> Glob.matchesAny(section.commands(), PosixPath.name(command)))
                .toList();
        return sections.isEmpty() ? Optional.empty() : Optional.of(new Syntax(sections));
    }

    /** Whether it starts ranks, and is no mere wrapper. */
    public boolean launches() {
        return Starters.LAUNCHERS.stream()
                .anyMatch(launcher -> sections.stream()
                        .map(Starters.Syntax::name)
                        .anyMatch(name -> name.equals(launcher.name()) || name.equals(launcher.mpi())));
    }

    /** Takes the options and operands off the front of the words. */
    public List<Option> take(String command, Deque<String> words) {
        List<Option> options = new ArrayList<>();
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String word = words.pop();
            if (word.equals("--")) {
                break;
            }
            options.add(option(PosixPath.name(command), word, words));
        }
        if (sections.get(0).hasOperand()) {
            words.poll();
        }
        return options;
    }

    private Option option(String command, String word, Deque<String> words) {
        boolean isShort = sections.get(0).getopt() && word.length() > 2 && word.charAt(1) != '-';
        String[] parts = isShort ? new String[] {word.substring(0, 2), word.substring(2)} : word.split("=", 2);
        String name = parts[0].replaceFirst("^--?", "");
        Effect effect = Stream.of(Effect.values())
                .filter(one -> !having(one, name).isEmpty())
                .findFirst()
                .orElse(Effect.UNKNOWN);
        if (effect == Effect.UNKNOWN && (parts.length == 1 || isShort)) {
            throw new Refusal("cannot place " + command + "'s option " + parts[0]
                    + ", so cannot tell where the program begins: leave it out, or write it as one word, "
                    + (isShort ? "--NAME" : parts[0]) + "=VALUE");
        } else if (effect == Effect.REFUSED) {
            throw new Refusal("cannot follow " + command + "'s option " + parts[0]
                    + ": give the line that it leads to, or use 'ldscope run'");
        }
        if (parts.length == 2 && (effect.words > 0 || isShort)) {
            words.push(effect.words > 0 ? parts[1] : "-" + parts[1]);
        }
        List<String> values = new ArrayList<>();
        while (values.size() < effect.words) {
            if (words.isEmpty()) {
                throw new Refusal(command + "'s option " + parts[0] + " lacks its value");
            }
            boolean assigns = values.isEmpty() && (effect == Effect.SET || effect == Effect.SET_HERE);
            values.addAll(List.of(words.pop().split("=", assigns ? 2 : 1)));
        }
        return new Option(parts[0], effect, values, having(effect, name));
    }

    private Set<String> having(Effect effect, String name) {
        return sections.stream()
                .filter(section -> section.has(effect, name))
                .map(Starters.Syntax::name)
                .collect(Collectors.toSet());
    }
}
