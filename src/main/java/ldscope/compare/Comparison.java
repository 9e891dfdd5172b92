package ldscope.compare;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Difference.Direction;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.plugin.Languages;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.source.Source;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/** How the right of two analyses differs from the left. It alone decides what is paired and what has changed; all else only shows that. */
public final class Comparison {
    private static final int MOST_DEPENDENCY_LINES = 2;
    private static final int MOST_FAULTS = 3;

    /** They differ between any two logins, and what they do to loading shows as its own difference. */
    public static final Set<String> PERSONAL = Set.of("HOME", "USER", "PATH");

    private final Analysis left;
    private final Analysis right;
    private final Matching matching;
    private final List<PackagePair> packages;
    private final List<ModulePair> modules;
    private final List<Program> stopped;
    private final String headline;
    private final Set<Node> changed = new HashSet<>();
    private final Map<Node, PackagePair> packageOf = new HashMap<>();
    private final List<Difference> differences = new ArrayList<>();

    private Comparison(Analysis left, Analysis right, List<ModulePair> modules) {
        this.modules = modules;
        this.left = left;
        this.right = right;
        boolean relocated = Collections.disjoint(Side.realPaths(left), Side.realPaths(right));
        this.matching = new Matching(new Side(left, relocated), new Side(right, relocated));
        this.packages = PackageMatching.of(matching);
        packages.forEach(pair -> pair.files().forEach(file -> packageOf.put(file, pair)));
        Builds builds = new Builds(matching, packages);
        Consequences consequences = new Consequences(matching);
        List<Difference> requests = Requests.of(matching);
        List<Difference> causes = consequences.explain(
                Stream.concat(requests.stream(), builds.causes.stream()).toList());
        Map<Boolean, List<Difference>> ofPackages = causes.stream()
                .filter(cause -> cause.topic() != Topic.DEPENDENCY)
                .collect(Collectors.partitioningBy(cause -> cause.topic() == Topic.VERSION));
        PackageChanges changes = new PackageChanges(packages, provided(causes));
        Set<Node> told = told(causes);
        told.addAll(changes.oneSided());
        Stream.of(
                        ofPackages.getOrDefault(false, List.of()),
                        dependencies(causes, Direction.ADDED, " dependencies gained: "),
                        dependencies(causes, Direction.REMOVED, " dependencies lost: "),
                        PluginChanges.of(matching, consequences.explainedPlugins(), changes.oneSided()),
                        new FileChanges(matching, told).all(),
                        changes.lines(),
                        ofPackages.getOrDefault(true, List.of()),
                        builds.others(),
                        changes.supportingLines(),
                        kernelDriver(causes),
                        variables())
                .forEach(differences::addAll);
        differences.addAll(ModulePair.lines(modules, differences));
        Optional<PackagePair> largest = Headline.largest(packages, left, right);
        differences.sort(Difference.ORDER
                .thenComparing(it -> !changes.replacements().contains(it))
                .thenComparing(it -> !largest.map(PackagePair::title).equals(Optional.of(it.subject()))));
        requests.forEach(this::mark);
        this.stopped = consequences.stopped();
        this.headline = Stream.concat(ModulePair.headline(modules).stream(), consequences.largestFate().stream())
                .reduce((ofModules, ofPrograms) -> ofModules + "; " + ofPrograms)
                .orElseGet(() -> Headline.of(differences, changes.replacements(), largest, this));
    }

    /** A dependency gained or lost changes the file that asks, and any other request the file that answers. */
    private void mark(Difference request) {
        for (End end : List.of(request.left(), request.right())) {
            changed.addAll(
                    request.topic() == Topic.DEPENDENCY
                            ? end.edges().stream().map(Edge::from).toList()
                            : end.nodes());
        }
    }

    public static Comparison of(Analysis left, Analysis right) {
        return new Comparison(left, right, List.of());
    }

    /** Of a site before and after, it also checks each module on both sides. */
    @Internal
    public static Comparison withModules(Analysis left, Analysis right, Progress progress) {
        return new Comparison(left, right, ModulePair.of(left, right, progress));
    }

    /** Those that differ, by name. */
    @Internal
    public List<ModulePair> modules() {
        return modules;
    }

    /** The first few causes with which an error comes or goes, or else a warning. They are what a picture is of. */
    @Internal
    public List<Difference> faults() {
        List<Difference> serious = differences.stream()
                .filter(it -> it.topic() != Topic.MODULE && (it.harm().isPresent() || it.cures()))
                .toList();
        return serious.stream()
                .filter(it -> it.severity().equals(serious.get(0).severity()))
                .limit(MOST_FAULTS)
                .toList();
    }

    public Analysis left() {
        return left;
    }

