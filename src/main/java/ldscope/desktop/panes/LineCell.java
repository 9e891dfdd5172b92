package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TreeCell;
import javafx.scene.layout.HBox;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.state.Health;

/** A tree's line: a dot, then words in colours of their own, and a remark at the right edge. */
final class LineCell<T> extends TreeCell<T> {
    static final double HEIGHT = 24;

    /** Some words, and the style class that colours them. */
    record Span(String text, String style) {}

    record Line(Optional<Health> dot, List<Span> spans, String remark) {
        HBox box() {
            HBox box = new HBox(6, Controls.dot(dot));
            box.setAlignment(Pos.CENTER_LEFT);
            // All that follows the name gives way to it.
            boolean named = false;
            for (Span span : spans) {
                if (!span.text().isEmpty()) {
                    box.getChildren().add(label(span, !named || span.style().equals("error")));
                    named |= !span.style().equals("ordinal");
                }
            }
            box.getChildren().addAll(Controls.spring(), label(new Span(remark, "aside"), true));
            box.setAccessibleText(spans.stream().map(Span::text).collect(joining(" ")));
            return box;
        }

        private static Label label(Span span, boolean whole) {
            Label label = Controls.label(span.text(), span.style());
            label.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            label.setMinWidth(whole ? USE_PREF_SIZE : 0);
            return label;
        }
    }

    private final Function<T, HBox> boxOf;

    LineCell(Function<T, HBox> boxOf) {
        this.boxOf = boxOf;
        // As wide as the tree and no wider.
        setPrefWidth(0);
    }

    @Override
    protected void updateItem(T item, boolean empty) {
        super.updateItem(item, empty);
        setGraphic(empty || item == null ? null : boxOf.apply(item));
        setAccessibleText(getGraphic() == null ? null : getGraphic().getAccessibleText());
    }

    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        if (getGraphic() instanceof HBox box) {
            box.resize(Math.max(0, getWidth() - box.getLayoutX() - 12), box.getHeight());
        }
    }
}
