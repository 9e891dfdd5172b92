package ldscope.desktop.compare;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import ldscope.compare.Difference;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Halves;
import ldscope.desktop.controls.Page;
import ldscope.desktop.inspector.FindingPage;
import ldscope.desktop.inspector.Inspector;
import ldscope.desktop.inspector.TraceView;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagram.selection.DifferenceWays;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.sysroot.PosixPath;

/** Under each graph, what that side has to say of the selection: its file, its findings and its search trace. */
public final class PairInspector extends ScrollPane implements Copyable {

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

        navigator.sideBySide().addListener((property, before, after) -> refresh());
        navigator.pictures().subscribe(pictures -> refresh());
    }

    @Override
    public String plainText() {
        return pages.stream().map(Page::plainText).collect(joining("\n"));
    }

    private void refresh() {

        Selection selection = navigator.selection();
        navigator.comparison().ifPresent(comparison -> {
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

            Function<Session, Page> about = side -> project.map(both -> both.side(side.side()))
                    .or(() -> selection instanceof Selection.OfFinding selected
                            ? finding(selected.finding(), side)
                            : Inspector.ofFiles(side, List.of()))
                    .orElseGet(() -> new Page().text("Not on this side.", "aside"));
            show(
                    project.map(PackageSides::top).orElseGet(Page::new),
                    about.apply(sides.get(0)),
                    about.apply(sides.get(1)));
        });
    }

    /** The finding, or what this side has in its place. */
    private static Optional<Page> finding(Finding finding, Session side) {
        return side.side().analysis().findings().stream()
                .filter(own -> own.key().equals(finding.key()))
                .min(Comparator.comparing(own -> !own.equals(finding)))
                .map(own -> FindingPage.of(own, side));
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
        // Where the file itself has changed, both searches are the same.
        boolean samePlace = Stream.of(difference.left(), difference.right())
                        .map(own -> own.nodes().stream().map(Node::id).toList())
                        .distinct()
                        .count()
                == 1;
        Page page = (samePlace ? Optional.<Use>empty() : DifferenceWays.drawnUse(difference, end))
                .flatMap(use -> end.edges().stream()
                        .filter(edge -> edge.uses().contains(use))
                        .findFirst()
                        .map(edge -> trace(edge, use)))
                .orElseGet(() -> new Page()
                        .text(end.value().isEmpty() ? "This side has nothing in its place." : end.value(), "aside"));
        end.findings().forEach(finding -> page.heading("Only on this side").add(FindingPage.of(finding, side)));
        return page;
    }

    /** A file that was already loaded was chosen by an earlier search, so that one is shown. */
    private static Page trace(Edge edge, Use use) {
        Request own = use.request();
        Request request = own.provider().flatMap(LoadedObject::firstRequest).orElse(own);
        return new Page()
                .text(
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
