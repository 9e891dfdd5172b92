package ldscope.desktop.canvas;

import static java.util.Comparator.comparingDouble;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Cursor;
import javafx.scene.canvas.Canvas;
import javafx.scene.control.ScrollBar;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.drawing.Theme;

/** A drawing that wraps to the pane's width and scrolls like text, never scaled. Its figures can be picked. */
public final class Sheet extends Region {
    private static final double MARGIN = 14;
    private static final double MIN_WIDTH = 360;
    private final Canvas canvas = new Canvas();
    private final ScrollBar bar = new ScrollBar();
    private final Tooltip hint = new Tooltip();
    private final ObservableValue<Theme> theme;
    private final Consumer<String> pick;
    private DoubleFunction<Drawing> wrapped = width -> Drawing.EMPTY;
    private Drawing drawing = Drawing.EMPTY;
    private String lit = "";
    private boolean revealing;

    /** {@code pick} gets a figure's id, or nothing for the paper; Enter or a double click then runs {@code open}. */
    public Sheet(ObservableValue<Theme> theme, Consumer<String> pick, Runnable open) {
        this.theme = theme;
        this.pick = pick;
        getStyleClass().add("paper");
        setFocusTraversable(true);
        canvas.setManaged(false);
        bar.setOrientation(Orientation.VERTICAL);
        bar.setUnitIncrement(28);
        getChildren().addAll(canvas, bar);
        theme.addListener((property, before, after) -> requestLayout());
        bar.valueProperty().addListener((property, before, after) -> requestLayout());
        setOnScroll(event -> scrollTo(bar.getValue() - 2 * event.getDeltaY()));
        canvas.setOnMouseMoved(event -> hover(at(event)));
        canvas.setOnMousePressed(event -> {
            requestFocus();
            pick.accept(at(event).map(Figure::id).orElse(""));
        });
        canvas.setOnMouseClicked(event -> {
            if (event.getClickCount() == 2 && at(event).isPresent()) {
                open.run();
            }
        });
        setOnKeyPressed(event -> pressed(event, open));
    }

    /** Shows what this gives for the width that there is. */
    public void show(DoubleFunction<Drawing> atWidth) {
        wrapped = atWidth;
        drawing = Drawing.EMPTY;
        requestLayout();
    }

    /** Lights the figure with this id, and scrolls to it. */
    public void light(String id) {
        revealing = !id.equals(lit);
        lit = id;
        requestLayout();
    }

    private Stream<Figure> pickable() {
        return drawing.figures().stream().filter(figure -> !figure.id().isEmpty());
    }

    private Optional<Figure> litFigure() {
        return pickable().filter(figure -> figure.id().equals(lit)).findFirst();
    }

    private Optional<Figure> at(MouseEvent event) {
        Point point = new Point(event.getX() - MARGIN, event.getY() + Math.round(bar.getValue()) - MARGIN);
        return pickable().filter(figure -> figure.bounds().contains(point)).findFirst();
    }

    private void hover(Optional<Figure> figure) {
        String text = figure.map(under -> String.join("\n", under.hint())).orElse("");
        canvas.setCursor(figure.isPresent() ? Cursor.HAND : Cursor.DEFAULT);
        if (!text.equals(hint.getText())) {
            hint.hide();
            hint.setText(text);
            if (text.isEmpty()) {
                Tooltip.uninstall(canvas, hint);
            } else {
                Tooltip.install(canvas, hint);
            }
        }
    }

    private void pressed(KeyEvent event, Runnable open) {
        if (event.isAltDown() || event.isShortcutDown()) {
            return;
        }
        switch (event.getCode()) {
            case LEFT -> move(-1, 0);
            case RIGHT -> move(1, 0);
            case UP -> move(0, -1);
            case DOWN -> move(0, 1);
            case PAGE_UP -> scrollTo(bar.getValue() - getHeight());
            case PAGE_DOWN -> scrollTo(bar.getValue() + getHeight());
            case ENTER -> open.run();
            case ESCAPE -> pick.accept("");
            default -> {
                return;
            }
        }
        event.consume();
    }

    /** To the nearest figure in this direction, of which those in line are nearer. */
    private void move(int right, int down) {
        litFigure()
                .map(Sheet::start)
                .map(from -> pickable()
                        .filter(figure -> right * (start(figure).x() - from.x())
                                        + down * (start(figure).y() - from.y())
                                > 1)
                        .min(comparingDouble(figure -> Math.abs(start(figure).x() - from.x())
                                + (right == 0 ? 3 : 30) * Math.abs(start(figure).y() - from.y()))))
                .orElseGet(() -> pickable().findFirst())
                .ifPresent(figure -> pick.accept(figure.id()));
    }

    private static Point start(Figure figure) {
        return new Point(figure.bounds().x(), figure.bounds().centre().y());
    }

    private void scrollTo(double y) {
        bar.setValue(Math.max(0, Math.min(y, bar.getMax())));
    }

    @Override
    protected void layoutChildren() {
        double barWidth = bar.prefWidth(-1);
        double width = Math.max(MIN_WIDTH, getWidth() - 2 * MARGIN);
        if (drawing.bounds().width() != width) {
            drawing = wrapped.apply(width);
        }
        double height = drawing.bounds().height() + 2 * MARGIN;
        bar.setMax(Math.max(0, height - getHeight()));
        bar.setVisibleAmount(bar.getMax() * getHeight() / height);
        bar.setBlockIncrement(getHeight());
        bar.setVisible(bar.getMax() > 0);
        bar.resizeRelocate(getWidth() - barWidth, 0, barWidth, getHeight());
        Optional<Box> glow = litFigure().map(figure -> figure.bounds().grown(3));
        scrollTo(glow.filter(box -> revealing)
                .map(box -> Math.min(box.y(), Math.max(bar.getValue(), box.bottom() + 2 * MARGIN - getHeight())))
                .orElse(bar.getValue()));
        revealing = false;

        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        Viewport view = new Viewport(-MARGIN, Math.round(bar.getValue()) - MARGIN, 1);
        CanvasPainter painter = new CanvasPainter(canvas, theme.getValue(), view);
        drawing.paintWith(painter, view.area(getWidth(), getHeight()), 1);
        glow.ifPresent(box -> new Shape.Plate(box, 7, null, Pen.solid(Ink.ACCENT, 2)).paintWith(painter));
    }
}
