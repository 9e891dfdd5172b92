package ldscope.desktop;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.nio.IntBuffer;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.util.Duration;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Point;
import ldscope.drawing.Raster;
import ldscope.drawing.Theme;
import org.jspecify.annotations.Nullable;

/**
 * Shows a drawing that is too large to paint in a frame. Panning and zooming only move an image of it, which is
 * painted again in the background once they pause or reach its edge.
 */
final class Sheet extends ImageView {
    /** Pixels painted beyond each side of the pane. */
    private static final double MARGIN = 300;

    private record Print(Drawing drawing, Theme theme, Box area, double scale) {}

    private final Latest printer = new Latest("sheet", Platform::runLater);
    private final PauseTransition pause = new PauseTransition(Duration.millis(120));
    private @Nullable Print printed;
    private @Nullable Print wanted;
    private Viewport viewport = Viewport.ONE_TO_ONE;

    Sheet() {
        setManaged(false);
        setSmooth(false);
        pause.setOnFinished(event -> print());
    }

    static Image image(BufferedImage opaque) {
        int[] pixels = ((DataBufferInt) opaque.getRaster().getDataBuffer()).getData();
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] |= 0xFF000000;
        }
        return new WritableImage(new PixelBuffer<>(
                opaque.getWidth(), opaque.getHeight(), IntBuffer.wrap(pixels), PixelFormat.getIntArgbPreInstance()));
    }

    void show(Drawing drawing, Theme theme, Viewport viewport, Box visible) {
        this.viewport = viewport;
        double density = getScene() == null || getScene().getWindow() == null
                ? 1
                : getScene().getWindow().getRenderScaleX();
        wanted = new Print(drawing, theme, visible.grown(MARGIN / viewport.scale()), viewport.scale() * density);
        place();
        boolean covered =
                printed != null && same(printed, wanted) && printed.area().contains(visible);
        if (!covered && !printer.running().get()) {
            print();
        }
        pause.playFromStart();
    }

    void clear() {
        pause.stop();
        printer.cancel();
        printed = null;
        wanted = null;
        setImage(null);
    }

    /** Whether the image is the final one for what was last asked. */
    boolean settled() {
        return wanted == null
                || (printed != null && same(printed, wanted) && printed.area().equals(wanted.area()));
    }

    @SuppressWarnings("ReferenceEquality") // Comparing thousands of figures would cost more than a frame.
    private static boolean same(Print a, Print b) {
        return a.drawing() == b.drawing() && a.theme() == b.theme();
    }

    private void print() {
        Print print = wanted;
        if (print == null || settled()) {
            return;
        }
        printer.start(
                () -> image(Raster.image(print.drawing(), print.theme(), print.area(), print.scale())),
                image -> {
                    printed = print;
                    setImage(image);
                    place();
                },
                failure -> clear());
    }

    private void place() {
        if (printed != null) {
            Point corner = viewport.toPixel(
                    new Point(printed.area().x(), printed.area().y()));
            // On whole pixels, the image is copied instead of being filtered.
            setX(Math.round(corner.x()));
            setY(Math.round(corner.y()));
            setFitWidth(getImage().getWidth() * viewport.scale() / printed.scale());
            setFitHeight(getImage().getHeight() * viewport.scale() / printed.scale());
        }
    }
}
