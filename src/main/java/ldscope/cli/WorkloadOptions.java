package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.TypedJob;
import ldscope.analysis.Workload;
import ldscope.plugin.Dlopen;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the programs do once they have started. They keep their order on the command line. */
final class WorkloadOptions {
    private final List<Dlopen> steps = new ArrayList<>();

    // picocli calls a setter each time that it meets the option, with all its values so far.
    @Option(
            names = "--dlopen",
            order = 7,
            paramLabel = "FILE",
            description = "After start-up, open this path or seek this name. Repeatable, in order.")
    void dlopen(List<String> names) {
        add(names, false);
    }

    @Option(names = "--dlopen-global", order = 52, paramLabel = "FILE", description = "As --dlopen, with RTLD_GLOBAL.")
    void dlopenGlobal(List<String> names) {
        add(names, true);
    }

    @Option(
            names = "--import",
            order = 6,
            paramLabel = "NAME",
            description = "Have Python or R import these. Repeatable, in order, or with commas.")
    void imports(List<String> lists) {
        if (lists != null && !lists.isEmpty()) {
            steps.addAll(Workload.importing(lists.get(lists.size() - 1)));
        }
    }

    @Option(
            names = "--job",
            order = 5,
            paramLabel = "LINE",
            description = "Examine a command line, such as 'mpirun -n 2 ./app'. Nothing is run.")
    private @Nullable String job;

    private void add(List<String> names, boolean global) {
        if (names != null && !names.isEmpty()) {
            steps.add(Dlopen.named(names.get(names.size() - 1), global));
        }
    }

    Workload workload() {
        return new Workload(steps, Optional.ofNullable(job).map(TypedJob::of));
    }
}
