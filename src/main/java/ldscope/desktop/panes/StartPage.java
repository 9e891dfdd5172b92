package ldscope.desktop.panes;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.function.Consumer;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.image.ImageView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.TilePane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Rectangle;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.PathField;
import ldscope.desktop.controls.Pixels;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Sample;
import ldscope.desktop.state.Target;
import ldscope.diagram.Icon;

/** What the window shows with nothing open: the ways to open something, the samples, and what was open before. */
public final class StartPage extends ScrollPane {
    private final Consumer<Target> open;

    private final PathField path = new PathField(KnownPaths.THIS_MACHINE);
    private final Label failure = Controls.optionalText("failure");
    private final VBox recent = new VBox(4);

    public StartPage(Consumer<Target> open, List<Command> otherWays) {

        this.open = open;
        ImageView icon = new ImageView(Pixels.copyOf(Icon.image(128)));
        icon.setFitWidth(56);
        icon.setPreserveRatio(true);
        Rectangle corners = new Rectangle(56, 56);
        corners.setArcWidth(22);
        corners.setArcHeight(22);
        icon.setClip(corners);
        HBox title = new HBox(
                16,
                icon,
                new VBox(
                        Controls.text("ldscope", "name"),
                        Controls.text("Why a program loads the wrong shared library, or none.", "aside")));
        title.setAlignment(Pos.CENTER_LEFT);

        Label ask = Controls.text(
                "Name an install, program, batch script, root file system, image or snapshot, or drop one here.");
        path.setAccessibleText("Path to open");
        path.setPromptText("/opt/openmpi");
        path.setOnAction(event -> openTyped());
        // Several lines are no path: they go to the command that the same key has elsewhere.
        path.addEventFilter(
                KeyEvent.KEY_PRESSED,
                event -> otherWays.stream()
                        .filter(way -> event.getCode() == KeyCode.V
                                && event.isShortcutDown()
                                && Controls.pasted().strip().contains("\n"))
                        .forEach(way -> way.takeIfItsKey(event)));
        HBox.setHgrow(path, Priority.ALWAYS);
        HBox typed = new HBox(8, path, Controls.button("Open", this::openTyped, Styles.ACCENT));
        TilePane ways = new TilePane(6, 6);
        ways.setPrefTileWidth(255);
        for (Command way : otherWays) {
            Button button = way.button(way.name(), "way");
            button.setMaxWidth(Double.MAX_VALUE);
            ways.getChildren().add(button);
        }

        VBox page =
                Controls.styled(new VBox(14, title, new VBox(), ask, typed, failure, ways, recent, samples()), "start");
        page.setMaxSize(820, USE_PREF_SIZE);
        setContent(new StackPane(page));
        setFitToWidth(true);
        setFitToHeight(true);
    }

    /** With why the last attempt failed, or nothing. */
    public void show(List<Target> opened, String whyItFailed) {
        failure.setText(whyItFailed);
        recent.getChildren().clear();
        if (!opened.isEmpty()) {
            recent.getChildren().add(Controls.text("Recent", "heading"));
            opened.forEach(target -> recent.getChildren().add(link(target.title(), target)));
        }
        path.requestFocus();
    }

    private void openTyped() {
        if (!path.getText().isBlank()) {
            open.accept(Target.of(FieldText.hostPath(path.getText())));
        }
    }

    private Node samples() {
        VBox list = new VBox(6);
        for (Sample sample : Sample.installed()) {
            HBox row = new HBox(14, Controls.text(sample.title()), Controls.spring());
            sample.ways().forEach((name, target) -> row.getChildren().add(link(name, target)));
            row.getStyleClass().add("sample");
            list.getChildren().add(row);
        }
        if (!list.getChildren().isEmpty()) {
            list.getChildren().add(0, Controls.text("Samples", "heading"));
        }
        return list;
    }

    private Hyperlink link(String text, Target target) {

        Hyperlink link = new Hyperlink(text);
        link.setMnemonicParsing(false);
        link.setOnAction(event -> open.accept(target));
        return link;
    }
}
