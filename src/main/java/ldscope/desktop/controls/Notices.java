package ldscope.desktop.controls;

import javafx.animation.PauseTransition;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import ldscope.sysroot.Refusal;

/** Short messages over the foot of the window. A confirmation leaves by itself; a problem stays until it is closed. */
public final class Notices extends VBox {
    private static final int MAX_SHOWN = 3;

    public Notices() {
        getStyleClass().add("notices");
        setAlignment(Pos.BOTTOM_CENTER);
        setFillWidth(false);
        setMaxSize(760, Region.USE_PREF_SIZE);
        setPickOnBounds(false);
    }

    /** One line for the user about anything that background work can throw. */
    public static String explain(Throwable failure) {
        if (failure instanceof Refusal) {
            return String.valueOf(failure.getMessage());
        }
        return failure instanceof OutOfMemoryError
                ? "There is not enough memory for this; examine or show a part of it."
                : "This is a fault in ldscope, please report it: " + failure;
    }

    public void confirm(String text) {
        HBox notice = show(text, "done");
        PauseTransition life = new PauseTransition(Duration.seconds(4));
        life.setOnFinished(event -> getChildren().remove(notice));
        life.play();
    }

    public void complain(String text) {
        show(text, "problem");
    }

    public void complain(Throwable failure) {

        complain(explain(failure));
    }

    private HBox show(String text, String styleClass) {
        Label label = Page.copyable(Controls.text(text), text);
        HBox notice = new HBox(label);
        notice.getChildren()
                .add(Command.of("Close this message", () -> getChildren().remove(notice))
                        .sign("✕"));
        notice.getStyleClass().addAll("notice", styleClass);
        notice.setUserData(text);
        getChildren().removeIf(other -> text.equals(other.getUserData()));
        if (getChildren().size() == MAX_SHOWN) {
            getChildren().remove(0);
        }
        getChildren().add(notice);
        return notice;
    }
}
