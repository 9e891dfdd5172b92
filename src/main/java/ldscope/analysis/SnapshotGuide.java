package ldscope.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import ldscope.Internal;
import ldscope.analysis.world.Jobs;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Change;
import ldscope.modules.SiteCapture;
import ldscope.modules.Sites;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.plugin.job.Job;
import ldscope.shell.Environment;
import ldscope.source.OwnShell;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.source.snapshot.Capture;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Mount;

/** Leads a snapshot to all that a scenario's job, the scripts that are examined and the site's modules come to. */
@Internal
public record SnapshotGuide(Scenario scenario) implements Coverage.Guide {
    /** A source that has the variables and the folder of a scenario's shell, so that its snapshot opens on the same verdict. */
    public static Source settled(Source source, Scenario scenario) {
        return source.run().isPresent()
                ? source
                : source.withMachine(machine(source, World.of(source, scenario).shell()));
    }

    private static Machine machine(Source source, Environment shell) {
        return source.machine().withShell(Variables.relevant(shell.variables()), shell.cwd());
    }

    Coverage coverage() {

        Coverage.Job job = new Coverage.Job(
                Loads.in(scenario),
                TypedJob.in(scenario).map(TypedJob::text).orElse(""),
                scenario.has(Scenario.Extra.RUN_SETUP));
        return new Coverage(
                scenario.knowledge(),
                scenario.workload().opened(),
                job,
                job.loads(),
                scenario.has(Scenario.Extra.VERIFY),
                this);
    }

    @Override
    public void lead(Source source, List<String> modules, Capture capture) {
        Source watched = new Source(
                source.name(), source.kind(), capture.root(), source.machine(), source.paths(), source.caveats());
        Sites.share(source, watched);
        World world = World.of(
                watched,
                scenario.but()
                        .changes(scenario.changes().stream()
                                .filter(change ->
                                        change instanceof Change.RunModules || change instanceof Change.SetVariable)
                                .toList())
                        // A settled source is there already.
                        .cwd(scenario.cwd().map(folder -> folder.startsWith("/") ? folder : "."))
                        .build());
        List<Job> jobs = Jobs.of(world, source.paths());
        List<String> code = new ArrayList<>(capture.keepScripts(
                jobs.stream().flatMap(job -> job.files().stream()).toList()));
        TypedJob.in(scenario).ifPresent(job -> code.add(job.text()));
        if (source.kind() == Source.Kind.THIS_MACHINE) {
            OwnShell.keepVariables(code, capture);
        }
        for (Job job : jobs) {
            for (Launch launch : job.launches()) {
                if (launch.environment().root() == world.sysroot()) {
                    capture.start(
                            launch.path(),
                            launch.steps().stream().map(Dlopen::name).toList(),
                            machine(source, launch.environment()));
                } else {
                    // Of a container, only what it takes from the host.
                    capture.setUp(Variables.relevant(launch.environment().variables()));
                    launch.environment().root().mounts().stream()
                            .filter(mount -> mount.reason() == Mount.Reason.BIND)
                            .forEach(mount -> capture.setUp(Map.of("PREFIX", mount.source())));
                }
            }
        }
        SiteCapture.take(source, modules, capture);
    }
}
