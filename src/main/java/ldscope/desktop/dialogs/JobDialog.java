package ldscope.desktop.dialogs;

import javafx.application.Platform;
import javafx.event.ActionEvent;
import javafx.geometry.Insets;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.analysis.TypedJob;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.Look;
import ldscope.desktop.controls.PathField;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Target;
import ldscope.sysroot.Refusal;

/** Asks for a job's command line. It is shown again with what was typed, so that a slip costs nothing. */
public final class JobDialog extends Dialog<Target> {
    private static final ButtonType EXAMINE = new ButtonType("Examine", ButtonBar.ButtonData.OK_DONE);

    private final TextField line = new TextField();
    private final TextField cwd = new TextField();
    private final PathField root = new PathField(KnownPaths.THIS_MACHINE);
    private final Label failure = Controls.optionalText("failure");

    public JobDialog(Window owner) {
        Look.adopt(this, owner);
        setTitle("Open a job");
        line.getStyleClass().add("mono");
        line.setAccessibleText("Command line");
        root.setAccessibleText("Where the job runs");
        GridPane form = new GridPane(12, 8);
        form.addRow(
                0,
                Controls.labelFor("Command _line", line),
                describe(line, "job-line", "mpirun -n 2 -x FOO python app.py"));
        form.addRow(
                1, Controls.labelFor("_Started in", cwd), describe(cwd, "job-cwd", "Optional: the working directory"));
        form.addRow(
                2,
                Controls.labelFor("_On", root),
                describe(root, "job-root", "This machine, or a snapshot, image or root file system"));
        GridPane.setHgrow(line, Priority.ALWAYS);
        VBox content = new VBox(
                12,
                form,
                Controls.text(
                        "Give the line that starts the program, such as  mpirun -n 2 python app.py.   The launcher, its helpers and the program are examined; nothing is run.",
                        "aside"),
                failure);
        content.setPadding(new Insets(20, 20, 0, 20));
        content.setPrefWidth(680);
        content.setMinHeight(220);
        getDialogPane().setContent(content);
        getDialogPane().getButtonTypes().setAll(EXAMINE, ButtonType.CANCEL);
        getDialogPane().lookupButton(EXAMINE).addEventFilter(ActionEvent.ACTION, event -> {
            event.consume();
            try {
                setResult(target());
            } catch (Refusal e) {
                failure.setText(e.getMessage());
            }
        });
        setResultConverter(cancel -> null);
        setOnShown(event -> {
            failure.setText("");
            Platform.runLater(line::requestFocus);
        });
    }

    private Target target() {
        // A text field drops the line breaks of a pasted script, and leaves their backslashes.
        String job = line.getText().replaceAll(" \\\\(?= |-)", " ");
        // Refuses a bad line while it can still be corrected.
        TypedJob.of(job);
        return Target.ofJob(typed(root), job, typed(cwd));
    }

    private static String typed(TextField field) {
        return field.getText().isBlank() ? "" : FieldText.hostPath(field.getText());
    }

    private static TextField describe(TextField field, String id, String prompt) {
        field.setId(id);
        field.setPromptText(prompt);
        return field;
    }
}
