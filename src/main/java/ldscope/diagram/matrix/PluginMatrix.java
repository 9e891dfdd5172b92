package ldscope.diagram.matrix;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Change;
import ldscope.diagram.Delta;
import ldscope.diagram.Poster;
import ldscope.drawing.Drawing;
import ldscope.packages.Prefixes;
import ldscope.plugin.Component;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.RootFile;

/**
 * The components of one analysis, or of two side by side, by host and framework. A host with a failure comes first.
 *
 * @param sides a title for each side; one side needs none, and has an empty one
 */
public record PluginMatrix(List<String> sides, List<Host> hosts) {
    /** Titled as in "Open MPI", with its prefix if a side has several. */
    public record Host(String title, List<Row> rows) {
        Host with(UnaryOperator<Stream<Row>> change) {
            return new Host(title, change.apply(rows.stream()).toList());
        }

        boolean fails() {
            return rows.stream()
                    .flatMap(row -> row.cells().stream())
                    .flatMap(cell -> cell.chips().stream())
                    .flatMap(Optional::stream)
                    .anyMatch(chip -> chip.fate() == Fate.FAILS);
        }
    }

    public record Row(String framework, List<Cell> cells) {
        /** Such as "open mpi btl/smcuda". */
        Stream<String> names(Host host) {
            return cells.stream()
                    .map(cell -> (host.title() + " " + framework + "/" + cell.name()).toLowerCase(Locale.ROOT));
        }

        boolean differs() {
            return cells.stream().anyMatch(cell -> cell.delta() != Delta.SAME);
        }
    }

    /** One component, with a chip for each side that has it. */
    public record Cell(String name, List<Optional<Chip>> chips) {
        public Delta delta() {
            return Delta.of(Comparison.change(
                    chips.get(0).map(Chip::plugin), chips.get(chips.size() - 1).map(Chip::plugin)));
        }
    }

    /** A component on one side: 0, or 1 on the right. */
    public record Chip(int side, Plugin plugin, Fate fate) {
        /** The plugin's file, or the host that it is built into. */
        public String node() {
            return plugin.file().map(RootFile::path).orElse(plugin.host().path());
        }

        /** The id of its figure. */
        public String id() {
            return side + " " + plugin.component().label() + " " + node();
        }
    }

    private record Key(String host, String framework, String name) {}

    public static PluginMatrix of(Analysis analysis) {
        return of(List.of(""), List.of(analysis));
    }

    public static PluginMatrix of(String leftTitle, Analysis left, String rightTitle, Analysis right) {
        return of(List.of(leftTitle, rightTitle), List.of(left, right));
    }

    private static PluginMatrix of(List<String> titles, List<Analysis> analyses) {
        Set<String> repeated = analyses.stream()
                .flatMap(PluginMatrix::systemsInSeveralInstalls)
                .collect(toSet());
        List<Map<Key, Chip>> sides = IntStream.range(0, analyses.size())
                .mapToObj(side -> chips(side, analyses.get(side), repeated))
                .toList();
        Map<String, Map<String, List<Cell>>> byHost = new TreeMap<>();
        for (Key key : sides.stream()
                .flatMap(side -> side.keySet().stream())
                .distinct()
                .sorted(comparing(Key::name))
                .toList()) {
            List<Optional<Chip>> chips = sides.stream()
                    .map(side -> Optional.ofNullable(side.get(key)))
                    .toList();
            byHost.computeIfAbsent(key.host(), host -> new TreeMap<>())
                    .computeIfAbsent(key.framework(), framework -> new ArrayList<>())
                    .add(new Cell(key.name(), chips));
        }
        List<Host> hosts = new ArrayList<>();
        byHost.forEach((title, rows) -> hosts.add(new Host(
                title,
                rows.entrySet().stream()
                        .map(row -> new Row(row.getKey(), row.getValue()))
                        .toList())));
        hosts.sort(comparing((Host host) -> !host.fails())
                .thenComparing(host -> -host.rows().size()));
        return new PluginMatrix(titles, List.copyOf(hosts));
    }

