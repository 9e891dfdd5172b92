package ldscope.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import javafx.scene.input.KeyCode;
import ldscope.desktop.state.Target;
import ldscope.diagnosis.Severity;
import ldscope.graph.Node;
import ldscope.plugin.Program;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;

/** Images, binds and other roots. */
class ImageWindowTest extends WindowRobot {
    private static final String NV = "The host’s NVIDIA libraries (--nv)";

    @Test
    void anImageOpensAsItWillRunAndIsTriedWithoutTheHostsLibraries() {
        click("old-image");
        assertThat(navigator().analysis().findings().get(0).message()).contains("libGLX");

        click("What if");
        click(NV);
        assertThat(shownText()).containsSubsequence("What stops (", "convert").doesNotContain("No such file or folder");

        enter("Add to Bound from the host", "/usr/lib/x86_64-linux-gnu/libcuda.so.1:/.singularity.d/libs/libcuda.so.1");
        assertThat(shownText()).doesNotContain("What stops (");
        enter("Add to LD_LIBRARY_PATH", "/bound");
        Fx.await(() -> isShowing("No such file or folder"));
        enter("Add to Bound from the host", "/usr/lib:/bound");
        Fx.await(() -> !isShowing("No such file or folder"));

        keys(KeyCode.CONTROL, KeyCode.W);
        click(Path.of("sample-sysroots/old-image/viewer.sif").toAbsolutePath() + " --nv on gpu-node");
        assertThat(navigator().analysis().container().orElseThrow().hostName())
                .as("Recent keeps the host")
                .endsWith("gpu-node");
    }

    @Test
    void anInstallIsTriedOnAnotherRootThatLacksALibrary() {
        new Root(folder.resolve("old"))
                .library(Root.SYSTEM + "/libssl.so.1.1")
                .library("/apps/lib/libown.so.1")
                .put(
                        "/apps/bin/iget",
                        Elf.program().needs("libown.so.1", "libssl.so.1.1").runpath("/apps/lib"))
                .put("/apps/bin/ils", Elf.program().needs("libown.so.1").runpath("/apps/lib"));
        new Root(folder.resolve("new")).library(Root.SYSTEM + "/libssl.so.3");
        Fx.run(() -> window.open(window.surroundings()
                .examination(new Target(folder.resolve("old").toString(), List.of("/apps")))));
        settle();

        click("What if");
        click("Another root, or binds…");
        enter("Add to Another root", folder.resolve("new").toString());
        assertThat(shownText()).containsSubsequence("1 of 2 programs will not start", "What stops (1)", "iget");

        click("Undo");
        assertThat(navigator().analysis().reaches(Severity.ERROR)).isFalse();
    }

    @Test
    void anImagesOwnProgramsAreTriedOnAnotherRoot() {
        new Root(folder.resolve("bare"));
        click("old-image");
        click("What if");

        enter("Add to Another root", folder.resolve("bare").toString());

        assertThat(navigator().analysis().programs())
                .extracting(Program::path)
                .contains("/opt/viewer/bin/viewer", "/opt/viewer/bin/convert");
        assertThat(navigator().analysis().graph().nodes())
                .extracting(Node::id)
                .contains("/opt/viewer/lib/librender.so.1", "/.singularity.d/libs/libcuda.so.1");
        assertThat(shownText()).doesNotContain("does not use its own");
    }

    private boolean isShowing(String text) {
        return lookup(text).tryQuery().isPresent();
    }
}
