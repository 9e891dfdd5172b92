package ldscope.cli;

import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Fleet;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.report.Baseline;
import picocli.CommandLine.Option;

/** The severity at which the exit status becomes 1. */
final class FailOn {
    enum Level {
        ERROR,
        WARNING,
        NOTE,
        NEVER
    }

    @Option(
            names = "--fail-on",
            order = 32,
            paramLabel = "LEVEL",
            description = "Exit with 1 from this severity: error (default), warning, note, never.")
    private Level level = Level.ERROR;

    Baseline baseline = Baseline.NONE;

    @Option(
            names = "--baseline",
            order = 33,
            paramLabel = "FILE",
            description = "Fail only on what is new since this earlier --format json.")
    void baseline(Path file) {
        baseline = Baseline.read(file);
    }

    boolean counts(Severity severity) {
        return level != Level.NEVER && severity.isAtLeast(Severity.valueOf(level.name()));
    }

    int status(List<Finding> findings) {
        return findings.stream().anyMatch(finding -> counts(finding.severity()) && baseline.isNew(finding))
                ? Cli.FOUND
                : Cli.CLEAN;
    }

    /** That of {@code diff}, which has no such option. */
    static int status(Fleet fleet) {
        return fleet.groups().size() > 1 ? Cli.FOUND : fleet.isIncomplete() ? Cli.COULD_NOT_RUN : Cli.CLEAN;
    }

    /** An answer that was withheld is never a clean one. */
    int status(Analysis analysis) {
        int status = status(analysis.findings());
        return status == Cli.CLEAN && Verdict.isWithheld(analysis) ? Cli.COULD_NOT_RUN : status;
    }
}
