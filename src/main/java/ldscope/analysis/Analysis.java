package ldscope.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.advice.Advice;
import ldscope.analysis.advice.FindingLines;
import ldscope.analysis.site.SiteCheck;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.StackReader;
import ldscope.analysis.trial.Affected;
import ldscope.analysis.world.ContainerRoots;
import ldscope.analysis.world.Resolution;
import ldscope.analysis.world.Survey;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Diagnosis;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.graph.LinkGraph;
import ldscope.graph.Node;
import ldscope.loader.Status;
import ldscope.modules.Sites;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Owners;
import ldscope.plugin.Program;
import ldscope.plugin.job.Job;
import ldscope.plugin.mca.InstallDirs;
import ldscope.shell.Environment;
import ldscope.source.Source;
import ldscope.source.container.Container;
import ldscope.sysroot.Progress;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** One source under one scenario: its processes, their graph, and what is wrong. It is immutable once it has run. */
public final class Analysis {
    private final Source source;
    private final Scenario scenario;
    private final Survey survey;
    private final Facts facts;
    private final Optional<Container> container;
    private final List<Finding> findings = new ArrayList<>();
    private final List<Finding> ignored = new ArrayList<>();
    private final Map<Edge, List<Finding>> byEdge = new HashMap<>();
    private final Map<String, List<Finding>> byNode = new HashMap<>();
    private @Nullable Stack stack;

    private Analysis(
            Source source,
            Scenario given,
            Survey survey,
            Owners owners,
            Map<RootFile, Program> kept,
            Progress progress) {
        World world = World.of(source, given);
        Facts resolved = Resolution.of(survey, owners, world, kept, progress);
        if (mayNeedModules(world, survey, resolved)) {
            World served = world.withOwnModules();
            Stream<String> files =
                    survey.subjects().stream().map(subject -> subject.file().path());
            if (served.served().orElseThrow().expect(files, progress)) {
                world = served;
                resolved = Resolution.of(survey, owners, world, progress);
            }
        }
        this.source = source;
        this.scenario = world.scenario();
        this.container = world.containers().first();
        this.survey = survey;
        this.facts = resolved;
        UntakenSteps.refuse(scenario, facts);
        progress.report("Diagnosing", 0, 0);
        Diagnosis.Result diagnosis = Diagnosis.ignoring(facts, scenario.ignored());
        Advice advice = new Advice(world, survey, facts, diagnosis, progress);
        diagnosis.ignored().forEach(finding -> ignored.add(advice.untried(finding)));
        diagnosis.shown().forEach(finding -> add(FindingLines.of(advice.on(finding), facts)));
    }

    /** Whether a plain scan finds failing programs, which their own modules may cure. A healthy scan never calls the module tool. */
    private static boolean mayNeedModules(World world, Survey survey, Facts asIs) {
        return world.served().isEmpty()
                && survey.inventory().named().isEmpty()
                && !world.scenario().linkTime()
                && world.scenario().changes().stream().noneMatch(Change.RunModules.class::isInstance)
                && asIs.programs().stream().allMatch(program -> program.launch().isEmpty())
                && asIs.programs().stream().anyMatch(program -> !program.isStray() && program.status() != Status.OK)
                && Sites.of(world.source()).isPresent();
    }

    /** Files are parsed once for each {@link Source}, however many analyses it is given to. */
    public static Analysis run(Source given, Scenario scenario, Progress progress) {
        Source source = TypedJob.aim(given, scenario);
        Sysroot root = ContainerRoots.amended(source, scenario).sysroot();
        return new Analysis(
                source,
                scenario,
                Survey.of(root, source.paths(), progress),
                new Owners(root, source.paths(), scenario.knowledge(), InstallDirs::versionOf),
                Map.of(),
                progress);
    }

    /** The shell that a scenario starts things from. */
    @Internal
    public static Environment shell(Source source, Scenario scenario) {
        return World.of(source, scenario).shell();
    }

    /** The same files under another scenario, without scanning for them again, or building a process that it cannot alter. */
    public Analysis rerun(Scenario other, Progress progress) {
        return new Analysis(source, other, survey, owners(), Affected.untouched(scenario, other, facts), progress);
    }

    private void add(Finding finding) {
        findings.add(finding);
        Set<String> nodes = new HashSet<>(finding.edges().isEmpty() ? finding.files() : List.of());
        for (Edge edge : finding.edges()) {
            byEdge.computeIfAbsent(edge, unused -> new ArrayList<>(1)).add(finding);
            nodes.add(edge.to().id());
        }
        for (String node : nodes) {
            byNode.computeIfAbsent(node, unused -> new ArrayList<>(1)).add(finding);
        }
    }

    public Source source() {
        return source;
    }

    /** The root in which its paths lie: the source's as the scenario leaves it, or that of the container which its job enters. */
    @Internal
    public Sysroot sysroot() {
        return facts.sysroot();
    }

    /** What a runtime makes that root from, if one has a part in it. */
    @Internal
    public Optional<Container> container() {
        return container;
    }

    public Scenario scenario() {
        return scenario;
    }

    /** The variables in effect, sorted by name. */
    public Map<String, String> environment() {
        return facts.conditions().env();
    }

    /** Each executable, each library that was named, and each other library that nothing examined loads. */
    public List<Program> programs() {
        return facts.programs();
    }

    /** The job lines and scripts that were followed. */
    @Internal
    public List<Job> jobs() {
        return facts.jobs();
    }

    public LinkGraph graph() {
        return facts.graph();
    }

    @Internal
    public Owners owners() {
        return facts.owners();
    }

    @Internal
    public synchronized Stack stack() {
        if (stack == null) {
            stack = new StackReader(this).read();
        }
        return stack;
    }

    Survey survey() {
        return survey;
    }

    /** Worst first, without those that are ignored. */
    public List<Finding> findings() {
        return Collections.unmodifiableList(findings);
    }

    public List<Finding> ignored() {
        return Collections.unmodifiableList(ignored);
    }

    /** The owners of a finding's files, each once. */
    @Internal
    public List<InstalledPackage> packagesOf(Finding finding) {
        return finding.files().stream()
                .flatMap(path -> owners().of(path).stream())
                .distinct()
                .toList();
    }

    public List<Finding> findings(Edge edge) {
        return byEdge.getOrDefault(edge, List.of());
    }

    /** Those whose faulty edges end at this node, and those about its file alone. */
    public List<Finding> findings(Node node) {
        return byNode.getOrDefault(node.id(), List.of());
    }

    /** The mark of the worst finding first. */
    public List<Mark> marks(Edge edge) {
        return findings(edge).stream()
                .flatMap(finding -> finding.marks().stream())
                .distinct()
                .toList();
    }

    public long count(Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity() == severity)
                .count();
    }

    public boolean reaches(Severity severity) {
        return !findings.isEmpty() && findings.get(0).severity().isAtLeast(severity);
    }

    /** What was examined, and how its source was read. */
    @Internal
    public String reading() {
        return SiteCheck.isWhole(source())
                ? "every module in " + source().withPaths(List.of()).reading()
                : source().reading();
    }
}
