package ldscope.desktop.canvas;

import java.util.EnumMap;
import java.util.Map;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.shape.StrokeLineCap;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;
import javafx.scene.text.TextAlignment;
import javafx.scene.transform.Affine;
import ldscope.drawing.Box;
import ldscope.drawing.Face;
import ldscope.drawing.Ink;
import ldscope.drawing.Painter;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.drawing.Theme;
import org.jspecify.annotations.Nullable;

/** Paints shapes on a JavaFX canvas. */
public final class CanvasPainter implements Painter {
    private static final Map<Face, Font> FONTS = new EnumMap<>(Face.class);

    private final GraphicsContext graphics;
    private final Theme theme;
    private final double scale;

    /** Clears the canvas. */
    public CanvasPainter(Canvas canvas, Theme theme, Viewport viewport) {
        this.graphics = canvas.getGraphicsContext2D();
        this.theme = theme;
        this.scale = viewport.scale();
        graphics.setTransform(1, 0, 0, 1, 0, 0);
        graphics.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        graphics.setTransform(scale, 0, 0, scale, -viewport.x() * scale, -viewport.y() * scale);
        graphics.setLineCap(StrokeLineCap.BUTT);
        graphics.setTextBaseline(VPos.BASELINE);
    }

    void translucently(double opacity, Runnable painting) {
        graphics.setGlobalAlpha(opacity);
        painting.run();
        graphics.setGlobalAlpha(1);
    }

    @Override
    public void plate(Shape.Plate plate) {
        Box box = plate.bounds();
        double arc = 2 * plate.radius();
        if (fillWith(plate.fill())) {
            graphics.fillRoundRect(box.x(), box.y(), box.width(), box.height(), arc, arc);
        }
        if (strokeWith(plate.pen())) {
            graphics.strokeRoundRect(box.x(), box.y(), box.width(), box.height(), arc, arc);
        }
    }

    @Override
    public void polygon(Shape.Polygon polygon) {
        double[] xs = polygon.corners().stream().mapToDouble(Point::x).toArray();
        double[] ys = polygon.corners().stream().mapToDouble(Point::y).toArray();
        fillWith(polygon.fill());
        graphics.fillPolygon(xs, ys, xs.length);
        if (strokeWith(polygon.pen())) {
            graphics.strokePolygon(xs, ys, xs.length);
        }
    }

    @Override
    public void curve(Shape.Curve curve) {
        graphics.beginPath();
        graphics.moveTo(curve.points().get(0).x(), curve.points().get(0).y());
        for (int i = 1; i < curve.points().size(); i += 3) {
            Point first = curve.points().get(i);
            Point second = curve.points().get(i + 1);
            Point end = curve.points().get(i + 2);
            graphics.bezierCurveTo(first.x(), first.y(), second.x(), second.y(), end.x(), end.y());
        }
        strokeWith(curve.pen());
        graphics.stroke();
    }

    @Override
    public void label(Shape.Label label) {
        fillWith(label.ink());
        graphics.setFont(FONTS.computeIfAbsent(
                label.face(),
                face -> Font.font(Face.FAMILY, face.bold() ? FontWeight.BOLD : FontWeight.NORMAL, face.size())));
        graphics.setTextAlign(label.centred() ? TextAlignment.CENTER : TextAlignment.LEFT);
        Affine usual = graphics.getTransform();
        graphics.translate(label.anchor().x(), label.baseline());
        graphics.scale(label.zoom(), label.zoom());
        graphics.fillText(label.text(), 0, 0);
        graphics.setTransform(usual);
    }

    private boolean fillWith(@Nullable Ink ink) {
        if (ink != null) {
            graphics.setFill(colour(ink));
        }
        return ink != null;
    }

    private boolean strokeWith(@Nullable Pen pen) {
        if (pen != null) {
            Pen seen = pen.seenAt(scale);
            graphics.setStroke(colour(seen.ink()));
            graphics.setLineWidth(seen.width());
            graphics.setLineDashes(
                    seen.dashes().stream().mapToDouble(Double::doubleValue).toArray());
        }
        return pen != null;
    }

    private Color colour(Ink ink) {
        int rgb = theme.rgb(ink);
        return Color.rgb(rgb >> 16, (rgb >> 8) & 0xFF, rgb & 0xFF);
    }
}
