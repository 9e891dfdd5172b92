package ldscope.desktop.panes;

import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import ldscope.compare.Comparison;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.panes.LineCell.Span;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Side;
import ldscope.diagnosis.Finding;
import ldscope.graph.Edge;
import ldscope.graph.LinkGraph;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** The lines of one side's dependency tree, and how they read. */
record TreeLines(Side side) {
    /** A program, or an edge in its process. */
    record Line(String program, Node node, Optional<Edge> edge) {
        Selection selection() {
            return edge.map(Selection::of).orElse(new Selection.OfNode(node.id()));
        }
    }

    /** Those with a problem first. The test is given a program's path and package. */
    List<Line> programs(Predicate<String> wanted) {
        Comparator<Program> order = comparing((Program program) ->
                        !side.overview().health(program.path()).isProblem())
                .thenComparing(Program::isStray)
                .thenComparing(Program::isScannedModule)
                .thenComparing(Program::status, reverseOrder())
                .thenComparing(program -> side.overview()
                        .ownerOf(program.path())
                        .map(side.overview()::rank)
                        .orElse(0))
                .thenComparing(program -> PosixPath.name(program.path()), String.CASE_INSENSITIVE_ORDER);

        return side.analysis().programs().stream()
                .filter(each -> wanted.test(each.path() + " " + owner(each.path())))
                .sorted(order)
                .map(program -> new Line(
                        program.id(),
                        side.analysis().graph().node(program.path()).orElseThrow(),
                        Optional.empty()))
                .toList();
    }

    /** A test for each line on the way to what is selected, from its program down. */
    List<Predicate<Line>> wayToSelection() {
        Selection selection = side.selection();
        LinkGraph graph = side.analysis().graph();
        Optional<Edge> edge = selection instanceof Selection.OfFinding finding
                ? finding.finding().chain().stream().reduce((first, last) -> last)
                : graph.edges().stream()
                        .filter(one -> leadsTo(one, selection) && side.holds(one))
                        .findFirst();
        Optional<Use> use = edge.flatMap(found -> found.uses().stream()
                .filter(one -> side.program().map(one.program()::answersTo).orElse(true))
                .findFirst());
        String program = use.map(found -> found.program().id()).orElse(selection.anchor());

        List<Predicate<Line>> way = new ArrayList<>();
        way.add(top -> top.program().equals(program) || top.node().id().equals(program));
        use.ifPresent(found -> found.request()
                .chain()
                .forEach(request -> way.add(line -> line.edge().equals(graph.edgeOf(request)))));
        return way;
    }

    private static boolean leadsTo(Edge edge, Selection selection) {
        return selection instanceof Selection.OfEdges edges
                ? edges.from().contains(edge.from().id())
                        && edges.to().contains(edge.to().id())
                : edge.to().id().equals(selection.anchor());
    }

    List<Line> below(Line line) {
        var graph = side.analysis().graph().whole();
        return !graph.containsVertex(line.node())
                ? List.of()
                : graph.outgoingEdgesOf(line.node()).stream()
                        .filter(edge -> edge.holdsIn(line.program()))
                        .map(edge -> new Line(line.program(), edge.to(), Optional.of(edge)))
                        .toList();
    }

    LineCell.Line look(Line line) {
        Overview overview = side.overview();
        Health ofFile = overview.health(line.node().id());
        // A file may be at fault in another process than this one.
        boolean elsewhere = ofFile.isProblem()
                && line.node().role() != Node.Role.PLUGIN
                && !overview.health(line.program()).isProblem()
                && status(line) == Status.OK;
        Health health = line.edge()
                .map(overview::health)
                .filter(its -> its != Health.FINE)
                .orElse(elsewhere ? Health.FINE : ofFile);
        return new LineCell.Line(
                Optional.of(health)
                        .filter(its -> its != Health.FINE || line.node().file().isPresent()),
                spans(line, line.edge().isEmpty() ? overview.install()::relative : overview.install()::brief),
                owner(line.node().id()));
    }

    private String owner(String file) {
        return side.overview()
                .ownerOf(file)
                .map(owner -> owner.project().label())
                .orElse("");
    }

    List<Span> spans(Line line, UnaryOperator<String> brief) {
        if (line.edge().isEmpty()) {
            Optional<Program> program = process(line);
            String fate =
                    switch (status(line)) {
                        case OK -> "";
                        case UNKNOWN -> "cannot be judged";
                        case FAILS_LATER -> "calls a missing function";
                        case FAILS -> "will not load";
                    };
            return List.of(
                    new Span(
                            program.map(Comparison::nameOf)
                                            .orElse(PosixPath.name(line.node().id()))
                                    + program.map(Program::roleSuffix).orElse(""),
                            program.isPresent() ? "strong" : "plain"),
                    new Span(fate, "error"),
                    new Span(
                            "in " + brief.apply(PosixPath.parent(line.node().id()))
                                    + (program.isPresent() ? "" : "; no program loads it"),
                            "remark"));
        }
        Edge edge = line.edge().get();
        String name = edge.kind() == Edge.Kind.NEEDED
                ? edge.name()
                : edge.kind().name().toLowerCase(Locale.ROOT) + " "
                        + (edge.kind() == Edge.Kind.PLUGIN ? edge.to().label() : brief.apply(edge.name()));
        Health health = side.overview().health(edge);
        String place = edge.to().file().isEmpty()
                ? "remark"
                : PosixPath.isWithin(edge.to().id(), side.overview().install().root()) ? "target" : "remark";
        Optional<Finding> worst = side.analysis().findings(edge).stream()
                .filter(finding -> !Overview.isRoutine(finding))
                .findFirst();
        return List.of(
                new Span(name, edge.kind() == Edge.Kind.NEEDED ? "plain" : "opened"),
                new Span("=> " + brief.apply(edge.describeAnswer()), health == Health.FINE ? place : health.id()),
                new Span(
                        worst.map(FindingCard::heading).orElse(""),
                        worst.map(finding -> finding.severity().id()).orElse("note")));
    }

    private Optional<Program> process(Line line) {
        return side.analysis().programs().stream()
                .filter(one -> !one.isStray() && one.id().equals(line.program()))
                .findFirst();
    }

    private Status status(Line line) {
        return process(line).map(Program::status).orElse(Status.OK);
    }
}
