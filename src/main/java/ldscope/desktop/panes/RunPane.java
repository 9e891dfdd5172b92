package ldscope.desktop.panes;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import ldscope.analysis.Analysis;
import ldscope.analysis.RunSummary;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.panes.LineCell.Span;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Severity;

/** The processes of a recorded run, and below them what the chosen one loaded, in order. */
public final class RunPane extends BorderPane implements Copyable {
    private static final int ROW_HEIGHT = 28;
    private static final int MOST_ROWS = 6;

    private final Session session;
    private final Label headline = Controls.text("", "strong");
    private final Label remarks = Controls.optionalText("remark");
    private final TreeView<RunSummary.Entry> processes = new TreeView<>();
    private final Label heading = Controls.text("", "strong");
    private final Label differences = Controls.optionalText("warning");
    private final LoadOrder loads;

    public RunPane(Session session, Runnable open) {
        this.session = session;
        this.loads = new LoadOrder(session, open);
        processes.setShowRoot(false);
        processes.setAccessibleText("Processes");
        processes.setFixedCellSize(ROW_HEIGHT);
        processes.getStyleClass().add("processes");
        processes.setCellFactory(tree -> new LineCell<>(entry -> look(entry).box()));
        processes.getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (item != null) {
                show(item.getValue());
            }
        });
        Controls.onOpen(processes, open);
        setTop(new VBox(strip(headline, remarks), processes, strip(heading, differences)));
        setCenter(loads);

        session.navigator().pictures().subscribe(pictures -> fill());
    }

    private static VBox strip(Label... lines) {
        return Controls.styled(new VBox(lines), "run-strip");
    }

    @Override
    public void requestFocus() {
        loads.requestFocus();
    }

    @Override
    public String plainText() {
        return loads.plainText();
    }

    /** Routine helpers come last. The choice outlives a what-if, and starts at what is worst off. */
    private void fill() {
        Analysis analysis = session.navigator().analysis();
        Optional<String> chosen = Optional.ofNullable(
                        processes.getSelectionModel().getSelectedItem())
                .map(item -> item.getValue().program().id());
        analysis.source().run().map(run -> RunSummary.of(analysis, run)).ifPresent(summary -> {
            headline.setText(summary.headline());
            remarks.setText(String.join("\n", summary.remarks()));
            TreeItem<RunSummary.Entry> root = new TreeItem<>();
            summary.entries().stream()
                    .sorted(comparing(RunSummary.Entry::routine))
                    .forEach(entry -> root.getChildren().add(new TreeItem<>(entry)));
            processes.setRoot(root);
            processes.setPrefHeight(
                    ROW_HEIGHT * Math.min(MOST_ROWS, root.getChildren().size()) + 4.0);
            root.getChildren().stream()
                    .min(comparing((TreeItem<RunSummary.Entry> item) -> !chosen.equals(
                                    Optional.of(item.getValue().program().id())))
                            .thenComparing(item -> item.getValue().worst().orElse(Severity.NOTE))
                            .thenComparing(
                                    item -> -item.getValue().program().objects().size()))
                    .ifPresent(processes.getSelectionModel()::select);
        });
    }

    private void show(RunSummary.Entry entry) {
        heading.setText("What " + entry.name() + " loaded, in order");
        differences.setText(entry.differences().stream()
                .limit(3)
                .map(line -> "Unlike the others, " + line + ".")
                .collect(joining("\n")));
        loads.show(entry.program());
        if (processes.isFocused()) {
            session.navigator().select(new Selection.OfNode(entry.program().path()));
        }
    }

    private LineCell.Line look(RunSummary.Entry entry) {
        Health health = entry.worst().map(Health::of).orElse(Health.FINE);
        return new LineCell.Line(
                Optional.of(health),
                List.of(
                        new Span(entry.name(), entry.routine() ? "remark" : "strong"),
                        new Span(entry.count() > 1 ? "× " + entry.count() : "", "plain"),
                        new Span(entry.loaded(), "remark"),
                        new Span(entry.fate(), health == Health.FINE ? "opened" : health.id())),
                entry.pids().isEmpty() ? "" : "pid " + entry.pids().get(0) + (entry.count() > 1 ? " …" : ""));
    }
}
