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
import ldscope.analysis.site.SiteCheck;
import ldscope.diagnosis.Change;
import ldscope.elf.Tokens;
import ldscope.modules.History;
import ldscope.modules.Modulefile;
import ldscope.modules.Sites;
import ldscope.source.EnvFile;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.Variables;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what is examined, and under which conditions. */
final class Examined {
    @Option(
            names = "--root",
            order = 12,
            paramLabel = "SOURCE",
            description = "Look in this folder, archive, image or snapshot, not on this machine.")
    @Nullable
    String root;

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
    private WorkloadOptions workload = new WorkloadOptions();

    @Option(names = "--without-gpu", order = 10, description = "Pretend that the machine has no GPU driver or toolkit.")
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
    RecordOptions record = new RecordOptions();

    @Mixin
    CatalogueOptions catalogue = new CatalogueOptions();

    @Mixin
    RemoteOptions remote = new RemoteOptions();

    @Mixin
    ContainerOptions container = new ContainerOptions();

    private List<String> wholeModules = List.of();

    Source open(List<String> paths, Console console) {
        List<String> typed = orPython(paths);
        if (typed.isEmpty()
                && root == null
                && !modules.isEmpty()
                && !record.areSet()
                && !coverage().hasJob()) {
            return openModules(console);
        }
        Source source = container.over(
                record.open(Optional.ofNullable(root), typed, remote, coverage(), console.progress()),
                console.progress());
        boolean namesFiles =
                !typed.isEmpty() && !record.areSet() && (root != null || source.kind() == Source.Kind.THIS_MACHINE);
        return namesFiles
                ? Sources.at(
                        source,
                        typed,
                        Variables.relevant(
                                Analysis.shell(source, inShell(source)).variables()))
                : source;
    }

    /** With nothing else to examine, the modules' own folders are meant. */
    private Source openModules(Console console) {
        Source site = openSite(Optional.empty(), console);
        List<String> names = Loads.in(typed());
        List<Modulefile> named = Sites.require(site).loaded(History.of(Analysis.shell(site, inShell(site)))).stream()
                .filter(module -> names.stream().anyMatch(name -> Modulefile.means(name, module.name())))
                .toList();
        return SiteCheck.aimedAt(named, site);
    }

    /** A whole machine, for its modules. */
    Source openSite(Optional<String> stored, Console console) {
        if (stored.isPresent()) {
            root = stored.get();
        }
        return container.over(
                record.open(
                        Optional.ofNullable(root),
                        root == null && !remote.isRemote() ? List.of("/") : List.of(),
                        remote,
                        coverage(),
                        console.progress()),
                console.progress());
    }

    Analysis analyse(List<String> paths, Console console) {
        Source source = open(paths, console);
        return Analysis.run(source, scenario(source), console.progress());
    }

    /** For commands that show no fixes, and need not wait for them to be tried. */
    Analysis resolve(List<String> paths, Console console) {
        Source source = open(paths, console);
        return Analysis.run(source, scenario(source).checkingFixes(false), console.progress());
    }

    Scenario scenario(Source source) {
        Scenario scenario = unchanged(source);
        return removed.isEmpty() ? scenario : scenario.plus(Removals.of(removed, source, scenario));
    }

    /** With the variables and modules that were typed. */
    private Scenario inShell(Source source) {
        return Loads.with(
                typed().but()
                        .changes(changes(envFiles, variables, source))
                        .cwd(Optional.ofNullable(cwd))
                        .build(),
                Loads.in(typed()));
    }

    /** As far as it is known before the source is open. */
    private Scenario typed() {
        return Loads.with(
                base().but()
                        .with(Scenario.Extra.RUN_SETUP, runSetup)
                        .with(Scenario.Extra.VERIFY, verify)
                        .build(),
                modules.stream()
                        .flatMap(names -> Tokens.words(names, ", ").stream())
                        .toList());
    }

    private Scenario unchanged(Source source) {
        return inShell(source)
                .but()
                .hwcaps(Optional.ofNullable(hwcaps).map(Examined::subdirectories))
                .platform(Optional.ofNullable(platform))
                .withoutGpu(withoutGpu)
                .linkTime(linkTime)
                .ignored(ignore.patterns())
                .build();
    }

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

    /** An import with nothing else to examine is for the Python on {@code PATH}. */
    List<String> orPython(List<String> paths) {
        Scenario scenario = base();
        return paths.isEmpty()
                        && root == null
                        && !record.areSet()
                        && !scenario.coverage().hasJob()
                        && scenario.workload().importsByName()
                ? List.of("python3")
                : paths;
    }

    private Scenario base() {
        return workload.over(catalogue.read());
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
