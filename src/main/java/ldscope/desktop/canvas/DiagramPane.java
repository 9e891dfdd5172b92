package ldscope.desktop.canvas;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.geometry.Point2D;
import javafx.geometry.Pos;
import javafx.scene.layout.StackPane;
import ldscope.diagram.Diagram;
import ldscope.diagram.Morph;
import ldscope.drawing.Box;
import ldscope.drawing.Figure;
import ldscope.drawing.Point;
import ldscope.drawing.Theme;

/** A diagram to pan, zoom and pick from, by mouse or keyboard. It knows cards and links only by their ids. */
public final class DiagramPane extends StackPane {
    /** Lighting every link of a hub shows nothing, and is slow. */
    private static final int MAX_LIT_LINKS = 80;

    private static final double MORPH_MILLIS = 220;
    private static final int MAX_READ_CARDS = 150;
    private static final double LEAST_WHOLE_SCALE = 0.6;

    private final DrawingPane paper;
    private final ReadOnlyObjectWrapper<Diagram> diagram = new ReadOnlyObjectWrapper<>(Diagram.EMPTY);
    private List<String> selected = List.of();
    private String hovered = "";
    private boolean keepFitted = true;
    private boolean staysWhole;
    private String interest = "";
    private Consumer<String> onPick = id -> {};
    private Consumer<String> onOpen = id -> {};

    public DiagramPane(ObservableValue<Theme> theme) {
        paper = new DrawingPane(theme);
        Minimap minimap = new Minimap(paper, diagram, theme);
        setAlignment(minimap, Pos.BOTTOM_RIGHT);
        setMargin(minimap, new Insets(10));
        getChildren().addAll(paper, minimap);
        getStyleClass().add("diagram");
        setMinSize(0, 0);
        setFocusTraversable(true);
        setAccessibleText("Dependency graph");
        paper.layoutBoundsProperty().addListener((bounds, before, after) -> {
            if (keepFitted) {
                boolean wasWhole = viewport()
                        .get()
                        .area(before.getWidth(), before.getHeight())
                        .grown(10)
                        .contains(paper.drawing.get().bounds());
                paper.jumpTo(
                        staysWhole && wasWhole && paper.fitted().scale() >= LEAST_WHOLE_SCALE
                                ? paper.fitted()
                                : readable());
            }
        });
        DiagramMouse.attach(this, paper);
        DiagramKeys.attach(this);
    }

    /** Told the id of the card or link that was clicked or moved to; an empty one for the background. */
    public void setOnPick(Consumer<String> listener) {
        onPick = listener;
    }

    /** Told the id of the card that was double-clicked, or on which Enter was pressed. */
    public void setOnOpen(Consumer<String> listener) {
        onOpen = listener;
    }

    public ReadOnlyObjectProperty<Diagram> diagram() {
        return diagram.getReadOnlyProperty();
    }

    public ObjectProperty<Viewport> viewport() {
        return paper.viewport;
    }

    /** Whether a picture that is all in view shrinks, and is not cropped, when a panel takes some of its room. */
    void setStaysWhole(boolean whole) {
        staysWhole = whole;
    }

    public void showFitted(Diagram next) {
        show(next);
        fit();
    }

    /** Shows the next picture of one view, in which a box has opened or closed. That box stays in sight. */
    public void showChanged(Diagram next, String card) {
        Diagram last = diagram.get();
        Optional<Box> box = next.sketch().cardOf(card).flatMap(found -> next.box(found.id()));
        Viewport fitted = Viewport.fitting(next.drawing().bounds(), getWidth(), getHeight());
        Viewport now = viewport().get();
        // Layouts of one view can differ, and then only the box itself can be kept where it was.
        Viewport kept = centre(last, card)
                .flatMap(before -> box.filter(after -> !Morph.suits(last, next))
                        .map(after -> now.pinning(after.centre(), now.toPixel(before))))
                .orElse(now);
        boolean fits = fitted.isReadable() && (keepFitted || now.scale() <= fitted.scale());
        Viewport readable = kept.scale() > 1 ? kept.zoomed(1 / kept.scale(), paper.middle()) : kept;
        Viewport target = fits
                ? fitted
                : box.map(opened -> readable.within(next.drawing().bounds(), getWidth(), getHeight())
                                .revealing(opened.grown(16), getWidth(), getHeight()))
                        .orElse(kept);
        paper.jumpTo(kept);
        show(next);
        if (Morph.suits(last, next)) {
            paper.lit.set(List.of());
            paper.glideTo(target, MORPH_MILLIS, fraction -> {
                if (fraction < 1) {
                    paper.drawing.set(Morph.at(last, next, fraction).drawing());
                } else {
                    show(diagram.get());
                }
            });
            paper.drawing.set(last.drawing());
        } else {
            paper.glideTo(target);
        }
        keepFitted = fits;
    }

