package ldscope.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/** How the right of two analyses differs from the left. It alone decides what is paired and what has changed; all else only shows that. */
public final class Comparison {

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

    private final List<Difference> differences = new ArrayList<>();

    private Comparison(Analysis left, Analysis right, List<ModulePair> modules) {
        this.left = left;
        this.right = right;
        this.modules = modules;
        boolean relocated = Collections.disjoint(Side.realPaths(left), Side.realPaths(right))
                && !holds(left, right)
                && !holds(right, left);
        this.matching = new Matching(new Side(left, relocated), new Side(right, relocated));
        this.packages = PackageMatching.of(matching);

        // What can stop a program comes first, so that no later line repeats what one of these tells.
        List<Difference> requests = Requests.of(matching);
        requests.forEach(this::mark);
        Builds builds = new Builds(matching, packages);
        Consequences consequences = new Consequences(matching);
        List<Difference> causes = consequences.explain(
                Stream.concat(requests.stream(), builds.causes.stream()).toList());
        PackageChanges changes = new PackageChanges(matching, packages, causes);
        Stream.of(
                        causes.stream()
                                .filter(cause -> cause.topic() != Topic.DEPENDENCY && cause.topic() != Topic.VERSION)
                                .toList(),
                        Requests.dependencies(causes),
                        PluginChanges.of(matching, consequences.explainedPlugins(), changes.oneSided()),
                        FileChanges.of(matching, causes, changes.oneSided()),
                        changes.lines(),
                        causes.stream()
                                .filter(cause -> cause.topic() == Topic.VERSION)
                                .toList(),
                        builds.others(),
                        changes.supportingLines(),
                        MachineChanges.kernelDriver(left, right, causes),
                        MachineChanges.variables(matching))
                .forEach(differences::addAll);
        differences.addAll(ModulePair.lines(modules, differences));

        Optional<PackagePair> largest = Headline.largest(packages, left, right);
        differences.sort(Difference.ORDER
                .thenComparing(it -> !changes.replacements().contains(it))
                .thenComparing(it -> !largest.map(PackagePair::title).equals(Optional.of(it.subject()))));
        this.stopped = consequences.stopped();
        this.headline = Stream.concat(ModulePair.headline(modules).stream(), consequences.largestFate().stream())
                .reduce((ofModules, ofPrograms) -> ofModules + "; " + ofPrograms)
                .orElseGet(() -> Headline.of(this, changes.replacements(), largest));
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

    /** Whether one side is a whole root that has all that the other examines, at the same paths. */
    private static boolean holds(Analysis whole, Analysis part) {
        return whole.source().paths().equals(List.of("/"))
                && part.source().paths().stream()
                        .allMatch(path -> whole.sysroot().folder(path).isPresent());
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
                .filter(it -> it.topic() != Topic.MODULE && it.isSerious())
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
}
