package ldscope.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import ldscope.plugin.Program;
import org.junit.jupiter.api.Test;

class JobWindowTest extends WindowRobot {
    @Test
    void aJobOpensFromTheStartPageAndABadLineStaysToBeCorrected() {
        click("Open a job…");
        enter("Where the job runs", "sample-sysroots/hwloc-gpu");
        assertThat(shownText()).contains("names no program");
        enter("Command line", "/opt/openmpi/bin/mpirun -n 2 /opt/openmpi/bin/ompi_info");
        assertThat(navigator().analysis().programs())
                .extracting(Program::roleSuffix)
                .contains(" (launcher)", " (rank)");

        keys(KeyCode.CONTROL, KeyCode.W);
        click("the job /opt/openmpi/bin/mpirun -n 2 /opt/openmpi/bin/ompi_info in "
                + Path.of("sample-sysroots/hwloc-gpu").toAbsolutePath());
        assertThat(navigator().analysis().programs())
                .as("Recent reopens the job")
                .extracting(Program::roleSuffix)
                .contains(" (rank)");
    }
}
