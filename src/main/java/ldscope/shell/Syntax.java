package ldscope.shell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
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

    /** That of the command which the words begin with, unless it is told to do something other than start a program. */
    public static Optional<Syntax> at(Deque<String> words) {
        String verb = words.stream().skip(1).findFirst().orElse("");
        return of(words.getFirst())
                .filter(syntax -> syntax.first().verbs().isEmpty()
                        || syntax.first().verbs().contains(verb));
    }

    public Starters.Syntax first() {
        return sections.get(0);
    }

    /** Where two of them give one option different meanings, those that pass this test count. */
    public Syntax preferring(Predicate<Starters.Syntax> own) {
        return new Syntax(sections.stream()
                .sorted(Comparator.comparing(section -> !own.test(section)))
                .toList());
    }

    /** Whether it starts ranks, and is no mere wrapper. */
    public boolean launches() {
        return first().launches() || isOfKnownLauncher();
    }

    /** Whether the catalogue can tell which launcher the program behind it is. */
    public boolean isOfKnownLauncher() {
        return Starters.LAUNCHERS.stream()
                .anyMatch(launcher -> sections.stream()
                        .map(Starters.Syntax::name)
                        .anyMatch(name -> name.equals(launcher.name()) || name.equals(launcher.mpi())));
    }

    /**
     * Takes the options and operands off the front of the words.
     *
     * @param isProgram for a loose syntax, tells the program from the value of an option that is not listed
     */
    public List<Option> take(String command, Deque<String> words, Predicate<String> isProgram) {
        if (first().verbs().contains(Objects.requireNonNullElse(words.peek(), ""))) {
            words.pop();
        }
        List<Option> options = new ArrayList<>();
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String word = words.pop();
            if (word.equals("--")) {
                break;
            }
            options.add(option(PosixPath.name(command), word.equals("-") ? "-i" : word, words, isProgram));
        }
        if (sections.get(0).hasOperand()) {
            words.poll();
        }
        return options;
    }

    private Option option(String command, String word, Deque<String> words, Predicate<String> isProgram) {
        boolean isShort = sections.get(0).getopt() && word.length() > 2 && word.charAt(1) != '-';
        String[] parts = isShort ? new String[] {word.substring(0, 2), word.substring(2)} : word.split("=", 2);
        String name = parts[0].replaceFirst("^--?", "");
        Effect effect = all().flatMap(section -> Stream.of(Effect.values()).filter(one -> section.has(one, name)))
                .findFirst()
                .orElse(Effect.UNKNOWN);
        if (effect == Effect.OPTIONAL || (effect == Effect.UNKNOWN && first().loose())) {
            boolean hasValue = effect == Effect.UNKNOWN
                    && parts.length == 1
                    && words.size() > 1
                    && !words.getFirst().startsWith("-")
                    && !isProgram.test(words.getFirst());
            return new Option(
                    parts[0], Effect.FLAGS, hasValue ? List.of(words.pop()) : List.of(), having(effect, name));
        } else if (effect == Effect.UNKNOWN && (parts.length == 1 || isShort)) {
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
        return all().filter(section -> section.has(effect, name))
                .map(Starters.Syntax::name)
                .collect(Collectors.toSet());
    }

    private Stream<Starters.Syntax> all() {
        return Stream.concat(
                sections.stream(),
                Starters.SYNTAXES.stream().filter(other -> other.name().equals(first().like())));
    }
}
