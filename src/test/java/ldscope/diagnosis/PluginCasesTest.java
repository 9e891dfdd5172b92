package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.diagnosis.Findings.verified;
import static ldscope.testing.Elf.component;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures from public bug reports in which a plugin is lost, each reduced to its layout. */
class PluginCasesTest {
    private static final String COMPONENTS = "/opt/ompi/lib/openmpi/";
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    private Root openMpi(String compiledPrefix, String... libmpiNeeds) {
        return root.put(
                        "/opt/ompi/lib/libopen-pal.so.40",
                        library("libopen-pal.so.40")
                                .installedIn("opal", "4.1.6", compiledPrefix)
                                .defines("opal_output"))
                .put(
                        "/opt/ompi/lib/libmpi.so.40",
                        library("libmpi.so.40")
                                .needs("libopen-pal.so.40")
                                .needs(libmpiNeeds)
                                .runpath("$ORIGIN"))
                .put("/opt/ompi/bin/app", program().needs("libmpi.so.40").runpath("$ORIGIN/../lib"));
    }

    @Test
    void aComponentThatIsNamedIsOpenedInItsHost() {
        String path = COMPONENTS + "mca_pml_ob1.so";
        openMpi("/opt/ompi").put(path, component("ompi", "4.1.6", "pml", "ob1").reads("opal_output"));
        assertThat(alarms(root.analyse(path))).isEmpty();
        root.put(path, component("ompi", "4.1.6", "pml", "ob1").reads("opal_output", "opal_newer"));
        assertThat(onlyAlarm(root.analyse(path), "error undefined-symbol").message())
                .contains("opal_newer")
                .doesNotContain("opal_output");
    }

    @Test
    void aComponentNeedsAnUnusedSlurmOfWhichOnlyAHigherMajorExists() {
        openMpi("/opt/ompi")
                .put(
                        COMPONENTS + "mca_pmix_s1.so",
                        component("opal", "4.1.6", "pmix", "s1").needs("libslurm.so.23"))
                .library(SYSTEM + "/libslurm.so.32");
        Finding finding = onlyAlarm(root.analyse("/opt/ompi"), "warning plugin-unloadable");
        assertThat(text(finding))
                .contains(
                        "libslurm.so.23 is not found",
                        "unused",
                        "another major",
                        "libslurm.so.32",
                        "unable to open mca_pmix_s1")
                .doesNotContain("ln -s", "symlink");
        assertThat(verified(finding))
                .containsExactly("patchelf --remove-needed libslurm.so.23 " + COMPONENTS + "mca_pmix_s1.so");
    }

    @Test
    void aComponentBindsToTheHwlocOfItsHostAndNotItsOwn() {
        String[] api = IntStream.range(0, 30).mapToObj(i -> "hwloc_" + i).toArray(String[]::new);
        openMpi("/opt/ompi", "libhwloc.so.15")
                .put("/lib/libhwloc.so.15", library("libhwloc.so.15").defines(api))
                .put("/lib/libhwloc.so.5", library("libhwloc.so.5").defines(api));
        root.put(
                COMPONENTS + "mca_coll_hcoll.so",
                component("ompi", "4.1.6", "coll", "hcoll")
                        .needs("libhwloc.so.5")
                        .calls("hwloc_1"));
        assertThat(text(onlyAlarm(root.analyse("/opt/ompi"), "warning co-loaded")))
                .contains(
                        "comes by app → libmpi.so.40.",
                        "libopen-pal.so.40 → mca_coll_hcoll.so",
                        "binds hwloc_1 to /lib/libhwloc.so.15");
    }

    @Test
    void aComponentThatDoesNotNameItsHostBreaksOnlyUnderRtldLocal() {
        openMpi("/opt/ompi")
                .put(
                        COMPONENTS + "mca_shmem_mmap.so",
                        component("opal", "4.1.6", "shmem", "mmap").reads("opal_output"))
                .put("/bin/python", program());
        assertThat(alarms(root.analyse("/opt/ompi"))).isEmpty();
        Finding finding = onlyAlarm(
                root.dlopen("/opt/ompi/lib/libmpi.so.40").analyse("/bin/python"), "warning plugin-unloadable");
        assertThat(text(finding))
                .contains("libopen-pal.so.40 defines it", "RTLD_LOCAL", "undefined symbol: opal_output");
        assertThat(verified(finding)).containsExactly("export LD_PRELOAD=/opt/ompi/lib/libopen-pal.so.40");
    }

