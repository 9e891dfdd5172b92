package ldscope.compare;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.source.ReportPage;
import ldscope.source.SnapshotReader;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.sysroot.Progress;

/**
 * Many machines to compare, each by the path of its snapshot or root.
 *
 * @param others opens whatever is no snapshot
 */
@Internal
public record Nodes(List<String> paths, Function<String, Source> others, Function<Source, Scenario> scenario) {
    /** The paths; for one alone, the sides of a comparison's page, or the snapshots of a folder that holds little else. */
    public static List<String> listed(List<String> paths) {
        if (paths.size() == 1 && new File(paths.get(0)).isFile()) {
            return ReportPage.sides(paths.get(0));
        }
        File[] files = paths.size() == 1 ? new File(paths.get(0)).listFiles() : null;
        List<String> snapshots = files == null || Stream.of(files).anyMatch(File::isDirectory)
                ? List.of()
                : Stream.of(files)
                        .map(File::getPath)
                        .filter(Nodes::isSnapshot)
                        .sorted()
                        .toList();
        return snapshots.size() > 1 ? snapshots : paths;
    }

    public static boolean isSnapshot(String path) {
        return path.endsWith(Snapshots.SUFFIX);
    }

    public Fleet fleet(Progress progress) {
        // One reader for all, so that the files which the nodes share are parsed once.
        SnapshotReader snapshots = new SnapshotReader();
        return Fleet.of(paths, path -> open(path, snapshots), scenario, progress);
    }

    /** Of the node that a fleet calls by this name. */
    public Analysis analyse(String node, Progress progress) {
        Map<String, String> labels = Fleet.labels(paths);
        Source source = open(
                paths.stream()
                        .filter(path -> node.equals(labels.get(path)))
                        .findFirst()
                        .orElseThrow(),
                new SnapshotReader());
        return Analysis.run(source, scenario.apply(source), progress);
    }

    private Source open(String path, SnapshotReader snapshots) {
        return isSnapshot(path) && new File(path).isFile() ? snapshots.open(path, Path.of(path)) : others.apply(path);
    }
}
