package ldscope.desktop.canvas;

import static java.util.Comparator.comparingDouble;

import java.util.Map;
import java.util.Optional;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import ldscope.diagram.Card;
import ldscope.diagram.Diagram;
import ldscope.diagram.Link;
import ldscope.drawing.Point;

/** The keyboard on a diagram: arrows move from card to card, or pan with Shift; Enter opens; + − 0 and F zoom. */
public final class DiagramKeys {
    public static final double ZOOM_STEP = 1.25;

    private static final double PAN_STEP = 80;
    private static final Map<KeyCode, Point> ARROWS = Map.of(
            KeyCode.LEFT, new Point(-1, 0),
            KeyCode.RIGHT, new Point(1, 0),
            KeyCode.UP, new Point(0, -1),
            KeyCode.DOWN, new Point(0, 1));

    private DiagramKeys() {}

    static void attach(DiagramPane pane) {
        pane.addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (!event.isShortcutDown() && !event.isAltDown() && pressed(pane, event)) {
                event.consume();
            }
        });
        // By character, since + and − lie on other keys from one keyboard to the next.
        pane.addEventHandler(KeyEvent.KEY_TYPED, event -> {
            if (!event.isShortcutDown() && !event.isAltDown()) {
                typed(pane, event.getCharacter());
            }
        });
    }

    private static void typed(DiagramPane pane, String character) {
        switch (character) {
            case "+", "=" -> pane.zoom(ZOOM_STEP);
            case "-" -> pane.zoom(1 / ZOOM_STEP);
            case "0" -> pane.actualSize();
            case "f", "F" -> pane.fit();
            default -> {}
        }
    }

    private static boolean pressed(DiagramPane pane, KeyEvent event) {
        Point arrow = ARROWS.get(event.getCode());
        if (arrow != null && event.isShiftDown()) {
            pane.moveTo(pane.viewport().get().panned(-PAN_STEP * arrow.x(), -PAN_STEP * arrow.y()));
        } else if (arrow != null) {
            next(pane.diagram().get(), pane.selectedCard(), arrow).ifPresent(card -> {
                pane.pick(card);
                pane.reveal(card);
            });
        } else if (event.getCode() == KeyCode.ENTER && !event.isShiftDown()) {
            pane.selectedCard().ifPresent(pane::open);
        } else {
            return false;
        }
        return true;
    }

    /** The nearest card that way. Along the arrows, one that is linked comes first, so that a chain can be walked. */
    static Optional<String> next(Diagram diagram, Optional<String> current, Point direction) {
        if (current.isEmpty()) {
            return diagram.sketch()
                    .boxes()
                    .map(Card::id)
                    .min(comparingDouble(id ->
                            diagram.placement().flow().turn(centre(diagram, id)).x()));
        }
        String from = current.get();
        Point origin = centre(diagram, from);
        String best = null;
        double least = Double.MAX_VALUE;
        for (Card card : diagram.sketch().boxes().toList()) {
            Point offset = centre(diagram, card.id()).plus(-origin.x(), -origin.y());
            double ahead = offset.x() * direction.x() + offset.y() * direction.y();
            double aside = Math.abs(offset.x() * direction.y() + offset.y() * direction.x());
            boolean linked = diagram.figure(Link.id(from, card.id()))
                    .or(() -> diagram.figure(Link.id(card.id(), from)))
                    .isPresent();
            double cost = (ahead + 4 * aside)
                    / (linked && diagram.placement().flow().turn(direction).y() == 0 ? 100 : 1);
            if (ahead > 10 && cost < least) {
                best = card.id();
                least = cost;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Of a frame, its heading. */
    private static Point centre(Diagram diagram, String card) {
        boolean frame = diagram.sketch().isFrame(card);
        return diagram.box(card)
                .map(box -> frame ? new Point(box.x() + 50, box.y() + 10) : box.centre())
                .orElse(Point.ORIGIN);
    }
}