    /** Shows another picture, all of it if that can be read, and else what is near this node. */
    public void showAfresh(Diagram next, String node) {
        Optional<Point> pixel = centre(diagram.get(), node).map(viewport().get()::toPixel);
        paper.jumpTo(viewport().get());
        show(next);
        interest = node;
        Viewport target = readable();
        centre(next, node)
                .filter(point -> pixel.isPresent())
                .ifPresentOrElse(
                        point -> {
                            paper.jumpTo(viewport().get().pinning(point, pixel.orElseThrow()));
                            paper.glideTo(target);
                        },
                        () -> paper.jumpTo(target));
        keepFitted = true;
    }

    private Viewport readable() {
        Box all = diagram.get().drawing().bounds();
        return diagram.get().sketch().cards().size() > MAX_READ_CARDS
                ? paper.fitted()
                : Viewport.reading(
                        all,
                        centre(diagram.get(), interest)
                                .orElse(new Point(all.centre().x(), all.y())),
                        getWidth(),
                        getHeight());
    }

    /** Leaves the viewport alone. */
    public void show(Diagram next) {
        paper.drawing.set(next.drawing());
        diagram.set(next);
        light();
    }

    private static Optional<Point> centre(Diagram diagram, String node) {
        return diagram.sketch()
                .cardOf(node)
                .flatMap(card -> diagram.box(card.id()))
                .map(Box::centre);
    }

    /** Lights these cards and links. A card alone is lit with its links. */
    public void select(Collection<String> ids) {
        selected = List.copyOf(ids);
        light();
    }

    public Optional<String> selectedCard() {
        return selected.stream().filter(id -> diagram.get().box(id).isPresent()).findFirst();
    }

    public void fit() {
        paper.jumpTo(paper.fitted());
        keepFitted = true;
    }

    public void zoom(double factor) {
        Point anchor = selectedCard()
                .flatMap(diagram.get()::box)
                .map(Box::centre)
                .filter(paper.visibleArea()::contains)
                .map(viewport().get()::toPixel)
                .orElse(paper.middle());
        moveTo(viewport().get().zoomed(factor, anchor));
    }

    public void actualSize() {
        zoom(1 / viewport().get().scale());
    }

    /** Brings a card or link into view, if it is not. */
    public void reveal(String id) {
        diagram.get()
                .figure(id)
                .map(Figure::bounds)
                .filter(box -> !paper.visibleArea().contains(box))
                .ifPresent(box -> moveTo(viewport().get().revealing(box.grown(30), getWidth(), getHeight())));
    }

    public void moveTo(Viewport target) {
        keepFitted = false;
        paper.jumpTo(target);
    }

    /** The id of what lies under this pixel of the pane, or an empty one. */
    String idAt(double x, double y) {
        Viewport view = viewport().get();
        return diagram.get()
                .pick(view.toDrawing(new Point(x, y)), 5 / view.scale())
                .map(Figure::id)
                .orElse("");
    }

    boolean isOnOpener(String card, double x, double y) {
        return diagram.get().isOnOpener(card, viewport().get().toDrawing(new Point(x, y)));
    }

    /** Where the middle of a card is on the screen. */
    public Optional<Point2D> onScreen(String card) {
        return centre(diagram.get(), card).map(viewport().get()::toPixel).map(p -> localToScreen(p.x(), p.y()));
    }

    public boolean settled() {
        return paper.settled();
    }

    void hover(String id) {
        if (!id.equals(hovered)) {
            hovered = id;
            light();
        }
    }

    void pick(String id) {
        select(id.isEmpty() ? List.of() : List.of(id));
        onPick.accept(id);
    }

    void open(String id) {
        onOpen.accept(id);
    }

    private void light() {
        List<Figure> lit = new ArrayList<>(linksOf(hovered));
        if (selected.size() == 1 && !selected.get(0).equals(hovered)) {
            lit.addAll(linksOf(selected.get(0)));
        }
        Stream.concat(selected.stream(), Stream.of(hovered))
                .distinct()
                .flatMap(id -> diagram.get().figure(id).stream())
                .forEach(lit::add);
        paper.lit.set(lit);
    }

    private List<Figure> linksOf(String card) {
        List<Figure> links = card.isEmpty() ? List.of() : diagram.get().linksOf(card);
        return links.size() <= MAX_LIT_LINKS ? links : List.of();
    }
}
