package ldscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Releases;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.loader.LoadedObject;
import ldscope.loader.Status;
import ldscope.source.Variables;
import ldscope.source.WholeFile;
import ldscope.sysroot.PosixPath;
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
        List<Finding> serious = analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .toList();
        List<Finding> full = (serious.isEmpty()
                        ? analysis.findings().stream()
                                .filter(finding -> ASKED_ABOUT.contains(finding.kind()))
                                .toList()
                        : serious)
                .stream().limit(FINDINGS_IN_FULL).toList();
        full.forEach(finding -> finding(finding, page));
        page.heading(3, "Versions and variables").list(versions(analysis));
        variables(analysis, page);
        page.folded(
                "Other findings",
                new Markdown()
                        .list(brief(analysis.findings().stream()
                                .filter(finding -> !full.contains(finding))
                                .toList())));
        page.folded(
                "Where the loader looked",
                searches(full.stream()
                        .flatMap(finding -> finding.edges().stream().limit(1))
                        .toList()));
        page.folded("What is loaded at start-up", loaded(analysis, full));
        page.folded(
                "What was not checked",
                new Markdown().list(verdict.notChecked()).list(analysis.source().caveats()));
        return new BugReport(signed(page), picture);
    }

    public static BugReport of(Comparison comparison, byte[] picture) {
        List<Difference> differences = comparison.differences();
        List<Difference> leading =
                differences.stream().limit(DIFFERENCES_UNFOLDED).toList();
        Markdown page = new Markdown().heading(2, "Two sides compared: " + comparison.tally());
        BiConsumer<String, Analysis> verdict = (side, analysis) ->
                page.labelled(side, comparison.reading(analysis) + ": " + Verdict.of(analysis) + ".");
        verdict.accept("Left:", comparison.left());
        verdict.accept("Right:", comparison.right());
        page.image("Both dependency graphs", PICTURE_FILE);
        if (!differences.isEmpty()) {
            page.heading(3, "From left to right")
                    .list(leading.stream().map(Difference::message).toList());
        }
        page.list(comparison.matching().ambiguities());
        differences.stream()
                .flatMap(difference -> Stream.concat(
                        difference.right().findings().stream().map(finding -> Map.entry("right", finding)),
                        difference.left().findings().stream().map(finding -> Map.entry("left", finding))))
                .filter(sided -> sided.getValue().severity() != Severity.NOTE)
                .limit(FINDINGS_IN_FULL)
                .forEach(sided -> finding(sided.getValue(), " on the " + sided.getKey(), page));
        page.heading(3, "Versions and variables");
        BiConsumer<String, Analysis> setting = (side, analysis) -> variables(
                analysis,
                page.labelled(
                        side,
                        String.join(
                                ", ",
                                Releases.of(analysis).entrySet().stream()
                                        .map(BugReport::release)
                                        .toList())));
        setting.accept("Left:", comparison.left());
        setting.accept("Right:", comparison.right());
        page.folded(
                "Where the loader looked, left and then right",
                searches(differences.stream()
                        .limit(1)
                        .flatMap(first -> Stream.of(first.left(), first.right()))
                        .flatMap(end -> end.edges().stream().limit(1))
                        .toList()));
        page.folded(
                "Other differences",
                new Markdown()
                        .list(differences.stream()
                                .skip(leading.size())
                                .map(Difference::message)
                                .toList()));
        page.folded(
                "What the lines sum up",
                new Markdown()
                        .list(differences.stream()
                                .flatMap(difference -> difference.details().stream())
                                .toList()));
        return new BugReport(signed(page), picture);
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

    private static void finding(Finding finding, Markdown page) {
        finding(finding, "", page);
    }

    private static void finding(Finding finding, String where, Markdown page) {
        String severity = finding.severity().id();
        page.heading(
                3,
                severity.substring(0, 1).toUpperCase(Locale.ROOT) + severity.substring(1) + where + ": "
                        + finding.message());
        if (!finding.chain().isEmpty()) {
            page.code("text", List.of(String.join(" → ", finding.chainLabels())));
        }
        List<String> details = new ArrayList<>(finding.details());
        if (finding.programs().size() > 1) {
            details.add("It affects "
                    + Words.list(
                            finding.programs().stream().map(PosixPath::name).toList()) + ".");
        }
        page.list(details).code("text", finding.quote().stream().toList());
        for (Fix fix : finding.fixes()) {
            page.labelled(fix.verified() ? "Fix (verified):" : "Fix:", fix.text())
                    .code("sh", fix.changes().stream().map(Change::shell).toList());
        }
    }

    /** A line each, but for notes of which there are many of one kind. */
    private static List<String> brief(List<Finding> findings) {
        List<String> lines = new ArrayList<>();
        findings.stream()
                .collect(groupingBy(
                        finding ->
                                finding.severity().id() + ", " + finding.kind().id() + ": ",
                        LinkedHashMap::new,
                        toList()))
                .forEach((label, alike) -> {
                    if (alike.get(0).severity() == Severity.NOTE && alike.size() > FINDINGS_IN_FULL) {
                        lines.add(label
                                + Words.list(
                                        alike.stream().map(Finding::subject).toList()));
                    } else {
                        alike.forEach(finding -> lines.add(label + finding.message()));
                    }
                });
        return lines;
    }

    /** The releases, and the versions of the GPU libraries and family members that are loaded. */
    private static List<String> versions(Analysis analysis) {
        List<String> versions = new ArrayList<>();
        Releases.of(analysis).entrySet().forEach(release -> versions.add(release(release)));
        Catalogue catalogue = analysis.scenario().catalogue();
        Set<String> groups = new HashSet<>();
        analysis.graph().nodes().stream()
                .filter(node -> node.role() == Node.Role.LIBRARY)
                .sorted(Comparator.comparing(node -> node.label().length()))
                .filter(node -> catalogue
                        .gpu(node.id())
                        .or(() -> catalogue.family(node.id()))
                        .filter(group -> groups.add(group.name() + node.install()))
                        .isPresent())
                .map(Node::id)
                .sorted()
                .forEach(versions::add);
        return versions;
    }

    private static String release(Map.Entry<String, String> release) {
        return release.getKey() + " " + release.getValue();
    }

    private static void variables(Analysis analysis, Markdown page) {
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

    private static Markdown searches(List<Edge> edges) {
        Markdown page = new Markdown();
        for (Edge edge : edges) {
            page.paragraph(edge.from().label() + " asks for " + edge.name() + ", in "
                    + PosixPath.name(edge.programs().get(0)) + ":");
            page.code(
                    "text",
                    edge.request().trace().stream()
                            .map(step -> step.source() + ": "
                                    + (step.path() + " " + step.result().label()
                                                    + (step.reason().isEmpty() ? "" : " (" + step.reason() + ")"))
                                            .strip())
                            .toList());
        }
        return page;
    }

    /** By the program that the worst finding starts from, or else the first. */
    private static Markdown loaded(Analysis analysis, List<Finding> findings) {
        Optional<String> affected = findings.stream()
                .flatMap(finding -> finding.chain().stream())
                .map(edge -> edge.from().id())
                .findFirst();
        Markdown page = new Markdown();
        analysis.programs().stream()
                .filter(program -> affected.map(program.path()::equals).orElse(true))
                .findFirst()
                .ifPresent(program -> page.paragraph(program.path())
                        .code(
                                "text",
                                program.image().startup().requests().stream()
                                        .map(request -> request.name() + " => "
                                                + request.provider()
                                                        .map(LoadedObject::path)
                                                        .orElse(
                                                                request.status() == Status.UNKNOWN
                                                                        ? "unknown"
                                                                        : "not found"))
                                        .distinct()
                                        .toList()));
        return page;
    }

    private static String signed(Markdown page) {
        String version =
                Objects.requireNonNullElse(BugReport.class.getPackage().getImplementationVersion(), "(unpackaged)");
        return page.text() + "\nWritten by ldscope " + version + ", which read the files and ran nothing.\n";
    }
}
