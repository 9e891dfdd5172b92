package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Change;
import ldscope.loader.Conditions;
import ldscope.loader.Patches;
import ldscope.packages.Owners;
import ldscope.plugin.Launch;
import ldscope.plugin.job.Job;
import ldscope.plugin.mca.InstallDirs;
import ldscope.shell.Environment;
import ldscope.shell.RuntimeOption;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.source.container.Container;
import ldscope.source.container.Runtimes;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Mount;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * An analysis has one root, in which a path names one file. If a job enters a container, that root is the container's. The
 * files of the host's own processes then lie below {@link Mount#HOST}, and those of a further container below a folder like it.
 */
public final class ContainerRoots {
    private ContainerRoots() {}

    /** The world in which the processes are built, once its jobs have been followed. */
    static World of(World world, List<Job> jobs) {
        world.containers()
                .retain(jobs.stream()
                        .flatMap(job -> job.launches().stream())
                        .map(launch -> launch.environment().root())
                        .collect(Collectors.toSet()));
        List<Runtimes.Inside> entered = world.containers().entered();
        if (entered.isEmpty()) {
            return world;
        }
        Environment inside = entered.get(0).environment();
        List<Mount> others = new ArrayList<>(List.of(new Mount(Mount.Reason.HOST, world.sysroot(), "/", Mount.HOST)));
        entered.stream()
                .map(other -> other.environment().root())
                .distinct()
                .skip(1)
                .forEach(root ->
                        others.add(new Mount(Mount.Reason.CONTAINER, root, "/", "/.container" + (others.size() + 1))));
        Conditions given = world.conditions();
        return world.in(
                inside.root().mounting(others),
                new Conditions(
                        Variables.relevant(inside.variables()),
                        inside.cwd(),
                        given.cpu(),
                        given.hwcaps(),
                        given.platform(),
                        withCache(given.patches(), world.containers().first())));
    }

    /** What was named beside such a job starts on the host. */
    static List<Launch> beside(Survey survey, World host, List<Launch> launches) {
        Set<Lookup> started = launches.stream()
                .map(launch -> launch.environment().root().lookup(launch.path()))
                .collect(Collectors.toSet());
        return survey.subjects().stream()
                .filter(subject -> (subject.named() || subject.isProgram()) && !started.contains(subject.file()))
                .map(subject -> new Launch(
                        subject.path(),
                        "",
                        host.shell(),
                        host.scenario().workload().steps()))
                .toList();
    }

    /** The owners of its files, as someone sees them who examines its programs. */
    static Owners owners(World staged, List<Launch> launches) {
        return new Owners(
                staged.sysroot(),
                launches.stream()
                        .flatMap(launch ->
                                view(staged.sysroot(), launch.environment().root()).file(launch.path()).stream())
                        .map(RootFile::path)
                        .distinct()
                        .toList(),
                staged.catalogue(),
                InstallDirs::versionOf);
    }

    /** How a process with its own root sees that of the analysis. */
    static Sysroot view(Sysroot staged, Sysroot own) {
        List<Mount> roots = staged.mounts().stream()
                .filter(mount -> mount.reason().isRoot())
                .toList();
        return roots.stream()
                .filter(mount -> mount.from() == own)
                .findFirst()
                .map(mount -> staged.from(mount.target()))
                .orElse(roots.isEmpty() ? own : staged);
    }

    /** What some changes tell the runtime. */
    static List<RuntimeOption> options(List<Change> changes) {
        return changes.stream()
                .flatMap(change -> change instanceof Change.Typed typed
                        ? options(typed.effect()).stream()
                        : change instanceof Change.ToRuntime told ? Stream.of(told.option()) : Stream.empty())
                .toList();
    }

    /** Those options are for the containers of the job, if it has any, and else for the source itself. */
    public static Source amended(Source source, Scenario scenario) {
        List<RuntimeOption> options = options(scenario.changes());
        return options.isEmpty() || entersContainer(source, scenario) ? source : source.startedWith(options);
    }

    private static boolean entersContainer(Source source, Scenario scenario) {
        World world = World.of(
                source,
                scenario.withChanges(scenario.changes().stream()
                        .filter(change -> options(List.of(change)).isEmpty())
                        .toList()));
        Jobs.of(world, source.paths());
        return !world.containers().entered().isEmpty();
    }

    /** NVIDIA's toolkit runs {@code ldconfig} in the container. */
    static Patches withCache(Patches patches, Optional<Container> container) {
        List<String> first = Stream.concat(
                        patches.ldconfig().orElse(List.of()).stream(),
                        container.stream().flatMap(known -> known.cachedFirst().stream()))
                .toList();
        return first.isEmpty()
                ? patches
                : new Patches(
                        patches.runpaths(),
                        patches.rpaths(),
                        patches.droppedNeeds(),
                        Optional.of(first),
                        patches.rpathLink());
    }
}
