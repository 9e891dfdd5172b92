package ldscope.desktop.dialogs;

import javafx.application.Platform;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.stage.Window;
import ldscope.desktop.controls.PathField;

/** A dialog with the look of its window. It has a result only if it sets one, so a button may leave it open. */
class OwnedDialog<R> extends Dialog<R> {
    OwnedDialog(Window owner, String title) {
        initOwner(owner);
        setTitle(title);
        setResizable(true);
        setResultConverter(button -> null);
    }

    /** Adds a button that does not close it. */
    final Node button(String text, ButtonBar.ButtonData role, Runnable action) {
        ButtonType type = new ButtonType(text, role);
        getDialogPane().getButtonTypes().add(type);
        Node button = getDialogPane().lookupButton(type);
        button.addEventFilter(ActionEvent.ACTION, event -> {
            event.consume();
            action.run();
        });
        return button;
    }

    /** Adds the button that Enter presses, and Cancel. */
    final Node mainButton(String text, Runnable action) {
        Node button = button(text, ButtonBar.ButtonData.OK_DONE, action);
        getDialogPane().getButtonTypes().add(ButtonType.CANCEL);
        return button;
    }

    /** In a field, with the caret at the end of what is there. */
    final void opensOn(Node focus) {
        setOnShown(event -> Platform.runLater(() -> {
            focus.requestFocus();
            if (focus instanceof PathField field) {
                field.end();
            }
        }));
    }
}
