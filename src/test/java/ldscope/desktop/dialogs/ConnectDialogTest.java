package ldscope.desktop.dialogs;

import static ldscope.desktop.Fx.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javafx.scene.Scene;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.Pane;
import javafx.stage.Stage;
import ldscope.desktop.NeedsToolkit;
import ldscope.source.snapshot.Coverage;
import ldscope.testing.Needs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.framework.junit5.ApplicationTest;

@ExtendWith(NeedsToolkit.class)
class ConnectDialogTest extends ApplicationTest {
    private ConnectDialog dialog;

    @Override
    public void start(Stage stage) {
        stage.setScene(new Scene(new Pane(), 900, 600));
        stage.show();
        dialog = new ConnectDialog(stage, List.of("login1", "login2"), Coverage.USUAL);
        dialog.show();
    }

    @AfterEach
    void close() {
        interact(dialog::close);
    }

    private ComboBox<String> host() {
        return lookup("#connect-host").queryComboBox();
    }

    private String status() {
        return lookup("#connect-status").queryAs(Label.class).getText();
    }

    private void connect(String machine, String path) {
        interact(() -> {
            host().getEditor().setText(machine);
            lookup("#connect-path").queryAs(TextField.class).setText(path);
        });
        clickOn("Connect");
    }

    @Test
    void theMostRecentHostIsFilledIn() {
        assertThat(host().getEditor().getText()).isEqualTo("login1");
        assertThat(host().getItems()).containsExactly("login1", "login2");
    }

    @Test
    void itClosesWithTheSnapshot() throws Exception {
        Needs.program("python3");

        connect("env UCX_MODULES=far", "/bin/sh");
        await(() -> !dialog.isShowing());

        assertThat(dialog.getResult().host()).isEqualTo("env UCX_MODULES=far");
        assertThat(dialog.getResult().source().machine().env()).containsEntry("UCX_MODULES", "far");
    }

    @Test
    void aFailureIsShownAndWhatWasTypedStays() throws Exception {
        connect("echo no route >&2; false", "/opt/x");
        await(() -> status().endsWith("no route"));

        assertThat(dialog.isShowing()).isTrue();
        assertThat(lookup("#connect-path").queryAs(TextField.class).getText()).isEqualTo("/opt/x");
    }

    @Test
    void cancelEndsTheCommand(@TempDir Path folder) throws Exception {
        Path pid = folder.resolve("pid");
        connect("echo $$ >" + pid + "; sleep 600;", "");
        await(() -> pid.toFile().length() > 0);
        ProcessHandle shell =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();

        clickOn("Cancel");

        assertThat(shell.onExit()).succeedsWithin(1, TimeUnit.MINUTES);
        assertThat(dialog.getResult()).isNull();
    }
}
