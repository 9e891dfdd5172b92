package ldscope.desktop.state;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import ldscope.analysis.Analysis;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Diagram;
import ldscope.diagram.DiagramPair;
import ldscope.diagram.Pictures;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.View;
import ldscope.drawing.Box;
import ldscope.packages.Project;

/** Where the user is in an analysis, and how they got there. Layout runs in the background. Needs no toolkit. */
public final class Navigator {
    /** Pixels above each side of a comparison, for its name and verdict. */
    public static final double SIDE_HEADING = 44;

    /** A view, laid out. The diagram is of the right side if there is one of the left. */
    public record Shown(Pictures pictures, View view, Diagram diagram, Optional<Diagram> left) {
        /** That of the left first, if there are two. */
        public List<Sketch> sketches() {
            return Stream.concat(left.stream(), Stream.of(diagram))
                    .map(Diagram::sketch)
                    .toList();
        }
    }

    private final ObjectProperty<History<Place>> history;
    private final ObjectProperty<Shown> shown;
    private final ObjectProperty<Pictures> pictures;
    private final ObservableValue<Selection> selected;
    private final BooleanProperty sideBySide;
    private final Latest layout;
    private Box room = new Box(0, 0, 900, 700);
    private final Consumer<Throwable> onFailure;

    Navigator(Pictures first, View view, Executor ui, Consumer<Throwable> onFailure) {
        this.pictures = new SimpleObjectProperty<>(first);
        this.history = new SimpleObjectProperty<>(Place.opening(first, view));
        this.selected = history.map(places -> places.current().selection());
        this.shown = new SimpleObjectProperty<>(new Shown(first, view, Diagram.EMPTY, Optional.empty()));
        this.sideBySide = new SimpleBooleanProperty(first.comparison().isPresent());
        this.layout = new Latest("layout", ui);
        this.onFailure = onFailure;
        layOut(first);
    }

    public ObservableValue<Pictures> pictures() {
        return pictures;
    }

    public ObservableValue<History<Place>> history() {
        return history;
    }

    public ObservableValue<Selection> selected() {
        return selected;
    }

    public ObservableValue<Shown> shown() {
        return shown;
    }

    public ObservableValue<Boolean> busy() {
        return layout.running();
    }

    public Analysis analysis() {
        return pictures.get().analysis();
    }

    /** Of two sources, or of a what-if with what was before it. */
    public Optional<Comparison> comparison() {
        return pictures.get().comparison();
    }

    public Atlas atlas() {
        return pictures.get().atlas();
    }

    public View view() {
        return history.get().current().view();
    }

    public Selection selection() {
        return history.get().current().selection();
    }

    public Optional<String> selectedNode() {
        return selection() instanceof Selection.OfNode node ? Optional.of(node.id()) : Optional.empty();
    }

    /** Shows the same view of another analysis, as after a what-if or a reload. */
    void replace(Pictures next) {
        History<Place> carried = history.get().map(place -> place.in(next));
        // First, so that the layout runs while the panes fill.
        layOut(next, carried.current().view());
        pictures.set(next);
        history.set(carried);
    }

    /** Lays the view out again for this much room. */
    public void fitInto(double width, double height) {
        if (width > 0 && height > 0 && (width != room.width() || height != room.height())) {
            room = new Box(0, 0, width, height);
            layOut(pictures.get());
        }
    }

    /** Whether the two sides of a comparison are drawn apart, and not one over the other. */
    public ObservableValue<Boolean> sideBySide() {
        return sideBySide;
    }

    public void showSideBySide(boolean apart) {
        sideBySide.set(apart);
        layOut(pictures.get());
    }

    /** Selects without making a step of it. */
    public void select(Selection selection) {
        history.set(history.get().amended(new Place(view(), selection)));
    }

    public void change(UnaryOperator<View> change) {
        go(change.apply(view()), selection());
    }

    public void show(Scope scope) {
        change(view -> view.showing(scope));
    }

    public void focus(String node) {
        int depth = view().scope() instanceof Scope.Around around ? around.depth() : Scope.Around.USUAL_DEPTH;
        go(viewWith(node).showing(new Scope.Around(node, depth)), new Selection.OfNode(node));
    }

    public void showUsersOf(String node) {
        go(viewWith(node).showing(new Scope.UsersOf(node)), new Selection.OfNode(node));
    }

    /** The files that define a symbol, and those that use it. */
    void showSymbol(String symbol, List<String> definers, List<String> users) {
        View view = view().filtered(View.Filter.NONE).showing(new Scope.Nodes(symbol, definers, users));
        go(view, new Selection.OfNode((definers.isEmpty() ? users : definers).get(0)));
    }

    /** Only the edges that hold in this program's process. */
    public void showAsSeenBy(String program) {
        go(
                view().showing(view().scope() instanceof Scope.Summary ? Scope.SUMMARY : Scope.MAP)
                        .filtered(View.Filter.NONE.seenBy(Optional.of(program))),
                new Selection.OfNode(program));
    }

    /** Selects a node or edges, and refocuses only if the picture lacks them. */
    public void reveal(Selection selection) {
        String node = selection.anchor();
        boolean drawn = selection.figuresIn(shown.get().diagram().sketch()).stream()
                .anyMatch(id -> shown.get().diagram().figure(id).isPresent());
        if (drawn && shown.get().diagram().box(node).isPresent()) {
            go(view(), selection);
        } else if (!node.isEmpty()) {
            go(viewWith(node).showing(new Scope.Around(node, Scope.Around.USUAL_DEPTH)), selection);
        }
    }

