package ldscope.desktop.panes;

import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javafx.scene.control.TextField;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.layout.HBox;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.panes.LineCell.Span;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.Side;
import ldscope.diagnosis.Finding;
import ldscope.graph.Edge;
import ldscope.graph.LinkGraph;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** Each program with what it loads, as {@code ldscope tree} prints it. Branches are made when they are opened. */
public final class DependencyTree extends TreeView<DependencyTree.Line> implements Copyable, Deck.Tooled {
    /** A program, or an edge in its process. */
    record Line(String program, Node node, Optional<Edge> edge) {}

    private final Session session;
    private final Side side;
    private final TextField narrow = Controls.narrowing("programs");
    private final HBox tools = Controls.bar(narrow);

    public DependencyTree(Session session, Runnable showGraph) {
        this.session = session;
        this.side = session.side();
        setShowRoot(false);
        setFixedCellSize(LineCell.HEIGHT);
        setAccessibleText("Dependency tree");
        setCellFactory(tree -> new LineCell<>(this::look));
        getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (item != null && isFocused()) {
                side.select(selection(item.getValue()));
            }
        });
        Controls.onOpen(this, () -> {
            open();
            showGraph.run();
        });
        narrow.textProperty().addListener(typed -> fill());
        session.navigator().pictures().addListener((property, before, after) -> fill());
        session.navigator().selected().addListener((property, before, after) -> follow());
        fill();
    }

    @Override
    public HBox tools() {
        return tools;
    }

    /** A program is shown as it sees the graph, and anything else where it is. */
    private void open() {
        TreeItem<Line> item = getSelectionModel().getSelectedItem();
        if (item != null && item.getValue().edge().isEmpty()) {
            session.navigator().selectedNode().ifPresent(session.navigator()::showAsSeenBy);
        } else {
            session.navigator().reveal(session.navigator().selection());
        }
    }

    /** The selected line and what is open below it. */
    @Override
    public String plainText() {
        TreeItem<Line> item = getSelectionModel().getSelectedItem();
        return item == null ? "" : text(item, "");
    }

    private String text(TreeItem<Line> item, String indent) {
        StringBuilder text = new StringBuilder(spans(item.getValue(), path -> path).stream()
                .map(Span::text)
                .filter(words -> !words.isEmpty())
                .collect(joining(" ", indent, "\n")));
        if (item.isExpanded()) {
            item.getChildren().forEach(child -> text.append(text(child, indent + "  ")));
        }
        return text.toString();
    }

    private static Selection selection(Line line) {
        return line.edge()
                .map(Selection::of)
                .orElse(new Selection.OfNode(line.node().id()));
    }

    private void fill() {
        TreeItem<Line> root = new TreeItem<>();
        Comparator<Program> order = comparing((Program program) ->
                        !session.overview().health(program.path()).isProblem())
                .thenComparing(Program::isStray)
                .thenComparing(Program::isScannedModule)
                .thenComparing(Program::status, reverseOrder())
                .thenComparing(program -> session.overview()
                        .ownerOf(program.path())
                        .map(session.overview()::rank)
                        .orElse(0))
                .thenComparing(program -> PosixPath.name(program.path()), String.CASE_INSENSITIVE_ORDER);
        for (Program program : side.analysis().programs().stream()
                .filter(each -> Controls.keeps(narrow, each.path() + " " + owner(each.path())))
                .sorted(order)
                .toList()) {
            Node node = side.analysis().graph().node(program.path()).orElseThrow();
            root.getChildren()
                    .add(new Branch<>(
                            new Line(program.id(), node, Optional.empty()),
                            line -> below(line).isEmpty(),
                            this::below));
        }
        setRoot(root);
        follow();
    }

    /** Opens the way to what is selected elsewhere. */
    private void follow() {
        if (isFocused()) {
            return;
        }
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
        Optional<TreeItem<Line>> item = getRoot().getChildren().stream()
                .filter(top -> top.getValue().program().equals(program)
                        || top.getValue().node().id().equals(program))
                .findFirst();
        for (Request request : use.map(found -> found.request().chain()).orElse(List.of())) {
            item = item.map(parent -> child(parent, graph.edgeOf(request)));
        }
        getSelectionModel().clearSelection();
        item.ifPresent(found -> {
            getSelectionModel().select(found);
            scrollTo(Math.max(0, getRow(found) - 8));
        });
    }

    private static boolean leadsTo(Edge edge, Selection selection) {
        return selection instanceof Selection.OfEdges edges
                ? edges.from().contains(edge.from().id())
                        && edges.to().contains(edge.to().id())
                : edge.to().id().equals(selection.anchor());
    }

    private static TreeItem<Line> child(TreeItem<Line> parent, Optional<Edge> edge) {
        parent.setExpanded(true);
        return parent.getChildren().stream()
                .filter(child -> child.getValue().edge().equals(edge))
                .findFirst()
                .orElse(parent);
    }

    private List<Line> below(Line line) {
        var graph = side.analysis().graph().whole();
        return !graph.containsVertex(line.node())
                ? List.of()
                : graph.outgoingEdgesOf(line.node()).stream()
                        .filter(edge -> edge.holdsIn(line.program()))
                        .map(edge -> new Line(line.program(), edge.to(), Optional.of(edge)))
                        .toList();
    }

    private LineCell.Line look(Line line) {
        Overview overview = session.overview();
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
        return session.overview()
                .ownerOf(file)
                .map(owner -> owner.project().label())
                .orElse("");
    }

    private List<Span> spans(Line line, UnaryOperator<String> brief) {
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
                            PosixPath.name(line.node().id())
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
        Health health = session.overview().health(edge);
        String place = edge.to().file().isEmpty()
                ? "remark"
                : PosixPath.isWithin(
                                edge.to().id(), session.overview().install().root())
                        ? "target"
                        : "remark";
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