    private static Stream<Plugin> plugins(Analysis analysis) {
        return analysis.programs().stream().flatMap(program -> program.plugins().stream());
    }

    private static Stream<String> systemsInSeveralInstalls(Analysis analysis) {
        return plugins(analysis)
                .collect(groupingBy(
                        plugin -> plugin.component().system(),
                        mapping(plugin -> plugin.host().path(), toSet())))
                .entrySet()
                .stream()
                .filter(hosts ->
                        hosts.getValue().stream().map(Prefixes::of).distinct().count() > 1)
                .map(Map.Entry::getKey);
    }

    private static Map<Key, Chip> chips(int side, Analysis analysis, Set<String> repeated) {
        Map<Key, Chip> chips = new HashMap<>();
        for (Program program : analysis.programs()) {
            for (Plugin plugin : program.plugins()) {
                Component component = plugin.component();
                String host = component.system()
                        + (repeated.contains(component.system())
                                ? " in "
                                        + analysis.owners()
                                                .installOf(plugin.host().path())
                                : "");
                chips.merge(
                        new Key(host, component.framework(), component.name()),
                        new Chip(side, plugin, Fate.of(plugin, program, analysis)),
                        PluginMatrix::moreTelling);
            }
        }
        return chips;
    }

    /** A failure in any process shows; otherwise the copy that is used stands for those that it outranks. */
    private static Chip moreTelling(Chip one, Chip other) {
        return one.fate() != Fate.FAILS
                        && (other.fate() == Fate.FAILS || other.fate().compareTo(one.fate()) < 0)
                ? other
                : one;
    }

    public Stream<Cell> cells() {
        return hosts.stream().flatMap(host -> host.rows().stream()).flatMap(row -> row.cells().stream());
    }

    public Stream<Chip> chips() {
        return cells().flatMap(cell -> cell.chips().stream()).flatMap(Optional::stream);
    }

    public long count(int side, Fate fate) {
        return chips().filter(chip -> chip.side() == side && chip.fate() == fate)
                .count();
    }

    /** With the rows in which something differs ahead of the others, and so their hosts. */
    public PluginMatrix changesFirst() {
        Stream<Host> sorted =
                hosts.stream().map(host -> host.with(rows -> rows.sorted(comparing(row -> !row.differs()))));
        return new PluginMatrix(
                sides,
                sorted.sorted(comparing(host -> !host.rows().get(0).differs())).toList());
    }

    /** Only the rows whose host, framework or components have this text in their names. */
    public PluginMatrix matching(String text) {
        String wanted = text.toLowerCase(Locale.ROOT);
        Stream<Host> narrowed = hosts.stream()
                .map(host ->
                        host.with(rows -> rows.filter(row -> row.names(host).anyMatch(name -> name.contains(wanted)))));
        return new PluginMatrix(
                sides, narrowed.filter(host -> !host.rows().isEmpty()).toList());
    }

    /** Wrapped to this width, and never scaled. */
    public Drawing drawing(double width) {
        return new MatrixArt(this, width).drawing();
    }

    /** At the narrowest width that gives a picture less than twice as tall as it is wide. */
    public Poster poster(List<Analysis> examined, String remark) {
        Drawing body = drawing(860);
        for (double width = 1160;
                width <= 2400 && body.bounds().height() > 1.8 * body.bounds().width();
                width += 300) {
            body = drawing(width);
        }
        return new Poster(
                "Plugins",
                List.of("Of " + examined.stream().map(PluginMatrix::described).collect(joining(", and of ")) + ". "
                        + remark),
                body,
                List.of());
    }

    private static String described(Analysis analysis) {
        Scenario scenario = analysis.scenario();
        return Poster.origin(analysis)
                + (scenario.withoutGpu() ? ", without a GPU" : "")
                + (scenario.changes().isEmpty()
                        ? ""
                        : ", after: "
                                + scenario.changes().stream().map(Change::shell).collect(joining("; ")));
    }
}
