package ldscope.desktop.canvas;

import java.awt.Color;
import java.awt.image.BufferedImage;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.image.ImageView;
import javafx.stage.Window;
import javafx.util.Duration;
import ldscope.desktop.controls.Pixels;
import ldscope.desktop.state.Latest;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Ink;
import ldscope.drawing.Raster;
import ldscope.drawing.Theme;
import org.jspecify.annotations.Nullable;

/**
 * Shows a drawing that is too large to paint in a frame. Panning and zooming only move an image of it, which is made
 * again in the background once they pause or reach its edge.
 */
final class CachedImage extends ImageView {
    /** Pixels printed beyond each side of the pane. */
    private static final double MARGIN = 300;

    /** The scale is in device pixels. */
    private record Order(Drawing drawing, Theme theme, Box visible, double scale) {
        Box area() {
            return visible.grown(MARGIN / scale);
        }

        @SuppressWarnings("ReferenceEquality") // Comparing thousands of figures would cost more than a frame.
        boolean covers(Order other) {
            return drawing == other.drawing && theme == other.theme && area().contains(other.visible);
        }
    }

    private record Print(Order order, BufferedImage image) {}

    private final Latest printer = new Latest("sheet", Platform::runLater);
    private final PauseTransition pause = new PauseTransition(Duration.millis(120));
    private @Nullable Order wanted;
    private @Nullable Print print;
    private @Nullable Pixels frame;

    CachedImage() {
        setManaged(false);
        pause.setOnFinished(event -> repaint());
    }

    void show(Drawing drawing, Theme theme, Box visible, double scale) {
        double density = sceneProperty()
                .flatMap(Scene::windowProperty)
                .map(Window::getRenderScaleX)
                .orElse(1.0)
                .getValue();
        Order order = new Order(drawing, theme, visible, scale * density);
        wanted = order;
        int width = (int) Math.max(1, Math.round(visible.width() * order.scale()));
        int height = (int) Math.max(1, Math.round(visible.height() * order.scale()));
        if (frame == null || frame.image().getWidth() != width || frame.image().getHeight() != height) {
            frame = new Pixels(width, height);
            setImage(frame.image());
            setFitWidth(width / density);
            setFitHeight(height / density);
        }
        compose();
        if ((print == null || !print.order().covers(order))
                && !printer.running().get()) {
            repaint();
        }
        pause.playFromStart();
    }

    void clear() {
        pause.stop();
        printer.cancel();
        wanted = null;
        print = null;
        frame = null;
        setImage(null);
    }

    /** Whether what is shown is sharp and complete. */
    boolean settled() {
        return wanted == null
                || (print != null
                        && print.order().covers(wanted)
                        && print.order().visible().equals(wanted.visible()));
    }

    private void repaint() {
        Order order = wanted;
        if (order != null && !settled()) {
            printer.start(
                    () -> new Print(order, Raster.image(order.drawing(), order.theme(), order.area(), order.scale())),
                    done -> {
                        print = done;
                        compose();
                    },
                    failure -> clear());
        }
    }

    /** Java2D stretches without filtering, several times faster than JavaFX's software renderer does with it. */
    private void compose() {
        Order now = wanted;
        Print last = print;
        if (frame == null || now == null) {
            return;
        }
        frame.paint(graphics -> {
            graphics.setColor(new Color(now.theme().rgb(Ink.PAPER)));
            graphics.fillRect(
                    0, 0, (int) getImage().getWidth(), (int) getImage().getHeight());
            if (last != null) {
                Box area = last.order().area();
                double stretch = now.scale() / last.order().scale();
                graphics.drawImage(
                        last.image(),
                        (int) Math.round((area.x() - now.visible().x()) * now.scale()),
                        (int) Math.round((area.y() - now.visible().y()) * now.scale()),
                        (int) Math.round(last.image().getWidth() * stretch),
                        (int) Math.round(last.image().getHeight() * stretch),
                        null);
            }
        });
    }
}
