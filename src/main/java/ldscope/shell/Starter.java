package ldscope.shell;

import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import ldscope.catalogue.Starters.Effect;
import ldscope.sysroot.PosixPath;

/**
 * What stands before a program in its line: a launcher, a wrapper such as {@code env}, or an assignment.
 *
 * @param word empty for the shell's own {@code NAME=VALUE}
 */
public record Starter(String word, boolean launches, List<Option> options) {
    private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*=.*", Pattern.DOTALL);

    /** Takes one off the front of the words, if they begin with one. */
    public static Optional<Starter> take(Deque<String> words, Predicate<String> isProgram) {
        if (words.isEmpty()) {
            return Optional.empty();
        } else if (ASSIGNMENT.matcher(words.getFirst()).matches()) {
            return Optional.of(new Starter(
                    "",
                    false,
                    List.of(new Option("", Effect.SET, List.of(words.pop().split("=", 2)), Set.of()))));
        }
        return Syntax.at(words).map(syntax -> {
            String word = words.pop();
            return new Starter(word, syntax.launches(), syntax.take(word, words, isProgram));
        });
    }

    public EnvironmentStep step(List<ScriptLine> lines) {
        return new OptionStep(
                !word.isEmpty()
                        ? PosixPath.name(word)
                        : lines.isEmpty()
                                ? "the job's line"
                                : lines.get(lines.size() - 1).toString(),
                options,
                ScriptLine.lineOf(lines));
    }

    public Starter only(Effect effect) {
        return new Starter(
                word,
                launches,
                options.stream().filter(option -> option.effect() == effect).toList());
    }
}
