package ldscope.diagram;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Raster;
import ldscope.drawing.Theme;
import ldscope.sysroot.Refusal;

/** A poster as pixels: at double size, to be sharp on any screen, unless it is large. */
public final class Png {
    private static final double COMFORTABLE_PIXELS = 16e6;
    private static final double MAX_PIXELS = 64e6;

    /** Browsers and Cairo open nothing longer. */
    private static final int MAX_SIDE = 32_000;

    private Png() {}

    static void write(Poster poster, Theme theme, OutputStream out) throws IOException {
        Raster.writePng(image(poster, theme), out);
    }

    public static BufferedImage image(Poster poster, Theme theme) {
        Drawing drawing = poster.drawing();
        Box area = drawing.bounds();
        double pixels = area.width() * area.height();
        double side = Math.max(area.width(), area.height());
        if (pixels > MAX_PIXELS || side > MAX_SIDE) {
            throw new Refusal(
                    "a picture of " + (int) area.width() + " × " + (int) area.height()
                            + " pixels is too large for PNG (at most 64 million, and 32,000 a side); save it as SVG, or show less");
        }
        boolean small = 4 * pixels <= COMFORTABLE_PIXELS && 2 * side <= MAX_SIDE;
        return Raster.image(drawing, theme, area, small ? 2 : 1);
    }
}
