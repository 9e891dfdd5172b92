package ldscope.desktop.dialogs;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import ldscope.desktop.canvas.LegendStrip;
import ldscope.desktop.controls.Controls;
import ldscope.drawing.Theme;

/** The whole legend, and the keys. */
public final class HelpDialog {
    private static final List<String> KEYS = """
            Arrows | Move from box to box
            Shift+arrows, drag | Pan
            + − 0 F, wheel | Zoom; actual size; fit
            Enter, double click | Open a package, or focus on a file
            Shift+Enter | Add a file's neighbours
            Ctrl+Y | Why is it here?
            Ctrl+U | Who needs it?
            Ctrl+I | What comes with it?
            Ctrl+Enter | Focus on it
            Delete | What would break without it?
            Alt+← Alt+→ Alt+Home | Back, forward, to the map
            Ctrl+F | Find a package, file or symbol
            F2, Shift+F2 | Next, previous finding
            Ctrl+1 to Ctrl+7 | The tabs
            F9 | Put the side panels away
            Ctrl+Z, Ctrl+Shift+Z | Undo, redo a what-if
            Ctrl+R, Ctrl+D | Compare; side by side or overlaid
            Ctrl+C, Ctrl+E | Copy; share the picture
            Ctrl+V | Explain pasted errors
            F10, Menu | The menus, the selection's menu
            """.lines().toList();

    private HelpDialog() {}

    public static void show(Window owner, ObservableValue<Theme> theme) {
        LegendStrip legend = new LegendStrip(theme);
        legend.show(List.of());
        GridPane keys = new GridPane(16, 6);
        int rows = (KEYS.size() + 1) / 2;
        for (int i = 0; i < KEYS.size(); i++) {
            String[] cells = KEYS.get(i).split(" \\| ");
            keys.add(Controls.text(cells[0], "strong"), 2 * (i / rows), i % rows);
            keys.add(Controls.text(cells[1]), 2 * (i / rows) + 1, i % rows);
        }
        String note =
                "An arrow runs from a package or a file to what it needs. A tint is an install. A badge on a box is the worst finding in it,"
                        + " or below it out of sight.";
        VBox content = Controls.styled(new VBox(14, Controls.text(note), legend, keys), "page");

        Dialog<Void> dialog = new OwnedDialog<>(owner, "Legend and keys");
        dialog.getDialogPane().setContent(new StackPane(content));
        dialog.getDialogPane().setMinWidth(940);
        dialog.getDialogPane().getButtonTypes().add(ButtonType.CLOSE);
        dialog.show();
    }
}
