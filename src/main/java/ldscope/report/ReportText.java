package ldscope.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Verdict;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Fleet;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;

/**
 * What a bug report says. What a maintainer needs first comes first; the rest is folded.
 *
 * @param findings those that are told in full, as far as there is room, the leading one first
 */
@Internal
public record ReportText(String title, List<Finding> findings, Consumer<ReportWriter> writing, String signature) {
    private static final int DIFFERENCES_UNFOLDED = 10;

    /** The notes that bring people to a tracker. Any other would only look like a fault in a clean report. */
    private static final Set<Kind> ASKED_ABOUT = Set.of(Kind.OPTIONAL_GPU, Kind.HARD_GPU);

    /** It leads with the chosen finding, or else with the worst. */
    public static ReportText of(Analysis analysis, Optional<Finding> chosen) {
        List<Finding> findings = inFull(analysis, chosen);
        String title = Verdict.of(analysis).headline();
        return new ReportText(
                title,
                findings,
                page -> {
                    head(analysis, page).picture("The dependency graph");
                    body(analysis, findings, page, rest -> {});
                },
                signature(analysis));
    }

    /** The failure, be it before or after, then what was tried and what came of that. */
    public static ReportText ofWhatIf(Comparison comparison) {
        boolean cure = comparison.stopped().isEmpty()
                && comparison.differences().stream()
                        .noneMatch(difference -> difference.harm().isPresent());
        Analysis failing = cure ? comparison.left() : comparison.right();
        Optional<Finding> changed = comparison.differences().stream()
                .flatMap(difference -> (cure ? difference.left() : difference.right()).findings().stream())
                .filter(ReportText::isSerious)
                .min(Finding.ORDER);
        List<Finding> findings = inFull(failing, changed);
        List<String> tried = new ArrayList<>();
        if (comparison.right().scenario().withoutGpu()
                != comparison.left().scenario().withoutGpu()) {
            tried.add("# on a node " + (comparison.right().scenario().withoutGpu() ? "without" : "with") + " a GPU");
        }
        comparison.right().scenario().changes().stream()
                .filter(change -> !comparison.left().scenario().changes().contains(change))
                .flatMap(change -> change.shell().lines())
                .forEach(tried::add);
        return new ReportText(
                Verdict.of(failing).headline(),
                findings,
                page -> {
                    head(failing, page)
                            .labelled(
                                    cure ? "With the change below:" : "Without the change below:",
                                    Verdict.of(cure ? comparison.right() : comparison.left()) + ".")
                            .picture("The dependency graph, before and after");
                    body(
                            failing,
                            findings,
                            page,
                            rest -> rest.heading(3, "The change that was tried")
                                    .paragraph("ldscope only pretended to make it, and resolved everything again.")
                                    .code("sh", tried)
                                    .list(lines(comparison.differences().stream()
                                            .filter(Difference::isEffect)
                                            .toList())));
                },
                signature(failing));
    }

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
                    page.heading(2, comparison.headline())
                            .labelled("Left:", comparison.reading(left) + ": " + Verdict.of(left) + ".")
                            .labelled("Right:", comparison.reading(right) + ": " + Verdict.of(right) + ".")
                            .picture("Both dependency graphs");
                    underHeadings(all.subList(0, faults), page);
                    ofRight.stream()
                            .limit(page.room())
                            .forEach(finding -> ReportSections.finding(right, finding, " on the right", page));
                    ofLeft.stream()
                            .limit(page.room())
                            .forEach(finding -> ReportSections.finding(left, finding, " on the left", page));
                    underHeadings(all.subList(faults, unfolded), page);
                    page.list(comparison.matching().ambiguities())
                            .heading(3, "Versions and variables")
                            .table(ReportSections.table(comparison, true));
                    List<Edge> firstCause = all.stream()
                            .limit(1)
                            .flatMap(first -> Stream.of(first.left(), first.right()))
                            .flatMap(end -> end.edges().stream().limit(1))
                            .toList();
                    page.folded(
                                    "Where the loader looked, left and then right",
                                    part -> ReportSections.searches(firstCause, part))
                            .folded("Other differences", part -> part.list(lines(all.subList(unfolded, all.size()))))
                            .folded(
                                    "The left side's stack",
                                    part -> part.list(ReportSections.card(left, Stack.of(left))))
                            .folded(
                                    "The right side's stack",
                                    part -> part.list(ReportSections.card(right, Stack.of(right))))
                            .folded("Other packages", part -> part.table(ReportSections.table(comparison, false)))
                            .folded(
                                    "What the lines sum up",
                                    part -> part.list(all.stream()
                                            .flatMap(difference -> difference.details().stream())
                                            .toList()));
                    Limits.of(comparison).write(page);
                },
                signature(right));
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
                .forEach((heading, under) -> page.heading(3, heading).list(lines(under)));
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
                                .list(lines(group.differences()));
                        if (group.nodes().size() > 4) {
                            page.folded(
                                    "All its nodes", part -> part.code("text", TextTable.wrapped(group.nodes(), 100)));
                        }
                    }
                    Limits.of(fleet).write(page);
                },
                signature(false));
    }

    private static List<Finding> inFull(Analysis analysis, Optional<Finding> chosen) {
        Predicate<Finding> leads = analysis.reaches(Severity.WARNING)
                ? ReportText::isSerious
                : finding -> ASKED_ABOUT.contains(finding.kind());
        return Stream.concat(chosen.stream(), analysis.findings().stream().filter(leads))
                .distinct()
                .toList();
    }

    private static ReportWriter head(Analysis analysis, ReportWriter page) {
        Verdict verdict = Verdict.of(analysis);
        boolean loads = !Loads.in(analysis.scenario()).isEmpty();
        boolean allTold = analysis.scenario().changes().stream()
                .allMatch(change -> change instanceof Change.SetVariable
                        || change instanceof Change.RemovePackage
                        || (loads && change instanceof Change.RunModules));
        return page.heading(2, verdict.headline())
                .paragraph(CheckText.examined(analysis) + (allTold ? "" : ", under a what-if") + ": " + verdict.tally()
                        + ".");
    }

    /** The {@code sequel} follows the leading finding. */
    private static void body(
            Analysis analysis, List<Finding> findings, ReportWriter page, Consumer<ReportWriter> sequel) {
        List<Finding> full = findings.stream().limit(page.room()).toList();
        // A healthy install's versions are its news, and its notes come after them.
        int first = full.stream().allMatch(finding -> ASKED_ABOUT.contains(finding.kind()) && !isSerious(finding))
                ? 0
                : full.size();
        Consumer<Finding> tell = finding -> ReportSections.finding(analysis, finding, "", page);
        full.subList(0, Math.min(1, first)).forEach(tell);
        sequel.accept(page);
        full.subList(Math.min(1, first), first).forEach(tell);
        Stack stack = Stack.of(analysis);
        page.heading(3, "Versions and variables").list(ReportSections.card(analysis, stack));
        ReportSections.variables(analysis, page);
        full.subList(first, full.size()).forEach(tell);
        List<Finding> others = analysis.findings().stream()
                .filter(finding -> !full.contains(finding))
                .toList();
        List<Edge> faults = full.stream()
                .flatMap(finding -> finding.edges().stream().limit(1))
                .toList();
        page.folded("All packages", part -> part.code("text", ReportSections.packages(stack)))
                .folded("Other findings", part -> part.list(ReportSections.brief(others)))
                .folded("Where the loader looked", part -> ReportSections.searches(faults, part))
                .folded("What is loaded at start-up", part -> ReportSections.loaded(analysis, full, part));
        Limits.of(analysis).write(page);
    }

    /** The errors and warnings that only this side has. */
    private static List<Finding> serious(Comparison comparison, Function<Difference, Difference.End> side) {
        return comparison.differences().stream()
                .flatMap(difference -> side.apply(difference).findings().stream())
                .filter(ReportText::isSerious)
                .distinct()
                .toList();
    }

    private static boolean isSerious(Finding finding) {
        return finding.severity().isAtLeast(Severity.WARNING);
    }

    private static List<String> lines(List<Difference> differences) {
        return differences.stream()
                .map(difference -> DiffText.lostPlugins(difference).isEmpty()
                        ? difference.message()
                        : difference.message() + ": " + difference.left().value())
                .toList();
    }

    private static String signature(Analysis analysis) {
        return signature(analysis.source().run().isPresent());
    }

    private static String signature(boolean ofRun) {
        return "Written by ldscope "
                + Objects.requireNonNullElse(ReportText.class.getPackage().getImplementationVersion(), "(unpackaged)")
                + (ofRun
                        ? ", from the files and the record of a real run."
                        : ", which read the files and ran nothing.");
    }
}
