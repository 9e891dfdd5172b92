package ldscope.cli;

import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.site.SiteCheck;
import ldscope.compare.Nodes;
import ldscope.modules.History;
import ldscope.modules.Modulefile;
import ldscope.modules.Sites;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.Variables;
import ldscope.sysroot.Progress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what is examined, and the opening of it. */
final class Examined {
    /** The help of a command's paths. */
    static final String PATHS =
            "Programs, libraries, scripts or folders inside the root. A lone archive, snapshot or folder with its own loader is taken as the root.";

    @Option(
            names = "--root",
            order = 12,
            paramLabel = "SOURCE",
            description = "Look in this folder, archive, image or snapshot, not on this machine.")
    @Nullable
    String root;

    @Mixin
    ScenarioOptions conditions = new ScenarioOptions();

    @Mixin
    RecordOptions record = new RecordOptions();

    @Mixin
    RemoteOptions remote = new RemoteOptions();

    @Mixin
    ContainerOptions container = new ContainerOptions();

    Source open(List<String> paths, Progress progress) {
        if (paths.isEmpty()
                && root == null
                && !record.areSet()
                && !conditions.coverage().hasJob()) {
            // With nothing else to examine, an import is for the Python on PATH, and modules stand for their own
            // folders.
            if (conditions.workload.workload().importsByName()) {
                return open(List.of("python3"), progress);
            } else if (!conditions.modules().isEmpty()) {
                return openModules(progress);
            }
        }
        Source source = openAsTyped(paths, progress);
        if (record.areSet()) {
            return source;
        } else if (!paths.isEmpty() && (root != null || source.kind() == Source.Kind.THIS_MACHINE)) {
            return Sources.at(
                    source, paths, Variables.relevant(conditions.shell(source).variables()));
        }
        return remote.isRemote() || source.paths().isEmpty() ? source : container.examiningBinds(source);
    }

    /** Whether the options alone name something to examine. */
    boolean needsNoPath() {
        return root != null
                || conditions.coverage().hasJob()
                || conditions.workload.workload().importsByName()
                || !conditions.modules().isEmpty();
    }

    private Source openModules(Progress progress) {
        Source site = openSite(progress);
        List<Modulefile> named = Sites.require(site).loaded(History.of(conditions.shell(site))).stream()
                .filter(module -> conditions.modules().stream().anyMatch(name -> Modulefile.means(name, module.name())))
                .toList();
        return SiteCheck.aimedAt(named, site);
    }

    /** A whole machine, for its modules. */
    Source openSite(Progress progress) {
        return openAsTyped(root == null && !remote.isRemote() ? List.of("/") : List.of(), progress);
    }

    private Source openAsTyped(List<String> paths, Progress progress) {
        return container.over(
                record.open(Optional.ofNullable(root), paths, remote, conditions.coverage(), progress), progress);
    }

    Analysis analyse(List<String> paths, Progress progress) {
        Source source = open(paths, progress);
        return Analysis.run(source, conditions.scenario(source), progress);
    }

    /** For commands that show no fixes, and need not wait for them to be tried. */
    Analysis resolve(List<String> paths, Progress progress) {
        Source source = open(paths, progress);
        return Analysis.run(source, conditions.scenario(source).checkingFixes(false), progress);
    }

    /** Each path as one of many machines. */
    Nodes nodes(List<String> paths, Progress progress) {
        return new Nodes(paths, path -> open(List.of(path), progress), conditions::scenario);
    }
}
