package ldscope.desktop;

import static javafx.scene.input.KeyCode.CONTROL;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import javafx.scene.input.KeyCode;
import ldscope.diagram.Alarm;
import ldscope.diagram.Delta;
import ldscope.diagram.Scope;
import org.junit.jupiter.api.Test;

class WhatIfWindowTest extends WindowRobot {

    @Test
    void aFixIsTriedShownCopiedAndUndone() {
        open("mixed-ucx");
        click("Try this fix");
        assertThat(shownText()).contains("are loadable", "ucc_info and ucx_info now start");
        assertThat(sketch().cardOf("/opt/hpcx/ucx/lib/libucm.so.0.0.0")
                        .orElseThrow()
                        .delta())
                .isEqualTo(Delta.CHANGED);
        assertThat(sketch().cardOf("/usr/lib/x86_64-linux-gnu/libucm.so.0.0.0")
                        .orElseThrow()
                        .delta())
                .isEqualTo(Delta.REMOVED);
        assertThat(sketch().cards()).allMatch(card -> card.alarm() == Alarm.NONE);

        click("Copy as shell");
        assertThat(clipboard()).isEqualTo("export LD_LIBRARY_PATH=/opt/hpcx/ucx/lib\n");
        keys(CONTROL, KeyCode.Z);
        assertThat(broken()).isTrue();
    }

    @Test
    void aWhatIfSideBySideHasTheControlsOfAComparison() {
        open("mixed-ucx");
        click("Try this fix");
        assertThat(shownText()).doesNotContain("Differences");
        click("Side by side");
        assertThat(shownText())
                .contains(
                        "Differences",
                        "Before",
                        "After, with LD_LIBRARY_PATH set",
                        "libucm.so.0 comes from /opt/hpcx/ucx");
        click("Changes");
        keys(CONTROL, KeyCode.Z);
        assertThat(shownText()).contains("Packages").doesNotContain("Differences");
        assertThat(broken()).isTrue();
    }

    @Test
    void theOrderOfTheSearchPathDecides() {
        open("mixed-ucx");
        keys(CONTROL, KeyCode.DIGIT6);
        enter("Add to LD_LIBRARY_PATH", "/opt/hpcx/ucx/lib");
        enter("Add to LD_LIBRARY_PATH", "/usr/lib/x86_64-linux-gnu");
        assertThat(broken()).isTrue();

        click("Move up /opt/hpcx/ucx/lib");
        assertThat(broken()).isFalse();
    }

    @Test
    void aPreloadOrAnEnvFileApplies() throws IOException {
        open("mixed-ucx");
        keys(CONTROL, KeyCode.DIGIT6);
        enter("Add to LD_PRELOAD", "/opt/hpcx/ucx/lib/libucm.so.0");
        assertThat(broken()).isFalse();

        keys(CONTROL, KeyCode.Z);
        assertThat(broken()).isTrue();
        chosenFiles.add(
                Files.writeString(folder.resolve("job.env"), "export LD_LIBRARY_PATH=\"/opt/hpcx/ucx/lib\"\r\n"));
        click("Env file…");
        assertThat(navigator().analysis().environment()).containsOnlyKeys("LD_LIBRARY_PATH");
        assertThat(broken()).isFalse();
    }

    @Test
    void anMcaVariableSwitchesAPluginOffAndAMisspeltOneIsRefused() {
        open("overlinked-cudart/after");
        keys(CONTROL, KeyCode.DIGIT6);
        enter("Add to MCA and other variables", "OMPI_MAC_btl=^smcuda");
        assertThat(shownText()).contains("no loader or plugin host reads OMPI_MAC_btl");

        enter("Add to MCA and other variables", "export OMPI_MCA_btl='^smcuda'");
        keys(CONTROL, KeyCode.DIGIT4);
        assertThat(shownText()).contains("excluded");
    }

    @Test
    void takingTheGpuOrALibraryAwayShowsWhatFails() {
        open("romio-cuda/gpu-node");
        keys(CONTROL, KeyCode.DIGIT6);
        click("No GPU driver or toolkit");
        assertThat(shownText()).contains("will not start", "Changes (");

        click("Undo");
        enter("Add to Taken away", "libhwloc.so.15");
        assertThat(navigator().analysis().findings().get(0).subject()).isEqualTo("libhwloc.so.15");
    }

    @Test
    void aFindingsOwnViewGoesWithTheWhatIfThatCausedIt() {
        open("romio-cuda/gpu-node");
        click("What if");
        click("No GPU driver or toolkit");
        keys(KeyCode.F2);
        assertThat(navigator().view().scope()).isInstanceOf(Scope.Nodes.class);

        keys(CONTROL, KeyCode.Z);
        assertThat(navigator().view().scope()).isEqualTo(Scope.MAP);
    }
}
