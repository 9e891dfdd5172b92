package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Scenario;
import ldscope.analysis.TypedJob;
import ldscope.report.Terminal;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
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
            "  ldscope snapshot --via 'srun -N1 -p gpu' /opt/openmpi -o gpu.ldsnap"
        })
final class SnapshotCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = CheckCommand.PATHS)
    private List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 0,
            required = true,
            paramLabel = "FILE",
            description = "The file to write, usually named *.ldsnap; - for standard output.")
    private Path output;

    @Option(
            names = "--root",
            order = 12,
            paramLabel = "SOURCE",
            description = "The file system to look in: a folder, tar archive, container image or snapshot.")
    private @Nullable String root;

    @Mixin
    private RemoteOptions remote = new RemoteOptions();

    @Mixin
    private RecordOptions record = new RecordOptions();

    @Option(
            names = "--env",
            order = 8,
            paramLabel = "NAME=VALUE",
            description = "Store this variable, and take the folders that it names. Repeatable.")
    private List<String> variables = new ArrayList<>();

    @Option(names = "--env-file", order = 9, paramLabel = "FILE", description = "Read such variables from a file.")
    private List<Path> envFiles = new ArrayList<>();

    @Mixin
    private ContainerOptions container = new ContainerOptions();

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Mixin
    private WorkloadOptions workload = new WorkloadOptions();

    @Mixin
    private CatalogueOptions catalogue = new CatalogueOptions();

    @Override
    int run(Console console) {
        if (remote.isRemote() && !(variables.isEmpty() && envFiles.isEmpty())) {
            throw new Refusal("to set a variable on the other side, use --setup 'export NAME=VALUE'");
        }
        boolean piped = output.toString().equals(Console.STANDARD_OUTPUT);
        if (!piped) {
            Snapshots.requireWritable(output);
        }
        Optional<List<String>> redacted = redact.words();
        Scenario scenario = workload.over(catalogue.read());
        Coverage coverage = scenario.coverage();
        Source source = TypedJob.aim(
                withVariables(container.over(
                        record.open(
                                Optional.ofNullable(root),
                                Examined.orPython(paths, root != null || record.areSet(), scenario),
                                remote,
                                coverage,
                                console.progress()),
                        console.progress())),
                scenario);
        WholeFile.Body snapshot = Snapshots.of(source, coverage, redacted, console.progress());
        if (piped) {
            console.pipe(snapshot);
        } else {
            WholeFile.write(output, snapshot);
            console.err().println(Terminal.escape("Wrote " + output + ": " + source.reading()));
        }
        return Cli.CLEAN;
    }

    private Source withVariables(Source source) {
        return source.withMachine(
                source.machine().withEnv(Examined.variables(Examined.changes(envFiles, variables, source), source)));
    }
}
