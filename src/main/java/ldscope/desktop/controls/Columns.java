package ldscope.desktop.controls;

import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;

/** A middle between two side panels, each of which can be put away and comes back as wide as it was. */
public final class Columns extends SplitPane {
    public final Panel left;
    public final Panel right;
    private final double expectedWidth;

    public Columns(Region leftPane, Node middle, Region rightPane, double width) {
        expectedWidth = width;
        boolean roomy = width >= 1500;
        left = new Panel(leftPane, "left", "Side list", roomy ? 280 : 244);
        right = new Panel(rightPane, "right", "Inspector panel", roomy ? 350 : 290);
        getStyleClass().add("columns");
        getItems().addAll(leftPane, middle, rightPane);
        placeDividers(width);
    }

    /** Puts both panels away, or brings both back. */
    public void toggleBoth() {
        boolean show = !left.shown.get() && !right.shown.get();
        left.shown.set(show);
        right.shown.set(show);
    }

    private void placeDividers(double width) {
        if (left.shown.get()) {
            setDividerPosition(0, left.width / width);
        }
        if (right.shown.get()) {
            setDividerPosition(getItems().size() - 2, 1 - right.width / width);
        }
    }

    /** One of the two sides. */
    public final class Panel {
        private final String name;
        private final BooleanProperty shown = new SimpleBooleanProperty(true);
        private final Region pane;
        private final String side;
        private double width;
        private boolean gaveWay;

        private Panel(Region pane, String side, String name, double width) {
            this.pane = pane;
            this.side = side;
            this.name = name;
            this.width = width;
            pane.setMinWidth(200);
            setResizableWithParent(pane, false);
            shown.addListener((property, before, now) -> place(now));
        }

        public void show() {
            shown.set(true);
        }

        /** Puts it away while the middle needs the room, and brings it back afterwards if that is why it went. */
        public void giveWay(boolean needed) {
            if (needed != gaveWay && (needed == shown.get())) {
                shown.set(!needed);
            }
            gaveWay = needed;
        }

        /** A little window whose side is filled while the panel is shown. */
        public Button button() {
            Region strip = Controls.styled(new Region(), "strip");
            StackPane icon = Controls.styled(new StackPane(Controls.shownWhile(shown, strip)), "panel-icon", side);
            Button button = Command.of(name, () -> shown.set(!shown.get())).sign("");
            button.setGraphic(icon);
            return button;
        }

        private void place(boolean now) {
            left.remember();
            right.remember();
            if (now) {
                getItems().add(this == left ? 0 : getItems().size(), pane);
            } else {
                if (pane.isFocusWithin()) {
                    getItems()
                            .get(getItems().indexOf(pane) + (this == left ? 1 : -1))
                            .requestFocus();
                }
                getItems().remove(pane);
            }
            // Until it is shown it has no width, and a split pane that is given infinite positions never returns.
            placeDividers(getWidth() > 0 ? getWidth() : expectedWidth);
            if (getScene() != null) {
                applyCss();
                layout();
            }
        }

        private void remember() {
            if (getItems().contains(pane) && pane.getWidth() > 0) {
                width = pane.getWidth() + 2;
            }
        }
    }
}
