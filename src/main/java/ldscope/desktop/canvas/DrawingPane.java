package ldscope.desktop.canvas;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import javafx.animation.AnimationTimer;
import javafx.animation.Transition;
import javafx.beans.Observable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.canvas.Canvas;
import javafx.scene.layout.Region;
import javafx.scene.shape.Rectangle;
import javafx.util.Duration;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Figure;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.drawing.Theme;
import org.jspecify.annotations.Nullable;

/** Shows a drawing through a viewport, with some of its figures lit. It takes no input. */
final class DrawingPane extends Region {
    /** More figures than this cannot be painted within a frame by software rendering. */
    private static final int MAX_DIRECT = 300;

    final ObjectProperty<Drawing> drawing = new SimpleObjectProperty<>(Drawing.EMPTY);
    final ObjectProperty<Viewport> viewport = new SimpleObjectProperty<>(Viewport.ONE_TO_ONE);
    final ObjectProperty<List<Figure>> lit = new SimpleObjectProperty<>(List.of());
    private final ObservableValue<Theme> theme;
    private final Canvas canvas = new Canvas();
    private final CachedImage cached = new CachedImage();
    private final Rectangle clip = new Rectangle();
    private @Nullable Transition glide;
    private Runnable onArrival = () -> {};
    private boolean stale;

    /** Paints once a frame, however many events arrive. */
    private final AnimationTimer nextFrame = new AnimationTimer() {
        @Override
        public void handle(long now) {
            stop();
            paint();
        }
    };

    DrawingPane(ObservableValue<Theme> theme) {
        this.theme = theme;
        getStyleClass().add("paper");
        canvas.setManaged(false);
        getChildren().addAll(cached, canvas);
        setClip(clip);
        for (Observable input : List.of(drawing, viewport, lit, theme)) {
            input.addListener(changed -> {
                stale = true;
                nextFrame.start();
            });
        }
    }

    Box visibleArea() {
        return viewport.get().area(getWidth(), getHeight());
    }

    /** But for some of the drawing's own margin. */
    boolean allInView() {
        return visibleArea().grown(10).contains(drawing.get().bounds());
    }

    Point middle() {
        return new Point(getWidth() / 2, getHeight() / 2);
    }

    Viewport fitted() {
        return Viewport.fitting(drawing.get().bounds(), getWidth(), getHeight());
    }

    void jumpTo(Viewport target) {
        if (glide != null) {
            glide.stop();
            glide = null;
            onArrival.run();
        }
        viewport.set(target);
    }

    /** Moves there in a moment, so that the eye can follow. */
    void glideTo(Viewport target) {
        if (viewport.get().equals(target)) {
            jumpTo(target);
        } else {
            glideTo(target, 130, fraction -> {});
        }
    }

    /** With something else that changes on the way. Its last step is taken however the glide ends. */
    void glideTo(Viewport target, double millis, DoubleConsumer step) {
        Viewport start = viewport.get();
        jumpTo(start);
        onArrival = () -> step.accept(1);
        glide = new Transition() {
            {
                setCycleDuration(Duration.millis(millis));
                setOnFinished(event -> DrawingPane.this.jumpTo(target));
            }

            @Override
            protected void interpolate(double fraction) {
                step.accept(fraction);
                viewport.set(start.towards(target, fraction));
            }
        };
        glide.play();
    }

    /** Whether nothing is still moving or being painted. */
    boolean settled() {
        return glide == null && !stale && cached.settled();
    }

    @Override
    protected void layoutChildren() {
        if (canvas.getWidth() != getWidth() || canvas.getHeight() != getHeight()) {
            paint();
        }
    }

    private void paint() {
        stale = false;

        clip.setWidth(getWidth());
        clip.setHeight(getHeight());
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        Viewport view = viewport.get();
        Box area = visibleArea();
        boolean direct = drawing.get().figures().size() <= MAX_DIRECT;
        List<Figure> glowing = lit.get().stream()
                .filter(figure -> figure.bounds().overlaps(area))
                .toList();
        canvas.setVisible(direct || !glowing.isEmpty());

        CanvasPainter painter = new CanvasPainter(canvas, theme.getValue(), view);
        Consumer<Boolean> glow = ofFrames -> painter.translucently(
                0.25,
                () -> glowing.stream()
                        .filter(figure -> isFrame(figure) == ofFrames)
                        .forEach(figure -> glow(figure, view.scale()).paintWith(painter)));
        if (direct) {
            cached.clear();
            // A glow lies under its figure, but over the frame that the figure is in.
            for (boolean frames : List.of(true, false)) {
                glow.accept(frames);
                drawing.get().figures().stream()
                        .filter(figure ->
                                isFrame(figure) == frames && figure.bounds().overlaps(area))
                        .forEach(figure -> figure.paintWith(painter, view.scale()));
            }
            glowing.stream()
                    .filter(figure -> drawing.get().figures().stream()
                            .noneMatch(drawn -> drawn.id().equals(figure.id())))
                    .forEach(figure -> figure.paintWith(painter, view.scale()));
        } else {
            cached.show(drawing.get(), theme.getValue(), area, view.scale());
            glow.accept(true);
            glow.accept(false);
            glowing.stream()
                    .filter(figure -> !isFrame(figure))
                    .forEach(figure -> figure.paintWith(painter, view.scale()));
        }
    }

    private static Shape glow(Figure figure, double scale) {
        return figure.shapes().get(0) instanceof Shape.Curve line
                ? new Shape.Curve(
                        line.points(), Pen.solid(Ink.ACCENT, 2 * line.pen().width() + 5))
                : new Shape.Plate(figure.shapes().get(0).bounds().grown(Math.max(5, 5 / scale)), 12, Ink.ACCENT, null);
    }

    private static boolean isFrame(Figure figure) {
        return figure.classes().endsWith(" open");
    }
}
