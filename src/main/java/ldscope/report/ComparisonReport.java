package ldscope.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Fleet;
import ldscope.compare.PackagePair;
import ldscope.compare.Row;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.source.Variables;

/** The report of two sides, or of many nodes. */
@Internal
public final class ComparisonReport {
    private static final int DIFFERENCES_UNFOLDED = 10;

    private ComparisonReport() {}

    public static ReportText of(Comparison comparison) {
        Analysis left = comparison.left();
        Analysis right = comparison.right();
        List<Finding> ofRight = serious(comparison, Difference::right);
        List<Finding> ofLeft = serious(comparison, Difference::left);
        List<Difference> all = comparison.differences();
        int faults = before(Difference.Topic.VERSION, all);
        int unfolded = Math.min(all.size(), Math.max(before(Difference.Topic.PROVIDER, all), DIFFERENCES_UNFOLDED));
        return new ReportText(
                comparison.headline(),
                Stream.concat(ofRight.stream(), ofLeft.stream()).toList(),
                page -> {
                    Limits limits = Limits.of(comparison);
                    page.heading(2, comparison.headline())
                            .labelled("Left:", comparison.reading(left) + ": " + Verdict.of(left) + ".")
                            .labelled("Right:", comparison.reading(right) + ": " + Verdict.of(right) + ".");
                    limits.caveats().forEach(page::paragraph);
                    page.picture("Both dependency graphs");
                    underHeadings(all.subList(0, faults), page);
                    ofRight.stream()
                            .limit(page.room())
                            .forEach(finding ->
                                    ReportSections.finding(finding, right.packagesOf(finding), " on the right", page));
                    ofLeft.stream()
                            .limit(page.room())
                            .forEach(finding ->
                                    ReportSections.finding(finding, left.packagesOf(finding), " on the left", page));
                    underHeadings(all.subList(faults, unfolded), page);
                    page.list(comparison.matching().ambiguities())
                            .heading(3, "Versions and variables")
                            .table(table(comparison, true));
                    List<Edge> firstCause = all.stream()
                            .limit(1)
                            .flatMap(first -> Stream.of(first.left(), first.right()))
                            .flatMap(end -> end.edges().stream().limit(1))
                            .toList();
                    page.folded(
                                    "Where the loader looked, left and then right",
                                    part -> ReportSections.searches(firstCause, part))
                            .folded(
                                    "Other differences",
                                    part -> part.list(ReportSections.lines(all.subList(unfolded, all.size()))))
                            .folded(
                                    "The left side's stack",
                                    part -> part.list(ReportSections.card(left, Stack.of(left))))
                            .folded(
                                    "The right side's stack",
                                    part -> part.list(ReportSections.card(right, Stack.of(right))))
                            .folded("Other packages", part -> part.table(table(comparison, false)))
                            .folded(
                                    "What the lines sum up",
                                    part -> part.list(all.stream()
                                            .flatMap(difference -> difference.details().stream())
                                            .toList()));
                    limits.fold(page);
                },
                right.source().run().isPresent());
    }

    /** The errors and warnings that only this side has. */
    private static List<Finding> serious(Comparison comparison, Function<Difference, Difference.End> side) {
        return comparison.differences().stream()
                .flatMap(difference -> side.apply(difference).findings().stream())
                .filter(ReportSections::isSerious)
                .distinct()
                .toList();
    }

    /** How many differences stand before this topic. Notes come last, whatever their topic. */
    private static int before(Difference.Topic topic, List<Difference> all) {
        return (int) all.stream()
                .takeWhile(it -> it.topic().compareTo(topic) < 0
                        && it.heading().equals(it.topic().heading()))
                .count();
    }

    private static void underHeadings(List<Difference> differences, ReportWriter page) {
        differences.stream()
                .collect(Collectors.groupingBy(Difference::heading, LinkedHashMap::new, Collectors.toList()))
                .forEach((heading, under) -> page.heading(3, heading).list(ReportSections.lines(under)));
    }

    /** The main packages and the variables, or else the other packages. */
    private static List<List<String>> table(Comparison comparison, boolean main) {
        Set<String> notable = comparison.packages().stream()
                .filter(PackagePair::isNotable)
                .map(PackagePair::title)
                .collect(Collectors.toSet());
        return Stream.concat(
                        Stream.of(List.of("", "Name", "Left", "Right")),
                        comparison.rows().stream()
                                .filter(row -> row.kind() == Row.Kind.PACKAGE
                                        ? notable.contains(row.name()) == main
                                        : main && row.kind() == Row.Kind.VARIABLE && Variables.isRelevant(row.name()))
                                .map(row -> List.of(
                                        row.change()
                                                .map(Difference.Direction::glyph)
                                                .orElse(""),
                                        row.name(),
                                        row.left(),
                                        row.right())))
                .toList();
    }

    public static ReportText of(Fleet fleet) {
        return new ReportText(
                fleet.headline(),
                List.of(),
                page -> {
                    page.heading(2, fleet.headline()).picture("The nodes");
                    for (Fleet.Group group : fleet.groups()) {
                        page.heading(3, Words.list(group.nodes()))
                                .paragraph(group.verdict() + ".")
                                .list(ReportSections.lines(group.differences()));
                        if (group.nodes().size() > 4) {
                            page.folded("All its nodes", part -> part.code("text", TextTable.wrapped(group.nodes())));
                        }
                    }
                    Limits.of(fleet).fold(page);
                },
                false);
    }
}
