package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.report.Why;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Show who uses a library, a package or a symbol, and every place that was tried.",
        footer = {
            "Examples:",
            "  ldscope why libcudart.so.12 /opt/openmpi",
            "  ldscope why ucm_set_global_opts ./solver"
        })
final class WhyCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "NAME",
            description = "A library's name, path or stem; a glob, a package or a prefix; or a symbol.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "PATH", description = Examined.PATHS)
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
        Why why = new Why(analysis, name);
        if (output.isJson()) {
            why.json(console.out());
        } else {
            why.text(output.verbose, console.terminal());
        }
        return failOn.status(analysis);
    }
}
