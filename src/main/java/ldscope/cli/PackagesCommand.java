package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.report.Packages;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "packages",
        description = "Say what an install is made of: its MPI, transports, GPU support and packages.",
        footer = {
            "With --verbose, each package's files and needs are listed too.",
            "",
            "Example:",
            "  ldscope packages /opt/conda/envs/sci"
        })
final class PackagesCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Output output = new Output();

    @Override
    int run(Console console) {
        Analysis analysis = examined.resolve(paths, console.progress());
        if (output.isJson()) {
            Packages.json(analysis, console.out());
        } else {
            Packages.text(analysis, output.verbose, console.terminal());
        }
        return Cli.CLEAN;
    }
}
