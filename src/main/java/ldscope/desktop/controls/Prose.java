package ldscope.desktop.controls;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javafx.geometry.Point2D;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Skin;
import javafx.scene.control.SkinBase;
import javafx.scene.shape.Path;
import javafx.scene.text.Font;
import javafx.scene.text.Text;

/** A label that wraps by {@link LineBreaks}, is never cut short, and can show a part of itself as selected. */
final class Prose extends Label {
    private static final Map<Font, Map<Integer, Double>> ADVANCES = new HashMap<>();

    private record Setting(String text, Font font, double width) {}

    private final Map<Setting, List<String>> wrappings = new HashMap<>();
    private final Text shown = new Text();
    private final Path highlight = Controls.styled(new Path(), "highlight");
    private List<String> lines = List.of();
    private int selectedFrom;
    private int selectedTo;

    Prose(String text) {
        super(text);
        setWrapText(true);
        setMinHeight(USE_PREF_SIZE);
    }

    /** The place in the text that is nearest to this point of the scene. */
    int indexAt(Point2D inScene) {
        int index = shown.hitTest(shown.sceneToLocal(inScene)).getInsertionIndex();
        int start = 0;
        for (String line : lines) {
            if (index <= bare(line).length()) {
                return start + index;
            }
            index -= bare(line).length() + 1;
            start += line.length();
        }
        return start;
    }

    void select(int from, int to) {
        if (from != selectedFrom || to != selectedTo) {
            selectedFrom = from;
            selectedTo = to;
            paintSelection();
        }
    }

    String selected() {
        return getText().substring(selectedFrom, selectedTo);
    }

    private void paintSelection() {
        highlight
                .getElements()
                .setAll(
                        selectedFrom == selectedTo
                                ? List.of()
                                : List.of(shown.rangeShape(shownIndex(selectedFrom), shownIndex(selectedTo))));
    }

    private int shownIndex(int index) {
        int start = 0;
        int rest = index;
        for (String line : lines) {
            if (rest < line.length()) {
                return start + rest;
            }
            rest -= line.length();
            start += bare(line).length() + 1;
        }
        return shown.getText().length();
    }

    private static String bare(String line) {
        return line.endsWith("\n") ? line.substring(0, line.length() - 1) : line;
    }

    /** A layout pass asks many times, for few widths. */
    private List<String> wrapped(double width) {
        return wrappings.computeIfAbsent(
                new Setting(Objects.requireNonNullElse(getText(), ""), getFont(), width),
                setting -> LineBreaks.of(setting.text(), width, this::advance));
    }

    private double advance(int character) {
        return ADVANCES.computeIfAbsent(getFont(), font -> new HashMap<>()).computeIfAbsent(character, unused -> {
            Text sample = new Text(Character.toString(character));
            sample.setFont(getFont());
            return sample.getLayoutBounds().getWidth();
        });
    }

    @Override
    protected Skin<?> createDefaultSkin() {
        return new Wrapping();
    }

    private final class Wrapping extends SkinBase<Label> {
        Wrapping() {
            super(Prose.this);
            consumeMouseEvents(false);
            shown.fontProperty().bind(fontProperty());
            shown.fillProperty().bind(textFillProperty());
            shown.underlineProperty().bind(underlineProperty());
            shown.setTextOrigin(VPos.TOP);
            shown.setManaged(false);
            highlight.setManaged(false);
            getChildren().addAll(highlight, shown);
            registerChangeListener(textProperty(), changed -> {
                select(0, 0);
                requestLayout();
            });
            registerChangeListener(fontProperty(), changed -> requestLayout());
        }

        @Override
        protected double computeMinWidth(double height, double top, double right, double bottom, double left) {
            return left + right;
        }

        @Override
        protected double computePrefWidth(double height, double top, double right, double bottom, double left) {
            double widest = wrapped(Double.MAX_VALUE).stream()
                    .mapToDouble(line ->
                            line.codePoints().mapToDouble(Prose.this::advance).sum())
                    .max()
                    .orElse(0);
            return left + Math.ceil(widest + 0.01) + right;
        }

        @Override
        protected double computeMaxWidth(double height, double top, double right, double bottom, double left) {
            return prefWidth(height);
        }

        @Override
        protected double computePrefHeight(double width, double top, double right, double bottom, double left) {
            int count =
                    wrapped(width < 0 ? Double.MAX_VALUE : width - left - right).size();
            return top + Math.ceil(Math.max(1, count) * lineHeight()) + bottom;
        }

        @Override
        protected double computeMaxHeight(double width, double top, double right, double bottom, double left) {
            return prefHeight(width);
        }

        @Override
        protected double computeBaselineOffset(double top, double right, double bottom, double left) {
            return top + shown.getBaselineOffset();
        }

        private double lineHeight() {
            return shown.getLayoutBounds().getHeight() / Math.max(1, lines.size());
        }

        @Override
        protected void layoutChildren(double x, double y, double width, double height) {
            lines = wrapped(width);
            wrappings
                    .keySet()
                    .removeIf(setting ->
                            setting.width() != width || !setting.text().equals(getText()));
            shown.setText(lines.stream().map(Prose::bare).collect(joining("\n")));
            for (Node part : getChildren()) {
                part.setLayoutX(x);
                part.setLayoutY(y);
            }
            paintSelection();
        }
    }
}
