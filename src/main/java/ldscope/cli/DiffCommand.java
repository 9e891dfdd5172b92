package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import ldscope.compare.Comparison;
import ldscope.compare.Fleet;
import ldscope.report.DiffJson;
import ldscope.report.DiffText;
import ldscope.sysroot.Refusal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Compare two installs, roots or snapshots, or group many nodes by how they resolve.",
        footer = {
            "Exit status: 0 no difference, 1 there is one, 2 could not run.",
            "",
            "Examples:",
            "  ldscope diff /opt/openmpi-4.1 /opt/openmpi-5.0",
            "  ldscope diff login.ldsnap compute.ldsnap -o both.png",
            "  ldscope diff /opt/openmpi --right-without-gpu",
            "  ldscope diff nodes/*.ldsnap"
        })
final class DiffCommand extends Subcommand {
    @Parameters(paramLabel = "A B [C]", description = "Each an install, a root, an archive or a snapshot.")
    private List<String> paths = new ArrayList<>();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Sides sides = new Sides();

    @Mixin
    private Output output = new Output();

    @Override
    int run(Console console) {
        return paths.size() > 2 ? many(console) : two(console);
    }

    private int two(Console console) {
        Comparison comparison = sides.compare(sides.open(paths, examined, console), examined, false, console);
        if (output.isJson()) {
            DiffJson.print(comparison, console.out());
        } else {
            DiffText.print(comparison, output.verbose, console.terminal());
        }
        return comparison.differences().isEmpty() ? Cli.CLEAN : Cli.FOUND;
    }

    private int many(Console console) {
        if (sides.areSet()) {
            throw new Refusal("the --left- and --right- options need two sides, not " + paths.size());
        }
        Fleet fleet =
                Fleet.of(paths, path -> examined.open(List.of(path), console), examined::scenario, console.progress());
        if (output.isJson()) {
            DiffJson.print(fleet, console.out());
        } else {
            DiffText.print(fleet, output.verbose, console.terminal());
        }
        return fleet.groups().size() == 1 ? Cli.CLEAN : Cli.FOUND;
    }
}
