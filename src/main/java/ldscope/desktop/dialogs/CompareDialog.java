package ldscope.desktop.dialogs;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.controls.PathField;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Target;

/** Asks for the two sides of a comparison. Each is a folder, a file or a machine. */
public final class CompareDialog extends OwnedDialog<Void> {

    /**
     * A side that needs no path: what is open, or a machine that has answered.
     *
     * @param name what stands for it in the field
     * @param broken whether it is known to have an error
     */
    public record Ready(String name, Examination examination, boolean broken) {}

    /** What the dialog needs of its window. {@code connect} asks for a machine. */
    public record Ways(FileDialogs files, Supplier<Optional<Ready>> connect, Function<Target, Examination> examine) {}

    private final Ways ways;
    private final Side left = new Side("Left");
    private final Side right = new Side("Right");
    private final Optional<Path> beside;

    /** The other side is sought {@code beside} what is open, in the folder that holds it. */
    public CompareDialog(
            Window owner,
            Ways ways,
            Optional<Ready> open,
            Optional<Path> beside,
            BiConsumer<Examination, Examination> compare) {
        super(owner, "Compare two");
        this.ways = ways;
        this.beside = beside;

        Side sought = open.filter(ready -> !ready.broken()).isPresent() ? right : left;
        open.ifPresent((sought == left ? right : left)::take);
        beside.ifPresent(folder -> sought.field.setText((folder + "/").replace("//", "/")));
        VBox content = new VBox(
                8,
                Controls.text("The one that works, or the older, goes on the left.", "remark"),
                left.form(),
                right.form());
        content.setPrefSize(720, 200);
        getDialogPane().getStyleClass().add("wide");
        getDialogPane().setContent(content);
        Node button = mainButton("Compare", () -> {
            if (left.exists() && right.exists()) {
                close();
                // Later, since closing raises the owner, which would cover a new window.
                Platform.runLater(() -> compare.accept(left.examination(), right.examination()));
            }
        });
        button.disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> !left.isNamed() || !right.isNamed(),
                        left.field.textProperty(),
                        right.field.textProperty()));
        opensOn(sought.field);
    }

    private final class Side {
        private final String title;
        private final PathField field = new PathField(KnownPaths.THIS_MACHINE);
        private Optional<Ready> ready = Optional.empty();

        Side(String title) {
            this.title = title;
        }

        Node form() {
            field.setAccessibleText(title + " side");
            field.setPromptText("An install, program, root, archive, image or snapshot");
            HBox.setHgrow(field, Priority.ALWAYS);
            HBox row = new HBox(
                    6,
                    field,
                    button(
                            "Folder…",
                            () -> files().folder(title + ": an install or a root file system")
                                    .ifPresent(this::take)),
                    button(
                            "File…",
                            () -> files().file(title + ": a program, archive, image or snapshot")
                                    .ifPresent(this::take)),
                    button("Machine…", () -> ways.connect().get().ifPresent(this::take)));
            return new VBox(4, Controls.text(title, "heading"), row, field.flag());
        }

        private Button button(String text, Runnable action) {
            return Controls.named(title + ": " + text, Controls.button(text, action));
        }

        private FileDialogs files() {
            Side other = this == left ? right : left;
            return beside.or(() -> Optional.ofNullable(new File(other.path()).getParentFile())
                            .map(File::toPath))
                    .map(ways.files()::startingIn)
                    .orElse(ways.files());
        }

        private String path() {
            return FieldText.hostPath(field.getText());
        }

        void take(Path path) {
            field.setText(path.toString());
        }

        void take(Ready side) {
            ready = Optional.of(side);
            field.standFor(side.name());
        }

        private Optional<Ready> ready() {
            return ready.filter(side -> side.name().equals(field.getText()));
        }

        /** The folder that is offered as a start is not yet a choice. */
        boolean isNamed() {
            return !path().isEmpty()
                    && beside.filter(folder -> path().equals(folder + "/")).isEmpty();
        }

        boolean exists() {
            return ready().isPresent() || !KnownPaths.THIS_MACHINE.isMissing(path());
        }

        Examination examination() {
            return ready().map(Ready::examination)
                    .orElseGet(() -> ways.examine().apply(Target.of(path())));
        }
    }
}
