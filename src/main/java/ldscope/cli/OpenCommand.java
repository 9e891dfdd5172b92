package ldscope.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.analysis.Analysis;
import ldscope.analysis.Pending;
import ldscope.compare.Fleet;
import ldscope.compare.Nodes;
import ldscope.report.CheckText;
import ldscope.report.DiffText;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ldscope",
        customSynopsis = {"ldscope [OPTIONS] [PATH [PATH]]", "       ldscope COMMAND [OPTIONS] [PATH...]"},
        description = {
            "Shows why an installed program loads the wrong shared library, or none.",
            "With no command it opens the window; two paths open side by side, and many snapshots as a grid."
        },
        commandListHeading = "%nCommands (each has its own --help):%n",
        footer = {
            "Exit status: 0 nothing at or above --fail-on, 1 there is, 2 could not run or could not follow.",
            "",
            "Examples:",
            "  ldscope /opt/openmpi",
            "  ldscope /opt/openmpi-4.1 /opt/openmpi-5.0",
            "  ldscope --job 'mpirun -n 2 python app.py'"
        })
final class OpenCommand extends Subcommand {
    private final WindowOpener window;

    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private ViewOptions view = new ViewOptions();

    @Mixin
    private FailOn failOn = new FailOn();

    @Option(
            names = {"-V", "--version"},
            order = 49,
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    OpenCommand(WindowOpener window) {
        this.window = window;
    }

    @Override
    int run(Console console) {
        paths = examined.root == null && !examined.remote.isRemote() ? Nodes.listed(paths) : paths;
        if (paths.size() > 2 && paths.stream().allMatch(Nodes::isSnapshot)) {
            return many(console);
        }
        List<Function<Progress, Analysis>> sides = sources(console).stream()
                .<Function<Progress, Analysis>>map(opening -> new Pending(opening, examined.conditions::scenario))
                .toList();
        Optional<String> noWindow = window.open(new WindowOpener.Request(
                sides, view::view, view.theme(), examined.conditions.catalogue.read(), Optional.empty()));
        if (noWindow.isEmpty()) {
            return Cli.CLEAN;
        } else if (sides.isEmpty()) {
            throw new Refusal("no window: " + noWindow.get() + ". Try 'ldscope check PATH' or 'ldscope --help'.");
        }
        int status = Cli.CLEAN;
        for (Function<Progress, Analysis> side : sides) {
            Analysis analysis = side.apply(console.progress());
            CheckText.print(analysis, new CheckText.Form(false, false, failOn.baseline), console.terminal());
            status = Math.max(status, failOn.status(analysis));
        }
        console.flush();
        console.complain("no window: " + noWindow.get() + ", so this is what 'ldscope check' prints");
        return status;
    }

    private int many(Console console) {
        Nodes nodes = examined.nodes(paths, console.progress());
        Optional<String> noWindow = window.open(new WindowOpener.Request(
                List.of(), view::view, view.theme(), examined.conditions.catalogue.read(), Optional.of(nodes)));
        if (noWindow.isEmpty()) {
            return Cli.CLEAN;
        }
        Fleet fleet = nodes.fleet(console.progress());
        DiffText.print(fleet, false, console.terminal());
        console.flush();
        console.complain("no window: " + noWindow.get() + ", so this is what 'ldscope diff' prints");
        return FailOn.status(fleet);
    }

    private List<Function<Progress, Source>> sources(Console console) {
        if (examined.remote.isRemote() || examined.record.areSet()) {
            // Before the window opens, since ssh may have something to ask on the terminal.
            Source captured = examined.open(paths, console.progress());
            return List.of(progress -> captured);
        }
        if (paths.isEmpty() && !examined.needsNoPath()) {
            return List.of();
        }
        // A module may put a bare name on PATH.
        if (examined.root == null && examined.conditions.modules().isEmpty()) {
            paths.forEach(Sources::requireExists);
        }
        List<List<String>> sides = examined.root == null && paths.size() == 2
                ? paths.stream().map(List::of).toList()
                : List.of(paths);
        return sides.stream()
                .<Function<Progress, Source>>map(side -> progress -> examined.open(side, progress))
                .toList();
    }
}
