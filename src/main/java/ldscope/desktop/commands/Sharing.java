package ldscope.desktop.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import ldscope.compare.Nodes;
import ldscope.desktop.canvas.PairPane;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Pixels;
import ldscope.desktop.dialogs.Overwrite;
import ldscope.desktop.state.Export;
import ldscope.desktop.state.Install;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.diagnosis.Finding;
import ldscope.diagram.DiagramPair;
import ldscope.diagram.Pictures;
import ldscope.diagram.Png;
import ldscope.diagram.Poster;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.share.Story;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.snapshot.Coverage;

/** The ways to send what the window shows to someone else. */
public final class Sharing {
    public final Command export;
    public final Command copy;
    public final Command copyPicture;

    private final Navigator navigator;
    private final PairPane sides;
    private final Supplier<Optional<Pictured>> inFront;
    private final Surroundings window;

    public Sharing(Navigator navigator, PairPane sides, Supplier<Optional<Pictured>> inFront, Surroundings window) {
        this.inFront = inFront;
        this.navigator = navigator;
        this.sides = sides;
        this.window = window;
        export = Command.of("Export…", () -> window.export(poster(), Optional.of(story()), about()))
                .on("Shortcut+E");
        copy = Command.of("Copy", this::copy).on("Shortcut+C");

        copyPicture = Command.of("Copy picture", this::copyPicture);
    }

    /** Those of the File menu. */
    public List<Command> commands() {
        return List.of(
                copyPicture,
                Command.of("Save a snapshot…", () -> saveSnapshot(false)).on("Shortcut+S"),
                Command.of("Save a redacted snapshot…", () -> saveSnapshot(true)));
    }

    /** It leads with the selected finding, and has the picture on the screen too, unless it draws that one itself. */
    private Story story() {
        Navigator.Shown shown = navigator.shown().getValue();
        Selection selection = navigator.selection();
        Optional<Finding> chosen =
                selection instanceof Selection.OfFinding selected ? Optional.of(selected.finding()) : Optional.empty();
        boolean usual = inFront.get().isEmpty()
                && (shown.view().equals(View.OPENING)
                        || chosen.map(Pictures::scopeOf).map(View::of).equals(Optional.of(shown.view())));
        return new Story(shown.pictures(), chosen, usual ? Optional.empty() : Optional.of(poster()));
    }

    private void saveSnapshot(boolean redact) {
        Source source = navigator.analysis().source();
        Coverage coverage = navigator.analysis().scenario().coverage();
        window.files()
                .newFile(
                        "Save a snapshot",
                        (redact ? "snapshot" : Export.stem(Install.nameOf(source))) + Snapshots.SUFFIX)
                .ifPresent(chosen -> {
                    // A folder of nodes takes only files with the suffix. The chooser has asked about the name without
                    // it.
                    Path file = Nodes.isSnapshot(chosen.toString()) ? chosen : Path.of(chosen + Snapshots.SUFFIX);
                    Overwrite.ifAgreed(
                            window.stage(),
                            file.equals(chosen) ? List.of() : List.of(file),
                            () -> window.save(
                                    file, progress -> Snapshots.save(source, coverage, file, redact, progress)));
                });
    }

    /** As it is on the screen, dragged cards included. */
    private Poster poster() {
        Navigator.Shown shown = navigator.shown().getValue();
        return inFront.get()
                .map(Pictured::poster)
                .orElseGet(() -> shown.left().isPresent()
                        ? shown.pictures()
                                .poster(new DiagramPair(
                                        sides.left.diagram().get(),
                                        sides.right.diagram().get()))
                        : shown.pictures()
                                .poster(shown.view(), sides.right.diagram().get()));
    }

    private String about() {
        Navigator.Shown shown = navigator.shown().getValue();
        return shown.pictures()
                        .twoSources()
                        .map(both -> Install.nameOf(both.left().source()) + " vs ")
                        .orElse("")
                + Install.nameOf(navigator.analysis().source()) + " "
                + inFront.get()
                        .map(Pictured::subject)
                        .orElseGet(() -> shown.pictures().title(shown.view()))
                + (shown.pictures().isWhatIf() ? " what if" : "");
    }

    /** Text from the outermost list, table or inspector that has the focus; else the picture. */
    private void copy() {
        Controls.ancestry(window.stage().getScene().getFocusOwner())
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
