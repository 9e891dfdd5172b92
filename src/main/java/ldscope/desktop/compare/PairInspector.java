package ldscope.desktop.compare;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import ldscope.analysis.Analysis;
import ldscope.compare.Difference;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Halves;
import ldscope.desktop.controls.Page;
import ldscope.desktop.inspector.FindingPage;
import ldscope.desktop.inspector.TraceView;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Navigator.Shown;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.diagram.Card;
import ldscope.diagram.Diagram;
import ldscope.diagram.Pictures;
import ldscope.diagram.selection.DifferenceWays;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.packages.InstalledPackage;
import ldscope.sysroot.PosixPath;

/** Under each graph, what that side has to say of the selection: its file, its findings and its search trace. */
public final class PairInspector extends ScrollPane implements Copyable {
    private static final int TRACES = 3;

    private List<Page> pages = List.of();

    private final Navigator navigator;

    /** The left and the right. */
    private final List<Session> sides;

    public PairInspector(Session session) {
        this.navigator = session.navigator();
        this.sides = List.of(session.other(), session);
        setFitToWidth(true);
        setHbarPolicy(ScrollBarPolicy.NEVER);
        setFocusTraversable(true);
        setAccessibleText("Both sides");
        navigator.selected().addListener((property, before, after) -> refresh());
        navigator.shown().addListener((property, before, after) -> refresh());
        refresh();
    }

    @Override
    public String plainText() {
        return pages.stream().map(Page::plainText).collect(joining("\n"));
    }

    private void refresh() {
        Pictures pictures = navigator.pictures().getValue();
        Selection selection = navigator.selection();
        pictures.comparison().ifPresent(comparison -> {
            if (selection instanceof Selection.OfDifference selected) {
                show(selected.difference());
                return;
            }
            Optional<PackageSides> project = comparison.packages().stream()
                    .filter(pair -> selection instanceof Selection.OfPackage selected
                            && pair.members()
                                    .anyMatch(member -> member.project().equals(selected.project())))
                    .map(pair -> new PackageSides(comparison, pair, navigator))
                    .findFirst();
            Function<String, Optional<Node>> left = pictures.ids()::left;
            Function<String, Optional<Node>> right = comparison.right().graph()::node;
            if (project.isPresent()) {
                show(
                        project.get().top(),
                        project.get().side(sides.get(0).side()),
                        project.get().side(sides.get(1).side()));
            } else if (selection instanceof Selection.OfFinding selected) {
                show(new Page(), finding(selected.finding(), sides.get(0)), finding(selected.finding(), sides.get(1)));
            } else if (selection instanceof Selection.OfEdges edges) {
                show(
                        new Page(),
                        edges(edges(edges, comparison.left(), left)),
                        edges(edges(edges, comparison.right(), right)));
            } else {
                Shown shown = navigator.shown().getValue();
                show(
                        new Page(),
                        box(comparison.left(), shown.left().orElse(shown.diagram()), left),
                        box(comparison.right(), shown.diagram(), right));
            }
        });
    }

    /** The finding, or what this side has in its place. */
    private static Page finding(Finding finding, Session side) {
        return side.side().analysis().findings().stream()
                .filter(own -> own.key().equals(finding.key()))
                .min(Comparator.comparing(own -> !own.equals(finding)))
                .map(own -> FindingPage.of(own, side))
                .orElseGet(() -> new Page().text("This side does not have that finding.", "aside"));
    }

    private Page box(Analysis side, Diagram diagram, Function<String, Optional<Node>> nodeOf) {
        List<String> ids = navigator
                .selectedNode()
                .map(List::of)
                .orElseGet(() -> navigator
                        .selectedBox()
                        .map(Card::id)
                        .or(() -> navigator.selection().figuresIn(diagram.sketch()).stream()
                                .findFirst())
                        .flatMap(diagram.sketch()::cardOf)
                        .map(Card::members)
                        .orElse(List.of()));
        List<Node> nodes = ids.stream().flatMap(id -> nodeOf.apply(id).stream()).toList();
        List<InstalledPackage> owners = nodes.stream()
                .flatMap(node -> node.file().stream())
                .map(side.owners()::of)
                .distinct()
                .toList();
        Page page = new Page();
        if (owners.stream().map(InstalledPackage::project).distinct().count() == 1) {
            page.text(owners.get(0).project().label(), "strong")
                    .text(
                            Words.list(owners.stream()
                                            .map(InstalledPackage::name)
                                            .toList()) + " ("
                                    + owners.get(0).manager().id() + "), in "
                                    + owners.get(0).prefix(),
                            "aside");
        }
        return page.add(nodes(side, nodes));
    }

