package ldscope.desktop;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import ldscope.diagram.PictureFormat;
import ldscope.diagram.Png;
import ldscope.diagram.Poster;
import ldscope.drawing.Theme;

/** The ways to send what the window shows to someone else. */
final class Sharing {
    final Command export;
    final Command copy;
    final Command copyPicture;
    // SHARING

    private final Navigator navigator;
    private final DiagramPane canvas;
    private final Surroundings window;

    Sharing(Navigator navigator, DiagramPane canvas, Surroundings window) {
        this.navigator = navigator;
        this.canvas = canvas;
        this.window = window;
        export = Command.of(
                        "Export…",
                        () -> window.files()
                                .newFile("Export as .png, .svg, .dot or .mmd", "graph.png")
                                .ifPresent(this::export))
                .on("Shortcut+E");
        copy = Command.of("Copy", this::copy).on("Shortcut+C");
        copyPicture = Command.of("Copy picture", this::copyPicture);
    }

    /** Those of the File menu. */
    List<Command> commands() {
        return List.of(export, copyPicture);
    }

    /** As it is on the screen, dragged cards included. */
    private Poster poster() {
        Navigator.Shown shown = navigator.shown().getValue();
        return shown.pictures().poster(shown.view(), canvas.diagram().get());
    }

    private void export(Path file) {
        Poster poster = poster();
        Theme theme = window.theme().get();
        window.job()
                .start(
                        "Writing " + file.getFileName(),
                        progress -> {
                            PictureFormat.of(file).save(poster, theme, file);
                            return file;
                        },
                        saved -> window.notices().confirm("Saved " + saved),
                        window.notices()::complain);
    }

    /** Text from the outermost list, table or inspector that has the focus; else the picture. */
    private void copy() {
        Stream.iterate(window.stage().getScene().getFocusOwner(), Objects::nonNull, Node::getParent)
                .filter(Copyable.class::isInstance)
                .reduce((inner, outer) -> outer)
                .ifPresentOrElse(source -> Controls.copy(((Copyable) source).plainText()), this::copyPicture);
    }

    private void copyPicture() {
        Poster poster = poster();
        Theme theme = window.theme().get();
        window.job()
                .start(
                        "Painting",
                        progress -> Png.image(poster, theme),
                        image -> {
                            ClipboardContent content = new ClipboardContent();
                            content.putImage(Pixels.copyOf(image));
                            Clipboard.getSystemClipboard().setContent(content);
                            window.notices().confirm("The picture is on the clipboard.");
                        },
                        window.notices()::complain);
    }
}
