package ldscope.desktop;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import javafx.application.Platform;
import javafx.collections.ListChangeListener;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.analysis.Scenario;
import ldscope.diagram.Layout;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.source.Source;

/** The way into the window. */
public final class Desktop {
    /** Held, since the log manager keeps loggers only weakly. */
    private static final Logger TOOLKIT_LOG = Logger.getLogger("javafx");

    private Desktop() {}

    /**
     * Shows the start page, one source, or two side by side, and returns when the last window has been closed.
     *
     * @return why there is no window, if there cannot be one
     */
    public static Optional<String> open(
            Optional<String> root,
            List<String> paths,
            Function<Source, Scenario> scenario,
            Function<Pictures, View> view,
            Optional<Theme> theme) {
        List<Examination> examinations = targets(root, paths).stream()
                .map(target -> Examination.of(target, scenario, view))
                .toList();
        // JavaFX warns about being on the class path, which is nothing that a user can act on.
        TOOLKIT_LOG.setLevel(Level.SEVERE);
        System.setProperty("java.awt.headless", "true");
        CompletableFuture<Optional<String>> closed = new CompletableFuture<>();
        try {
            Platform.startup(() -> {
                Window.getWindows().addListener((ListChangeListener<Window>) change -> {
                    if (change.getList().isEmpty()) {
                        closed.complete(Optional.empty());
                    }
                });
                show(examinations, theme);
            });
        } catch (RuntimeException | UnsatisfiedLinkError e) {
            boolean named = !System.getenv().getOrDefault("DISPLAY", "").isEmpty();
            return Optional.of(
                    named ? "the display or GTK 3 cannot be opened (" + e.getMessage() + ")" : "DISPLAY is not set");
        }
        Layout.warmUp();
        return closed.join();
    }

    private static List<Target> targets(Optional<String> root, List<String> paths) {
        if (root.isEmpty() && paths.size() <= 2) {
            return paths.stream().map(Target::of).toList();
        }
        return List.of(new Target(root.orElse(""), paths));
    }

    private static void show(List<Examination> examinations, Optional<Theme> theme) {
        Stage stage = new Stage();
        MainWindow window = new MainWindow(stage, new FileDialogs.Native(stage), SettingsFile.usualPlace(), theme);
        Thread.currentThread()
                .setUncaughtExceptionHandler(
                        (thread, failure) -> window.surroundings().notices().complain(failure));
        if (examinations.size() == 1) {
            window.open(examinations.get(0));
        } else if (examinations.size() == 2) {
            window.open(examinations.get(0), examinations.get(1));
        }
    }
}