    public Analysis right() {
        return right;
    }

    public Matching matching() {
        return matching;
    }

    /** Every project of either side, changed or not: the parts of a stack first, then what was asked for, then the rest. */
    @Internal
    public List<PackagePair> packages() {
        return packages;
    }

    /** The package of a file of either side. */
    @Internal
    public Optional<PackagePair> packageOf(Node file) {
        return Optional.ofNullable(packageOf.get(file));
    }

    /** What becomes of a node of either side; empty if it is the same on both. */
    @Internal
    public Optional<Direction> change(Node node) {
        Optional<Node> other = matching.counterpart(node);
        if (other.isEmpty()) {
            boolean ofLeft = left.graph().node(node.id()).orElse(null) == node;
            if ((ofLeft ? matching.left() : matching.right()).isGuessed(node)) {
                return Optional.empty();
            }
            // A name that one side finds and the other does not is neither new nor gone.
            return Optional.of(
                    node.file().isEmpty() && changed.contains(node)
                            ? Direction.CHANGED
                            : ofLeft ? Direction.REMOVED : Direction.ADDED);
        }
        boolean differs = matching.isOtherFile(node)
                || node.file().isPresent() != other.get().file().isPresent()
                || changed.contains(node)
                || changed.contains(other.get());
        return differs ? Optional.of(Direction.CHANGED) : Optional.empty();
    }

    /** What becomes of a plugin that either side may lack; empty if it is the same on both. */
    @Internal
    public static Optional<Direction> change(Optional<Plugin> left, Optional<Plugin> right) {
        String before = PluginChanges.state(left);
        String after = PluginChanges.state(right);
        return before.equals(after) ? Optional.empty() : Optional.of(Direction.between(before, after));
    }

    /** Packages, programs, libraries, plugins and variables, changed or not. */
    @Internal
    public List<Row> rows() {
        return Row.all(this);
    }

    /** What loads on the left and fails, or is in doubt, on the right: the programs by name, and then the libraries. */
    @Internal
    public List<Program> stopped() {
        return stopped;
    }

    /** An extension module is known by the name that imports it. */
    @Internal
    public static String nameOf(Program program) {
        return (program.isScannedModule() ? Languages.importedAs(program.path()) : Optional.<String>empty())
                .orElse(PosixPath.name(program.path()));
    }

    /** The largest change, such as "Open MPI 4.1.6 → 5.0.11" or "3 programs no longer start". */
    @Internal
    public String headline() {
        return headline;
    }

    /** Most consequential first. */
    public List<Difference> differences() {
        return Collections.unmodifiableList(differences);
    }

    /** Whether the right is the left with something more pretended. */
    @Internal
    public boolean isWhatIf() {
        return left.source().equals(right.source())
                && !left.scenario().equals(right.scenario())
                && left.scenario().changes().stream().allMatch(right.scenario().changes()::contains);
    }

    /** Whether a side could not be followed to its verdict, so that the two may differ unseen. */
    @Internal
    public boolean isIncomplete() {
        return Verdict.isWithheld(left) || Verdict.isWithheld(right);
    }

    /** Such as "3 differences". */
    public String tally() {
        return differences.isEmpty() ? "no difference" : Words.count(differences.size(), "difference");
    }

    /** What to call either side: its source's name, and what sets its scenario apart. */
    public String name(Analysis side) {
        return side.source().name() + whatIf(side);
    }

    /** What stands above a side. The two of a what-if have one source, and need not name it. */
    @Internal
    public String heading(Analysis side) {
        return isWhatIf() ? (side == left ? "Before" : "After" + whatIf(side).replaceFirst("^ ", ", ")) : name(side);
    }

    /** The same, saying how the source was read. */
    public String reading(Analysis side) {
        return side.reading() + whatIf(side).replaceFirst("^ ", ", ");
    }

    private String whatIf(Analysis side) {
        Analysis other = side == left ? right : left;
        List<String> apart = new ArrayList<>();
        List<String> without = new ArrayList<>(side.scenario().withoutGpu() ? List.of("a GPU") : List.of());
        for (Change change : side.scenario().changes()) {
            if (!other.scenario().changes().contains(change)) {
                if (change instanceof Change.RemovePackage removed) {
                    without.add(removed.name());
                } else {
                    apart.add(words(change));
                }
            }
        }
        return (without.isEmpty() ? "" : " without " + Words.list(without))
                + (apart.isEmpty() ? "" : " with " + Words.list(apart));
    }

    private static String words(Change change) {
        if (change instanceof Change.SetVariable set) {
            return set.name() + (set.value().isEmpty() ? " unset" : " set");
        }
        return change instanceof Change.Hide hide ? PosixPath.name(hide.path()) + " hidden" : "a fix applied";
    }

