package ldscope.analysis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.world.Jobs;
import ldscope.analysis.world.World;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Launch;
import ldscope.plugin.job.Job;
import ldscope.plugin.job.JobLine;
import ldscope.shell.Gap;
import ldscope.source.Source;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** The processes that a job's command line would start. */
@Internal
public record TypedJob(JobLine line) {
    /** Refuses a line that no shell would take. */
    public static TypedJob of(String line) {
        return new TypedJob(JobLine.parse(line));
    }

    public static Optional<TypedJob> in(Scenario scenario) {
        return scenario.workload().job();
    }

    /** The line, as a shell would take it. */
    public String text() {
        return line.text();
    }

    /** A source with no paths of its own comes to examine the programs of the scenario's job. */
    public static Source aim(Source source, Scenario scenario) {
        if (in(scenario).isEmpty()) {
            return source;
        }
        World world = World.of(source, scenario);
        Job job = Jobs.of(world, List.of()).get(0);
        requireSense(job);
        List<Launch> shown =
                job.launches().stream().filter(launch -> !job.isAside(launch)).toList();
        return source.paths().isEmpty()
                ? source.aimedAt(
                        title(job, shown),
                        shown.stream()
                                .filter(launch -> launch.environment().root() == world.sysroot())
                                .map(Launch::path)
                                .distinct()
                                .toList())
                : source;
    }

    /** Refuses what is more likely a slip in the line than a fault of the machine, and what leaves nothing to examine. */
    private static void requireSense(Job job) {
        for (Gap gap : job.gaps()) {
            if (gap.lines().isEmpty() && gap.onward()) {
                throw new Refusal(
                        gap.why().endsWith(gap.subject()) && gap.subject().matches("[$`].*")
                                ? "the value of " + gap.subject()
                                        + " in the job's line is not known: write it out, or set it with --env"
                                : "in the job's line, " + gap.why());
            }
        }
        for (Job.Fault fault : job.faults()) {
            if (fault.lines().isEmpty()
                    && fault.what() instanceof Launch.CannotStart cannot
                    && cannot.failure().reason() != Exec.Reason.BYTE_ORDER_MARK
                    && cannot.failure().reason() != Exec.Reason.NOT_EXECUTABLE
                    && cannot.failure().script().isEmpty()) {
                throw new Refusal("in the job's line, " + cannot.failure().message());
            }
        }
    }

    /** Such as "mpirun app": no value is in it, since one may be a secret. */
    private static String title(Job job, List<Launch> launches) {
        return job.script()
                .map(script -> Stream.of(script.path()))
                .orElseGet(() -> launches.stream()
                        .filter(launch -> !launch.role().equals("helper"))
                        .flatMap(launch -> Stream.concat(
                                Stream.of(launch.path()),
                                launch.steps().stream()
                                        .filter(step -> step.cause() == Dlopen.Cause.SCRIPT)
                                        .map(Dlopen::name))))
                .map(PosixPath::name)
                .distinct()
                .collect(Collectors.joining(" "));
    }
}