    @Test
    void leftoversOfAnOlderReleaseAreNamed() {
        openMpi("/opt/ompi")
                .put(COMPONENTS + "mca_btl_tcp.so", component("opal", "4.1.5", "btl", "tcp"))
                .put(
                        COMPONENTS + "mca_btl_old.so",
                        component("opal", "3.1.4", "btl", "old").reads("opal_gone"));
        Finding finding = onlyAlarm(root.analyse("/opt/ompi"), "warning mixed-family");
        assertThat(finding.files()).containsExactly(COMPONENTS + "mca_btl_old.so");
        assertThat(text(finding)).contains("From 3.1.4: mca_btl_old.so");
        assertThat(verified(finding)).hasSize(1);
    }

    @Test
    void aMovedInstallLooksForItsPluginsWhereItWasBuilt() {
        openMpi("/build/ompi").put(COMPONENTS + "mca_btl_tcp.so", component("opal", "4.1.6", "btl", "tcp"));
        Finding finding = onlyAlarm(root.analyse("/opt/ompi"), "warning plugin-path");
        assertThat(text(finding)).contains("under /build/ompi, where there are none", "btl/tcp");
        assertThat(verified(finding)).containsExactly("export OPAL_PREFIX=/opt/ompi");
    }

    @Test
    void aCopiedInstallIsAtFaultOnlyOnceTheOriginalsPluginsDiffer() {
        for (String prefix : List.of("/opt/ompi", "/old")) {
            root.library(prefix + "/lib/libmca_common_sm.so.40");
            root.put(
                    prefix + "/lib/openmpi/mca_btl_sm.so",
                    component("opal", "4.1.6", "btl", "sm")
                            .needs("libmca_common_sm.so.40")
                            .rpath("$ORIGIN/.."));
        }
        assertThat(Findings.alarms(openMpi("/old").analyse("/opt/ompi"))).isEmpty();
        root.put(
                "/old/lib/openmpi/mca_btl_sm.so",
                component("opal", "4.1.6", "btl", "sm")
                        .needs("libmca_common_sm.so.40")
                        .rpath("$ORIGIN/../../lib"));
        assertThat(verified(onlyAlarm(root.analyse("/opt/ompi"), "warning plugin-path")))
                .containsExactly("export OPAL_PREFIX=/opt/ompi");
    }

    @Test
    void anotherInstallsComponentsAreNeverOfferedForRemoval() {
        openMpi("/opt/ompi")
                .put("/old/lib/openmpi/mca_btl_old.so", component("opal", "3.1.4", "btl", "old"))
                .env("OMPI_MCA_mca_base_component_path", "/old/lib/openmpi");
        assertThat(onlyAlarm(root.analyse("/opt/ompi"), "warning mixed-family").fixes())
                .extracting(Fix::text)
                .containsExactly("Take /old/lib/openmpi off the plugin path");
    }

    @Test
    void aTruncatedComponentTakesItsProcessDown() {
        openMpi("/opt/ompi")
                .put(
                        COMPONENTS + "mca_btl_tcp.so",
                        Arrays.copyOf(component("opal", "4.1.6", "btl", "tcp").bytes(), 2000));
        assertThat(onlyAlarm(root.analyse("/opt/ompi"), "error bad-file").quote())
                .contains("Bus error");
    }

    @Test
    void aStalePrefixSendsMpirunToALauncherThatIsNotThere() {
        root.put("/opt/ompi/bin/mpirun", program().installedIn("opal", "5.0.7", "/opt/ompi"))
                .put("/opt/ompi/bin/prterun", program())
                .env("OPAL_PREFIX", "/gone");
        assertThat(verified(onlyAlarm(root.analyse("/opt/ompi"), "error plugin-path")))
                .containsExactly("unset OPAL_PREFIX");
    }

    @Test
    void aSelectionThatMixesInclusionAndExclusionIsRefused() {
        openMpi("/opt/ompi")
                .put(COMPONENTS + "mca_btl_tcp.so", component("opal", "4.1.6", "btl", "tcp"))
                .env("OMPI_MCA_btl", "tcp,^tcp");
        assertThat(onlyAlarm(root.analyse("/opt/ompi"), "warning plugin-path").message())
                .contains("^ may stand only once");
    }

