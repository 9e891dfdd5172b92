package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.report.Tree;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "tree",
        description = "Print each library under the file that first loads it, with the rule that found it.",
        footer = {
            "With --verbose, requests that reuse a loaded library are listed too.",
            "",
            "Example:",
            "  ldscope tree /opt/openmpi/bin/mpirun"
        })
final class TreeCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Output output = new Output();

    @Mixin
    private FailOn failOn = new FailOn();

    @Override
    int run(Console console) {
        Analysis analysis = examined.resolve(paths, console.progress());
        if (output.isJson()) {
            Tree.json(analysis, output.verbose, console.out());
        } else {
            Tree.text(analysis, output.verbose, console.terminal());
        }
        return failOn.status(analysis);
    }
}
