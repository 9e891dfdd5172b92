package ldscope.cli;

import ldscope.source.Snapshots;
import picocli.CommandLine.Command;

@Command(
        name = "collector",
        description = "Print the Python script that takes a snapshot where there is no Java.",
        footer = {
            "Examples:",
            "  ldscope collector > collector.py",
            "  srun python3 collector.py /opt/openmpi -o 'nodes/{host}.ldsnap'"
        })
final class CollectorCommand extends Subcommand {
    @Override
    int run(Console console) {
        console.out().print(Snapshots.collector());
        return Cli.CLEAN;
    }
}
