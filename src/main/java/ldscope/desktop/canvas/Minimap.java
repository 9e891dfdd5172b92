package ldscope.desktop.canvas;

import java.util.List;
import javafx.beans.Observable;
import javafx.beans.value.ObservableValue;
import javafx.scene.canvas.Canvas;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Pane;
import javafx.scene.shape.Rectangle;
import ldscope.desktop.controls.Controls;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Diagram;
import ldscope.drawing.Box;
import ldscope.drawing.Ink;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.drawing.Theme;

/** The whole diagram in a corner, while only part of it is in view and there is room. Pressing on it goes there. */
final class Minimap extends Pane {
    private static final double WIDTH = 170;
    private static final double HEIGHT = 120;

    private final Canvas canvas = new Canvas(WIDTH, HEIGHT);
    private final Rectangle frame = Controls.styled(new Rectangle(), "frame");
    private final DrawingPane pane;
    private Viewport map = Viewport.ONE_TO_ONE;

    Minimap(DrawingPane pane, ObservableValue<Diagram> diagram, ObservableValue<Theme> theme) {
        this.pane = pane;
        getStyleClass().add("minimap");
        setAccessibleText("Minimap");
        setMaxSize(WIDTH, HEIGHT);
        setVisible(false);
        getChildren().addAll(canvas, frame);
        diagram.addListener(changed -> paint(diagram.getValue(), theme.getValue()));
        theme.addListener(changed -> paint(diagram.getValue(), theme.getValue()));
        for (Observable input : List.of(pane.viewport, pane.widthProperty(), pane.heightProperty())) {
            input.addListener(changed -> moveFrame());
        }
        setOnMousePressed(this::goTo);
        setOnMouseDragged(this::goTo);
    }

    private void paint(Diagram diagram, Theme theme) {
        map = Viewport.fitting(diagram.drawing().bounds(), WIDTH, HEIGHT);
        CanvasPainter painter = new CanvasPainter(canvas, theme, map);
        for (boolean problems : List.of(false, true)) {
            for (Card card : diagram.sketch().cards()) {
                if (problems == (card.concern() != Alarm.NONE)) {
                    Box box = diagram.box(card.id()).orElseThrow().grown(problems ? 1 / map.scale() : 0);
                    painter.plate(
                            new Shape.Plate(box, 0, problems ? card.concern().ink() : Ink.BORDER, null));
                }
            }
        }
        moveFrame();
    }

    private void moveFrame() {
        Box seen = pane.visibleArea();
        setVisible(pane.getHeight() > 3.5 * HEIGHT && !pane.allInView());
        Point from = onMap(new Point(seen.x(), seen.y()));
        Point to = onMap(new Point(seen.right(), seen.bottom()));
        frame.setX(from.x());
        frame.setY(from.y());
        frame.setWidth(to.x() - from.x());
        frame.setHeight(to.y() - from.y());
    }

    private Point onMap(Point point) {
        Point pixel = map.toPixel(point);
        return new Point(Math.max(1, Math.min(pixel.x(), WIDTH - 1)), Math.max(1, Math.min(pixel.y(), HEIGHT - 1)));
    }

    private void goTo(MouseEvent event) {
        pane.jumpTo(pane.viewport.get().pinning(map.toDrawing(new Point(event.getX(), event.getY())), pane.middle()));
        event.consume();
    }
}
