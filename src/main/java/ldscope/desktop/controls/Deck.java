package ldscope.desktop.controls;

import java.util.List;
import java.util.function.Supplier;
import javafx.scene.AccessibleRole;
import javafx.scene.Node;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;

/** Tabs that share their one row with the tools of the pane in front. A pane is built when it is first shown. */
public final class Deck extends BorderPane {
    /** A pane with controls for the row of tabs. */
    public interface Tooled {
        Node tools();
    }

    /** Tools that would get less than this take a row of their own. */
    private static final double MIN_TOOLS_WIDTH = 400;

    private final HBox tabs = new HBox();
    private final StackPane tools = new StackPane();
    private final BorderPane header = Controls.styled(new BorderPane(), "deck-header");
    private final StackPane panes = new StackPane();
    private final ToggleGroup group = new ToggleGroup();

    public Deck() {
        header.setLeft(tabs);
        tabs.setMinWidth(USE_PREF_SIZE);
        tools.setMinWidth(0);
        panes.setMinSize(0, 0);
        setMinWidth(0);
        setTop(header);
        setCenter(panes);
        widthProperty().addListener(changed -> placeTools());
    }

    /** The first that is added is in front. */
    public Tab add(String title, Supplier<Node> pane) {
        Tab tab = new Tab(title, pane);
        tabs.getChildren().add(tab);
        if (group.getSelectedToggle() == null) {
            tab.fire();
        }
        return tab;
    }

    public Node inFront() {
        return ((Tab) group.getSelectedToggle()).pane();
    }

    private void placeTools() {
        boolean beside = getWidth() == 0
                || getWidth() - tabs.prefWidth(-1)
                        >= Math.max(
                                MIN_TOOLS_WIDTH,
                                tools.getChildren().stream()
                                        .mapToDouble(tool -> tool.minWidth(-1))
                                        .sum());
        if ((beside ? header.getCenter() : header.getBottom()) == null) {
            header.getChildren().remove(tools);
            (beside ? header.centerProperty() : header.bottomProperty()).set(tools);
        }
    }

    /** A title in the row, and the pane that it brings to the front. */
    public final class Tab extends ToggleButton {
        private final Supplier<Node> build;
        private @Nullable Node pane;

        private Tab(String title, Supplier<Node> build) {
            super(title);
            this.build = build;
            getStyleClass().setAll("deck-tab");
            setAccessibleRole(AccessibleRole.TAB_ITEM);
            setToggleGroup(group);
            selectedProperty().addListener((property, before, selected) -> {
                if (selected) {
                    front();
                }
            });
        }

        public Node pane() {
            if (pane == null) {
                pane = build.get();
                pane.visibleProperty().bind(selectedProperty());
                panes.getChildren().add(pane);
            }
            return pane;
        }

        /** Brings its pane to the front, where a second click leaves it. */
        @Override
        public void fire() {
            // The focus would otherwise fall from the hidden pane onto some button.
            if (!isSelected() && panes.isFocusWithin()) {
                requestFocus();
            }
            setSelected(true);
        }

        /** One that is taken away while in front leaves that to the first that remains. */
        public void offer(boolean offered) {
            setVisible(offered);
            setManaged(offered);
            if (!offered && isSelected()) {
                ((Tab) tabs.getChildren().filtered(Node::isVisible).get(0)).fire();
            }
            placeTools();
        }

        private void front() {
            tools.getChildren().setAll(pane() instanceof Tooled tooled ? List.of(tooled.tools()) : List.of());
        }
    }
}
