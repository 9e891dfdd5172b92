package ldscope.cli;

import ldscope.analysis.Analysis;
import ldscope.report.Baseline;
import ldscope.report.CheckJson;
import ldscope.report.CheckText;
import picocli.CommandLine.Option;

/** The options of commands that print a result. */
final class Output {
    enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--format", order = 30, paramLabel = "FORMAT", description = "text (default) or json.")
    private Format format = Format.TEXT;

    @Option(
            names = {"-v", "--verbose"},
            order = 31,
            description = "Print in full what is otherwise summed up.")
    boolean verbose;

    @Option(names = "--brief", order = 31, description = "One line for each finding.")
    boolean brief;

    boolean isJson() {
        return format == Format.JSON;
    }

    /** Prints what {@code check} says. */
    void check(Analysis analysis, Baseline baseline, Console console) {
        if (isJson()) {
            CheckJson.print(analysis, baseline, console.out());
        } else {
            CheckText.print(analysis, new CheckText.Form(verbose, brief, baseline), console.terminal());
        }
    }
}
