package ldscope.compare;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.source.ReportPage;
import ldscope.source.SnapshotReader;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.sysroot.PosixPath;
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
        Map<String, String> labels = labels(paths);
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

    /**
     * What to call each node. The collector names a snapshot after its host, and any other source keeps the name that it was given.
     * Where that would call two alike, they go by the part of their paths that differs.
     */
    static Map<String, String> labels(List<String> sources) {
        Map<String, String> labels = new HashMap<>();
        sources.forEach(source -> labels.put(
                source,
                isSnapshot(source)
                        ? PosixPath.name(source.substring(0, source.length() - Snapshots.SUFFIX.length()))
                        : source));
        if (new HashSet<>(labels.values()).size() == labels.size()) {
            return labels;
        }
        List<List<String>> paths = labels.keySet().stream()
                .map(source -> List.of(source.split("/")))
                .toList();
        int head = shared(paths, (path, at) -> path.get(at));
        int tail = shared(
                paths.stream().map(path -> path.subList(head, path.size())).toList(),
                (path, at) -> path.get(path.size() - 1 - at));
        labels.replaceAll((source, alike) -> {
            List<String> path = List.of(source.split("/"));
            return String.join("/", path.subList(head, path.size() - tail));
        });
        return labels;
    }

    /** How many components all the paths have in common at one end. Each keeps at least one. */
    private static int shared(List<List<String>> paths, BiFunction<List<String>, Integer, String> component) {
        int shortest = paths.stream().mapToInt(List::size).min().orElse(0);
        return (int) IntStream.range(0, shortest - 1)
                .takeWhile(at -> paths.stream()
                                .map(path -> component.apply(path, at))
                                .distinct()
                                .count()
                        == 1)
                .count();
    }
}
