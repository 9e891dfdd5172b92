package ldscope.desktop.dialogs;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.image.ImageView;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.controls.PathField;
import ldscope.desktop.controls.Pixels;
import ldscope.desktop.controls.ProgressCard;
import ldscope.desktop.controls.Segments;
import ldscope.desktop.state.Draft;
import ldscope.desktop.state.Export;
import ldscope.desktop.state.Export.Format;
import ldscope.desktop.state.Job;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Latest;
import ldscope.diagram.Png;
import ldscope.diagram.Poster;
import ldscope.drawing.Box;
import ldscope.drawing.Raster;
import ldscope.drawing.Theme;
import ldscope.report.BugReport;
import ldscope.share.Story;
import ldscope.sysroot.PosixPath;

/** Previews what the window shows as a bug report or as a picture, and saves or copies exactly that. */
public final class ExportDialog extends OwnedDialog<Path> {
    private static final int PREVIEW_LETTERS = 60_000;

    /** Where the last file went. */
    private static Path folder = Path.of("").toAbsolutePath();

    /**
     * What is on the screen.
     *
     * @param story absent where there is only a picture to save
     * @param about words for the file's name, such as "ompi5 map"
     */
    public record Subject(Poster poster, Optional<Story> story, String about) {}

    private final Subject subject;
    private final Segments<Format> format;
    private final Segments<Theme> theme;
    private final Segments<Export.Size> size;
    private final CheckBox snapshot = new CheckBox("With the snapshot");
    private final CheckBox redact = new CheckBox("Replace user, host and home-folder names");
    private final TextField words = new TextField();
    private final PathField file = new PathField(KnownPaths.THIS_MACHINE).forNewFile();
    private final ImageView picture = new ImageView();
    private final TextArea text = Controls.styled(new TextArea(), "mono");
    private final Label facts = Controls.text("", "remark");
    private final Label failure = Controls.optionalText("error");
    private final Job drafting = new Job("draft", Platform::runLater);
    private final Latest painting = new Latest("preview", Platform::runLater);
    private final Latest saving = new Latest("export", Platform::runLater, false);

    /** Absent while the preview is of other choices than those made, so that nothing unseen is taken out. */
    private final ObjectProperty<Optional<Draft>> draft = new SimpleObjectProperty<>(Optional.empty());

    private final Map<List<String>, Story> redactions = new ConcurrentHashMap<>();
    private boolean saveWhenDrafted;

    public ExportDialog(Window owner, FileDialogs files, Theme first, Subject subject) {
        super(owner, "Export");
        this.subject = subject;
        format = new Segments<>(
                formats(),
                subject.story().filter(Story::hasFault).isPresent() ? Format.PAGE : Format.PNG,
                Format::label);
        theme = new Segments<>(List.of(Theme.values()), first, each -> each == Theme.LIGHT ? "Light" : "Dark");
        size = new Segments<>(
                List.of(Export.Size.values()),
                Png.isSmall(subject.poster().drawing().bounds()) ? Export.Size.DOUBLE : Export.Size.SINGLE,
                Export.Size::label);
        snapshot.setSelected(true);

        HBox choices = row(
                18,
                named("Format", format),
                Controls.shownWhile(format.value().isNotEqualTo(Format.PAGE), named("Theme", theme)),
                Controls.shownWhile(format.value().isEqualTo(Format.PNG), named("Size", size)),
                Controls.shownWhile(format.value().isEqualTo(Format.PAGE), snapshot),
                Controls.spring(),
                facts);
        getDialogPane().getStyleClass().add("wide");
        getDialogPane()
                .setContent(new VBox(10, choices, privacy(), preview(owner), destination(files), file.flag(), failure));
        copying(
                "Copy text",
                ready -> ready.markdown().isPresent() || export().format().isText(),
                ready -> Controls.copy(ready.markdown().orElse(ready.text())));
        copying(
                "Copy picture",
                ready -> true,
                ready -> Clipboard.getSystemClipboard()
                        .setContent(Map.of(DataFormat.IMAGE, Pixels.copyOf(export().image(ready.picture())))));
        mainButton("Save", this::save).disableProperty().bind(saving.running());
        opensOn(file);
        setOnHidden(event -> drafting.cancel());
        Stream.<ObservableValue<?>>of(
                        format.value(),
                        theme.value(),
                        size.value(),
                        snapshot.selectedProperty(),
                        redact.selectedProperty(),
                        words.textProperty())
                .forEach(choice -> choice.addListener((property, before, after) -> refresh()));
        refresh();
    }

    private List<Format> formats() {
        return Export.formatsOf(subject.poster(), subject.story().isPresent());
    }

    private static HBox row(double gap, Node... controls) {
        HBox row = new HBox(gap, controls);
        row.setAlignment(Pos.CENTER_LEFT);
        return row;
    }

    private static Node named(String name, Node control) {
        return Controls.rigid(row(8, Controls.text(name, "remark"), control));
    }

    private Node privacy() {
        words.setPromptText("and these words, such as a project's name");
        words.setAccessibleText("More words to replace");
        words.setPrefWidth(320);
        words.disableProperty().bind(redact.selectedProperty().not());
        return Controls.shownWhile(new SimpleBooleanProperty(subject.story().isPresent()), row(12, redact, words));
    }

