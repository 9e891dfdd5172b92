package ldscope.desktop.dialogs;

import atlantafx.base.theme.Styles;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.catalogue.Knowledge;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Latest;
import ldscope.diagnosis.Words;
import ldscope.diagram.Diagram;
import ldscope.diagram.Layout;
import ldscope.diagram.Link;
import ldscope.diagram.Sketch;
import ldscope.drawing.Theme;
import ldscope.paste.Conclusion;
import ldscope.paste.Explanation;

/** Pasted errors with their lines marked, beside their causes and above their graph. The text is read again as it is edited. */
public final class PasteDialog extends OwnedDialog<Void> {
    /** A text area lays out all that it holds, which takes seconds beyond this. */
    private static final int MOST_EDITABLE = 200_000;

    private static final double TEXT_SHARE = 0.47;

    private record Answer(Explanation explanation, Diagram diagram, Optional<Path> program) {}

    public final TextArea text = new TextArea();

    private final MarkedLines lines = new MarkedLines();
    private final ToggleButton editing = Controls.styled(new ToggleButton("Edit the text"), Styles.SMALL);
    private final Label summary = Controls.text("", "aside");
    private final DiagramPane graph;
    private final Label graphNote = Controls.text("", "omitted");
    private final VBox graphBox;
    private final SplitPane evidence;
    private final ScrollPane result = new ScrollPane();
    private final BorderPane answer = new BorderPane(result);
    private final Latest reading = new Latest("paste", Platform::runLater);
    private final Knowledge catalogue;
    private final Consumer<String> open;
    private Page page = new Page();
    private Page next = new Page();

