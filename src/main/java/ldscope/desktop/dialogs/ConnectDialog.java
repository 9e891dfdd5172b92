package ldscope.desktop.dialogs;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.state.Latest;
import ldscope.source.Remote;
import ldscope.source.Source;
import ldscope.source.snapshot.Coverage;

/** Asks for a machine, and takes a snapshot of it. It stays open on a failure, so that nothing typed is lost. */
public final class ConnectDialog extends OwnedDialog<ConnectDialog.Connection> {

    /** The host is as typed, for the list of recent hosts. */
    public record Connection(Source source, String host) {}

    private final Coverage coverage;
    private final Latest job = new Latest("connect", Platform::runLater);
    private final ComboBox<String> host = new ComboBox<>();
    private final TextField path = field("connect-path", "A program or folder; by default the mpirun on its PATH");
    private final TextField setup = field("connect-setup", "Optional, such as: module load openmpi");
    private final Label status = new Label();

    public ConnectDialog(Window owner, List<String> recentHosts, Coverage coverage) {
        super(owner, "Connect");
        this.coverage = coverage;
        host.setId("connect-host");
        host.setEditable(true);
        host.setPromptText("user@login.example.org");
        host.getItems().setAll(recentHosts);
        host.getSelectionModel().selectFirst();
        host.setMaxWidth(Double.MAX_VALUE);
        status.setId("connect-status");
        status.setWrapText(true);
        status.setAlignment(Pos.TOP_LEFT);
        status.setPrefHeight(72);
        ProgressBar bar = new ProgressBar();
        bar.setMaxWidth(Double.MAX_VALUE);
        bar.visibleProperty().bind(job.running());
        VBox content = new VBox(12, form(), bar, status);
        content.setPadding(new Insets(20, 20, 0, 20));
        content.setPrefWidth(600);
        getDialogPane().setContent(content);
        mainButton("Connect", this::connect)
                .disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> typedHost().isEmpty() || job.running().get(),
                        host.getEditor().textProperty(),
                        job.running()));
        opensOn(host);
        setOnHidden(event -> job.cancel());
        say("It needs Python 3.6 there. Nothing is installed, changed or left behind.", "text-muted");
    }

    private GridPane form() {
        Label hint = Controls.label(
                "An ssh host, or a command such as  srun -N1  or  docker exec -i NAME", "text-muted", "text-small");
        GridPane form = new GridPane(12, 8);
        form.addRow(0, Controls.labelFor("_Machine", host), host);
        form.add(hint, 1, 1);
        form.addRow(2, Controls.labelFor("_Examine", path), path);
        form.addRow(3, Controls.labelFor("_Run first", setup), setup);
        GridPane.setHgrow(host, Priority.ALWAYS);
        form.disableProperty().bind(job.running());
        return form;
    }

    private void connect() {
        String typed = typedHost();
        Remote remote = new Remote(
                typed.contains(" ") ? new Remote.Via(typed) : new Remote.Ssh(typed, Optional.empty()),
                text(setup),
                Remote.DEFAULT_TIMEOUT,
                false);
        List<String> paths = text(path).stream().toList();
        say("Connecting to " + typed, "text-muted");
        job.start(
                () -> remote.open(Optional.empty(), paths, coverage, this::report),
                source -> setResult(new Connection(source, typed)),
                this::fail);
    }

    private void fail(Throwable failure) {
        say(Notices.explain(failure), "danger");
        Platform.runLater(host::requestFocus);
    }

    private void report(String stage, long files, long total) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
        Platform.runLater(() -> say(files == 0 ? stage : "%s: %,d files".formatted(stage, files), "text-muted"));
    }

    private void say(String text, String style) {
        status.setText(text);
        status.getStyleClass().setAll("label", style);
    }

    private String typedHost() {
        return Objects.requireNonNullElse(host.getEditor().getText(), "").strip();
    }

    private static Optional<String> text(TextField field) {
        return Optional.of(field.getText().strip()).filter(text -> !text.isEmpty());
    }

    private static TextField field(String id, String prompt) {
        TextField field = new TextField();
        field.setId(id);
        field.setPromptText(prompt);
        return field;
    }
}
