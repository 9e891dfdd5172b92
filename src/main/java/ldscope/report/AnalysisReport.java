package ldscope.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Verdict;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.source.Variables;

/** The report of one analysis, or of a what-if. What a maintainer needs first comes first; the rest is folded. */
@Internal
public final class AnalysisReport {
    private static final int MOST_NOTES_OF_A_KIND = 4;

    /** The notes that bring people to a tracker. Any other would only look like a fault in a clean report. */
    private static final Set<Kind> ASKED_ABOUT = Set.of(Kind.OPTIONAL_GPU, Kind.HARD_GPU);

    private AnalysisReport() {}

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
                analysis.source().run().isPresent());
    }

    /** The failure, be it before or after, then what was tried and what came of that. */
    public static ReportText ofWhatIf(Comparison comparison) {
        boolean cure = comparison.stopped().isEmpty()
                && comparison.differences().stream()
                        .noneMatch(difference -> difference.harm().isPresent());
        Analysis failing = cure ? comparison.left() : comparison.right();
        Optional<Finding> changed = comparison.differences().stream()
                .flatMap(difference -> (cure ? difference.left() : difference.right()).findings().stream())
                .filter(ReportSections::isSerious)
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
                                    .list(ReportSections.lines(comparison.differences().stream()
                                            .filter(Difference::isEffect)
                                            .toList())));
                },
                failing.source().run().isPresent());
    }

    private static List<Finding> inFull(Analysis analysis, Optional<Finding> chosen) {
        Predicate<Finding> leads = analysis.reaches(Severity.WARNING)
                ? ReportSections::isSerious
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
        page.heading(2, verdict.headline())
                .paragraph(CheckText.examined(analysis) + (allTold ? "" : ", under a what-if") + ": " + verdict.tally()
                        + ".");
        analysis.source().caveats().forEach(page::paragraph);
        return page;
    }

    /** The {@code sequel} follows the leading finding. */
    private static void body(
            Analysis analysis, List<Finding> findings, ReportWriter page, Consumer<ReportWriter> sequel) {
        List<Finding> full = findings.stream().limit(page.room()).toList();
        // A healthy install's versions are its news, and its notes come after them.
        boolean isHealthy = full.stream()
                .allMatch(finding -> ASKED_ABOUT.contains(finding.kind()) && !ReportSections.isSerious(finding));
        List<Finding> leading = isHealthy ? List.of() : full;
        Consumer<Finding> tell = finding -> ReportSections.finding(finding, analysis.packagesOf(finding), "", page);
        leading.stream().limit(1).forEach(tell);
        sequel.accept(page);
        leading.stream().skip(1).forEach(tell);
        Stack stack = Stack.of(analysis);
        page.heading(3, "Versions and variables").list(ReportSections.card(analysis, stack));
        variables(analysis, page);
        full.stream().skip(leading.size()).forEach(tell);
        List<Finding> others = analysis.findings().stream()
                .filter(finding -> !full.contains(finding))
                .toList();
        List<Edge> faults = full.stream()
                .flatMap(finding -> finding.edges().stream().limit(1))
                .toList();
        List<String> packages = stack.packages().stream()
                .map(entry -> entry.installed().label())
                .toList();
        page.folded("All packages", part -> part.code("text", TextTable.wrapped(packages)))
                .folded("Other findings", part -> part.list(brief(others)))
                .folded("Where the loader looked", part -> ReportSections.searches(faults, part))
                .folded("What is loaded at start-up", part -> loaded(analysis, full, part));
        Limits.of(analysis).fold(page);
    }

    /** A line each, but for notes of which there are many of one kind. */
    private static List<String> brief(List<Finding> findings) {
        List<String> lines = new ArrayList<>();
        for (List<Finding> alike : CheckText.byKind(findings)) {
            String label =
                    alike.get(0).severity().id() + ", " + alike.get(0).kind().id() + ": ";
            if (alike.get(0).severity() == Severity.NOTE && alike.size() > MOST_NOTES_OF_A_KIND) {
                lines.add(
                        label + Words.list(alike.stream().map(Finding::subject).toList()));
            } else {
                alike.forEach(finding -> lines.add(label + finding.message()));
            }
        }
        return lines;
    }

    private static void variables(Analysis analysis, ReportWriter page) {
        List<String> lines = new ArrayList<>();
        analysis.environment().forEach((name, value) -> {
            if (!Comparison.PERSONAL.contains(name) && Variables.isRelevant(name)) {
                lines.add(name + "=" + value);
            }
        });
        if (lines.isEmpty()) {
            page.paragraph("No loader or plugin variable is set.");
        }
        page.code("text", lines);
    }

    /** By the program that the worst finding starts from, or else the first. */
    private static void loaded(Analysis analysis, List<Finding> findings, ReportWriter page) {
        Optional<String> affected = findings.stream()
                .flatMap(finding -> finding.chain().stream())
                .map(edge -> edge.from().id())
                .findFirst();
        for (Program program : analysis.programs()) {
            if (affected.isEmpty() || affected.get().equals(program.path())) {
                List<Request> requests = program.image().startup().requests();
                page.paragraph(program.path())
                        .code(
                                "text",
                                requests.stream()
                                        .map(AnalysisReport::asLdd)
                                        .distinct()
                                        .toList());
                return;
            }
        }
    }

    private static String asLdd(Request request) {
        String none = request.status() == Status.UNKNOWN ? "unknown" : "not found";
        return request.name() + " => "
                + request.provider().map(LoadedObject::path).orElse(none);
    }
}
