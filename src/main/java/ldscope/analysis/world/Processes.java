package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.loader.Conditions;
import ldscope.loader.Loader;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.plugin.Programs;
import ldscope.shell.Environment;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Builds launched processes. Those that start under the same conditions share a loader, and all that it has looked up. */
final class Processes {
    private final World world;
    private final Map<Setting, Shared> shared = new HashMap<>();

    private record Setting(Sysroot root, Conditions conditions) {}

    record Shared(Loader loader, Programs programs) {}

    Processes(World world) {
        this.world = world;
    }

    /** In order. A launch whose program is not there, as after a what-if that hides it, gives no process. */
    List<Program> start(List<Launch> launches) {
        Map<RootFile, Integer> starts = new HashMap<>();
        launches.forEach(launch -> program(launch).ifPresent(file -> starts.merge(file, 1, Integer::sum)));
        Map<RootFile, Integer> numbers = new HashMap<>();
        List<Program> programs = new ArrayList<>();
        for (Launch launch : launches) {
            program(launch)
                    .ifPresent(file -> programs.add(start(launch, file)
                            .launchedBy(
                                    launch,
                                    starts.getOrDefault(file, 1) == 1 ? 0 : numbers.merge(file, 1, Integer::sum))));
        }
        return programs;
    }

    private Optional<RootFile> program(Launch launch) {
        return ContainerRoots.view(world.sysroot(), launch.environment().root())
                .file(launch.path())
                .filter(file -> file.elf().isPresent());
    }

    Shared under(Environment environment) {
        Conditions conditions = world.conditions().with(environment.variables(), environment.cwd());
        return shared.computeIfAbsent(new Setting(environment.root(), conditions), setting -> {
            Sysroot root = ContainerRoots.view(world.sysroot(), setting.root());
            Loader loader = Loader.atRunTime(root, conditions);
            return new Shared(loader, new Programs(root, conditions, loader, world.catalogue()));
        });
    }

    private Program start(Launch launch, RootFile file) {
        Shared under = under(launch.environment());
        if (launch.observation().isPresent()) {
            return under.programs().replay(launch, file, launch.observation().get());
        }
        return under.programs()
                .follow(under.loader().start(launch.path(), file, file.elf().orElseThrow()), true, launch.steps());
    }
}
