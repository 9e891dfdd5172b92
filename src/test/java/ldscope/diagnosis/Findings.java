package ldscope.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;

/** Picks findings, and what a process is given, out of an analysis. */
final class Findings {
    private Findings() {}

    static Map<String, String> variables(Analysis analysis, String program) {
        return analysis.programs().stream()
                .filter(one -> one.path().equals(program))
                .findFirst()
                .orElseThrow()
                .image()
                .conditions()
                .env();
    }

    /** Errors and warnings, as "severity kind". Every error must have a fix. */
    static List<String> alarms(Analysis analysis) {
        assertThat(analysis.findings())
                .filteredOn(finding ->
                        finding.severity() == Severity.ERROR && finding.fixes().isEmpty())
                .extracting(Finding::message)
                .as("errors without a fix")
                .isEmpty();
        return analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> finding.severity().id() + " " + finding.kind().id())
                .toList();
    }

    /** The one error or warning, which must be of this severity and kind. */
    static Finding onlyAlarm(Analysis analysis, String severityAndKind) {
        assertThat(alarms(analysis))
                .as(() -> analysis.findings().stream()
                        .map(Findings::text)
                        .toList()
                        .toString())
                .containsExactly(severityAndKind);
        return analysis.findings().get(0);
    }

    static List<Finding> of(Analysis analysis, Kind kind) {
        return analysis.findings().stream()
                .filter(finding -> finding.kind() == kind)
                .toList();
    }

    /** All that it says. */
    static String text(Finding finding) {
        return Stream.of(
                        Stream.of(finding.message()),
                        finding.details().stream(),
                        finding.quote().stream(),
                        finding.fixes().stream().map(fix -> fix.text() + " " + fix.command()))
                .flatMap(part -> part)
                .collect(Collectors.joining("\n"));
    }

    static List<String> verified(Finding finding) {
        return finding.fixes().stream().filter(Fix::verified).map(Fix::command).toList();
    }
}
