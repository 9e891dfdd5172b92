package ldscope.desktop;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.List;
import java.util.Objects;
import javafx.application.Application;
import javafx.beans.value.ObservableValue;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.Dialog;
import javafx.scene.text.Font;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.diagram.Icon;
import ldscope.drawing.Fonts;
import ldscope.drawing.Theme;

/** Gives every window the same fonts, style sheets and icon. */
final class Look {
    static {
        for (String font : List.of("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono")) {
            Font.loadFont(Fonts.file(font).toExternalForm(), 12);
        }
    }

    private Look() {}

    /** Puts {@code content} in the stage, in a scene that follows the theme. */
    static void dress(Stage stage, Parent content, ObservableValue<Theme> theme) {
        Scene scene = new Scene(content);
        apply(scene, theme.getValue());
        theme.addListener((property, before, after) -> apply(scene, after));
        stage.setScene(scene);
        stage.getIcons().setAll(Sheet.image(Icon.image(128)));
    }

    /** A dialog takes the look of the window that owns it. */
    static void adopt(Dialog<?> dialog, Window owner) {
        dialog.initOwner(owner);
        dialog.setResizable(true);
    }

    private static void apply(Scene scene, Theme theme) {
        String controls = (theme == Theme.DARK ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet();
        if (!controls.equals(Application.getUserAgentStylesheet())) {
            Application.setUserAgentStylesheet(controls);
        }
        String window = Objects.requireNonNull(Look.class.getResource("/styles/window.css"))
                .toExternalForm();
        scene.getStylesheets().setAll(theme.styleSheet().toExternalForm(), window);
    }
}