    @Test
    void aMissingFolderEarlyInThePathEndsTheSearch() {
        openMpi("/opt/ompi")
                .put(COMPONENTS + "mca_btl_tcp.so", component("opal", "4.1.6", "btl", "tcp"))
                .env("OMPI_MCA_mca_base_component_path", "/gone:SYSTEM_DEFAULT");
        Finding finding = onlyAlarm(root.analyse("/opt/ompi"), "warning plugin-path");
        assertThat(text(finding)).contains("/gone does not exist, which ends the search");
        assertThat(verified(finding)).first().isEqualTo("unset OMPI_MCA_mca_base_component_path");
    }

    @Test
    void aGpuPluginThatIsAskedForByNameIsNoLongerHarmless() {
        openMpi("/opt/ompi")
                .put(
                        COMPONENTS + "mca_btl_smcuda.so",
                        component("opal", "4.1.6", "btl", "smcuda")
                                .needs("libcuda.so.1")
                                .calls("cuInit"));
        assertThat(alarms(root.analyse("/opt/ompi"))).isEmpty();
        assertThat(onlyAlarm(root.env("OMPI_MCA_btl", "smcuda").analyse("/opt/ompi"), "warning optional-gpu")
                        .message())
                .contains("asks for btl/smcuda");
    }

    @Test
    void aGpuLibraryIsOptionalOnlyIfEveryWayToItPassesAPlugin() {
        openMpi("/opt/ompi", "libcuda.so.1")
                .put(
                        COMPONENTS + "mca_btl_smcuda.so",
                        component("opal", "4.1.6", "btl", "smcuda").needs("libcuda.so.1"));
        assertThat(onlyAlarm(root.analyse("/opt/ompi"), "error not-found").edges())
                .hasSize(2);
        assertThat(Findings.of(root.analyse("/opt/ompi"), Kind.OPTIONAL_GPU)).isEmpty();
        root.put("/lib/libcuda.so.1", library("libcuda.so.1").readsWeakly("ioctl"));
        assertThat(Findings.of(root.analyse("/opt/ompi"), Kind.OPTIONAL_GPU)).isEmpty();
    }

    @Test
    void gdrcopyOffThePathIsALostTransportOnlyOnAGpuNode() {
        root.library("/opt/ucx/lib/libucs.so.0")
                .library("/opt/ucx/lib/libuct.so.0", "libucs.so.0")
                .library("/opt/ucx/lib/ucx/libuct_cuda.so.0");
        root.put(
                "/opt/ucx/lib/ucx/libuct_cuda_gdrcopy.so.0",
                library("libuct_cuda_gdrcopy.so.0").needs("libgdrapi.so.1").calls("gdr_open"));
        root.put("/opt/gdrcopy/lib64/libgdrapi.so.1", library("libgdrapi.so.1").defines("gdr_open"))
                .put("/opt/ucx/bin/app", program().needs("libuct.so.0").rpath("$ORIGIN/../lib"));
        assertThat(alarms(root.analyse("/opt/ucx"))).isEmpty();
        root.text("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15");
        assertThat(verified(onlyAlarm(root.analyse("/opt/ucx"), "warning optional-gpu")))
                .contains("export LD_LIBRARY_PATH=/opt/gdrcopy/lib64");
    }

    private Root nccl() {
        return root.library("/lib/libnccl.so.2").put("/bin/train", program().needs("libnccl.so.2"));
    }

    @Test
    void ncclsPluginIsLostSilentlyToRdmaCoreFromTwoBuilds() {
        nccl().library("/lib/libnccl-net.so", "libefa.so.1")
                .put("/lib/libibverbs.so.1", library("libibverbs.so.1").defines("cmd@@IBVERBS_PRIVATE_59"));
        root.put(
                        "/opt/efa/lib/libefa.so.1",
                        library("libefa.so.1").needs("libibverbs.so.1").calls("cmd@IBVERBS_PRIVATE_34:libibverbs.so.1"))
                .env("LD_LIBRARY_PATH", "/opt/efa/lib");
        assertThat(text(onlyAlarm(root.analyse("/bin/train"), "warning mixed-family")))
                .contains("rdma-core comes from two installs", "IBVERBS_PRIVATE_34", "libnccl-net", "says nothing");
    }

    @Test
    void ncclsPluginWantsANewerLibfabric() {
        nccl().put(
                        "/lib/libnccl-net.so",
                        library("libnccl-net.so")
                                .needs("libfabric.so.1")
                                .calls("fi_getinfo@FABRIC_1.7:libfabric.so.1"));
        root.put("/lib/libfabric.so.1", library("libfabric.so.1").defines("a@@FABRIC_1.0", "fi_getinfo@@FABRIC_1.6"));
        assertThat(text(onlyAlarm(root.analyse("/bin/train"), "warning plugin-unloadable")))
                .contains("lacks version FABRIC_1.7", "offers is FABRIC_1.6");
    }

