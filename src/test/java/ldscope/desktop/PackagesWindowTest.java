package ldscope.desktop;

import static javafx.scene.input.KeyCode.CONTROL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;

/** What the window says of packages, and what they can be asked. */
class PackagesWindowTest extends WindowRobot {
    /** An application with a codec, which alone brings a helper. */
    private Root root() {
        return new Root(folder.resolve("root"))
                .put(
                        "/opt/player-2.0/bin/player",
                        Elf.program().needs("libcodec.so.1").runpath("/opt/codec-1.1/lib"))
                .put(
                        "/opt/codec-1.1/lib/libcodec.so.1",
                        Elf.library("libcodec.so.1").needs("libhelper.so.1").runpath("/opt/helper-0.3/lib"))
                .library("/opt/helper-0.3/lib/libhelper.so.1");
    }

    private void clickRow(String name) {
        clickOn(lookup(".rows .name").lookup(name).queryLabeled());
        settle();
    }

    private String title() {
        return Fx.get(() -> navigator().pictures().getValue().title(navigator().view()));
    }

    @Test
    void theCardOpensOnTheSubjectAndNothingIsEmpty() {
        open(root().analyse("/opt/player-2.0"));

        assertThat(lookup(".title").queryLabeled().getText()).isEqualTo("player 2.0");
        assertThat(shownText().lines()).doesNotContain("none", "MPI", "Plugins");
    }

    @Test
    void aPackageIsAskedEachQuestionFromItsRow() {
        open(root().analyse("/opt/player-2.0"));
        clickRow("helper");
        assertThat(shownText()).containsSubsequence("Here for", "player", "↳ codec");

        keys(CONTROL, KeyCode.Y);
        assertThat(title()).isEqualTo("Why helper is here");
        keys(CONTROL, KeyCode.U);
        assertThat(title()).isEqualTo("Who needs helper");
        clickRow("codec");
        keys(CONTROL, KeyCode.I);
        assertThat(title()).isEqualTo("What comes with codec");
        keys(CONTROL, KeyCode.ENTER);
        assertThat(title()).isEqualTo("Around codec");
        keys(KeyCode.DELETE);
        assertThat(shownText()).containsSubsequence("player will not start", "What stops (1)");
    }

    @Test
    void aHundredNamedPathsTakeOneLineOfTheCardAndOfTheTitle() {
        Root root = new Root(folder.resolve("root"));
        String[] paths = IntStream.range(0, 100)
                .mapToObj(number -> "/opt/tools/bin/tool" + number)
                .toArray(String[]::new);
        Stream.of(paths).forEach(path -> root.put(path, Elf.program()));
        open(root.analyse(paths));

        assertThat(shownText())
                .contains("/opt/tools/bin/tool0 and 99 more", "All 100 paths…")
                .doesNotContain("/tool57");
    }
}