    private Node preview(Window owner) {
        StackPane frame = Controls.styled(new StackPane(picture, new ProgressCard(drafting)), "preview");
        frame.setMinSize(0, 0);
        frame.setPrefSize(0, 0);
        picture.setAccessibleText("Preview");
        picture.setPreserveRatio(true);
        picture.fitWidthProperty().addListener((property, before, after) -> paint());
        picture.fitHeightProperty().addListener((property, before, after) -> paint());
        picture.fitWidthProperty().bind(frame.widthProperty().subtract(20));
        picture.fitHeightProperty().bind(frame.heightProperty().subtract(20));
        text.setEditable(false);
        text.setWrapText(true);
        text.setAccessibleText("Text");
        HBox both = new HBox(
                10,
                Controls.shownWhile(format.value().map(chosen -> chosen.isReport() || chosen.isText()), text),
                frame);
        text.prefWidthProperty().bind(both.widthProperty().multiply(0.42));
        HBox.setHgrow(frame, Priority.ALWAYS);
        both.setPrefSize(Math.min(1240, owner.getWidth() - 120), Math.min(620, owner.getHeight() - 310));
        VBox.setVgrow(both, Priority.ALWAYS);
        return both;
    }

    private Node destination(FileDialogs files) {
        file.setAccessibleText("File to save");
        file.setText(
                export().renamed(folder.resolve(Export.stem(subject.about())).toString()));
        file.textProperty()
                .addListener((property, before, name) -> Export.formatOf(name.strip())
                        .filter(formats()::contains)
                        .ifPresent(format.value()::set));
        format.value().addListener((property, before, after) -> {
            if (!Export.formatOf(file.getText().strip()).equals(Optional.of(after))) {
                file.setText(export().renamed(file.getText().strip()));
            }
        });
        HBox.setHgrow(file, Priority.ALWAYS);
        Button browse = Controls.button(
                "Folder…",
                () -> files.folder("Save in")
                        .ifPresent(chosen -> file.setText(export().renamed(
                                        PosixPath.join(chosen.toString(), new File(file.getText()).getName())))));
        return row(8, Controls.text("Save as", "remark"), file, browse);
    }

    private void copying(String name, Predicate<Draft> possible, Consumer<Draft> copy) {
        Node button = button(name, ButtonBar.ButtonData.LEFT, () -> {
            draft.get().ifPresent(copy);
            facts.setText("It is on the clipboard.");
        });
        button.disableProperty().bind(draft.map(ready -> ready.filter(possible).isEmpty()));
    }

    private Export export() {
        return new Export(
                format.value().get(), theme.value().get(), size.value().get());
    }

    private void refresh() {
        Export export = export();
        boolean redacted = redact.isSelected();
        boolean withSnapshot = snapshot.isSelected();
        List<String> own = Pattern.compile("[,\\s]+")
                .splitAsStream(words.getText())
                .filter(word -> !word.isEmpty())
                .toList();
        draft.set(Optional.empty());
        saveWhenDrafted = false;
        text.clear();
        picture.setImage(null);
        failure.setText("");
        facts.setText("Writing…");
        drafting.start(
                "Writing",
                progress -> {
                    Optional<Story> story = subject.story()
                            .map(real -> redacted
                                    ? redactions.computeIfAbsent(own, unused -> real.redacted(own, progress))
                                    : real);
                    return export.format().isReport()
                            ? Draft.ofReport(story.orElseThrow(), export, withSnapshot, progress)
                            : Draft.ofPicture(redacted ? story.orElseThrow().poster() : subject.poster(), export);
                },
                ready -> {
                    draft.set(Optional.of(ready));
                    text.setText(ready.text().substring(0, Math.min(ready.text().length(), PREVIEW_LETTERS)));
                    facts.setText(ready.facts());
                    paint();
                    if (saveWhenDrafted) {
                        save();
                    }
                },
                this::fail);
    }

    /** At the size that it is shown at: shrinking would make the text rough. */
    private void paint() {
        draft.get().map(Draft::picture).ifPresent(drawing -> {
            Box area = drawing.bounds();
            Theme colours = theme.value().get();
            double scale = getOwner().getOutputScaleX()
                    * Math.min(
                            Math.max(1, picture.getFitWidth()) / area.width(),
                            Math.max(1, picture.getFitHeight()) / area.height());
            painting.start(
                    () -> Pixels.copyOf(Raster.image(drawing, colours, area, scale)), picture::setImage, this::fail);
        });
    }

    private void save() {
        String typed = FieldText.hostPath(file.getText());
        if (new File(typed).getName().isEmpty()
                || typed.contains("\0")
                || (typed.endsWith("/") && export().format() != Format.MARKDOWN)) {
            failure.setText("Give the file a name.");
            return;
        }
        String name = export().renamed(typed);
        if (!name.equals(typed)) {
            file.setText(name);
        }
        Path target = Path.of(name);
        saveWhenDrafted = draft.get().isEmpty();
        draft.get()
                .ifPresent(ready -> Overwrite.ifAgreed(
                        getDialogPane().getScene().getWindow(),
                        export().format() == Format.MARKDOWN
                                ? List.of(target.resolve(BugReport.TEXT_FILE), target.resolve(BugReport.PICTURE_FILE))
                                : List.of(target),
                        () -> saving.start(
                                () -> {
                                    ready.saving().accept(target);
                                    return target.toAbsolutePath();
                                },
                                this::saved,
                                this::fail)));
    }

    private void saved(Path target) {
        folder = Objects.requireNonNullElse(target.getParent(), folder);
        setResult(target);
    }

    private void fail(Throwable cause) {
        facts.setText("");
        failure.setText(Notices.explain(cause));
    }
}
