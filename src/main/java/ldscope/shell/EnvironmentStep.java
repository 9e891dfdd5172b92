package ldscope.shell;

import java.util.OptionalInt;

/**
 * One step on the way from a shell to a program: a module, a line of a script, a launcher, a wrapper such as {@code env}, or a
 * container. Take it with {@link Environment#after}, which notes what it adds to each search path.
 */
public interface EnvironmentStep {
    /** What a sentence calls it, such as "mpirun". */
    String title();

    /** The line of a script that takes it, from 1. */
    default OptionalInt line() {
        return OptionalInt.empty();
    }

    Environment apply(Environment before);
}
