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

    /**
     * The {@code command} that is started inside may be a launcher, a wrapper or a script.
     *
     * @param gaps a clause for each part of the container that could not be followed
     * @param notChecked what was left out, and does not stand in the way of a verdict
     */
    record Entered(Environment inside, List<String> command, List<String> gaps, List<String> notChecked) {
        public Entered(Environment inside, List<String> command) {
            this(inside, command, List.of(), List.of());
        }
    }
}
