package ldscope.desktop.canvas;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.canvas.Canvas;
import javafx.scene.layout.Region;
import ldscope.diagram.Legend;
import ldscope.diagram.Sketch;
import ldscope.drawing.Drawing;
import ldscope.drawing.Theme;

/** The legend under a graph. It takes as many rows as its width calls for, so it covers nothing. */
public final class LegendStrip extends Region {
    private static final double SIDE = 12;
    private static final double TOP = 4;

    private final Canvas canvas = new Canvas();
    private final ObservableValue<Theme> theme;
    private List<Sketch> sketches = List.of(Sketch.EMPTY);
    private Drawing legend = Drawing.EMPTY;

    public LegendStrip(ObservableValue<Theme> theme) {
        this.theme = theme;
        getStyleClass().addAll("paper", "legend");
        setAccessibleText("Legend");
        canvas.setManaged(false);
        getChildren().add(canvas);
        theme.addListener(changed -> requestLayout());
    }

    /** With no sketch, it is the key to all that there can be. */
    public void show(List<Sketch> shown) {
        sketches = shown;
        legend = Drawing.EMPTY;
        requestLayout();
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    @Override
    protected double computePrefHeight(double width) {
        return legend(width < 0 ? getWidth() : width).bounds().height() + 2 * TOP;
    }

    @Override
    protected double computeMinHeight(double width) {
        return computePrefHeight(width);
    }

    @Override
    protected void layoutChildren() {
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        Drawing drawing = legend(getWidth());
        drawing.paintWith(
                new CanvasPainter(canvas, theme.getValue(), new Viewport(-SIDE, -TOP, 1)), drawing.bounds(), 1);
    }

    private Drawing legend(double width) {
        double inner = Math.max(200, width - 2 * SIDE);
        if (legend.bounds().width() != inner) {
            legend = Legend.brief(inner, sketches);
        }
        return legend;
    }
}
