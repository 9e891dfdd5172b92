package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.SnapshotGuide;
import ldscope.analysis.TypedJob;
import ldscope.analysis.site.SiteCheck;
import ldscope.modules.Modulefile;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.sysroot.Refusal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshot",
        description = "Save all that bears on loading, and no machine code, as one file to open anywhere.",
        footer = {
            "Examples:",
            "  ldscope snapshot /opt/openmpi --redact -o here.ldsnap",
            "  ldscope snapshot --ssh login1 --setup 'module load openmpi' -o login1.ldsnap",
            "  ldscope snapshot --ssh login1 --modules -o site.ldsnap",
            "  ldscope snapshot --via 'srun -N1 -p gpu' /opt/openmpi -o gpu.ldsnap"
        })
final class SnapshotCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 0,
            required = true,
            paramLabel = "FILE",
            description = "The file to write, usually named *.ldsnap; - for standard output.")
    private Path output;

    @Option(names = "--modules", order = 1, description = "Also take every module of the site, with its folders.")
    private boolean wholeSite;

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Override
    int run(Console console) {
        if (examined.remote.isRemote() && examined.conditions.setsVariables()) {
            throw new Refusal("to set a variable on the other side, use --setup 'export NAME=VALUE'");
        }
        boolean piped = output.toString().equals(Console.STANDARD_OUTPUT);
        if (!piped) {
            Snapshots.requireWritable(output);
        }
        Optional<List<String>> redacted = redact.words();
        if (wholeSite) {
            examined.conditions.takeModules(List.of());
        }
        Source opened = wholeSite && paths.isEmpty()
                ? examined.openSite(console.progress())
                : examined.open(paths, console.progress());
        Scenario scenario = examined.conditions.scenario(opened);
        Source source = TypedJob.aim(opened, scenario);
        if (wholeSite) {
            List<Modulefile> modules = SiteCheck.modules(source, List.of(), console.progress());
            source = paths.isEmpty() ? SiteCheck.aimedAt(modules, source) : source;
        } else if (source.kind() == Source.Kind.THIS_MACHINE && SiteCheck.isSite(source)) {
            askForFixes(source, scenario, console);
        }
        WholeFile.Body snapshot = Snapshots.of(
                SnapshotGuide.settled(source, scenario),
                wholeSite ? scenario.coverage().withModules(List.of("*")) : scenario.coverage(),
                redacted,
                console.progress());
        if (piped) {
            console.pipe(snapshot);
        } else {
            WholeFile.write(output, snapshot);
            console.tell("Wrote " + output + ": " + (wholeSite && paths.isEmpty() ? "all modules" : source.reading()));
        }
        return Cli.CLEAN;
    }

    /** The module tool's answers for the fixes are then stored too. */
    private static void askForFixes(Source source, Scenario scenario, Console console) {
        try {
            Analysis.run(source, scenario, console.progress());
        } catch (Refusal e) {
            // What cannot be judged may be just what the snapshot is for.
        }
    }
}
