package ldscope.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import ldscope.analysis.Scenario;
import ldscope.report.ReportText;
import ldscope.source.TemporaryFolder;
import ldscope.sysroot.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, runs it, and turns every failure into one line and an exit status. */
public final class Cli {
    static final int CLEAN = 0;
    static final int FOUND = 1;
    static final int COULD_NOT_RUN = 2;

    private static final List<String> COMMANDS = List.of(
            "check",
            "modules",
            "packages",
            "run",
            "diff",
            "why",
            "tree",
            "explain",
            "report",
            "export",
            "snapshot",
            "collector");

    static {
        // No option is a date, a URL or a Groovy closure, and picocli takes a twentieth of a short run to prepare for
        // them.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
    }

    private Cli() {}

    private static Subcommand command(String name) {
        return switch (name) {
            case "check" -> new CheckCommand();
            case "modules" -> new ModulesCommand();
            case "packages" -> new PackagesCommand();
            case "run" -> new RunCommand();
            case "tree" -> new TreeCommand();
            case "why" -> new WhyCommand();
            case "export" -> new ExportCommand();
            case "snapshot" -> new SnapshotCommand();
            case "collector" -> new CollectorCommand();
            case "diff" -> new DiffCommand();
            case "report" -> new ReportCommand();
            case "explain" -> new ExplainCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }

    public static int run(String[] args, WindowOpener window) {
        return run(args, window, Console.ofProcess());
    }

    static int run(String[] args, WindowOpener window, Console console) {
        try {
            int status = execute(args, window, console);
            console.flush();
            return status;
        } catch (ParameterException e) {
            // picocli wraps what an option's own setter refuses in words about reflection.
            console.complain(String.valueOf((e.getCause() instanceof Refusal refusal ? refusal : e).getMessage()));
            UnmatchedArgumentException.printSuggestions(e, console.err());
            console.err().println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        } catch (Refusal e) {
            console.complain(String.valueOf(e.getMessage()));
        } catch (OutOfMemoryError e) {
            console.complain("out of memory; examine less, or allow more with LDSCOPE_JAVA_OPTS=-Xmx8g");
        } catch (RuntimeException | Error e) {
            console.complain(TemporaryFolder.explain(e)
                    .orElseGet(() -> "internal error, please report it: " + e
                            + Arrays.stream(e.getStackTrace())
                                    .findFirst()
                                    .map(frame -> " at " + frame)
                                    .orElse("")));
        }
        return COULD_NOT_RUN;
    }

    /** Every command, for help, the manual page and shell completion. */
    static CommandLine complete(WindowOpener window) {
        CommandLine root = new CommandLine(new OpenCommand(window));
        COMMANDS.forEach(name -> root.addSubcommand(name, command(name)));
        return root;
    }

    /** Building a command's model is a good part of a short run, so only the one in use is built. */
    private static int execute(String[] args, WindowOpener window, Console console) {
        boolean named = args.length > 0 && COMMANDS.contains(args[0]);
        if (!named && args.length > 0 && args[0].matches("[a-z]+") && !Files.exists(Path.of(args[0]))) {
            throw new Refusal(args[0] + ": no such file, folder or command; see 'ldscope --help'");
        }
        // Another core is idle while the arguments are parsed. This reads the catalogue, and links the hashing of
        // records.
        new Thread(new FutureTask<>(() -> Scenario.AS_IS.hashCode()), "warm-up").start();
        Subcommand command = named ? command(args[0]) : new OpenCommand(window);
        CommandLine line = new CommandLine(command).setCommandName(named ? "ldscope " + args[0] : "ldscope");
        line.setCaseInsensitiveEnumValuesAllowed(true)
                .setErr(console.err())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setStopAtPositional(command.endsOptionsAtFirstWord());
        line.parseArgs(named ? Arrays.copyOfRange(args, 1, args.length) : args);
        console.colour(command.colour);
        if (line.isUsageHelpRequested()) {
            Usage.print(named ? line : complete(window), console);
            return CLEAN;
        } else if (line.isVersionHelpRequested()) {
            console.out().println("ldscope " + ReportText.version());
            return CLEAN;
        }
        return command.run(console);
    }
}
