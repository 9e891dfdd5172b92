package ldscope.shell;

import java.util.Optional;
import java.util.function.Function;

/**
 * What a shell reaches besides files.
 *
 * @param caller a variable of the user's own shell, for the names that a source does not keep
 * @param setup executes a script's set-up, if the user allows that
 */
public record ShellContext(
        Modules modules, Containers containers, Function<String, Optional<String>> caller, Optional<Setup> setup) {
    public static final ShellContext NONE =
            new ShellContext(Modules.NONE, Containers.NONE, name -> Optional.empty(), Optional.empty());

    /** Has a real shell execute some code. */
    public interface Setup {
        /** With the variables and the folder that the code leaves. A {@link Refusal} says why it did not come to its end. */
        Environment run(String code, Environment before);
    }
}
