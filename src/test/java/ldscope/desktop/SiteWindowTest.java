package ldscope.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Cell;
import javafx.scene.input.KeyCode;
import ldscope.analysis.Scenario;
import ldscope.analysis.site.SiteCheck;
import ldscope.desktop.state.Target;
import ldscope.shell.ScriptListing;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.sysroot.Progress;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site's modules, and a batch script. */
class SiteWindowTest extends WindowRobot {

    @Test
    void aSiteOpensOnItsModulesAndTheTickedOnesAreLoadedInOrder() {
        click("site");
        assertThat(shownText()).contains("3 of 9 modules are broken", "Broken (3)");

        enter("Narrow the modules", "weather");
        assertThat(broken()).isFalse();
        assertThat(labels()).contains("forecast", "libnetcdf.so.19");

        interact(() ->
                lookup(".sidebar .bar .text-field").queryTextInputControl().clear());
        click("Tick plot/6.6");
        assertThat(shownText()).contains("hides netcdf/");

        click("All");
        enter("Narrow the modules", "mesher");
        assertThat(window.bench()).as("it has nothing to draw").isEmpty();
        assertThat(shownText()).contains("mesher/1.0 does not load");
    }

    @Test
    void takingAPackageAwayNamesTheModulesThatStop() {
        click("site");
        enter("Narrow the modules", "weather");
        click("What if");
        enter("Add to Taken away", "hdf5");
        Fx.await(() -> !lookup("Checking the modules…").tryQuery().isPresent());

        assertThat(shownText())
                .containsSubsequence("What stops (", "forecast", "Modules that stop (", "netcdf/", "weather/");
    }

    @Test
    void aScriptHasItsFaultyLineMarkedAndAWhatIfReordersAndUnloadsItsModules() {
        click("forecast.sbatch");
        assertThat(Fx.get(() -> lookup((Node node) -> node instanceof Cell
                                && node.getPseudoClassStates().contains(PseudoClass.getPseudoClass("error")))
                        .queryAs(Cell.class)
                        .getItem()))
                .isInstanceOfSatisfying(
                        ScriptListing.Line.class,
                        line -> assertThat(line.text()).contains("plot"));

        click("What if");
        click("Move up plot/6.6");
        click("Move up plot/6.6");
        assertThat(broken()).isFalse();
        click("Remove plot/6.6");
        assertThat(shownText()).contains("fails at line 8");
        enter("Add to Modules, in the order of loading", "plot");
        assertThat(shownText()).contains("forecast will");
    }

    @Test
    void aSnapshotOfEveryModuleOpensOnTheirList(@TempDir Path scratch) {
        Path snapshot = scratch.resolve("site.ldsnap");
        Source site = Target.of(Samples.path("site").toString()).open(Progress.NONE);
        WholeFile.write(
                snapshot,
                Snapshots.of(
                        SiteCheck.aimedAt(SiteCheck.modules(site, List.of(), Progress.NONE), site),
                        Scenario.AS_IS.coverage().withModules(List.of("*")),
                        Optional.empty(),
                        Progress.NONE));
        dropFiles(snapshot);

        assertThat(shownText()).contains("3 of 9 modules are broken");
    }

    @Test
    void theReportOfASiteIsCopiedOrSavedAndItsPageClosesByKey() {
        click("site");
        click("Copy as text");
        assertThat(clipboard()).startsWith("3 of 9 modules are broken.").contains("mesher/1.0");

        chosenFiles.add(folder.resolve("site.html"));
        click("Export…");
        assertThat(folder.resolve("site.html")).content().contains("3 of 9 modules are broken");

        keys(KeyCode.CONTROL, KeyCode.W);
        assertThat(shownText()).contains("Samples").doesNotContain("modules are broken");
    }

    @Test
    void aDroppedScriptIsFollowed() throws IOException {
        Path script =
                Files.writeString(folder.resolve("job.sbatch"), "#!/bin/bash\n#SBATCH -n 2\n/bin/true\n./absent\n");
        dropFiles(script);

        assertThat(shownText()).contains("#SBATCH -n 2", "true is loadable");
        assertThat(broken()).isTrue();
    }
}