    private static List<Difference> dependencies(List<Difference> causes, Direction direction, String summary) {
        List<Difference> each = causes.stream()
                .filter(cause -> cause.topic() == Topic.DEPENDENCY && cause.direction() == direction)
                .toList();
        return Difference.fold(each, MOST_DEPENDENCY_LINES, names -> each.size() + summary + names);
    }

    /** The nodes that a cause or its consequences already account for, so that no second line repeats it. */
    private Set<Node> told(List<Difference> causes) {
        Set<Node> told = new HashSet<>();
        for (Difference cause : causes) {
            for (End end : List.of(cause.left(), cause.right())) {
                if (cause.topic() != Topic.DEPENDENCY) {
                    end.edges().forEach(edge -> told.add(edge.from()));
                    told.addAll(broughtBy(end.nodes()));
                }
                end.nodes().stream()
                        .filter(node -> cause.topic() != Topic.DEPENDENCY
                                || matching.counterpart(node).isEmpty())
                        .forEach(told::add);
            }
        }
        List.copyOf(told).forEach(node -> matching.counterpart(node).ifPresent(told::add));
        return told;
    }

    /** The files that a cause is about, with what they bring along. */
    private Set<Node> provided(List<Difference> causes) {
        List<Node> nodes = causes.stream()
                .filter(cause -> cause.topic() == Topic.LOADING
                        || cause.topic() == Topic.PROVIDER
                        || cause.harm().isPresent()
                        || cause.cures())
                .flatMap(cause -> Stream.concat(cause.left().nodes().stream(), cause.right().nodes().stream()))
                .toList();
        Set<Node> all = new HashSet<>(nodes);
        all.addAll(broughtBy(nodes));
        return all;
    }

    /** What these nodes bring with them that the other side has no counterpart of. */
    private Set<Node> broughtBy(List<Node> nodes) {
        Set<Node> brought = new HashSet<>();
        Deque<Node> pending = new ArrayDeque<>(nodes);
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            Stream.of(matching.left(), matching.right())
                    .flatMap(side -> side.requests(node).values().stream())
                    .flatMap(List::stream)
                    .map(Edge::to)
                    .filter(next -> matching.counterpart(next).isEmpty() && brought.add(next))
                    .forEach(pending::push);
        }
        return brought;
    }

    /** A driver that is loaded on one machine only, unless its libraries already tell so. Plain files cannot say. */
    private List<Difference> kernelDriver(List<Difference> causes) {
        String before = left.source().machine().gpuDriver().orElse("");
        String after = right.source().machine().gpuDriver().orElse("");
        boolean known = Stream.of(left, right)
                .map(side -> side.source().kind())
                .allMatch(kind -> kind == Source.Kind.SNAPSHOT || kind == Source.Kind.THIS_MACHINE);
        boolean told =
                causes.stream().anyMatch(cause -> left.scenario().knowledge().isGpuDriver(cause.subject()));
        if (!known || told || before.isEmpty() == after.isEmpty()) {
            return List.of();
        }
        String message = after.isEmpty() ? " is not loaded (it was " + before + ")" : " is now loaded (" + after + ")";
        return List.of(Difference.of(
                Topic.VERSION,
                Releases.KERNEL_DRIVER,
                "The " + Releases.KERNEL_DRIVER + message,
                End.of(before),
                End.of(after)));
    }

    private List<Difference> variables() {
        Map<String, String> leftEnv = variablesOf(left);
        Map<String, String> rightEnv = variablesOf(right);
        Set<String> names = new TreeSet<>(leftEnv.keySet());
        names.addAll(rightEnv.keySet());
        names.removeAll(PERSONAL);
        List<Difference> changed = new ArrayList<>();
        for (String name : names) {
            String before = leftEnv.getOrDefault(name, "");
            String after = rightEnv.getOrDefault(name, "");
            boolean relocated = !left.source().equals(right.source())
                    && matching.sameFolders(List.of(before.split(":")), List.of(after.split(":")));
            if (!before.equals(after) && !relocated) {
                String message = after.isEmpty()
                        ? " is unset instead of " + before
                        : " is " + after + " instead of " + (before.isEmpty() ? "unset" : before);
                changed.add(Difference.of(Topic.VARIABLE, name, name + message, End.of(before), End.of(after)));
            }
        }
        return changed;
    }

    /** Of a run, those that its main process had, after every wrapper and launcher. */
    static Map<String, String> variablesOf(Analysis side) {
        return side.programs().stream()
                .filter(program -> program.observation().isPresent())
                .max(Comparator.comparingInt(program -> program.objects().size()))
                .map(program -> program.image().conditions().env())
                .orElse(side.environment());
    }
}
