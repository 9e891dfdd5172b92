package ldscope.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.compare.Difference.Direction;
import ldscope.graph.Node;
import ldscope.plugin.Plugin;
import ldscope.sysroot.PosixPath;

/**
 * One thing on both sides of a comparison, as a table has it.
 *
 * @param left its version, file, state or value there; empty if that side lacks it
 * @param node a node of either side to show it by
 */
@Internal
public record Row(Kind kind, String name, String left, String right, Optional<Direction> change, Optional<Node> node) {
    public enum Kind {
        PACKAGE("Packages"),
        PROGRAM("Programs"),
        LIBRARY("Libraries"),
        PLUGIN("Plugins"),
        VARIABLE("Variables");

        private final String plural;

        Kind(String plural) {
            this.plural = plural;
        }

        public String plural() {
            return plural;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Of each kind, those that differ first. */
    static List<Row> all(Comparison comparison) {
        return Stream.of(
                        packages(comparison),
                        files(comparison),
                        plugins(comparison.matching()),
                        variables(comparison.matching()))
                .flatMap(rows -> rows)
                .sorted(Comparator.comparing(Row::kind)
                        .thenComparing(
                                row -> -row.change.map(Direction::ordinal).orElse(-1))
                        .thenComparing(Row::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    private static Stream<Row> packages(Comparison comparison) {
        // One that only seems to be on one side, by a guess or a change of owner, would read as a change.
        return comparison.packages().stream()
                .filter(pair -> pair.isChanged()
                        || !(pair.before().isEmpty() || pair.after().isEmpty()))
                .map(pair -> new Row(
                        Kind.PACKAGE,
                        pair.title(),
                        pair.before(),
                        pair.after() + (pair.fate() == PackagePair.Fate.OTHER_BUILD ? ", another build" : ""),
                        pair.change(),
                        pair.files().stream().findFirst()));
    }

    private static Stream<Row> files(Comparison comparison) {
        Matching matching = comparison.matching();
        Stream<Row> ofRight = matching.right().nodes().stream()
                .filter(node -> node.role() != Node.Role.PLUGIN)
                .map(node -> file(comparison, node, matching.counterpart(node), Optional.of(node)));
        Stream<Row> ofLeft = matching.left().nodes().stream()
                .filter(node -> node.role() != Node.Role.PLUGIN
                        && matching.counterpart(node)
                                .filter(other -> other.role() != Node.Role.PLUGIN)
                                .isEmpty())
                .map(node -> file(comparison, node, Optional.of(node), matching.counterpart(node)));
        return Stream.concat(ofRight, ofLeft);
    }

    private static Row file(Comparison comparison, Node node, Optional<Node> left, Optional<Node> right) {
        Matching matching = comparison.matching();
        String before = left.map(file -> place(file, matching.left())).orElse("");
        String after = right.map(file -> place(file, matching.right())).orElse("");
        return new Row(
                node.role() == Node.Role.PROGRAM ? Kind.PROGRAM : Kind.LIBRARY,
                Side.stem(node.label()),
                before,
                after + (before.equals(after) && matching.isOtherFile(node) ? ", another build" : ""),
                comparison.change(node),
                Optional.of(node));
    }

    private static String place(Node node, Side side) {
        if (node.file().isEmpty()) {
            return node.role() == Node.Role.UNKNOWN ? "unknown" : "not found";
        }
        return PosixPath.name(node.id()) + (side.withinExamined(node.id()).isPresent() ? "" : " in " + node.install());
    }

    private static Stream<Row> plugins(Matching matching) {
        return matching.pluginRoles().stream().map(role -> {
            Optional<Plugin> left = matching.left().plugin(role);
            Optional<Plugin> right = matching.right().plugin(role);
            Side side = right.isPresent() ? matching.right() : matching.left();
            Plugin plugin = side.plugin(role).orElseThrow();
            String file = plugin.file().orElse(plugin.host().file()).path();
            return new Row(
                    Kind.PLUGIN,
                    role,
                    PluginChanges.state(left),
                    PluginChanges.state(right),
                    Comparison.change(left, right),
                    side.analysis().graph().node(file));
        });
    }

    private static Stream<Row> variables(Matching matching) {
        Map<String, Direction> changes = MachineChanges.variables(matching).stream()
                .collect(Collectors.toMap(Difference::subject, Difference::direction));
        return MachineChanges.variableNames(matching).stream()
                .map(name -> new Row(
                        Kind.VARIABLE,
                        name,
                        matching.left().variables().getOrDefault(name, ""),
                        matching.right().variables().getOrDefault(name, ""),
                        Optional.ofNullable(changes.get(name)),
                        Optional.empty()));
    }
}
