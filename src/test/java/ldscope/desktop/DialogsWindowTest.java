package ldscope.desktop;

import static javafx.scene.input.KeyCode.CONTROL;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import javafx.stage.Window;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Exporting a picture, and naming two sides to compare. */
class DialogsWindowTest extends WindowRobot {
    private String field(String name) {
        return Fx.get(() -> named(name, TextField.class).getText());
    }

    @Test
    void theExportProposesATellingNameWhoseSuffixFollowsTheFormat() {
        open("hwloc-gpu");
        keys(CONTROL, KeyCode.E);
        assertThat(field("File to save")).containsPattern("/hwloc-gpu-[a-z-]+\\.html$");

        click("Mermaid");
        assertThat(field("File to save")).endsWith(".mmd");

        enter("File to save", folder.resolve("graph.svg").toString());
        Fx.await(() -> Files.exists(folder.resolve("graph.svg")));
        assertThat(folder.resolve("graph.svg")).content().contains("edge not-found", ">libhwloc.so.15<");
    }

    @Test
    void anExportReplacesAFileOnlyWhenToldToAndHasTheSizeThatWasChosen() throws IOException {
        Path file = Files.writeString(folder.resolve("graph.png"), "mine");
        open("hwloc-gpu");
        keys(CONTROL, KeyCode.E);
        click("PNG");
        click("900 px");

        enter("File to save", folder.resolve("graph").toString());
        assertThat(shownText()).contains("graph.png exists already");
        keys(KeyCode.ESCAPE);
        assertThat(file).hasContent("mine");

        click("Save");
        click("Replace");
        Fx.await(() -> file.toFile().length() > 4);
        assertThat(ImageIO.read(file.toFile()).getWidth()).isEqualTo(900);
    }

    private String preview() {
        Supplier<String> text = () -> named("Text", TextArea.class).getText();
        Fx.await(() -> !text.get().isEmpty());
        return Fx.get(text);
    }

    @Test
    void markdownIsPreviewedCopiedAndSavedAndAsksBeforeItReplacesAPicture() throws IOException {
        Path file = Files.writeString(folder.resolve("graph.png"), "mine");
        open("mixed-ucx");
        keys(CONTROL, KeyCode.E);
        click("Markdown");
        String shown = preview();
        click("Copy text");
        assertThat(clipboard()).isEqualTo(shown).contains("Error: ");

        enter("File to save", folder.toString());
        assertThat(shownText()).contains("graph.png exists already");
        assertThat(file).hasContent("mine");
        click("Replace");
        Fx.await(() -> Files.exists(folder.resolve("report.md")));
        assertThat(folder.resolve("report.md")).hasContent(shown);
    }

    @Test
    void aWordOfTheUsersOwnIsReplacedInAllThatIsShared() {
        open("mixed-ucx");
        keys(CONTROL, KeyCode.E);
        assertThat(preview()).contains("The snapshot holds", "/opt/hpcx/ucx/lib (");
        click("Replace user, host and home-folder names");
        Fx.run(() -> named("More words to replace", TextField.class).setText("apollo, hpcx"));

        assertThat(preview()).contains("libucm", "The snapshot holds").doesNotContain("hpcx");
    }

    @Test
    void afterAFixIsTriedTheReportHasTheFailureTheFixAndBothPictures() {
        open("mixed-ucx");
        click("Try this fix");
        keys(CONTROL, KeyCode.E);
        preview();
        enter("File to save", folder.resolve("bug.html").toString());
        Fx.await(() -> Files.exists(folder.resolve("bug.html")));

        assertThat(folder.resolve("bug.html"))
                .content()
                .containsSubsequence(
                        "will not start</h1>",
                        ">Before",
                        ">After",
                        "Error: ",
                        "The change that was tried",
                        "now start");
    }

    @Test
    void theStartPageComparesTwoAndFlagsASideThatIsNotThere() {
        click("Compare two…");
        chosenFiles.add(Path.of("sample-sysroots/romio-cuda/gpu-node"));
        click("Left: Folder…");

        enter("Right side", "/no/such/node");
        Fx.await(() -> lookup("No such file or folder").tryQuery().isPresent());
        enter("Right side", "sample-sysroots/romio-cuda/cpu-node");

        assertThat(listWindows())
                .filteredOn(Window::isShowing)
                .singleElement()
                .matches(only -> ((Stage) only).getTitle().contains("gpu-node ↔"));
    }

    @Test
    void theOtherSideIsSoughtBesideWhatIsOpenAndTabCompletesIt() {
        open("romio-cuda/gpu-node");
        keys(CONTROL, KeyCode.R);
        String beside = Path.of("sample-sysroots/romio-cuda").toAbsolutePath() + "/";
        assertThat(field("Right side")).isEqualTo(beside);

        type(KeyCode.C);
        Fx.await(() -> lookup("cpu-node/").tryQuery().isPresent()
                && lookup("gpu-node/").tryQuery().isEmpty());
        keys(KeyCode.TAB);

        assertThat(field("Right side")).isEqualTo(beside + "cpu-node/");
    }
}
