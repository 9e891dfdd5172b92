package ldscope.cli;

import java.util.List;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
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
            description = "Exit with 1 at this severity or above: error (default), warning, note or never.")
    private Level level = Level.ERROR;

    int status(List<Finding> findings) {
        return level != Level.NEVER
                        && findings.stream()
                                .anyMatch(finding -> finding.severity().isAtLeast(Severity.valueOf(level.name())))
                ? Cli.FOUND
                : Cli.CLEAN;
    }
}