    private static List<Edge> edges(
            Selection.OfEdges selection, Analysis side, Function<String, Optional<Node>> nodeOf) {
        Set<Node> from = selection.from().stream()
                .flatMap(id -> nodeOf.apply(id).stream())
                .collect(Collectors.toSet());
        Set<Node> to =
                selection.to().stream().flatMap(id -> nodeOf.apply(id).stream()).collect(Collectors.toSet());
        return side.graph().edges().stream()
                .filter(edge -> from.contains(edge.from()) && to.contains(edge.to()))
                .toList();
    }

    private void show(Difference difference) {
        boolean summed = difference.left().findings().isEmpty()
                && difference.right().findings().isEmpty();
        Page top = new Page()
                .text(difference.message(), "strong")
                .list("In detail", summed ? difference.details() : List.of(), Page::text);
        show(
                top,
                side(difference, difference.left(), sides.get(0)),
                side(difference, difference.right(), sides.get(1)));
    }

    private void show(Page top, Page left, Page right) {
        pages = List.of(top, left, right);
        pages.forEach(page -> page.getStyleClass().add("page"));
        top.setManaged(!top.getChildren().isEmpty());
        // Apart, each side's heading is above its graph.
        if (!navigator.sideBySide().getValue()) {
            left.getChildren().add(0, Controls.text(sides.get(0).side().name(), "remark"));
            right.getChildren().add(0, Controls.text(sides.get(1).side().name(), "remark"));
        }
        setContent(new VBox(top, new HBox(Halves.half(left), Halves.half(right))));
        setVvalue(0);
    }

    private static Page side(Difference difference, Difference.End end, Session side) {
        Page page = DifferenceWays.drawnUse(difference, end)
                .flatMap(use -> end.edges().stream()
                        .filter(edge -> edge.uses().contains(use))
                        .findFirst()
                        .map(edge -> trace(edge, use, new Page())))
                .orElseGet(() -> new Page()
                        .text(end.value().isEmpty() ? "This side has nothing in its place." : end.value(), "aside"));
        end.findings().forEach(finding -> page.heading("Only on this side").add(FindingPage.of(finding, side)));
        return page;
    }

    private static Page nodes(Analysis analysis, List<Node> nodes) {
        if (nodes.size() != 1) {
            return new Page()
                    .text(nodes.isEmpty() ? "Not on this side." : "", "aside")
                    .list("Files", nodes, (list, node) -> list.text(node.label(), "mono"));
        }
        Node node = nodes.get(0);
        Page page = new Page().field("File", node.file().isPresent() ? node.id() : "none");

        node.elf()
                .ifPresent(elf -> page.field("RPATH", elf.rpath().orElse(""))
                        .field("RUNPATH", elf.runpath().orElse("")));
        node.plugins()
                .forEach(plugin -> page.field(
                        "Plugin",
                        plugin.component().label() + ", " + plugin.state().label()));
        analysis.findings(node)
                .forEach(finding -> page.text(
                        FindingCard.sign(finding.severity()) + " " + finding.message(),
                        finding.severity().id()));
        analysis.graph().edges().stream()
                .filter(edge -> edge.to() == node)
                .findFirst()
                .ifPresent(edge -> trace(edge, edge.example(), page));
        return page;
    }

    private static Page edges(List<Edge> edges) {
        Page page = new Page().text(edges.isEmpty() ? "This side makes no such request." : "", "aside");
        edges.stream().limit(TRACES).forEach(edge -> trace(edge, edge.example(), page));
        return page.text(edges.size() > TRACES ? "and " + (edges.size() - TRACES) + " more" : "", "aside");
    }

    /** A file that was already loaded was chosen by an earlier search, so that one is shown. */
    private static Page trace(Edge edge, Use use, Page page) {
        Request own = use.request();
        Request request = own.provider().flatMap(LoadedObject::firstRequest).orElse(own);
        return page.text(
                        (edge.from().id().equals(use.program().path())
                                        ? ""
                                        : "In " + PosixPath.name(use.program().path()) + ", ")
                                + edge.from().label() + " asks for " + edge.name() + " => " + edge.describeAnswer(),
                        "mono")
                .text(
                        request.equals(own)
                                ? ""
                                : "The earlier search, for " + request.by().name() + ":",
                        "aside")
                .add(TraceView.of(request));
    }
}
