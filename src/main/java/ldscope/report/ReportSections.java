package ldscope.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Difference;
import ldscope.compare.Releases;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Project;
import ldscope.sysroot.PosixPath;

/** The parts that several kinds of report have. */
final class ReportSections {

    private ReportSections() {}

    /** @param where follows the severity in the heading, such as " on the left" */
    static void finding(Finding finding, List<InstalledPackage> owners, String where, ReportWriter out) {
        String severity = finding.severity().id();
        String heading = severity.substring(0, 1).toUpperCase(Locale.ROOT) + severity.substring(1) + where + ": "
                + CheckText.message(finding);
        out.finding(finding, heading, page -> {
            if (!finding.chainLabels().isEmpty()) {
                page.code("text", List.of(String.join(" → ", finding.chainLabels())));
            }
            List<String> details = new ArrayList<>(finding.details());
            if (finding.programs().size() > 1) {
                details.add("It affects "
                        + Words.list(
                                finding.programs().stream().map(PosixPath::name).toList()) + ".");
            }
            Packages.sentence(owners, finding).ifPresent(details::add);
            page.list(details).code("text", finding.quote().stream().toList());
            for (Fix fix : finding.bestFixes()) {
                page.labelled(fix.heading(), fix.text())
                        .code("sh", fix.command().lines().toList())
                        .list(fix.costs());
            }
        });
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
            lines.add("Other packages: " + String.join(", ", others));
        }
        stack.outside().stream()
                .collect(groupingBy(
                        Stack.Member::place,
                        TreeMap::new,
                        Collectors.mapping(member -> member.project().label(), joining(", "))))
                .forEach((prefix, labels) -> lines.add("From " + prefix + ": " + labels));
        return lines;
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

    static boolean isSerious(Finding finding) {
        return finding.severity().isAtLeast(Severity.WARNING);
    }

    static List<String> lines(List<Difference> differences) {
        return differences.stream()
                .map(difference -> DiffText.lostPlugins(difference).isEmpty()
                        ? difference.message()
                        : difference.message() + ": " + difference.left().value())
                .toList();
    }
}
