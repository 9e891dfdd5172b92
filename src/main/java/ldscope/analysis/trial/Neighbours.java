package ldscope.analysis.trial;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.analysis.Scenario;
import ldscope.analysis.Workload;
import ldscope.analysis.world.Resolution;
import ldscope.analysis.world.Survey;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Facts;
import ldscope.packages.Prefixes;
import ldscope.packages.SitePackages;
import ldscope.source.Source;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** The programs and modules that share an install with what was examined. A fix touches them too. */
final class Neighbours {
    /** Far above any one install, and far below a home folder on a slow file system. */
    private static final int MOST_ENTRIES = 300_000;

    private static final int MOST_INSTALLS = 4;
    private static final List<String> FOLDERS = List.of("bin", "sbin", "libexec", "lib", "lib64");

    private final Source source;
    private final Scenario scenario;
    private final Facts facts;
    private final Progress progress;
    private final List<String> examined;
    private final Map<List<String>, Install> installs = new HashMap<>();

    /** @param whole whether all of it could be seen */
    record Install(String prefix, Optional<Testbed> testbed, boolean whole) {}

    Neighbours(World world, Facts facts, Progress progress) {
        this.source = world.source();
        this.facts = facts;
        this.progress = progress;
        this.scenario = world.scenario().but().workload(Workload.NONE).build();
        this.examined = source.paths().stream()
                .flatMap(path -> source.sysroot().folder(path).stream())
                .map(Folder::path)
                .toList();
    }

    /** The installs of some files, but for those that were examined whole. At link time nothing else is to run. */
    List<Install> of(List<String> files) {
        // For a job in a container the source is the host, whose installs no fix inside can touch.
        if (scenario.linkTime() || facts.sysroot().mountOf(Mount.HOST).isPresent()) {
            return List.of();
        }
        List<String> covered = new ArrayList<>(examined);
        List<Install> found = new ArrayList<>();
        for (String file : files) {
            String prefix = facts.owners().installOf(file);
            List<String> folders = folders(prefix, file).stream()
                    .filter(folder -> !source.sysroot().lacks(folder))
                    .map(folder ->
                            source.sysroot().folder(folder).map(Folder::path).orElse(folder))
                    .distinct()
                    .toList();
            if (!folders.stream().allMatch(own -> covered.stream().anyMatch(outer -> PosixPath.isWithin(own, outer)))) {
                covered.addAll(folders);
                String name = isPythonPackage(prefix) ? PosixPath.parent(prefix) : prefix;
                found.add(
                        found.size() < MOST_INSTALLS
                                ? installs.computeIfAbsent(folders, unused -> survey(name, folders))
                                : new Install(name, Optional.empty(), false));
            }
        }
        return found;
    }

    private static boolean isPythonPackage(String prefix) {
        return SitePackages.is(PosixPath.parent(prefix));
    }

    /** Of the system, the programs stand for all. A file among others that have nothing to do with it has no install. */
    private static List<String> folders(String prefix, String file) {
        if (prefix.equals(Prefixes.SYSTEM)) {
            return List.of("/usr/bin", "/bin");
        } else if (isPythonPackage(prefix)) {
            return List.of(PosixPath.parent(prefix));
        }
        List<String> usual =
                FOLDERS.stream().map(name -> PosixPath.join(prefix, name)).toList();
        return usual.stream().anyMatch(folder -> PosixPath.isWithin(file, folder)) ? usual : List.of();
    }

    private Install survey(String prefix, List<String> folders) {
        List<String> listed = folders.stream()
                .filter(folder ->
                        source.sysroot().folder(folder).flatMap(Folder::names).isPresent())
                .toList();
        try {
            Survey survey = Survey.of(source.sysroot(), listed, (stage, done, total) -> {
                progress.report(stage, done, total);
                if (done > MOST_ENTRIES) {
                    throw new Refusal(prefix + " is too large");
                }
            });
            World world = World.of(source, scenario);
            Facts asIs = Resolution.of(survey, facts.owners(), world, progress);
            boolean whole = listed.size() == folders.size()
                    && survey.inventory().unseen().isEmpty();
            return new Install(prefix, Optional.of(new Testbed(world, survey, asIs, List.of())), whole);
        } catch (Refusal tooLarge) {
            return new Install(prefix, Optional.empty(), false);
        }
    }
}
