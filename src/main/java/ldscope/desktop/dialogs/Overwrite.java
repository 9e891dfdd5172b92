package ldscope.desktop.dialogs;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.desktop.controls.Controls;
import ldscope.diagnosis.Words;

/** Asks before a file is replaced. */
public final class Overwrite {
    private Overwrite() {}

    /** Writes at once if none of the files exists, and otherwise once the user agrees. */
    public static void ifAgreed(Window owner, List<Path> files, Runnable write) {
        List<String> taken = files.stream()
                .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                .map(file -> String.valueOf(file.getFileName()))
                .toList();
        if (taken.isEmpty()) {
            write.run();
            return;
        }
        OwnedDialog<Void> question = new OwnedDialog<>(owner, "Replace?");
        question.getDialogPane()
                .setContent(new VBox(
                        6,
                        Controls.text(Words.subjects(taken, "exist") + " already.", "strong"),
                        Controls.text("In " + files.get(0).toAbsolutePath().getParent(), "remark")));
        question.getDialogPane().getStyleClass().add("wide");
        question.getDialogPane().setPrefWidth(460);
        question.button("Replace", ButtonBar.ButtonData.OTHER, () -> {
            question.close();
            write.run();
        });
        question.getDialogPane().getButtonTypes().add(ButtonType.CANCEL);
        question.opensOn(question.getDialogPane().lookupButton(ButtonType.CANCEL));
        question.show();
    }
}
