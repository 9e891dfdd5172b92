package ldscope.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.collections.ListChangeListener;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.catalogue.Knowledge;
import ldscope.compare.Nodes;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.SettingsFile;
import ldscope.diagram.Layout;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.source.TemporaryFolder;
import ldscope.sysroot.Progress;

/** The way into the window. */
public final class Desktop {

    private Desktop() {}

    /**
     * Shows the start page, one source, or two side by side, and returns when the last window has been closed.
     *
     * @return why there is no window, if there cannot be one
     */
    public static Optional<String> open(
            List<Function<Progress, Analysis>> sides, Function<Pictures, View> view, Optional<Theme> theme) {
        return open(sides, view, theme, Knowledge.BUILT_IN, Optional.empty());
    }

    @Internal
    public static Optional<String> open(
            List<Function<Progress, Analysis>> sides,
            Function<Pictures, View> view,
            Optional<Theme> theme,
            Knowledge catalogue,
            Optional<Nodes> nodes) {
        List<Examination> examinations =
                sides.stream().map(side -> new Examination(side, view)).toList();
        if (System.getProperty("os.name").equals("Linux")
                && System.getenv().getOrDefault("DISPLAY", "").isEmpty()) {
            return Optional.of("DISPLAY is not set");
        }
        Optional<String> full = TemporaryFolder.fault(TemporaryFolder.path(), false);
        if (full.isPresent()) {
            return full.map(TemporaryFolder::sentence);
        }
        System.setProperty("java.awt.headless", "true");
        // JavaFX prints a warning about the class path, and stack traces where it cannot start.
        PrintStream err = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            Platform.startup(() -> {});
        } catch (RuntimeException | LinkageError e) {
            return whyNotUnpacked()
                    .or(() -> Optional.of("the display or GTK 3 cannot be opened (" + e.getMessage() + ")"));
        } finally {
            System.setErr(err);
        }
        CompletableFuture<Optional<String>> closed = CompletableFuture.runAsync(
                        () -> show(examinations, theme, catalogue, nodes), Platform::runLater)
                .thenCompose(shown -> lastWindowClosed())
                .exceptionally(failure -> TemporaryFolder.explain(failure)
                        .or(() -> Optional.of("JavaFX failed (" + failure.getCause() + ")")));
        Layout.warmUp();
        return closed.join();
    }

    private static CompletableFuture<Optional<String>> lastWindowClosed() {
        CompletableFuture<Optional<String>> closed = new CompletableFuture<>();
        Platform.runLater(() -> Window.getWindows().addListener((ListChangeListener<Window>) change -> {
            if (change.getList().isEmpty()) {
                closed.complete(Optional.empty());
            }
        }));
        return closed;
    }

    private static void show(
            List<Examination> examinations, Optional<Theme> theme, Knowledge catalogue, Optional<Nodes> nodes) {
        Stage stage = new Stage();
        MainWindow window =
                new MainWindow(stage, new FileDialogs.Native(stage), SettingsFile.usualPlace(), theme, catalogue);
        Thread.currentThread()
                .setUncaughtExceptionHandler(
                        (thread, failure) -> window.surroundings().notices().complain(failure));
        if (nodes.isPresent()) {
            window.open(nodes.get());
        } else if (examinations.size() == 1) {
            window.open(examinations.get(0));
        } else if (examinations.size() == 2) {
            window.open(examinations.get(0), examinations.get(1));
        }
    }

    /** JavaFX unpacks its native code into the home folder or, if it cannot write there, into the temporary one. */
    private static Optional<String> whyNotUnpacked() {
        Path cache =
                Path.of(System.getProperty("javafx.cachedir", System.getProperty("user.home") + "/.openjfx/cache"));
        return Files.isWritable(cache)
                ? TemporaryFolder.fault(cache, true)
                        .map(fault -> "JavaFX cannot use " + cache + ": " + fault
                                + "; name another folder with LDSCOPE_JAVA_OPTS=-Djavafx.cachedir=DIR")
                : TemporaryFolder.fault(TemporaryFolder.path(), true).map(TemporaryFolder::sentence);
    }
}
