package ldscope.analysis;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.plugin.job.JobLine;
import ldscope.plugin.job.JobPlan;
import ldscope.shell.Environment;
import ldscope.shell.Modules;
import ldscope.source.Source;
import ldscope.source.snapshot.Coverage;

/** The processes that a job's command line would start. */
@Internal
public record TypedJob(JobLine line) implements Launches {
    /** Refuses a line whose program it cannot tell. */
    public static TypedJob of(String line) {
        return new TypedJob(JobLine.parse(line));
    }

    static Optional<TypedJob> in(Scenario scenario) {
        return scenario.workload().launches() instanceof TypedJob job ? Optional.of(job) : Optional.empty();
    }

    /** A source with no paths of its own comes to examine the programs of the scenario's job. */
    public static Source aim(Source source, Scenario scenario) {
        return in(scenario)
                .map(job -> {
                    World world = World.of(source, scenario);
                    JobPlan plan = JobPlan.of(job.line, world.shell(), List.of());
                    plan.requireSense();
                    return source.paths().isEmpty()
                            ? source.aimedAt(
                                    job.line.title(),
                                    plan.launches().stream()
                                            .map(Launch::path)
                                            .distinct()
                                            .toList())
                            : source;
                })
                .orElse(source);
    }

    Coverage coverage(Knowledge catalogue, List<String> opened) {
        return new Coverage(
                catalogue,
                Stream.concat(opened.stream(), line.modules().stream()).toList(),
                new Coverage.Job(line.programs(), line.settings(), line.helpers()));
    }

    /** What its verdict does not vouch for. */
    List<String> notChecked() {
        return Stream.concat(
                        Stream.of("the job's other nodes"),
                        line.unplaced().stream().map(option -> "what " + option + " does"))
                .toList();
    }

    @Override
    public List<Launch> in(Environment shell, Modules modules, List<Dlopen> steps) {
        return JobPlan.of(line, shell, steps).launches();
    }

    @Override
    public Launches map(UnaryOperator<String> text) {
        return new TypedJob(line.map(text));
    }
}
