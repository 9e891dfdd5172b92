package ldscope.drawing;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.geom.RoundRectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;

/** Paints with Java2D, which needs no display and may run on any thread. */
public final class Raster implements Painter {
    static {
        System.setProperty("java.awt.headless", "true");
    }

    private final Graphics2D graphics;
    private final Theme theme;
    private final double scale;

    private Raster(Graphics2D graphics, Theme theme, double scale) {
        this.graphics = graphics;
        this.theme = theme;
        this.scale = scale;
    }

    /** An image of {@code area}, at {@code scale} pixels to the unit. */
    public static BufferedImage image(Drawing drawing, Theme theme, Box area, double scale) {
        int width = (int) Math.max(1, Math.ceil(area.width() * scale));
        int height = (int) Math.max(1, Math.ceil(area.height() * scale));
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(new Color(theme.rgb(Ink.PAPER)));
        graphics.fillRect(0, 0, width, height);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        graphics.scale(scale, scale);
        graphics.translate(-area.x(), -area.y());
        drawing.paintWith(new Raster(graphics, theme, scale), area, scale);
        graphics.dispose();
        return image;
    }

    public static void writePng(BufferedImage image, OutputStream out) throws IOException {
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(image, "png", stream);
        }
    }

    @Override
    public void plate(Shape.Plate plate) {
        Box box = plate.bounds();
        double arc = 2 * plate.radius();
        paint(
                new RoundRectangle2D.Double(box.x(), box.y(), box.width(), box.height(), arc, arc),
                plate.fill(),
                plate.pen());
    }

    @Override
    public void polygon(Shape.Polygon polygon) {
        Path2D path = startingAt(polygon.corners().get(0));
        polygon.corners().stream().skip(1).forEach(corner -> path.lineTo(corner.x(), corner.y()));
        path.closePath();
        paint(path, polygon.fill(), polygon.pen());
    }

    @Override
    public void curve(Shape.Curve curve) {
        Path2D path = startingAt(curve.points().get(0));
        for (int i = 1; i < curve.points().size(); i += 3) {
            Point first = curve.points().get(i);
            Point second = curve.points().get(i + 1);
            Point end = curve.points().get(i + 2);
            path.curveTo(first.x(), first.y(), second.x(), second.y(), end.x(), end.y());
        }
        paint(path, null, curve.pen());
    }

    @Override
    public void label(Shape.Label label) {
        graphics.setFont(
                label.zoom() == 1
                        ? Fonts.of(label.face())
                        : Fonts.of(label.face()).deriveFont((float) label.size()));
        graphics.setColor(new Color(theme.rgb(label.ink())));
        graphics.drawString(label.text(), (float) label.bounds().x(), (float) label.baseline());
    }

    private static Path2D startingAt(Point start) {
        Path2D path = new Path2D.Double();
        path.moveTo(start.x(), start.y());
        return path;
    }

    private void paint(java.awt.Shape outline, @Nullable Ink fill, @Nullable Pen pen) {
        if (fill != null) {
            graphics.setColor(new Color(theme.rgb(fill)));
            graphics.fill(outline);
        }
        if (pen != null) {
            graphics.setColor(new Color(theme.rgb(pen.ink())));
            graphics.setStroke(stroke(pen.seenAt(scale)));
            graphics.draw(outline);
        }
    }

    private static BasicStroke stroke(Pen pen) {
        float[] dashes = new float[pen.dashes().size()];
        for (int i = 0; i < dashes.length; i++) {
            dashes[i] = pen.dashes().get(i).floatValue();
        }
        return new BasicStroke(
                (float) pen.width(),
                BasicStroke.CAP_BUTT,
                BasicStroke.JOIN_MITER,
                4,
                dashes.length == 0 ? null : dashes,
                0);
    }
}
