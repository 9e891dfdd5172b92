package ldscope.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.NotChecked;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.source.Source;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Recording;
import ldscope.trace.Run;

/**
 * Many nodes, in groups that resolve alike.
 *
 * @param notChecked on any of them
 * @param isIncomplete whether one could not be followed to its verdict, so that it may differ unseen
 */
public record Fleet(
        List<Group> groups,
        @Internal NotChecked notChecked,
        @Internal boolean isIncomplete) {
    @Internal
    public Fleet {}

    public Fleet(List<Group> groups) {
        this(groups, NotChecked.NOTHING, false);
    }

    /** The number of nodes. */
    @Internal
    public int size() {
        return groups.stream().mapToInt(group -> group.nodes.size()).sum();
    }
    /** Its differences are from the first group. They have no nodes or edges, so that no analysis is kept alive. */
    public record Group(
            List<String> nodes,
            String verdict,
            List<Difference> differences,
            @Internal Severity worst) {
        @Internal
        public Group {}

        public Group(List<String> nodes, String verdict, List<Difference> differences) {
            this(nodes, verdict, differences, Severity.NOTE);
        }

        /** Of the nodes that are like the right side of a comparison. */
        @Internal
        public static Group like(Comparison comparison, List<String> nodes) {
            Outcome outcome = outcome(comparison);
            return new Group(nodes, outcome.verdict, outcome.differences, outcome.worst);
        }
    }

    /** Such as "3 of 1000 nodes differ, in 2 ways". */
    @Internal
    public String headline() {
        int all = size();
        int odd = all - groups.get(0).nodes.size();
        if (odd == 0) {
            return isIncomplete
                    ? "No difference in what could be followed on " + all + " nodes"
                    : "All " + all + " nodes resolve alike";
        }
        return odd + " of " + all + (odd == 1 ? " nodes differs" : " nodes differ") + " from the rest"
                + (groups.size() > 2 ? ", in " + (groups.size() - 1) + " ways" : "");
    }

    /** All that an analysis takes from a source besides its files. */
    private record Setting(List<String> paths, Machine machine, Optional<Recording> run) {
        static Setting of(Source source) {
            Machine m = source.machine();
            return new Setting(
                    source.paths(),
                    new Machine("", m.env(), m.cwd(), m.cpu(), m.gpuDriver(), m.kernelModules()),
                    source.run().map(Run::recording));
        }
    }

    /** What is kept of one node's analysis. Equal ones make a group. */
    private record Outcome(String verdict, List<Difference> differences, Severity worst) {}

    /**
     * The largest group comes first, and the others are told by how they differ from it. The order of the names does not matter.
     *
     * @param open gives the source of a name; sources that share their {@link Sysroot} and setting are analysed once
     */
    public static Fleet of(
            List<String> names, Function<String, Source> open, Function<Source, Scenario> scenario, Progress progress) {
        Sorter sorter = new Sorter(open, scenario, progress);
        List<Alike> classes =
                sorter.classes(names.stream().sorted().map(List::of).toList());
        classes.sort(Comparator.comparing((Alike alike) -> -alike.names().size())
                .thenComparing(alike -> alike.outcome().worst(), Comparator.reverseOrder())
                .thenComparing(alike -> alike.names().get(0)));
        Map<String, String> labels = Nodes.labels(names);
        String usual = classes.get(0).names().get(0);
        Analysis baseline = sorter.analyse(open.apply(usual));
        List<Group> groups = new ArrayList<>();
        for (Alike alike : classes) {
            Outcome outcome = alike.against().equals(usual)
                    ? alike.outcome()
                    : outcome(Comparison.of(
                            baseline, sorter.analyse(open.apply(alike.names().get(0)))));
            groups.add(new Group(
                    alike.names().stream().map(labels::get).toList(),
                    outcome.verdict,
                    outcome.differences,
                    outcome.worst));
        }
        return new Fleet(groups, sorter.notChecked, sorter.isIncomplete);
    }

    /** Nodes that resolve alike, and how they differ from the node that they were first held {@code against}. */
    private record Alike(List<String> names, String against, Outcome outcome) {}

    private static final class Sorter {
        private final Function<String, Source> open;
        private final Function<Source, Scenario> scenario;
        private final Progress progress;
        private NotChecked notChecked = NotChecked.NOTHING;
        private boolean isIncomplete;

        Sorter(Function<String, Source> open, Function<Source, Scenario> scenario, Progress progress) {
            this.open = open;
            this.scenario = scenario;
            this.progress = progress;
        }

        Analysis analyse(Source source) {
            Analysis node = Analysis.run(source, scenario.apply(source).checkingFixes(false), Progress.NONE);
            notChecked = notChecked.plus(NotChecked.of(node));
            isIncomplete |= Verdict.isWithheld(node);
            return node;
        }

        /**
         * Holds a node of each batch against the first. Two that differ from it alike may still differ from each other, as when
         * the first is too broken to show it, so those are sorted again among themselves.
         */
        List<Alike> classes(List<List<String>> batches) {
            List<Alike> classes = new ArrayList<>();
            String first = batches.get(0).get(0);
            againstFirst(batches).forEach((outcome, bucket) -> {
                if (outcome.differences.isEmpty() || bucket.size() == 1 || bucket.size() == batches.size()) {
                    classes.add(new Alike(
                            bucket.stream().flatMap(List::stream).sorted().toList(), first, outcome));
                } else {
                    classes(bucket).forEach(alike -> classes.add(new Alike(alike.names(), first, outcome)));
                }
            });
            return classes;
        }

        /** Batches with the same files and setting are joined, and analysed once. */
        private Map<Outcome, List<List<String>>> againstFirst(List<List<String>> batches) {
            Analysis baseline = analyse(open.apply(batches.get(0).get(0)));
            Map<Sysroot, Map<Setting, List<String>>> known = new WeakHashMap<>();
            Map<Outcome, List<List<String>>> buckets = new LinkedHashMap<>();
            int done = 0;
            for (List<String> batch : batches) {
                progress.report("Comparing nodes", done++, batches.size());
                Source source = open.apply(batch.get(0));
                known.computeIfAbsent(source.sysroot(), unused -> new HashMap<>())
                        .computeIfAbsent(Setting.of(source), unused -> {
                            List<String> joined = new ArrayList<>();
                            Analysis node = batch.equals(batches.get(0)) ? baseline : analyse(source);
                            buckets.computeIfAbsent(outcome(Comparison.of(baseline, node)), same -> new ArrayList<>())
                                    .add(joined);
                            return joined;
                        })
                        .addAll(batch);
            }
            return buckets;
        }
    }

    private static Outcome outcome(Comparison comparison) {
        List<Difference> differences = comparison.differences().stream()
                .map(it -> it.between(
                        Difference.End.of(it.left().value()),
                        Difference.End.of(it.right().value())))
                .toList();
        Analysis node = differences.isEmpty() ? comparison.left() : comparison.right();
        return new Outcome(
                Verdict.of(node).toString(),
                differences,
                node.findings().stream().findFirst().map(Finding::severity).orElse(Severity.NOTE));
    }
}
