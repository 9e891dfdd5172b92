package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.source.Runs;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.source.run.RunFolder;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        customSynopsis = "ldscope run [OPTIONS] -- COMMAND...",
        description = "Run a command, record what each of its processes loads, and say what check would.",
        footer = {
            "The exit status is check's, not the command's. With --format json, the command's output goes to standard error.",
            "",
            "Examples:",
            "  ldscope run -- python -c 'import torch'",
            "  ldscope run -o job.ldsnap --redact -- mpirun -n 4 ./solver",
            "  ldscope run --via 'srun -N1 -p gpu' -- python train.py"
        })
final class RunCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The command and its arguments, run as they are.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 0,
            paramLabel = "FILE",
            description = "Also save a snapshot with the record in it, usually named *.ldsnap.")
    private @Nullable Path file;

    @Option(
            names = "--loader-log",
            order = 3,
            description =
                    "Also keep glibc's log, which shows each name that was tried. Risk: the log lands in the job's own files if it reuses descriptor 3, and in its output on other nodes.")
    private boolean loaderLog;

    /** The launcher's first call, with its pid and its path. It gets shell code that starts the recorder. */
    @Option(names = "--hand-over", arity = "2", hidden = true)
    private List<String> launcher = new ArrayList<>();

    /** Its second, once the command has ended. */
    @Option(names = "--recorded", hidden = true)
    private @Nullable Path recorded;

    @Spec
    private CommandSpec spec;

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Mixin
    private RemoteOptions remote = new RemoteOptions();

    @Mixin
    private IgnoreOptions ignore = new IgnoreOptions();

    @Mixin
    private CatalogueOptions catalogue = new CatalogueOptions();

    @Mixin
    private Output.OfFindings output = new Output.OfFindings();

    @Mixin
    private FailOn failOn = new FailOn();

    private boolean saved;

    /** The command's own options are not ours, with or without {@code --}. */
    @Override
    boolean endsOptionsAtFirstWord() {
        return true;
    }

    @Override
    int run(Console console) {
        // All that can be refused is, before hours are spent on the command.
        Optional<List<String>> redacted = redact.words();
        if (file != null && file.toString().equals(Console.STANDARD_OUTPUT)) {
            throw new Refusal("standard output is the command's, so -o takes a file");
        } else if (file != null && recorded == null) {
            Snapshots.requireWritable(file);
        } else if (file == null && redacted.isPresent()) {
            throw new Refusal("--redact applies to the snapshot, so it needs -o FILE");
        }
        if (!launcher.isEmpty()) {
            console.out().print(remote.remote().isPresent() ? "" : handOver());
            return Cli.CLEAN;
        } else if (recorded != null) {
            return answerFrom(new RunFolder(recorded), console);
        }
        Scenario scenario = scenario();
        if (remote.isRemote() && String.join("", command).contains("\uFFFD")) {
            throw new Refusal(
                    "an argument is not UTF-8, and would not arrive as it is: put the command in a script there");
        }
        return answer(
                remote.remote()
                        .map(far -> far.run(command, loaderLog, scenario.coverage(), console.err(), console.progress()))
                        .orElseGet(() -> Runs.record(command, loaderLog, output.isJson(), console.progress())),
                scenario,
                console);
    }

    private Scenario scenario() {
        return Scenario.under(catalogue.read()).but().ignored(ignore.patterns()).build();
    }

    private String handOver() {
        List<String> words = spec.commandLine().getParseResult().originalArgs();
        List<String> own = words.subList(1 + launcher.size(), words.size() - command.size());
        // A pipe can be read only once, and that is afterwards.
        if (own.stream().noneMatch(word -> word.matches("(.*=)?/(dev|proc)/.*"))) {
            Scenario unused = scenario();
        }
        RunFolder folder = Runs.folder();
        List<String> then = new ArrayList<>(List.of("/bin/sh", launcher.get(1), "run", "--recorded=" + folder.path()));
        then.addAll(own);
        then.add(command.get(0));
        return "shift " + (1 + own.size()) + "\n"
                + Runs.handOver(
                        Long.parseLong(launcher.get(0)),
                        folder,
                        new RunFolder.Wishes(loaderLog, output.isJson(), then));
    }

    /** The record stays until it has been saved and told. */
    private int answerFrom(RunFolder folder, Console console) {
        Source source = Runs.recorded(folder, command.get(0), console.progress());
        try {
            int status = answer(source, scenario(), console);
            folder.remove();
            return status;
        } catch (Refusal e) {
            if (saved) {
                folder.remove();
                throw e;
            }
            throw new Refusal(e.getMessage() + "; 'ldscope check --trace " + folder.path() + "' reads the record");
        }
    }

    /** Saving comes first, since a terminal may be closed or an output full. */
    private int answer(Source source, Scenario scenario, Console console) {
        Refusal unsaved = null;
        try {
            if (file != null) {
                WholeFile.write(file, Snapshots.of(source, scenario.coverage(), redact.words(), console.progress()));
                saved = true;
            }
        } catch (Refusal e) {
            unsaved = e;
        }
        Analysis analysis = Analysis.run(source, scenario, console.progress());
        output.check(analysis, failOn.baseline, console);
        console.flush();
        if (unsaved != null) {
            throw unsaved;
        } else if (saved) {
            console.tell("Wrote " + file + ": " + source.reading());
            console.tell(
                    "For a tracker that does not take it, add .zip to its name; or send the page that 'ldscope report' makes of it.");
        }
        return failOn.status(analysis);
    }
}
