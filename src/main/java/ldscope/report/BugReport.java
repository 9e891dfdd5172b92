package ldscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Stack;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.source.WholeFile;
import ldscope.sysroot.Refusal;

/** Markdown for a tracker, and the PNG that it shows. What a maintainer needs first comes first; the rest is folded. */
public final class BugReport {
    public static final String TEXT_FILE = "report.md";
    public static final String PICTURE_FILE = "graph.png";

    private static final int FINDINGS_IN_FULL = 4;
    private static final int DIFFERENCES_UNFOLDED = 10;

    /** The notes that bring people to a tracker. Any other would only look like a fault in a clean report. */
    private static final Set<Kind> ASKED_ABOUT = Set.of(Kind.OPTIONAL_GPU, Kind.HARD_GPU);

    private final String markdown;
    private final byte[] picture;

    private BugReport(String markdown, byte[] picture) {
        this.markdown = markdown;
        this.picture = picture.clone();
    }

    public static BugReport of(Analysis analysis, byte[] picture) {
        Verdict verdict = Verdict.of(analysis);
        Markdown page = new Markdown()
                .heading(2, verdict.headline())
                .paragraph("Examined " + analysis.source().reading() + conditions(analysis.scenario()) + ": "
                        + verdict.tally() + ".")
                .image("The dependency graph", PICTURE_FILE);
        Predicate<Finding> leads = analysis.reaches(Severity.WARNING)
                ? BugReport::isSerious
                : finding -> ASKED_ABOUT.contains(finding.kind());
        List<Finding> full = analysis.findings().stream()
                .filter(leads)
                .limit(FINDINGS_IN_FULL)
                .toList();
        List<Finding> others = analysis.findings().stream()
                .filter(finding -> !full.contains(finding))
                .toList();
        List<Edge> faults = full.stream()
                .flatMap(finding -> finding.edges().stream().limit(1))
                .toList();
        full.stream()
                .filter(BugReport::isSerious)
                .forEach(finding -> ReportSections.finding(analysis, finding, "", page));
        Stack stack = Stack.of(analysis);
        page.heading(3, "Versions and variables").list(ReportSections.card(analysis, stack));
        ReportSections.variables(analysis, page);
        full.stream()
                .filter(finding -> !isSerious(finding))
                .forEach(finding -> ReportSections.finding(analysis, finding, "", page));
        page.folded("All packages", ReportSections.packages(stack));
        page.folded("Other findings", ReportSections.brief(others));
        page.folded("Where the loader looked", ReportSections.searches(faults));
        page.folded("What is loaded at start-up", ReportSections.loaded(analysis, full));
        page.folded(
                "What was not checked",
                new Markdown().list(verdict.notChecked()).list(analysis.source().caveats()));
        return new BugReport(signed(page, analysis), picture);
    }

    public static BugReport of(Comparison comparison, byte[] picture) {
        List<Difference> differences = comparison.differences();
        List<Difference> leading = differences.stream()
                .takeWhile(difference -> difference.topic().compareTo(Difference.Topic.VERSION) <= 0
                        && difference.heading().equals(difference.topic().heading()))
                .toList();
        List<Difference> unfolded =
                differences.subList(0, Math.min(differences.size(), Math.max(leading.size(), DIFFERENCES_UNFOLDED)));

        Markdown page = new Markdown()
                .heading(2, comparison.headline())
                .labelled("Left:", verdict(comparison, comparison.left()))
                .labelled("Right:", verdict(comparison, comparison.right()))
                .image("Both dependency graphs", PICTURE_FILE);
        unfolded.stream()
                .collect(Collectors.groupingBy(Difference::heading, LinkedHashMap::new, Collectors.toList()))
                .forEach((heading, under) -> page.heading(3, heading).list(lines(under)));
        page.list(comparison.matching().ambiguities());
        oneSided(comparison.right(), differences, Difference::right, " on the right", page);
        oneSided(comparison.left(), differences, Difference::left, " on the left", page);
        page.heading(3, "Versions and variables");
        setting("Left:", comparison.left(), page);
        setting("Right:", comparison.right(), page);
        List<Edge> firstCause = differences.stream()
                .limit(1)
                .flatMap(first -> Stream.of(first.left(), first.right()))
                .flatMap(end -> end.edges().stream().limit(1))
                .toList();
        List<String> details = differences.stream()
                .flatMap(difference -> difference.details().stream())
                .toList();
        page.folded("Where the loader looked, left and then right", ReportSections.searches(firstCause));
        page.folded("Other differences", lines(differences.subList(unfolded.size(), differences.size())));
        page.folded("Every package that differs", ReportSections.packages(comparison));
        page.folded("What the lines sum up", details);
        return new BugReport(signed(page, comparison.right()), picture);
    }

    public String markdown() {
        return markdown;
    }

    public byte[] picture() {
        return picture.clone();
    }

    /** Makes the folder if need be. */
    public void save(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (FileAlreadyExistsException e) {
            throw new Refusal(folder + ": not a folder");
        } catch (IOException e) {
            throw new Refusal("cannot make " + folder, e);
        }
        // Nested, so that neither replaces an earlier file unless both could be written.
        WholeFile.write(folder.resolve(TEXT_FILE), text -> {
            text.write(markdown.getBytes(UTF_8));
            text.flush();
            WholeFile.write(folder.resolve(PICTURE_FILE), png -> png.write(picture));
        });
    }

    private static String conditions(Scenario scenario) {
        return (scenario.linkTime() ? ", at link time" : "")
                + (scenario.withoutGpu() ? ", without a GPU" : "")
                + (scenario.changes().isEmpty() ? "" : ", under a what-if");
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

    private static String verdict(Comparison comparison, Analysis side) {
        return comparison.reading(side) + ": " + Verdict.of(side) + ".";
    }

    /** The errors and warnings that only this side has. */
    private static void oneSided(
            Analysis analysis,
            List<Difference> differences,
            Function<Difference, Difference.End> side,
            String where,
            Markdown page) {
        differences.stream()
                .flatMap(difference -> side.apply(difference).findings().stream())
                .filter(BugReport::isSerious)
                .limit(FINDINGS_IN_FULL)
                .forEach(finding -> ReportSections.finding(analysis, finding, where, page));
    }

    private static void setting(String label, Analysis side, Markdown page) {
        page.labelled(label, side.source().name()).list(ReportSections.card(side, Stack.of(side)));
        ReportSections.variables(side, page);
    }

    private static String signed(Markdown page, Analysis analysis) {
        String version =
                Objects.requireNonNullElse(BugReport.class.getPackage().getImplementationVersion(), "(unpackaged)");
        return page.text() + "\nWritten by ldscope " + version
                + (analysis.source().run().isPresent()
                        ? ", from the files and the record of a real run.\n"
                        : ", which read the files and ran nothing.\n");
    }
}
