package ldscope.desktop.dialogs;

import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.analysis.TypedJob;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.PathField;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Target;
import ldscope.sysroot.Refusal;

/** Asks for a job's command line. It is shown again with what was typed, so that a slip costs nothing. */
public final class JobDialog extends OwnedDialog<Target> {

    private final TextField line = Controls.styled(new TextField(), "mono");
    private final TextField cwd = new TextField();
    private final PathField root = new PathField(KnownPaths.THIS_MACHINE);
    private final Label failure = Controls.optionalText("failure");

    public JobDialog(Window owner) {
        super(owner, "Open a job");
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
        mainButton("Examine", () -> {
            try {
                setResult(target());
            } catch (Refusal e) {
                failure.setText(e.getMessage());
            }
        });
        setOnShowing(event -> failure.setText(""));
        opensOn(line);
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
