package ldscope.analysis;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Host;
import ldscope.plugin.job.JobLine;
import ldscope.sysroot.Refusal;

/**
 * What the examined programs are said to do once they have started.
 *
 * @param steps taken in order by each of them
 * @param job starts further processes, each with its own environment
 */
@Internal
public record Workload(List<Dlopen> steps, Optional<TypedJob> job) {
    public static final Workload NONE = new Workload(List.of());

    public Workload {
        steps = List.copyOf(steps);
    }

    public Workload(List<Dlopen> steps) {
        this(steps, Optional.empty());
    }

    public Workload(List<Dlopen> steps, TypedJob job) {
        this(steps, Optional.of(job));
    }
    /** The names and paths that it opens. */
    public List<String> opened() {
        return steps.stream().map(Dlopen::name).toList();
    }

    /** The steps for a list such as {@code numpy, scipy.linalg}. */
    public static List<Dlopen> importing(String list) {
        List<String> names = Host.split(list, "[,\\s]");
        if (names.isEmpty()
                || !names.stream()
                        .allMatch(
                                name -> Stream.of(name.split("\\.", -1)).allMatch(word -> word.matches("(?U)\\w+")))) {
            throw new Refusal("--import '" + list
                    + "': give names as an import statement has them, such as sklearn or scipy.linalg");
        }
        return names.stream().map(Dlopen::importing).toList();
    }

    public boolean importsByName() {
        return steps.stream().anyMatch(step -> step.cause() == Dlopen.Cause.IMPORT);
    }
    /** With every name and path rewritten, as for a redaction. */
    public Workload map(UnaryOperator<String> text) {
        return new Workload(
                steps.stream()
                        .map(step -> step.withName(text.apply(step.name())))
                        .toList(),
                job.map(typed -> new TypedJob(new JobLine(text.apply(typed.text())))));
    }
}
