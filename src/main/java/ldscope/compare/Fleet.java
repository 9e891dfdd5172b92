package ldscope.compare;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.source.Source;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;

/** Many nodes, in groups that resolve alike. */
public record Fleet(List<Group> groups) {
    /** @param differences from the first group, without their nodes and edges, so that no analysis is kept alive */
    public record Group(List<String> nodes, String verdict, List<Difference> differences) {}

    /** All that an analysis takes from a source besides its files. */
    private record Setting(List<String> paths, Machine machine) {
        static Setting of(Source source) {
            Machine m = source.machine();
            return new Setting(
                    source.paths(), new Machine("", m.env(), m.cwd(), m.cpu(), m.gpuDriver(), m.kernelModules()));
        }
    }

    /** What is kept of one node's analysis. Equal ones make a group. */
    private record Outcome(String verdict, List<Difference> differences) {}

    /**
     * The largest group comes first, and the others are told by how they differ from it.
     *
     * @param open gives the source of a name; sources that share their {@link Sysroot} and setting are analysed once
     */
    public static Fleet of(
            List<String> names, Function<String, Source> open, Function<Source, Scenario> scenario, Progress progress) {
        Map<Outcome, Map<String, String>> groups = against(names.get(0), names, open, scenario, progress);
        Map<String, String> largest = Collections.max(groups.values(), Comparator.comparing(Map::size));
        if (!largest.containsKey(names.get(0))) {
            groups = against(largest.keySet().iterator().next(), names, open, scenario, progress);
        }
        return new Fleet(groups.entrySet().stream()
                .map(group -> new Group(
                        List.copyOf(group.getValue().values()), group.getKey().verdict, group.getKey().differences))
                .sorted(Comparator.comparing((Group group) -> !group.differences.isEmpty())
                        .thenComparing(group -> -group.nodes.size()))
                .toList());
    }

    /** For each outcome, its sources' names and what their nodes are called. */
    private static Map<Outcome, Map<String, String>> against(
            String usual,
            List<String> names,
            Function<String, Source> open,
            Function<Source, Scenario> scenario,
            Progress progress) {
        Function<Source, Analysis> analyse =
                source -> Analysis.run(source, scenario.apply(source).checkingFixes(false), Progress.NONE);
        Analysis baseline = analyse.apply(open.apply(usual));
        Map<Sysroot, Map<Setting, Outcome>> known = new WeakHashMap<>();
        Map<Outcome, Map<String, String>> groups = new LinkedHashMap<>();
        int done = 0;
        for (String name : names) {
            progress.report("Comparing nodes", done++, names.size());
            Source source = open.apply(name);
            Outcome outcome = known.computeIfAbsent(source.sysroot(), unused -> new HashMap<>())
                    .computeIfAbsent(Setting.of(source), unused -> outcome(baseline, analyse.apply(source)));
            groups.computeIfAbsent(outcome, unused -> new LinkedHashMap<>()).put(name, nodeName(source));
        }
        return groups;
    }

    private static Outcome outcome(Analysis baseline, Analysis node) {
        List<Difference> differences = Comparison.of(baseline, node).differences().stream()
                .map(it -> new Difference(
                        it.topic(),
                        it.direction(),
                        it.subject(),
                        it.message(),
                        it.details(),
                        Difference.End.of(it.left().value()),
                        Difference.End.of(it.right().value())))
                .toList();
        return new Outcome(Verdict.of(differences.isEmpty() ? baseline : node).toString(), differences);
    }

    /** The collector names a snapshot after its host; any other source keeps the name that it was given. */
    private static String nodeName(Source source) {
        return source.kind() == Source.Kind.SNAPSHOT
                ? PosixPath.name(source.name()).replaceFirst("\\.ldsnap$", "")
                : source.name();
    }
}
