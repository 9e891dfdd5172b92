package ldscope.trace;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What the kernel showed of a process while it ran. One without a pid is only a guess at a working directory.
 *
 * @param alike the other processes that did the same
 * @param name its {@code argv[0]}, by which the log calls it; empty if no log does
 * @param program the real path
 * @param env the variables that bear on loading
 * @param mapped its program and libraries
 * @param whole whether those are all that it ever mapped, in order; else they are what a look at {@code /proc} found
 * @param guessed whether it ended too soon to be looked at, so that its folder and variables are its parent's
 * @param elsewhere whether it ran in another root, as in a container
 */
public record Sighting(
        String pid,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> alike,
        String name,
        String program,
        String cwd,
        Map<String, String> env,
        List<Mapped> mapped,
        boolean whole,
        boolean guessed,
        boolean elsewhere) {
    /**
     * A mapped file. It may be neither relocated nor undone, since not every file shows which.
     *
     * @param unlinked deleted, or another was put in its place
     * @param undone never relocated, so its load failed
     */
    public record Mapped(String path, boolean unlinked, boolean relocated, boolean undone) {}

    /** Of one process, as it is now. */
    public static Sighting of(String pid, String program, String cwd, Map<String, String> env, List<Mapped> mapped) {
        return new Sighting(pid, List.of(), "", program, cwd, env, mapped, false, false, false);
    }

    Sighting settled() {
        return new Sighting(pid, alike, name, program, cwd, env, mapped, whole, false, elsewhere);
    }

    List<String> pids() {
        return Stream.concat(Stream.of(pid), alike.stream()).toList();
    }

    Sighting map(UnaryOperator<String> text) {
        Map<String, String> variables = new TreeMap<>(env);
        variables.replaceAll((variable, value) -> text.apply(value));
        return new Sighting(
                pid,
                alike,
                text.apply(name),
                text.apply(program),
                text.apply(cwd),
                variables,
                mapped.stream()
                        .map(file ->
                                new Mapped(text.apply(file.path()), file.unlinked(), file.relocated(), file.undone()))
                        .toList(),
                whole,
                guessed,
                elsewhere);
    }
}
