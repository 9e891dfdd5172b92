package ldscope.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Severity;
import ldscope.plugin.Program;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Managers;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PairingTest {
    private Root root;

    @BeforeEach
    void makeRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    private Comparison compare() {
        return Comparison.of(root.analyse("/a"), root.analyse("/b"));
    }

    private List<String> messages() {
        return compare().differences().stream().map(Difference::message).toList();
    }

    private void hdf5(String prefix, String... symbols) {
        root.put(prefix + "/lib/libhdf5.so.310", Elf.library("libhdf5.so.310").defines(symbols));
        Managers.conda(root, prefix, "hdf5-1.14.6", List.of(), "lib/libhdf5.so.310");
    }

    private void app(String prefix, String symbol) {
        root.put(
                prefix + "/bin/app",
                Elf.program()
                        .needs("libhdf5.so.310")
                        .runpath("$ORIGIN/../lib")
                        .bindsNow()
                        .calls(symbol));
    }

    @Test
    void anAbiTagAWheelsHashAndAVersionInANameDoNotKeepFilesApart() {
        for (String side : List.of("/a 3.11 311 a34b3233", "/b 3.12 312 0f1e2d3c")) {
            String[] its = side.split(" ");
            String site = its[0] + "/lib/python" + its[1] + "/site-packages/";
            root.put(its[0] + "/bin/python" + its[1], Elf.program());
            root.library(its[0] + "/lib/libpython" + its[1] + ".so.1.0");
            root.library(site + "one.libs/libgomp-" + its[3] + ".so.1");
            for (String module : List.of("one/_core", "two/_core")) {
                root.put(site + module + ".cpython-" + its[2] + "-x86_64-linux-gnu.so", Elf.unnamed());
            }
        }
        Comparison comparison = compare();
        assertThat(comparison.left().graph().nodes())
                .allMatch(node -> comparison.matching().counterpart(node).isPresent());
        assertThat(comparison.matching().ambiguities()).isEmpty();
        assertThat(comparison.differences())
                .allMatch(difference -> difference.direction() == Difference.Direction.CHANGED);
    }

    @Test
    void twoBuildsUnderOneNameDifferByTheirExports() {
        hdf5("/a", "H5open", "H5Pset_fapl_mpio");
        hdf5("/b", "H5open", "H5serial");
        assertThat(messages())
                .containsExactly("HDF5 1.14.6 is another build, without H5Pset_fapl_mpio, and with H5serial");
        assertThat(compare().headline()).isEqualTo("HDF5 1.14.6 is another build");
    }

    @Test
    void aLostSymbolNamesItsUserAndWhatStops() {
        hdf5("/a", "H5open", "H5Pset_fapl_mpio");
        hdf5("/b", "H5open");
        app("/a", "H5Pset_fapl_mpio");
        app("/b", "H5Pset_fapl_mpio");
        assertThat(messages())
                .containsExactly(
                        "HDF5 1.14.6 is another build, without H5Pset_fapl_mpio used by app: app no longer starts");
        assertThat(compare().headline()).isEqualTo("app no longer starts");
        assertThat(compare().stopped()).extracting(Program::path).containsExactly("/b/bin/app");
    }

    @Test
    void oneBuildInTwoPrefixesIsNoDifference() {
        hdf5("/a", "H5open");
        hdf5("/b", "H5open");
        assertThat(messages()).isEmpty();
    }

    @Test
    void anErrorIsNotCuredByTheAbsenceOfItsPrograms() {
        assertThat(Comparison.of(Samples.analyse("mixed-ucx"), Samples.analyse("old-image/gpu-node"))
                        .headline())
                .isEqualTo("The programs with the error about libucm.so.0 are not on the right");
    }

    @Test
    void aFindingAloneMakesAPlainHeadline(@TempDir Path scratch) throws IOException {
        Path fixed = Samples.copy("mpirun-loses-cuda", scratch);
        Files.writeString(fixed.resolve("usr/lib/x86_64-linux-gnu/pmix2/share/pmix-mca-params.conf"), "");
        assertThat(Comparison.of(Samples.analyse("mpirun-loses-cuda"), Samples.analyse(fixed))
                        .headline())
                .matches("The warning about \\S+ is gone");
    }

    @Test
    void anErrorThatBothSidesHaveIsAFaultWhereItStopsMoreAndItsModulesAreListed(@TempDir Path scratch)
            throws IOException {
        Path after = Samples.copy("site", scratch);
        Files.delete(after.resolve("opt/apps/netcdf/4.9/lib/libnetcdf.so.19"));
        Comparison there = Comparison.withModules(Samples.analyse("site"), Samples.analyse(after), Progress.NONE);
        assertThat(there.faults())
                .extracting(Difference::subject, Difference::harm)
                .containsExactly(tuple("libnetcdf.so.19", Optional.of(Severity.ERROR)));
        assertThat(there.modules())
                .allMatch(ModulePair::breaks)
                .extracting(pair -> pair.module().name())
                .containsExactly("netcdf/4.9", "weather/4.5");
        assertThat(Comparison.withModules(there.right(), there.left(), Progress.NONE)
                        .headline())
                .isEqualTo("netcdf/4.9 and weather/4.5 work again; ncdump and forecast now start");
    }

    @Test
    void ofSeveralUpgradesTheHeadlineIsOfThatWhichTheOthersStandOn() {
        for (String side : List.of("/a 1", "/b 2")) {
            String prefix = side.split(" ")[0];
            String version = side.split(" ")[1] + ".0";
            root.library(prefix + "/lib/libbase.so.1");
            root.put(prefix + "/bin/base", Elf.program());
            for (String tool : List.of("one", "two", "three")) {
                root.put(
                        prefix + "/bin/" + tool,
                        Elf.program().needs("libbase.so.1").runpath("$ORIGIN/../lib"));
            }
            Managers.conda(root, prefix, "base-" + version, List.of(), "lib/libbase.so.1", "bin/base");
            Managers.conda(root, prefix, "tools-" + version, List.of("base"), "bin/one", "bin/two", "bin/three");
            root.text(prefix + "/conda-meta/history", "# update specs: ['base', 'tools']");
        }
        assertThat(compare().headline()).isEqualTo("base 1.0 → 2.0");
    }

    @Test
    void foldersThatBothSidesExamineAreNotPairedByTheirPlaceInTheList() {
        hdf5("/a", "H5open");
        hdf5("/b", "H5open", "H5more");
        hdf5("/c", "H5open", "H5other");
        Comparison comparison = Comparison.of(root.analyse("/a", "/b", "/c"), root.analyse("/b", "/c"));
        assertThat(comparison.right().graph().nodes())
                .allMatch(node -> comparison.change(node).isEmpty());
    }
}
