package ldscope.desktop.controls;

import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import ldscope.desktop.state.Job;

/** A job's progress, over the window, once the job has taken long enough to be noticed. */
public final class ProgressCard extends VBox {

    public ProgressCard(Job job) {
        getStyleClass().add("progress-card");
        setAlignment(Pos.CENTER);
        setMaxSize(460, USE_PREF_SIZE);
        Label stage = Controls.text("");
        stage.textProperty().bind(job.report().map(Job.Report::stage));
        getChildren().addAll(stage, Controls.progress(job));

        Controls.shownWhenSlow(job.running(), this);
    }

    public static ProgressCard cancellable(Job job) {
        Button cancel = Controls.button("Cancel", job::cancel);
        cancel.setCancelButton(true);
        ProgressCard card = new ProgressCard(job);
        card.getChildren().add(cancel);
        return card;
    }
}
