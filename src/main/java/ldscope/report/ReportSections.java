package ldscope.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.PackagePair;
import ldscope.compare.Releases;
import ldscope.compare.Row;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.loader.Status;
import ldscope.packages.Project;
import ldscope.source.Variables;
import ldscope.sysroot.PosixPath;

/** The parts that the report of one analysis and that of a comparison are put together from. */
final class ReportSections {
    private static final int MOST_NOTES_OF_A_KIND = 4;

    private ReportSections() {}

    static void finding(Analysis analysis, Finding finding, String where, ReportWriter out) {
        String severity = finding.severity().id();
        String heading = severity.substring(0, 1).toUpperCase(Locale.ROOT) + severity.substring(1) + where + ": "
                + CheckText.message(finding);
        out.finding(finding, heading, page -> {
            if (!finding.chain().isEmpty()) {
                page.code("text", List.of(String.join(" → ", finding.chainLabels())));
            }
            List<String> details = new ArrayList<>(finding.details());
            if (finding.programs().size() > 1) {
                details.add("It affects "
                        + Words.list(
                                finding.programs().stream().map(PosixPath::name).toList()) + ".");
            }
            Packages.sentence(analysis.packagesOf(finding), finding).ifPresent(details::add);
            page.list(details).code("text", finding.quote().stream().toList());
            for (Fix fix : finding.bestFixes()) {
                page.labelled(fix.heading(), fix.text())
                        .code("sh", fix.command().lines().toList())
                        .list(fix.costs());
            }
        });
    }

    /** A line each, but for notes of which there are many of one kind. */
    static List<String> brief(List<Finding> findings) {
        List<String> lines = new ArrayList<>();
        findings.stream()
                .collect(groupingBy(
                        finding ->
                                finding.severity().id() + ", " + finding.kind().id() + ": ",
                        LinkedHashMap::new,
                        toList()))
                .forEach((label, alike) -> {
                    if (alike.get(0).severity() == Severity.NOTE && alike.size() > MOST_NOTES_OF_A_KIND) {
                        lines.add(label
                                + Words.list(
                                        alike.stream().map(Finding::subject).toList()));
                    } else {
                        alike.forEach(finding -> lines.add(label + finding.message()));
                    }
                });
        return lines;
    }

    /** The install's card, its other main packages, the releases that are no package, and what it takes from outside. */
    static List<String> card(Analysis analysis, Stack stack) {
        List<String> lines = new ArrayList<>();
        if (stack.isSnapshot()) {
            lines.add("A snapshot" + (stack.host().isEmpty() ? "" : " of " + stack.host()));
        }
        stack.card().stream()
                .filter(row -> !row.parts().isEmpty())
                .forEach(row -> lines.add(row.label() + ": "
                        + row.parts().stream()
                                .map(part -> part.label() + " (" + part.remark() + ")")
                                .collect(joining(", "))));
        Set<String> others = new LinkedHashSet<>();
        stack.members().stream()
                .filter(member -> member.isNotable()
                        && !member.isOutside()
                        && member.project().role().compareTo(Project.Role.STACK) >= 0)
                .forEach(member -> others.add(member.project().label()));
        Set<String> said = stack.members().stream()
                .filter(member -> member.isNotable() || member.isOutside())
                .map(member -> member.project().label())
                .collect(Collectors.toSet());
        Releases.of(analysis).entrySet().stream()
                .map(release -> release.getKey() + " " + release.getValue())
                .filter(release -> !said.contains(release))
                .forEach(others::add);
        if (!others.isEmpty()) {
            lines.add("Main packages: " + String.join(", ", others));
        }
        stack.outside().stream()
                .collect(groupingBy(
                        Stack.Member::place,
                        TreeMap::new,
                        Collectors.mapping(member -> member.project().label(), joining(", "))))
                .forEach((prefix, labels) -> lines.add("From " + prefix + ": " + labels));
        return lines;
    }

    static List<String> packages(Stack stack) {
        return TextTable.wrapped(
                stack.packages().stream()
                        .map(entry -> entry.installed().label())
                        .toList(),
                100);
    }

    /** The main packages and the variables, or else the other packages. */
    static List<List<String>> table(Comparison comparison, boolean main) {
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

    static void variables(Analysis analysis, ReportWriter page) {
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

    static void searches(List<Edge> edges, ReportWriter page) {
        for (Edge edge : edges) {
            page.paragraph(edge.from().label() + " asks for " + edge.name() + ", in "
                    + PosixPath.name(edge.example().program().path()) + ":");
            page.code(
                    "text",
                    edge.example().request().trace().stream()
                            .map(step -> step.source() + ": "
                                    + (step.path() + " " + step.result().label()
                                                    + (step.reason().isEmpty() ? "" : " (" + step.reason() + ")"))
                                            .strip())
                            .toList());
        }
    }

    /** By the program that the worst finding starts from, or else the first. */
    static void loaded(Analysis analysis, List<Finding> findings, ReportWriter page) {
        Optional<String> affected = findings.stream()
                .flatMap(finding -> finding.chain().stream())
                .map(edge -> edge.from().id())
                .findFirst();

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
    }
}
