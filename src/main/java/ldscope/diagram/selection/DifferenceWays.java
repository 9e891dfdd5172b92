package ldscope.diagram.selection;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Atlas;
import ldscope.diagram.Scope;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.sysroot.PosixPath;

/** The nodes that show some differences, each with a way to it from a program. */
public final class DifferenceWays {
    private static final int MOST_FAILED = 3;

    private DifferenceWays() {}

    public static Scope.Nodes of(List<Difference> differences, Comparison comparison, SharedIds ids, Atlas union) {
        Set<String> ways = new LinkedHashSet<>();
        Set<String> others = new LinkedHashSet<>();
        Set<String> subjects = new LinkedHashSet<>();
        for (Difference difference : differences) {
            worst(difference)
                    .ifPresent(finding -> Troubles.of(finding).chain().forEach(node -> ways.add(ids.shared(node))));
            for (Difference.End end : List.of(difference.right(), difference.left())) {
                drawnUse(difference, end)
                        .ifPresent(use -> use.request().chain().stream()
                                .flatMap(request -> Stream.of(comparison.left(), comparison.right())
                                        .flatMap(side -> side.graph().edgeOf(request).stream()))
                                .forEach(step -> ways.addAll(List.of(
                                        step.kind() == Edge.Kind.PRELOAD ? AtlasReader.PRELOAD : ids.of(step.from()),
                                        ids.of(step.to())))));

                // Of all that ask for a file, those that it fails are the ones to draw.
                Optional<List<Edge>> failed = worst(difference).map(Finding::edges);
                end.edges().stream()
                        .filter(edge ->
                                failed.map(edges -> edges.contains(edge)).orElse(true))
                        .limit(failed.isPresent() ? MOST_FAILED : Long.MAX_VALUE)
                        .forEach(edge -> others.add(ids.of(edge.from())));
                end.nodes().forEach(node -> subjects.add(ids.of(node)));
                end.findings().stream()
                        .filter(finding -> finding.edges().isEmpty())
                        .forEach(finding -> others.addAll(finding.files()));
                if (end.edges().isEmpty()
                        && end.nodes().size() == 1
                        && difference.topic() != Difference.Topic.VERSION
                        && union.has(ids.of(end.nodes().get(0)))) {
                    ways.addAll(union.wayTo(ids.of(end.nodes().get(0)), union::isProgram));
                }
            }
        }
        others.addAll(subjects);
        return new Scope.Nodes(
                differences.size() == 1 ? differences.get(0).subject().replaceFirst("^/.*/", "") : "",
                List.copyOf(ways),
                List.copyOf(others),
                List.copyOf(subjects));
    }

    /** The request whose way is drawn: that of the worst finding's program, on both sides, or else a short one. Its trace is the one to show. */
    public static Optional<Use> drawnUse(Difference difference, Difference.End end) {
        Optional<List<String>> told = worst(difference)
                .flatMap(finding -> finding.chain().stream()
                        .filter(edge -> isIn(difference, edge))
                        .flatMap(
                                edge -> edge.useIn(finding.chain().get(0).from().id()).stream())
                        .findFirst())
                .map(DifferenceWays::names);
        return end.edges().stream()
                .flatMap(edge -> edge.uses().stream())
                .filter(use -> told.equals(Optional.of(names(use))))
                .findFirst()
                .or(() -> end.edges().stream()
                        .limit(1)
                        .flatMap(edge -> edge.uses().stream())
                        .min(Comparator.comparing(
                                        (Use use) -> !use.program().image().isExecutable())
                                .thenComparing(use -> !use.isEssential())
                                .thenComparing(use -> use.request().chain().size())));
    }

    /** Of the findings whose chain leads through the difference. */
    private static Optional<Finding> worst(Difference difference) {
        return Stream.of(difference.right(), difference.left())
                .flatMap(end -> end.findings().stream())
                .filter(finding -> finding.chain().stream().anyMatch(edge -> isIn(difference, edge)))
                .min(Comparator.comparing(Finding::severity));
    }

    private static boolean isIn(Difference difference, Edge edge) {
        return difference.left().edges().contains(edge)
                || difference.right().edges().contains(edge);
    }

    /** What tells a request from others on a side whose paths may differ. */
    private static List<String> names(Use use) {
        return List.of(
                PosixPath.name(use.program().path()),
                Soname.stem(use.request().by().name()));
    }
}
