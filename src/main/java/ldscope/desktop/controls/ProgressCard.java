package ldscope.desktop.controls;

import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import ldscope.desktop.state.Job;

/** A job's progress and its Cancel button, over the window, once the job has taken long enough to be noticed. */
public final class ProgressCard extends VBox {
    public ProgressCard(Job job) {
        getStyleClass().add("progress-card");
        setAlignment(Pos.CENTER);
        setMaxSize(460, USE_PREF_SIZE);
        Label stage = Controls.text("");
        stage.textProperty().bind(job.report().map(Job.Report::stage));
        Button cancel = Controls.button("Cancel", job::cancel);
        cancel.setCancelButton(true);
        getChildren().addAll(stage, Controls.progress(job), cancel);

        Controls.shownWhenSlow(job.running(), this);
    }
}
