package ldscope.shell;

import java.util.List;
import java.util.Optional;

/** The container runtimes, as a job's line or a script reaches them. */
public interface Containers {
    Containers NONE = (words, before) -> Optional.empty();

    /**
     * Empty unless the command enters a container. A {@link Refusal} says why one cannot be followed.
     *
     * @param words expanded, from the runtime's name on, such as {@code apptainer exec --nv app.sif solver}
     */
    Optional<Entered> enter(List<String> words, Environment before);

    /** The {@code command} that is started inside may be a launcher, a wrapper or a script. */
    record Entered(Environment inside, List<String> command) {}
}
