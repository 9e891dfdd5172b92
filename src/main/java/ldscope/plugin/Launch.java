package ldscope.plugin;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.shell.Environment;
import ldscope.shell.ScriptLine;
import ldscope.shell.Transcript;

/**
 * A process that is known to start, with an environment and steps of its own. One program may start many times.
 *
 * @param path the absolute path by which its program is reached
 * @param role what it is in its job, such as "launcher" or "4 processes"; may be empty
 *
 * @param steps taken in order, once it has started
 * @param observation if it was seen in a real run, whose steps then come first
 * @param lines the line of each script that leads to it, outermost first
 */
@Internal
public record Launch(
        String path,
        String role,
        Environment environment,
        List<Dlopen> steps,
        Optional<Observation> observation,
        List<ScriptLine> lines) {
    /** The role of a shell, a wrapper, or a command such as {@code date}. Beside other programs it is shown only if it fails. */
    public static final String UTILITY = "utility";
    /** What stops or misleads a command, though all of its libraries load. */
    public sealed interface Fault {}

    public record CannotStart(Exec.Fails failure) implements Fault {}

    public record Failed(Transcript.Failure failure) implements Fault {}

    public record LacksHelper(String launcher, String path) implements Fault {}

    /** The launcher does not pass on {@code PATH}, and is given a program's bare name. */
    public record LacksPath(String launcher, String program) implements Fault {}

    /** The line gives a variable a value, and the launcher keeps the caller's. */
    public record Overruled(String launcher, String variable) implements Fault {}

    /** An option of the other MPI's launcher. */
    public record ForeignOption(String launcher, String option, String ofMpi) implements Fault {}

    public Launch {

        steps = List.copyOf(steps);
    }

    public Launch(String path, String role, Environment environment, List<Dlopen> steps) {
        this(path, role, environment, steps, Optional.empty(), List.of());
    }

    public Launch at(List<ScriptLine> where, Environment given) {
        return new Launch(path, role, given, steps, observation, where);
    }

    /** That of the outermost script, which starts it. */
    public OptionalInt line() {
        return ScriptLine.lineOf(lines);
    }

    /** In a role, and with further steps after its own. */
    public Launch as(String other, List<Dlopen> further) {
        return new Launch(
                path,
                other,
                environment,
                Stream.concat(steps.stream(), further.stream()).toList(),
                observation,
                lines);
    }

    /** Whether the two would be the same process, whatever steps made their environments. */
    public boolean isLike(Launch other) {
        return path.equals(other.path)
                && role.equals(other.role)
                && steps.equals(other.steps)
                && environment.root() == other.environment.root()
                && environment.cwd().equals(other.environment.cwd())
                && environment.variables().equals(other.environment.variables());
    }
}
