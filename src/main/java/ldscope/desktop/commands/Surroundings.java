package ldscope.desktop.commands;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.stage.Stage;
import ldscope.analysis.Pending;
import ldscope.catalogue.Knowledge;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.dialogs.ExportDialog;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.Job;
import ldscope.desktop.state.Target;
import ldscope.diagram.Poster;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.share.Story;
import ldscope.sysroot.Progress;

/** What a window offers to whatever it shows. The job is its one piece of long work, such as a scan or a save. */
public record Surroundings(
        Stage stage,
        ObjectProperty<Theme> theme,
        Notices notices,
        FileDialogs files,
        Job job,
        Knowledge catalogue,
        Consumer<Examination> newWindow) {
    public void export(Poster poster, Optional<Story> story, String about) {
        ExportDialog dialog =
                new ExportDialog(stage, files, theme.get(), new ExportDialog.Subject(poster, story, about));
        dialog.resultProperty().subscribe(saved -> {
            if (saved != null) {
                notices.confirm("Saved " + saved);
            }
        });
        dialog.show();
    }

    /** Writes in the background, and tells when it is done. */
    public void save(Path file, Consumer<Progress> writing) {
        job.start(
                "Writing " + file.getFileName(),
                progress -> {
                    writing.accept(progress);
                    return file;
                },
                saved -> notices.confirm("Saved " + saved),
                notices::complain);
    }

    public Examination examination(Target target) {
        return new Examination(
                new Pending(target::open, source -> target.scenario(catalogue)), pictures -> View.OPENING);
    }
}
