package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.diagnosis.Findings.verified;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import ldscope.analysis.Analysis;
import ldscope.graph.Edge;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Failures from public bug reports that come down to a GPU library: a hard dependency, a stub or the wrong driver. */
class GpuCasesTest {
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    @Test
    void aHelperThatFindsCudaOnlyThroughTheLoginShellFailsOverSsh() {
        root.put(
                        "/opt/mpich/bin/hydra_pmi_proxy",
                        program().needs("libcudart.so.12").calls("cudaFree"))
                .put(
                        "/usr/local/cuda/lib64/libcudart.so.12",
                        library("libcudart.so.12").defines("cudaFree"));
        Finding overSsh = onlyAlarm(root.analyse("/opt/mpich"), "error not-found");
        assertThat(verified(overSsh)).first().isEqualTo("export LD_LIBRARY_PATH=/usr/local/cuda/lib64");
        assertThat(text(onlyAlarm(
                        root.env("LD_LIBRARY_PATH", "/usr/local/cuda/lib64").analyse("/opt/mpich"),
                        "warning hard-gpu")))
                .contains("Rebuild MPICH with --without-cuda");
    }

    @Test
    void aHardGpuDependencyNeedNotBeCuda() {
        root.put(
                        "/opt/mpich/lib/libmpi.so.12",
                        library("libmpi.so.12").needs("libXNVCtrl.so.0").calls("XNVCTRLQuery"))
                .put("/opt/mpich/bin/app", program().needs("libmpi.so.12").rpath("$ORIGIN/../lib"));
        assertThat(text(onlyAlarm(root.analyse(), "error not-found"))).contains("NVIDIA driver", "Rebuild MPICH");
        root.put(SYSTEM + "/libXNVCtrl.so.0", library("libXNVCtrl.so.0").defines("XNVCTRLQuery"));
        assertThat(onlyAlarm(root.analyse(), "warning hard-gpu").subject()).isEqualTo("libXNVCtrl.so.0");
    }

    @Test
    void aStubOnTheRpathHidesTheDriverAndNoVariableHelps() {
        root.put("/cuda/lib/stubs/libcuda.so.1", library("libcuda.so.1").defines("cuInit"))
                .put(
                        "/usr/lib/libcuda.so.1",
                        library("libcuda.so.1")
                                .defines("cuInit")
                                .readsWeakly("ioctl")
                                .strings("a stub library"));
        root.put(
                "/opt/app/bin/app",
                program().needs("libcuda.so.1").calls("cuInit").rpath("/cuda/lib/stubs:/opt/app/lib"));
        Finding finding = onlyAlarm(root.analyse("/opt/app"), "error gpu-stub");
        assertThat(text(finding))
                .contains("hides the real one, /usr/lib/libcuda.so.1", "RPATH comes before LD_LIBRARY_PATH");
        assertThat(verified(finding))
                .contains("patchelf --force-rpath --set-rpath /opt/app/lib /opt/app/bin/app")
                .noneMatch(command -> command.contains("LD_LIBRARY_PATH"));
    }

    @Test
    void aStubIsNeverOffered() {
        root.put("/usr/local/cuda/lib64/libcuda.so.1", library("libcuda.so.1").defines("cuInit"))
                .put("/bin/app", program().needs("libcuda.so.1").calls("cuInit"));
        assertThat(onlyAlarm(root.analyse(), "error not-found").fixes())
                .allMatch(fix -> fix.changes().isEmpty());
    }

    @Test
    void nothingInAStubsFolderIsOfferedWhateverItsName() {
        root.put("/opt/a/lib/stubs/libnew.so.1", library("libnew.so.1").defines("f"))
                .put("/opt/a/bin/app", program().needs("libnew.so.1").calls("f"));
        assertThat(onlyAlarm(root.analyse("/opt/a"), "error not-found").fixes())
                .allMatch(fix -> fix.changes().isEmpty());
    }

    private void driver(String folder, String version) {
        root.put(
                        folder + "/libcuda.so." + version,
                        library("libcuda.so.1").readsWeakly("ioctl").strings(version))
                .link(folder + "/libcuda.so.1", "libcuda.so." + version);
    }

    private void kernelDriver(String version) {
        root.text(
                "/proc/driver/nvidia/version",
                "NVRM version: NVIDIA UNIX x86_64 Kernel Module  " + version + "  Tue Mar  5 22:23:56 UTC 2024");
    }

    @Test
    void theCacheListsACompatDriverBeforeTheHosts() {
        driver("/usr/local/cuda/compat", "575.57.08");
        driver(SYSTEM, "580.82.07");
        kernelDriver("580.82.07");
        root.text("/etc/ld.so.conf", "include /etc/ld.so.conf.d/*.conf")
                .text("/etc/ld.so.conf.d/00-compat.conf", "/usr/local/cuda/compat");
        root.cache("/usr/local/cuda/compat/libcuda.so.1", SYSTEM + "/libcuda.so.1")
                .put("/bin/app", program().needs("libcuda.so.1"));
        Finding finding = onlyAlarm(root.analyse("/bin/app"), "warning shadowed");
        assertThat(text(finding))
                .contains("575.57.08", "580.82.07", "/etc/ld.so.conf.d/00-compat.conf puts that folder into the cache");
        assertThat(verified(finding))
                .anyMatch(command -> command.contains("00-compat.conf") && command.contains("ldconfig"));
    }

    @Test
    void aToolkitCanBeTooNewForTheDriverThatItOpensItself() {
        driver(SYSTEM, "535.104.05");
        kernelDriver("535.104.05");
        root.put("/lib/libcudart.so.13", library("libcudart.so.13").strings("libcuda.so.1"))
                .put("/bin/app", program().needs("libcudart.so.13"));
        Analysis analysis = root.analyse("/bin/app");
        assertThat(onlyAlarm(analysis, "warning gpu-driver").message())
                .isEqualTo("CUDA 13 needs driver 580 or later, but this one is 535.104.05");
        assertThat(analysis.graph().edges())
                .filteredOn(edge -> edge.kind() == Edge.Kind.INFERRED)
                .singleElement()
                .satisfies(edge -> assertThat(analysis.marks(edge)).containsExactly(Mark.OPTIONAL_GPU));
    }
}
