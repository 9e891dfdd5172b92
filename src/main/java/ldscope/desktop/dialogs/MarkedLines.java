package ldscope.desktop.dialogs;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javafx.css.PseudoClass;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.SelectionMode;
import javafx.scene.layout.HBox;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.paste.Conclusion;
import ldscope.report.Terminal;
import org.jspecify.annotations.Nullable;

/** Pasted text, line by line, with a mark on each line that a finding rests on. */
final class MarkedLines extends ListView<String> {
    private static final int LONGEST_SHOWN = 2_000;
    private static final int SCROLL_BAR = 16;
    private static final int LINES_ABOVE = 2;
    private static final Pattern COLOUR_CODE = Pattern.compile("\\e\\[[0-9;?]{0,40}+[A-Za-z]");

    private final Map<Integer, Finding> marks = new HashMap<>();

    MarkedLines() {
        getStyleClass().add("marked-lines");
        setAccessibleText("Pasted text, with its findings marked");
        getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        setCellFactory(list -> new Line());
    }

    /** @param conclusions worst first, so that a line gets the worst mark that it has */
    void show(String text, List<Conclusion> conclusions) {
        marks.clear();
        conclusions.forEach(each -> each.lines().forEach(line -> marks.putIfAbsent(line, each.finding())));
        getItems().setAll(text.lines().toList());
        conclusions.stream().flatMap(each -> each.lines().stream()).findFirst().ifPresent(this::bringIntoView);
    }

    void reveal(List<Integer> lines) {
        getSelectionModel().clearSelection();
        getSelectionModel()
                .selectIndices(
                        lines.get(0) - 1,
                        lines.stream().mapToInt(line -> line - 1).toArray());
        bringIntoView(lines.get(0));
    }

    private void bringIntoView(int line) {
        scrollTo(Math.max(0, line - 1 - LINES_ABOVE));
    }

    private final class Line extends ListCell<String> {
        private final Label number = Controls.text("", "mono", "number");
        private final Label glyph = Controls.text("", "mono", "glyph");
        private final Label words = Controls.text("", "mono");
        private final HBox row = new HBox(number, glyph, words);

        Line() {
            // Wraps at the list's width, and does not widen it.
            setPrefWidth(0);
            number.setMinWidth(USE_PREF_SIZE);
            glyph.setMinWidth(USE_PREF_SIZE);
            row.prefWidthProperty().bind(MarkedLines.this.widthProperty().subtract(SCROLL_BAR));
            row.maxWidthProperty().bind(row.prefWidthProperty());
        }

        @Override
        protected double computePrefHeight(double width) {
            return isEmpty()
                    ? super.computePrefHeight(width)
                    : row.prefHeight(row.getPrefWidth()) + snappedTopInset() + snappedBottomInset();
        }

        @Override
        protected void updateItem(@Nullable String line, boolean empty) {
            super.updateItem(line, empty);
            Optional<Finding> mark = Optional.ofNullable(empty ? null : marks.get(getIndex() + 1));
            for (Severity severity : Severity.values()) {
                pseudoClassStateChanged(
                        PseudoClass.getPseudoClass(severity.id()),
                        mark.filter(finding -> finding.severity() == severity).isPresent());
            }
            setGraphic(line == null ? null : row);
            if (line != null) {
                String shown = COLOUR_CODE
                        .matcher(line.length() > LONGEST_SHOWN ? line.substring(0, LONGEST_SHOWN) + "…" : line)
                        .replaceAll("");
                number.setText("%5d".formatted(getIndex() + 1));
                glyph.setText(mark.map(Finding::severity).map(FindingCard::sign).orElse(""));
                words.setText(Terminal.escape(shown.replace("\t", "    ")));
                setAccessibleText(
                        mark.map(finding -> finding.severity().id() + ": ").orElse("") + shown);
            }
        }
    }
}