    /** With a way to examine the program that the text names, by its path on this machine. */
    public PasteDialog(
            Window owner, String pasted, Knowledge catalogue, ObservableValue<Theme> theme, Consumer<String> open) {
        super(owner, "Pasted text");
        this.catalogue = catalogue;
        this.open = open;

        getDialogPane().getStyleClass().addAll("wide", "paste");
        graph = new DiagramPane(theme);
        VBox.setVgrow(graph, Priority.ALWAYS);
        graphBox = new VBox(graph, graphNote);
        graphBox.getStyleClass().add("paper");
        evidence = new SplitPane(textBox());
        evidence.setOrientation(Orientation.VERTICAL);
        result.setFitToWidth(true);
        SplitPane both = new SplitPane(evidence, answer);
        both.setDividerPositions(0.57);

        both.setPrefSize(Math.min(1240, owner.getWidth() - 80), Math.min(680, owner.getHeight() - 160));
        StackPane frame = Controls.styled(new StackPane(both), "framed");
        getDialogPane().setContent(new StackPane(frame));
        button("Copy the answer", ButtonBar.ButtonData.OTHER, () -> Controls.copy(answer()));
        getDialogPane().getButtonTypes().add(ButtonType.CLOSE);
        // On the scene, since nothing in the dialog may have the focus yet.
        getDialogPane().getScene().addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.isShortcutDown()
                    && key.getCode() == KeyCode.V
                    && (!text.isFocused()
                            || !editing.isSelected()
                            || text.getText().isBlank())) {
                key.consume();
                replace(Controls.pasted());
            }
        });
        opensOn(pasted.isBlank() ? text : lines);
        text.textProperty().addListener((property, before, after) -> {
            if (!editing.isDisabled()) {
                read(after);
            }
        });
        replace(pasted);
    }

    public String answer() {
        return (page.plainText() + "\n" + next.plainText()).strip() + "\n";
    }

    private VBox textBox() {
        text.getStyleClass().add("mono");
        text.setPromptText("Paste an error, a job's log, a traceback, or the output of ldd or LD_DEBUG");
        text.setAccessibleText("Pasted text");
        text.visibleProperty().bind(editing.selectedProperty());
        lines.visibleProperty().bind(editing.selectedProperty().not());
        editing.setMinWidth(Region.USE_PREF_SIZE);
        editing.setOnAction(event -> (editing.isSelected() ? text : lines).requestFocus());
        StackPane either = new StackPane(lines, text);
        VBox.setVgrow(either, Priority.ALWAYS);
        HBox bar = Controls.styled(new HBox(summary, Controls.spring(), editing), "paste-bar");
        return new VBox(bar, either);
    }

    private void replace(String pasted) {
        editing.setDisable(pasted.length() > MOST_EDITABLE);
        editing.setSelected(pasted.isBlank());
        text.setText(editing.isDisabled() ? "" : pasted);
        read(pasted);
    }

    private void read(String pasted) {
        reading.start(
                () -> {
                    Explanation explanation = Explanation.of(pasted, catalogue);
                    Sketch sketch = PasteSketch.of(explanation);
                    return new Answer(
                            explanation,
                            sketch.cards().isEmpty() ? Diagram.EMPTY : Diagram.of(sketch, Layout.LAYERED),
                            explanation.next().program().flatMap(PasteDialog::here));
                },
                found -> {
                    lines.show(pasted, found.explanation.conclusions());
                    summary.setText("Read " + found.explanation.reading() + ".");
                    present(facts(found.explanation), nextStep(found));
                    draw(found.diagram);
                },
                failure -> {
                    lines.show(pasted.length() > Explanation.LIMIT ? "" : pasted, List.of());
                    summary.setText("");
                    present(new Page().text(pasted.isBlank() ? "" : Notices.explain(failure), "remark"), new Page());
                    draw(Diagram.EMPTY);
                });
    }

    private void present(Page facts, Page step) {
        page = facts;
        next = step;
        page.getStyleClass().add("page");
        next.getStyleClass().addAll("page", "next-step");
        result.setContent(page);
        answer.setBottom(next.getChildren().isEmpty() ? null : next);
    }

    private void draw(Diagram diagram) {
        Sketch sketch = diagram.sketch();
        if (sketch.cards().isEmpty()) {
            evidence.getItems().remove(graphBox);
        } else if (!evidence.getItems().contains(graphBox)) {
            evidence.getItems().add(graphBox);
            // A split pane shares its room out anew when it next lays out a changed list.
            evidence.layout();
            evidence.setDividerPositions(TEXT_SHARE);
        }
        boolean indirect = sketch.links().stream().anyMatch(link -> link.kind() == Link.Kind.INFERRED);
        graphNote.setText(
                ((indirect ? "The text does not show every library on the way. " : "") + sketch.omitted()).strip());
        graph.showFitted(diagram);
    }

    private Page facts(Explanation explanation) {
        return new Page()
                .text(explanation.verdict(), "headline")
                .list("Findings", explanation.conclusions(), (list, conclusion) -> list.add(card(conclusion)))
                .text(
                        "A snapshot would settle " + String.join("; ", explanation.unsettled())
                                + ". Without Java, the script that 'ldscope collector' prints takes one:",
                        "aside")
                .code(explanation.next().withoutJava());
    }

    private Page nextStep(Answer found) {
        Page step = new Page()
                .text("To settle it, run this on that machine", "strong")
                .code(found.explanation.next().command());
        found.program.ifPresent(program -> step.buttons(Controls.button("Open " + program + " on this machine", () -> {
            close();
            open.accept(program.toString());
        })));
        return step;
    }

    /** The file that the name means on this machine, if there is one. A relative path was relative to a folder that is not known. */
    private static Optional<Path> here(String program) {
        Stream<String> paths = program.contains("/")
                ? Stream.of(KnownPaths.onHost(program))
                : Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":", -1))
                        .map(folder -> folder + "/" + program);
        return paths.map(File::new)
                .filter(file -> file.isAbsolute() && file.isFile())
                .map(File::toPath)
                .findFirst();
    }

    private Page card(Conclusion conclusion) {
        Page card = FindingCard.of(conclusion.finding());
        List<Integer> shown = conclusion.lines();
        return shown.isEmpty()
                ? card
                : card.link(
                        (shown.size() == 1 ? "Line " : "Lines ")
                                + Words.list(shown.stream().map(String::valueOf).toList()),
                        "",
                        () -> {
                            editing.setSelected(false);
                            lines.reveal(shown);
                        });
    }
}
