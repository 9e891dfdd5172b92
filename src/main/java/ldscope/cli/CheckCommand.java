package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Say whether everything loads and, if not, why, and what would fix it.",
        footer = {
            "Exit status: 0 nothing at or above --fail-on, 1 there is, 2 could not run or could not follow.",
            "",
            "Examples:",
            "  ldscope check /opt/openmpi",
            "  ldscope check --root node7.ldsnap --env LD_LIBRARY_PATH=/opt/ucx/lib",
            "  ldscope check job.sbatch",
            "  ldscope check --module gcc --module openmpi ./app",
            "  ldscope check --job 'mpirun -n 2 -x LD_LIBRARY_PATH python app.py'",
            "  ldscope check /opt/env/bin/python --import numpy,h5py"
        })
final class CheckCommand extends Subcommand {

    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Output.OfFindings output = new Output.OfFindings();

    @Mixin
    private FailOn failOn = new FailOn();

    @Override
    int run(Console console) {
        Analysis analysis = examined.analyse(paths, console.progress());
        output.check(analysis, failOn.baseline, console);
        return failOn.status(analysis);
    }
}
