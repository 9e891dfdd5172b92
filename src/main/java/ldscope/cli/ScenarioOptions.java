package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Removals;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Change;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
import ldscope.source.EnvFile;
import ldscope.source.Source;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say under which conditions a source is examined. */
final class ScenarioOptions {
    @Option(
            names = "--env",
            order = 8,
            paramLabel = "NAME=VALUE",
            description = "Set a variable; an empty value unsets it. Repeatable.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = "--env-file",
            order = 9,
            paramLabel = "FILE",
            description = "Set variables from the output of env or export -p, or a dotenv file.")
    private List<Path> envFiles = new ArrayList<>();

    @Option(
            names = "--module",
            order = 4,
            paramLabel = "NAME",
            description = "Examine as after 'module load NAME'. Repeatable, in order.")
    private List<String> modules = new ArrayList<>();

    @Option(
            names = "--without",
            order = 11,
            paramLabel = "PACKAGE",
            description = "Pretend that a package is removed. Repeatable.")
    private List<String> removed = new ArrayList<>();

    @Option(
            names = "--run-setup",
            order = 51,
            description =
                    "Let a script's own set-up be executed: what it sources, and modulefiles that it brings. Never its programs.")
    private boolean runSetup;

    @Option(
            names = "--cwd",
            order = 57,
            paramLabel = "DIR",
            description = "The working directory. Default in another root: /.")
    private @Nullable String cwd;

    @Option(
            names = "--hwcaps",
            order = 58,
            paramLabel = "LIST",
            description = "A CPU's subdirectories, with commas, such as glibc-hwcaps/x86-64-v3.")
    private @Nullable String hwcaps;

    @Option(names = "--platform", order = 59, paramLabel = "NAME", description = "The value of $PLATFORM.")
    private @Nullable String platform;

    @Mixin
    WorkloadOptions workload = new WorkloadOptions();

    @Option(
            names = "--without-gpu",
            order = 10,
            description = "Pretend that there is no GPU driver or toolkit outside the PATHs.")
    private boolean withoutGpu;

    @Option(
            names = "--link-time",
            order = 53,
            description = "Search as GNU ld does for the dependencies of these libraries.")
    private boolean linkTime;

    @Option(
            names = "--verify",
            order = 52,
            description = "Compare all files with their packages' records, not only a finding's.")
    private boolean verify;

    @Mixin
    private IgnoreOptions ignore = new IgnoreOptions();

    @Mixin
    CatalogueOptions catalogue = new CatalogueOptions();

    private List<String> wholeModules = List.of();

    Scenario scenario(Source source) {
        Scenario scenario = inShell(source)
                .but()
                .hwcaps(Optional.ofNullable(hwcaps).map(ScenarioOptions::subdirectories))
                .platform(Optional.ofNullable(platform))
                .withoutGpu(withoutGpu)
                .linkTime(linkTime)
                .ignored(ignore.patterns())
                .build();
        return removed.isEmpty() ? scenario : scenario.plus(Removals.of(removed, source, scenario));
    }

    /** The shell that has the variables and modules which were typed. */
    Environment shell(Source source) {
        return Analysis.shell(source, inShell(source));
    }

    private Scenario inShell(Source source) {
        return Loads.with(
                typed().but()
                        .changes(changes(envFiles, variables, source))
                        .cwd(Optional.ofNullable(cwd))
                        .build(),
                modules());
    }

    /** As far as it is known before the source is open. */
    private Scenario typed() {
        return Loads.with(
                Scenario.under(catalogue.read())
                        .but()
                        .workload(workload.workload())
                        .with(Scenario.Extra.RUN_SETUP, runSetup)
                        .with(Scenario.Extra.VERIFY, verify)
                        .build(),
                modules());
    }

    List<String> modules() {
        return modules.stream()
                .flatMap(names -> Tokens.words(names, ", ").stream())
                .toList();
    }

    /** What a snapshot has to take, or another machine to send. */
    Coverage coverage() {
        Coverage coverage = typed().coverage();
        return wholeModules.isEmpty() ? coverage : coverage.withModules(wholeModules);
    }

    /** Has a snapshot take these modules, or with no names all. */
    void takeModules(List<String> names) {
        wholeModules = names.isEmpty() ? List.of("*") : List.copyOf(names);
    }

    boolean setsVariables() {
        return !variables.isEmpty() || !envFiles.isEmpty();
    }

    /** Files first, so that a single {@code --env} can amend one. */
    static List<Change> changes(List<Path> files, List<String> assignments, Source source) {
        List<Change> changes = new ArrayList<>();
        for (Path file : files) {
            EnvFile.read(file, source.machine().env())
                    .forEach((name, value) -> changes.add(new Change.SetVariable(name, value)));
        }
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals <= 0) {
                throw new Refusal("'" + assignment + "' is not of the form NAME=VALUE");
            }
            changes.add(new Change.SetVariable(assignment.substring(0, equals), assignment.substring(equals + 1)));
        }
        return changes;
    }

    /** A bare level such as {@code x86-64-v3} can only mean its {@code glibc-hwcaps} folder. */
    private static List<String> subdirectories(String list) {
        return Arrays.stream(list.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .map(name -> name.startsWith("x86-64-v") ? "glibc-hwcaps/" + name : name)
                .toList();
    }
}
