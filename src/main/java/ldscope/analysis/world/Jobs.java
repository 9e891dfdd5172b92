package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Scenario;
import ldscope.analysis.TypedJob;
import ldscope.plugin.Exec;
import ldscope.plugin.Languages;
import ldscope.plugin.job.Job;
import ldscope.plugin.job.Planner;
import ldscope.shell.Environment;
import ldscope.shell.ShellContext;
import ldscope.source.OwnShell;
import ldscope.source.Variables;
import ldscope.sysroot.PosixPath;

/** Follows the job of a scenario, and the scripts that are examined. */
public final class Jobs {
    private Jobs() {}

    /** The scenario's comes first, even if it starts nothing. */
    public static List<Job> of(World world, List<String> paths) {
        List<Job> jobs = new ArrayList<>(List.of(TypedJob.in(world.scenario())
                .map(typed -> planner(world).follow(typed.line(), world.shell()))
                .orElse(Job.of(List.of()))));
        for (String path : paths) {
            if (world.sysroot()
                    .file(path)
                    .filter(file -> Exec.isScript(file)
                            || Languages.behind(file, world.shell()).isPresent())
                    .isPresent()) {
                jobs.add(script(path, world));
            }
        }
        return jobs;
    }

    /** Most batch scripts are submitted from their own folder, so one that lacks files from here is tried from there. */
    private static Job script(String path, World world) {
        Environment shell = world.shell();
        Job job = planner(world).followScript(path, shell);
        String folder = PosixPath.normalize(PosixPath.parent(path));
        if (job.faults().isEmpty()
                || job.script().isEmpty()
                || world.scenario().cwd().isPresent()
                || folder.equals(shell.cwd())) {
            return job;
        }
        Job there = planner(world).followScript(path, shell.in(folder));
        return there.faults().size() < job.faults().size()
                ? there.leavingOut("a start from any other folder than " + folder)
                : job;
    }

    private static Planner planner(World world) {
        boolean isHere = world.source().isLive();
        ShellContext context = new ShellContext(
                world.modules(),
                world.containers(),
                name -> Variables.isRelevant(name) ? Optional.empty() : OwnShell.variable(world.source(), name),
                isHere && world.scenario().has(Scenario.Extra.RUN_SETUP)
                        ? Optional.of(OwnShell.of(world.source()))
                        : Optional.empty());
        return new Planner(context, world.scenario().workload().steps());
    }
}
