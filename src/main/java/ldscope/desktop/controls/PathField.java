package ldscope.desktop.controls;

import atlantafx.base.theme.Styles;
import java.util.Arrays;
import java.util.List;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.css.PseudoClass;
import javafx.geometry.Point2D;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Latest;

/** A field that offers the ways to go on with a path, completes it on Tab, and flags one that does not exist. */
public final class PathField extends TextField {
    private static final int MAX_OFFERED = 10;
    private static final PseudoClass CHOSEN = PseudoClass.getPseudoClass("selected");

    private record Answer(List<String> completions, boolean missing) {}

    private final KnownPaths paths;
    /** A listing can take long on a network file system. */
    private final Latest looking = new Latest("paths", Platform::runLater, false);

    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private final VBox offered = Controls.styled(new VBox(), "completions");
    private final Popup popup = new Popup();
    private List<String> completions = List.of();
    private int chosen = -1;
    private boolean typing;
    private boolean mustExist = true;
    private String standIn = "";

    public PathField(KnownPaths paths) {
        this.paths = paths;
        popup.getContent().add(offered);
        popup.setAutoHide(true);
        popup.setConsumeAutoHidingEvents(false);
        problem.addListener((property, before, now) -> pseudoClassStateChanged(Styles.STATE_DANGER, !now.isEmpty()));
        textProperty().addListener((property, before, after) -> look(isFocused()));
        focusedProperty().addListener((property, before, focused) -> {
            if (!focused) {
                look(false);
            }
        });
        addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
    }

    /** For a file that is yet to be written: only its folder must exist. */
    public PathField forNewFile() {
        mustExist = false;
        return this;
    }

    /** Shows a name that is no path, and is not flagged as one. */
    public void standFor(String name) {
        standIn = name;
        setText(name);
    }

    /** A line for under the field, which takes no room while the path is there. */
    public Label flag() {
        Label flag = Controls.optionalText("error");
        flag.getStyleClass().add("aside");
        flag.textProperty().bind(problem.getReadOnlyProperty());
        return flag;
    }

    void lookAgain() {
        look(typing);
    }

    private void look(boolean stillTyping) {
        typing = stillTyping;
        completions = List.of();
        chosen = -1;
        if (!typing) {
            popup.hide();
        }
        String typed = getText().equals(standIn) ? "" : FieldText.bare(getText());
        String needed = mustExist ? typed : typed.substring(0, typed.lastIndexOf('/') + 1);
        looking.start(
                () -> new Answer(stillTyping ? paths.completions(typed) : List.of(), paths.isMissing(needed)),
                this::show,
                failure -> popup.hide());
    }

    private void show(Answer answer) {
        completions = answer.completions();
        problem.set(
                answer.missing() && completions.isEmpty()
                        ? mustExist ? "No such file or folder" : "No such folder"
                        : "");
        if (completions.isEmpty() || completions.equals(List.of(getText())) || !typing || getScene() == null) {
            popup.hide();
            return;
        }
        offer();
        offered.setPrefWidth(getWidth());
        Point2D below = localToScreen(0, getHeight() + 2);
        popup.show(this, below.getX(), below.getY());
    }

    private void offer() {
        offered.getChildren().clear();
        int first = Math.max(0, chosen + 1 - MAX_OFFERED);
        int end = Math.min(completions.size(), first + MAX_OFFERED);
        for (int i = first; i < end; i++) {
            String path = completions.get(i);
            Label row = new Label(path.substring(path.lastIndexOf('/', path.length() - 2) + 1));
            row.setMaxWidth(Double.MAX_VALUE);
            row.pseudoClassStateChanged(CHOSEN, i == chosen);
            row.setOnMousePressed(event -> take(path));
            offered.getChildren().add(row);
        }
        if (end < completions.size()) {
            offered.getChildren().add(Controls.text("and " + (completions.size() - end) + " more", "aside"));
        }
    }

    private void pressed(KeyEvent event) {
        KeyCode key = event.getCode();
        boolean offering = popup.isShowing() && !completions.isEmpty();
        if (offering && (key == KeyCode.DOWN || key == KeyCode.UP)) {
            chosen = Math.floorMod(key == KeyCode.DOWN ? chosen + 1 : Math.max(chosen, 0) - 1, completions.size());
            offer();
        } else if (key == KeyCode.DOWN) {
            look(true);
        } else if (offering && chosen >= 0 && (key == KeyCode.ENTER || key == KeyCode.TAB)) {
            take(completions.get(chosen));
        } else if (offering
                && key == KeyCode.TAB
                && !event.isShiftDown()
                && !getText().endsWith("/")) {
            take(completions.stream().reduce(PathField::sharedStart).orElseThrow());
        } else {
            if (key == KeyCode.ENTER) {
                look(false);
            }
            return;
        }
        event.consume();
    }

    private void take(String path) {
        setText(path);
        end();
    }

    private static String sharedStart(String one, String other) {
        int differs = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        return differs < 0 ? one : one.substring(0, differs);
    }
}