    /** Selects a package on the map, and gives it a box if it has none. */
    public void showPackage(Project project) {
        Selection selection = new Selection.OfPackage(project);
        boolean inView = view().equals(shown.get().view())
                && !selection.figuresIn(shown.get().diagram().sketch()).isEmpty();
        View map = view().scope() instanceof Scope.Packages || (view().isMap() && inView) ? view() : View.OPENING;
        go(inView && map.equals(view()) ? map : pictures.get().opening(map, project), selection);
    }

    /** A difference of files gets the ways to them; any other is found on the map. */
    public void showDifference(Difference difference) {
        Scope.Nodes nodes = pictures.get().shownOf(List.of(difference));
        boolean onMap =
                nodes.chain().isEmpty() && (nodes.others().isEmpty() || difference.topic() != Difference.Topic.PLUGIN);
        go(
                onMap && view().isMap()
                        ? view()
                        : view().filtered(View.Filter.NONE).showing(onMap ? Scope.MAP : nodes),
                new Selection.OfDifference(difference, nodes));
    }

    /** A finding is never filtered away. */
    public void showFinding(Finding finding) {
        go(view().filtered(View.Filter.NONE).showing(Pictures.scopeOf(finding)), new Selection.OfFinding(finding));
    }

    /** Opens or closes a package, opens a folded card, or else adds a node's neighbours to the picture. */
    public void expand() {
        Optional<Card> box = selectedBox();
        if (box.isPresent() && view().isMap()) {
            change(view -> view.unfolding(
                    box.get().id(), !view.unfolded().contains(box.get().id())));
        } else if (selection() instanceof Selection.OfFold fold) {
            go(view().unfolding(fold.card().id(), true), new Selection.OfNode(fold.anchor()));
        } else if (view().isMap()) {
            selectedNode().ifPresent(this::focus);
        } else {
            selectedNode().ifPresent(node -> change(view -> view.expanding(node, true)));
        }
    }

    /** The selected package, or the line for the rest. */
    public Optional<Card> selectedBox() {
        return Stream.concat(Stream.of(shown.get().diagram()), shown.get().left().stream())
                .map(Diagram::sketch)
                .flatMap(sketch -> selection().figuresIn(sketch).stream().flatMap(id -> sketch.cardOf(id).stream()))
                .filter(card -> selection() instanceof Selection.OfPackage
                        || (selection() instanceof Selection.OfFold && card.form() == Card.Form.REST))
                .findFirst();
    }

    /** Undoes the selected node's expansion, or else the latest unfolding. */
    public void fold() {
        Optional<String> expanded = selectedNode().filter(view().expanded()::contains);
        if (expanded.isPresent()) {
            change(view -> view.expanding(expanded.get(), false));
        } else {
            view().unfolded().stream()
                    .reduce((first, last) -> last)
                    .ifPresent(card -> change(view -> view.unfolding(card, false)));
        }
    }

    public void back() {
        travel(history.get().back());
    }

    public void forward() {
        travel(history.get().forward());
    }

    /** Gives up on a slow layout, and stays with the picture that is shown. */
    public void cancel() {
        layout.cancel();
        history.set(history.get().amended(new Place(shown.get().view(), selection())));
    }

    private View viewWith(String node) {
        return pictures.get().passes(node, view().filter()) ? view() : view().filtered(View.Filter.NONE);
    }

    private void go(View view, Selection selection) {
        travel(history.get().then(new Place(view, selection)));
    }

    private void travel(History<Place> next) {
        boolean moved = !next.current().view().equals(view());
        history.set(next);
        if (moved) {
            layOut(pictures.get());
        }
    }

    private void layOut(Pictures source) {
        layOut(source, view());
    }

    private void layOut(Pictures source, View view) {
        Box space = room;
        boolean apart = sideBySide.get() && source.comparison().isPresent();
        layout.start(
                () -> laidOut(source, view, space, apart),
                next -> {
                    shown.set(next);
                    selectFoldAround(next.diagram());
                },
                failure -> {
                    cancel();
                    onFailure.accept(failure);
                });
    }

    private static Shown laidOut(Pictures source, View view, Box room, boolean apart) {
        if (apart) {
            DiagramPair pair = source.pair(view, new Box(0, 0, room.width() / 2, room.height() - SIDE_HEADING));
            return new Shown(source, view, pair.right(), Optional.of(pair.left()));
        }
        Diagram diagram = source.diagram(view, room);
        diagram.index();
        return new Shown(source, view, diagram, Optional.empty());
    }

    /** A selected node that is now folded away hands the selection to its card. */
    private void selectFoldAround(Diagram diagram) {
        if (selection() instanceof Selection.OfNode || selection() instanceof Selection.OfFold) {
            String node = selection().anchor();
            if (diagram.sketch()
                    .cardOf(node)
                    .filter(card -> card.project().isEmpty() && card.form() != Card.Form.REST)
                    .isPresent()) {
                select(Selection.picked(node, diagram.sketch()));
            }
        }
    }
}