    @Test
    void aWordInAPathIsNoCause() {
        root.put("/bin/app", Elf.program().needs("/opt/symlinks/ompi/libgone.so"));

        assertThat(text(onlyAlarm(root.analyse("/bin/app"), "error not-found"))).doesNotContain("dangling");
    }

    @Test
    void anAbsentFamilyIsOneFinding() {
        openMpi("/opt/ompi")
                .put(
                        COMPONENTS + "mca_pml_ucx.so",
                        component("ompi", "4.1.6", "pml", "ucx")
                                .needs("libucp.so.0", "libucs.so.0")
                                .calls("ucp_init"))
                .put(
                        COMPONENTS + "mca_btl_uct.so",
                        component("opal", "4.1.6", "btl", "uct")
                                .needs("libuct.so.0", "libucs.so.0")
                                .calls("uct_query"));
        assertThat(text(onlyAlarm(root.analyse("/opt/ompi"), "warning plugin-unloadable")))
                .contains(
                        "mca_pml_ucx",
                        "mca_btl_uct",
                        "libucp.so.0, libucs.so.0 and libuct.so.0 are not found",
                        "Install UCX");
        root.library("/opt/ucx/lib/libuct.so.0");
        assertThat(alarms(root.analyse("/opt/ompi")))
                .as("one lies off the path, and the rest are absent")
                .hasSize(2);
    }

    private Root withRank(String compiledPrefix) {
        return openMpi(compiledPrefix)
                .put(COMPONENTS + "mca_pml_ob1.so", component("ompi", "4.1.6", "pml", "ob1"))
                .put(COMPONENTS + "mca_io_ompio.so", component("ompi", "4.1.6", "io", "ompio"))
                .put(
                        "/opt/ompi/bin/rank",
                        program().needs("libmpi.so.40").readsWeakly("MPI_Init").runpath("$ORIGIN/../lib"));
    }

    @ParameterizedTest
    @CsvSource({
        "pml, nosuch, rank, error",
        "pml, 'ob1,^cm', rank, error",
        "pml, nosuch, app, warning",
        "io, nosuch, rank, warning"
    })
    void aBadChoiceStopsOnlyAProcessThatOpensTheFramework(
            String framework, String value, String program, String severity) {
        withRank("/opt/ompi").env("OMPI_MCA_" + framework, value);
        assertThat(alarms(root.analyse("/opt/ompi/bin/" + program))).containsOnly(severity + " plugin-path");
    }

    @Test
    void aRankStopsWithoutAPluginThatItIsToldToUse() {
        withRank("/opt/ompi")
                .put(
                        COMPONENTS + "mca_pml_ucx.so",
                        component("ompi", "4.1.6", "pml", "ucx")
                                .needs("libucp.so.0")
                                .calls("ucp_init"));
        assertThat(alarms(root.analyse("/opt/ompi/bin/rank"))).containsExactly("warning plugin-unloadable");
        root.env("OMPI_MCA_pml", "ucx");
        assertThat(text(onlyAlarm(root.analyse("/opt/ompi/bin/rank"), "error plugin-unloadable")))
                .contains("told to use pml/ucx");
        assertThat(alarms(root.analyse("/opt/ompi/bin/app"))).containsExactly("warning plugin-unloadable");
    }

    @Test
    void aMovedInstallThatLosesAVitalFrameworkStartsNothing() {
        withRank("/build/ompi")
                .put(
                        "/opt/ompi/bin/orterun",
                        program()
                                .needs("libopen-pal.so.40")
                                .readsWeakly("orte_submit_init")
                                .runpath("$ORIGIN/../lib"));
        assertThat(alarms(root.analyse("/opt/ompi"))).containsExactly("warning plugin-path");
        root.put(COMPONENTS + "mca_shmem_mmap.so", component("opal", "4.1.6", "shmem", "mmap"));
        Finding finding = onlyAlarm(root.analyse("/opt/ompi"), "error plugin-path");
        assertThat(finding.programs()).containsExactly("/opt/ompi/bin/orterun", "/opt/ompi/bin/rank");
        assertThat(verified(finding)).containsExactly("export OPAL_PREFIX=/opt/ompi");
    }
}
