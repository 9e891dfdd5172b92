package ldscope.desktop.controls;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.List;
import java.util.Objects;
import javafx.animation.PauseTransition;
import javafx.application.Application;
import javafx.application.Platform;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Rectangle2D;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.text.Font;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.util.Duration;
import ldscope.diagram.Icon;
import ldscope.drawing.Fonts;
import ldscope.drawing.Theme;

/** Gives every window the same fonts, style sheets and icon. */
public final class Look {
    private static final double MIN_WIDTH = 1000;
    private static final double MIN_HEIGHT = 560;

    static {
        for (String font : List.of("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono")) {
            Font.loadFont(Fonts.file(font).toExternalForm(), 12);
        }
    }

    private Look() {}

    /** Puts {@code content} in the stage, in a scene that follows the theme. */
    public static void dress(Stage stage, Parent content, ObservableValue<Theme> theme) {
        Scene scene = new Scene(content);
        theme.subscribe(now -> apply(scene, now));
        stage.setScene(scene);
        stage.getIcons().setAll(Pixels.copyOf(Icon.image(128)));
    }

    /** Shows the stage in the middle of the screen, at this size if there is room. */
    public static void show(Stage stage, double width, double height) {
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        stage.setMinWidth(Math.min(MIN_WIDTH, screen.getWidth()));
        stage.setMinHeight(Math.min(MIN_HEIGHT, screen.getHeight()));
        double fittedWidth = Math.min(Math.max(MIN_WIDTH, width), screen.getWidth());
        double fittedHeight = Math.min(Math.max(MIN_HEIGHT, height), screen.getHeight());
        Runnable place = () -> {
            stage.setWidth(fittedWidth);
            stage.setHeight(fittedHeight);
            stage.setX(screen.getMinX() + (screen.getWidth() - fittedWidth) / 2);
            stage.setY(screen.getMinY() + (screen.getHeight() - fittedHeight) / 2);
        };
        place.run();
        // Under some window managers GTK reports its default size late, and JavaFX 21 shrinks the window to that.
        ChangeListener<Number> undoShrinking = (property, before, now) -> {
            if (now.doubleValue() < MIN_WIDTH + 10) {
                Platform.runLater(place);
            }
        };
        stage.widthProperty().addListener(undoShrinking);
        PauseTransition opening = new PauseTransition(Duration.seconds(3));
        opening.setOnFinished(event -> stage.widthProperty().removeListener(undoShrinking));
        stage.show();
        opening.play();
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
