package ldscope.cli;

import ldscope.analysis.Analysis;
import ldscope.report.Baseline;
import ldscope.report.CheckJson;
import ldscope.report.CheckText;
import picocli.CommandLine.Option;

/** The options of commands that print a result. */
class Output {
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

    boolean isJson() {
        return format == Format.JSON;
    }

    /** Those of the commands whose result is findings. */
    static final class OfFindings extends Output {
        @Option(names = "--brief", order = 31, description = "One line for each finding.")
        boolean brief;

        /** Prints what {@code check} says. */
        void check(Analysis analysis, Baseline baseline, Console console) {
            if (isJson()) {
                CheckJson.print(analysis, baseline, console.out());
            } else {
                CheckText.print(analysis, new CheckText.Form(verbose, brief, baseline), console.terminal());
            }
        }
    }
}
