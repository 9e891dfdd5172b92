package ldscope.desktop;

import static javafx.scene.input.KeyCode.CONTROL;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Control;
import javafx.scene.control.ListView;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import javafx.stage.Window;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.SettingsFile;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import org.junit.jupiter.api.Test;

/** Getting a source into the window, and a picture out of it. */
class OpeningWindowTest extends WindowRobot {
    @Test
    void aSampleOpensFromTheStartPageOnItsCauseAndIsThenRecent() {
        click("mixed-ucx");
        assertThat(window.surroundings().stage().getTitle()).contains("mixed-ucx", "ldscope");
        assertThat(shownText()).contains("error · mixed installs", "ucm_set_global_opts");
        assertThat(card("libucm.so.0").ghosts())
                .singleElement()
                .matches(ghost -> ghost.path().startsWith("/opt/hpcx/ucx/lib/"));

        keys(CONTROL, KeyCode.W);
        assertThat(shownText())
                .contains(
                        "Recent",
                        Path.of("sample-sysroots/mixed-ucx").toAbsolutePath().toString());
    }

    @Test
    void aPathThatIsNotThereGetsOneLineAndAPastedOneOpens() {
        enter("Path to open", "/no/such/install");
        assertThat(shownText()).contains("/no/such/install: no such file");

        enter("Path to open", " 'sample-sysroots/hwloc-gpu' ");
        assertThat(labels()).contains("libhwloc.so.15");
    }

    @Test
    void whatIsOpenStaysOpenWhenAnotherSourceFails() {
        open("hwloc-gpu");
        chosenFiles.add(folder.resolve("gone"));
        keys(CONTROL, KeyCode.O);

        assertThat(shownText()).contains("gone: no such file");
        assertThat(labels()).contains("libhwloc.so.15");
    }

    @Test
    void twoDroppedFoldersOpenSideBySideInPlaceOfTheStartPage() {
        dropFiles(Path.of("sample-sysroots/romio-cuda/gpu-node"), Path.of("sample-sysroots/romio-cuda/cpu-node"));

        assertThat(listWindows())
                .filteredOn(Window::isShowing)
                .singleElement()
                .matches(only -> ((Stage) only).getTitle().contains("gpu-node ↔"));

        keys(CONTROL, KeyCode.W);
        click(Path.of("sample-sysroots/romio-cuda/gpu-node").toAbsolutePath() + " ↔ "
                + Path.of("sample-sysroots/romio-cuda/cpu-node").toAbsolutePath());
        assertThat(navigator().comparison()).as("Recent reopens both").isPresent();
    }

    @Test
    void aFolderWithNoProgramsSaysSo() throws IOException {
        chosenFiles.add(Files.createDirectory(folder.resolve("empty")));
        keys(CONTROL, KeyCode.O);

        assertThat(shownText())
                .contains("There is no dynamically linked program or library here.")
                .doesNotContain("✓", "Nothing is wrong");
    }

    @Test
    void aLongScanShowsItsProgressAndCanBeCancelled() {
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        Fx.run(() -> window.open(new Examination(
                progress -> {
                    try {
                        while (true) {
                            progress.report("Reading files", 1, 2);
                            LockSupport.parkNanos(5_000_000);
                        }
                    } catch (CancellationException e) {
                        stopped.complete(true);
                        throw e;
                    }
                },
                pictures -> View.OPENING)));
        Fx.await(() -> lookup(".progress-card").query().isVisible());
        assertThat(shownText()).contains("Reading files");

        click("Cancel");
        assertThat(stopped.join()).isTrue();
        assertThat(shownText()).contains("Samples").doesNotContain("Reading files");
    }

    @Test
    void reloadReadsTheSourceAgainAndKeepsTheView() {
        open("hwloc-gpu");
        doubleClick(at("libhwloc.so.15"));
        View view = navigator().view();
        Object before = navigator().analysis().source().sysroot();
        keys(KeyCode.F5);

        assertThat(navigator().analysis().source().sysroot()).isNotSameAs(before);
        assertThat(navigator().view()).isEqualTo(view);
    }

    @Test
    void theThemeIsRemembered() {
        keys(CONTROL, KeyCode.T);

        assertThat(window.surroundings().stage().getScene().getStylesheets())
                .anyMatch(sheet -> sheet.endsWith("dark.css"));
        assertThat(new SettingsFile(folder.resolve("settings.json"), problem -> {})
                        .get()
                        .theme())
                .isEqualTo(Theme.DARK);
    }

    @Test
    void theViewIsCopiedAsAPicture() {
        open("hwloc-gpu");

        keys(CONTROL, KeyCode.C);

        assertThat(Fx.get(() -> Clipboard.getSystemClipboard().getImage().getWidth()))
                .isGreaterThan(1000);
    }

    @Test
    void aSnapshotIsSavedAndOpensOnTheSamePicture() {
        open("hwloc-gpu");
        Sketch fromFolder = sketch();
        Path snapshot = folder.resolve("node.ldsnap");
        chosenFiles.addAll(List.of(snapshot, snapshot));
        keys(CONTROL, KeyCode.S);
        keys(CONTROL, KeyCode.SHIFT, KeyCode.O);

        assertThat(window.surroundings().stage().getTitle()).contains("node.ldsnap");
        assertThat(sketch()).isEqualTo(fromFolder);
    }

    @Test
    void theKeysActOnTheSourceThatWasOpenedLast() {
        open("hwloc-gpu");
        open("mixed-ucx");
        keys(KeyCode.F2);
        assertThat(navigator().view().scope()).isInstanceOf(Scope.Nodes.class);
    }

    @Test
    void lddOutputPastedOnTheStartPageIsExplained() {
        Fx.run(() -> Controls.copy("$ ldd app\n\tlibcudart.so.12 => not found\n"));
        clickOn(".start .text-field");
        keys(CONTROL, KeyCode.V);

        assertThat(listWindows()).filteredOn(Window::isShowing).hasSize(2);
    }

    @Test
    void everyControlHasANameThatCanBeSpoken() {
        open("hwloc-gpu");
        for (KeyCode tab : new KeyCode[] {KeyCode.DIGIT2, KeyCode.DIGIT3, KeyCode.DIGIT4, KeyCode.DIGIT6}) {
            keys(CONTROL, tab);
        }

        assertThat(lookup(Control.class::isInstance).queryAllAs(Control.class))
                .filteredOn(control -> control instanceof ButtonBase
                        || control instanceof TextInputControl
                        || control instanceof ListView)
                .isNotEmpty()
                .allMatch(control -> control.getAccessibleText() != null
                        || (control instanceof ButtonBase button
                                && button.getText().matches(".*\\w\\w.*")));
    }

    @Test
    void helpShowsTheLegendAndTheKeys() {
        keys(KeyCode.F1);

        assertThat(shownText()).contains("Who needs it?", "Ctrl+U");
    }
}
