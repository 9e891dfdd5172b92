package ldscope.desktop.panes;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import javafx.css.PseudoClass;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import ldscope.analysis.Analysis;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.plugin.Program;
import ldscope.report.Terminal;
import ldscope.shell.ScriptListing;
import ldscope.shell.ScriptListing.Line;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** A batch script, with each finding at its line. A click on a line shows its finding, or the program that it starts. */
public final class ScriptPane extends ListView<Line> implements Copyable {
    private static final double LINE_HEIGHT = 19;
    private static final int MOST_LINES = 11;

    private final Navigator navigator;

    private ScriptPane(Navigator navigator) {
        this.navigator = navigator;
        getStyleClass().addAll("marked-lines", "script");
        setAccessibleText("Script");
        setFixedCellSize(LINE_HEIGHT);
        setCellFactory(list -> new NumberedCell());
        addEventFilter(MouseEvent.MOUSE_PRESSED, event -> requestFocus());
        getSelectionModel().selectedItemProperty().addListener((property, before, line) -> {
            if (line != null && isFocused()) {
                show(line);
            }
        });

        navigator.selected().addListener((property, before, after) -> follow());
        navigator.pictures().subscribe(pictures -> fill());
    }

    /** The graph alone if no script was followed. */
    public static Node above(Node graph, Session session) {
        Optional<ScriptListing> script = scriptOf(session.navigator().analysis());
        if (script.isEmpty()) {
            return graph;
        }
        ScriptPane pane = new ScriptPane(session.navigator());
        pane.setPrefHeight(
                LINE_HEIGHT * Math.min(MOST_LINES, script.get().lines().size()) + 10);
        return new BorderPane(graph, pane, null, null, null);
    }

    private static Optional<ScriptListing> scriptOf(Analysis analysis) {
        return analysis.jobs().stream().flatMap(job -> job.script().stream()).findFirst();
    }

    @Override
    public String plainText() {
        Line line = getSelectionModel().getSelectedItem();
        return line == null ? "" : line.text();
    }

    private void fill() {
        getItems()
                .setAll(scriptOf(navigator.analysis()).map(ScriptListing::lines).orElse(List.of()));
        refresh();
        getItems().stream()
                .filter(line -> finding(line).isPresent() || line.fate() == ScriptListing.Fate.STARTS)
                .findFirst()
                .ifPresent(line -> bringIntoView(line.number()));
        follow();
    }

    private void follow() {
        if (!isFocused() && navigator.selection() instanceof Selection.OfFinding selected) {
            selected.finding().setup().line().ifPresent(this::bringIntoView);
        }
    }

    private void bringIntoView(int number) {
        scrollTo(Math.max(0, number - MOST_LINES / 2));
    }

    private void show(Line line) {
        finding(line)
                .ifPresentOrElse(
                        navigator::showFinding,
                        () -> started(line).ifPresent(program -> navigator.showAsSeenBy(program.path())));
    }

    /** The worst that it causes. */
    private Optional<Finding> finding(Line line) {
        return navigator.analysis().findings().stream()
                .filter(finding ->
                        !Overview.isRoutine(finding) && finding.setup().line().equals(OptionalInt.of(line.number())))
                .findFirst();
    }

    /** The worst off, and else the last: a launcher comes before its program. */
    private Optional<Program> started(Line line) {
        return navigator.analysis().programs().stream()
                .filter(program -> program.launch()
                        .filter(launch -> launch.line().equals(OptionalInt.of(line.number())))
                        .isPresent())
                .reduce((one, other) -> one.status().compareTo(other.status()) > 0 ? one : other);
    }

    private Label remark(Line line) {
        Optional<Finding> finding = finding(line)
                .filter(found -> found.severity() != Severity.NOTE || line.fate() == ScriptListing.Fate.NOT_FOLLOWED);
        if (finding.isPresent()) {
            return Controls.label(
                    FindingCard.sign(finding.get().severity()) + " "
                            + finding.get().message(),
                    finding.get().severity().id());
        }
        return started(line)
                .map(program -> {
                    String name = PosixPath.name(program.path());
                    return switch (program.status()) {
                        case OK -> Controls.label("✓ " + name + " is loadable", "fine");
                        case UNKNOWN -> Controls.label("? " + name + " cannot be judged", "warning");
                        case FAILS, FAILS_LATER -> Controls.label("✕ " + name + " fails", "error");
                    };
                })
                .orElseGet(() -> Controls.label(
                        line.fate() == ScriptListing.Fate.NOT_FOLLOWED ? "? not followed" : "", "warning"));
    }

    private final class NumberedCell extends ListCell<Line> {
        @Override
        protected void updateItem(@Nullable Line line, boolean empty) {
            super.updateItem(line, empty);
            Optional<Severity> mark =
                    line == null ? Optional.empty() : finding(line).map(Finding::severity);
            for (Severity severity : List.of(Severity.ERROR, Severity.WARNING)) {
                pseudoClassStateChanged(PseudoClass.getPseudoClass(severity.id()), mark.equals(Optional.of(severity)));
            }
            setPrefWidth(0);
            setGraphic(line == null ? null : row(line));
        }

        private HBox row(Line line) {
            Label number = Controls.rigid(Controls.label("%4d".formatted(line.number()), "mono", "number"));
            Label words = Controls.label(
                    Terminal.escape(line.text().replace("\t", "    ")),
                    "mono",
                    line.fate() == ScriptListing.Fate.IDLE ? "remark" : "plain");
            Label remark = Controls.stretched(Controls.styled(remark(line), "said"));
            // The remark gives way first, but never wholly.
            remark.setPrefWidth(remark.getText().isEmpty() ? 0 : 180);
            remark.setMinWidth(USE_PREF_SIZE);

            HBox row = new HBox(12, number, words, remark);
            row.setAlignment(Pos.CENTER_LEFT);
            row.prefWidthProperty().bind(ScriptPane.this.widthProperty().subtract(20));
            row.setMaxWidth(USE_PREF_SIZE);
            return row;
        }
    }
}
