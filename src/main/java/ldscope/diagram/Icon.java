package ldscope.diagram;

import java.awt.image.BufferedImage;
import java.util.List;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Raster;
import ldscope.drawing.Shape;
import ldscope.drawing.Theme;

/** The application's icon: a program with one library found and one not. */
public final class Icon {
    private static final Box AREA = new Box(0, 0, 64, 64);

    private Icon() {}

    public static BufferedImage image(int pixels) {
        List<Shape> shapes = List.of(
                link(17, Pen.solid(Ink.TEXT, 3.5)),
                link(47, Pen.solid(Ink.NOT_FOUND, 3.5)),
                new Shape.Plate(new Box(5, 24, 16, 16), 8, Ink.TEXT, null),
                new Shape.Plate(new Box(39, 9, 19, 16), 3, Ink.OPTIONAL_GPU, null),
                new Shape.Plate(new Box(40, 40, 17, 14), 3, Ink.PAPER, Pen.solid(Ink.NOT_FOUND, 3.5)));
        return Raster.image(
                Drawing.of(List.of(Figure.decoration("icon", shapes))), Theme.DARK, AREA, pixels / AREA.width());
    }

    private static Shape link(double y, Pen pen) {
        return new Shape.Curve(List.of(new Point(18, 32), new Point(32, 32), new Point(26, y), new Point(40, y)), pen);
    }
}
