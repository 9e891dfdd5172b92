package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import ldscope.analysis.Verdict;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Healthy machines that other tools complain about. */
class SilenceTest {
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    @Test
    void ncclWithNoNetworkPluginIsNormal() {
        root.put("/lib/libnccl.so.2", library("libnccl.so.2").strings("libibverbs.so.1"));
        assertThat(root.analyse("/lib/libnccl.so.2").findings()).isEmpty();
    }

    @Test
    void linksCopiesMergedUsrAndOtherArchitecturesAreNoDuplicates() {
        Elf x = library("libx.so").defines("f");
        root.put(SYSTEM + "/libx.so", x)
                .link("/lib", "usr/lib")
                .link("/a/libx.so", SYSTEM + "/libx.so")
                .hardLink("/b/libx.so", SYSTEM + "/libx.so")
                .put("/c/libx.so", x);
        root.put("/d/libx.so", library("libx.so").target(Target.AARCH64))
                .put("/bin/app", program().needs("libx.so").calls("f").rpath("/d:/a:/b:/c"));
        assertThat(root.analyse("/bin/app").findings()).isEmpty();
        root.put("/c/libx.so", library("libx.so").defines("g"));
        assertThat(root.analyse("/bin/app").findings())
                .extracting(Finding::kind, Finding::severity)
                .containsExactly(tuple(Kind.SHADOWED, Severity.NOTE));
    }

    @Test
    void profilingWrappersAndFortranBindingsAreNoSecondMpi() {
        String[] api = IntStream.range(0, 40).mapToObj(i -> "MPI_Call" + i).toArray(String[]::new);
        root.put("/opt/mpi/lib/libmpi.so.40", library("libmpi.so.40").defines(api))
                .library("/opt/mpi/lib/libmpi_mpifh.so.40", "libmpi.so.40");
        root.put(
                        "/opt/tool/lib/libmpi_trace.so",
                        library("libmpi_trace.so").needs("libmpi.so.40").defines(api))
                .put("/opt/tool/lib/libmpiP.so", library("libmpiP.so").defines(api));
        root.put(
                        "/bin/app",
                        program().needs("libmpi_trace.so", "libmpi_mpifh.so.40").rpath("/opt/tool/lib:/opt/mpi/lib"))
                .env("LD_PRELOAD", "/opt/tool/lib/libmpiP.so");
        assertThat(alarms(root.analyse("/bin/app"))).isEmpty();
    }

    @Test
    void aPythonEnvironmentWithRepeatedSonamesAndHostLoadedLibrariesRaisesNoAlarm() {
        String site = "/env/lib/python3/site-packages/";
        root.put("/env/bin/python", program().defines("PyObject_Call"))
                .library(site + "torch/lib/libtorch.so")
                .put(
                        site + "torch/_C.so",
                        Elf.unnamed().needs("libtorch.so").rpath("$ORIGIN/lib").reads("PyObject_Call"));
        for (String extension : List.of("vision", "audio", "text")) {
            root.put(
                            site + extension + "/_ext.so",
                            Elf.unnamed()
                                    .needs("libtorch.so", "libgomp.so.1")
                                    .rpath("$ORIGIN")
                                    .calls("at_add"))
                    .library(site + extension + "/libgomp.so.1");
        }
        root.put(
                site + "triton/cuda_utils.so",
                Elf.unnamed().needs("libcuda.so.1").calls("cuInit"));
        assertThat(alarms(root.analyse("/env"))).isEmpty();
    }

    @Test
    void aCleanVerdictSaysLoadable() {
        Verdict verdict = Verdict.of(root.put("/bin/app", program()).analyse("/bin/app"));
        assertThat(verdict).hasToString("app is loadable");
    }
}
