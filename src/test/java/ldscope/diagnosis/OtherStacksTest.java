package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.diagnosis.Findings.verified;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What lies at hand, and is used by mistake or not at all. */
class OtherStacksTest {
    private Root root;

    @BeforeEach
    void anEnvironment(@TempDir Path folder) {
        root = new Root(folder).text("/env/conda-meta/history", "");
    }

    @Test
    void anUnlinkedLibraryThatDefinesTheSymbolIsNamed() {
        root.put("/p/lib/libthread.so.1", library("libthread.so.1").calls("omp_procs", "omp_team"))
                .put("/p/lib/libpart.so.1", library("libpart.so.1").defines("omp_procs"))
                .put("/p/lib/libwhole.so.5", library("libwhole.so.5").defines("omp_procs", "omp_team"))
                .put("/p/bin/app", program().needs("libthread.so.1").rpath("/p/lib"));
        Finding finding = onlyAlarm(root.analyse("/p/bin/app"), "error undefined-symbol");
        assertThat(text(finding))
                .contains("/p/lib/libwhole.so.5 defines it", "--add-needed libwhole.so.5 /p/lib/libthread.so.1");
        assertThat(verified(finding)).containsExactly("export LD_PRELOAD=/p/lib/libwhole.so.5");
    }

    @Test
    void anAddOnToTheBlamedLibraryCountsAndARivalDoesNot() {
        root.put("/p/lib/libhdf5.so.1", library("libhdf5.so.1").defines("H5Lget"))
                .put("/p/lib/librival.so.1", library("librival.so.1").defines("H5Lget", "H5LTread"))
                .put(
                        "/p/bin/app",
                        program()
                                .needs("libhdf5.so.1")
                                .calls("H5Lget", "H5LTread")
                                .rpath("/p/lib"));
        assertThat(text(onlyAlarm(root.analyse("/p/bin/app"), "error undefined-symbol")))
                .doesNotContain("librival");
        root.put(
                "/p/lib/libhl.so.1", library("libhl.so.1").needs("libhdf5.so.1").defines("H5LTread"));
        assertThat(verified(onlyAlarm(root.analyse("/p/bin/app"), "error undefined-symbol")))
                .containsExactly("export LD_PRELOAD=/p/lib/libhl.so.1");
    }

    @Test
    void anEnvironmentsLibraryIntrudesIfItHasItsOwnDataAndTheProgramNeedsNothingThere() {
        root.put(SYSTEM + "/libtcl.so.8", library("libtcl.so.8").defines("init"))
                .put("/env/lib/libtcl.so.8", library("libtcl.so.8").defines("init", "more"))
                .put("/apps/bin/tool", program().needs("libtcl.so.8").calls("init"))
                .env("LD_LIBRARY_PATH", "/env/lib");
        assertThat(alarms(root.analyse("/apps/bin/tool"))).isEmpty();
        root.put(
                "/env/lib/libtcl.so.8",
                library("libtcl.so.8").defines("init", "more").strings("/env/lib/tcl8"));
        Finding finding = onlyAlarm(root.analyse("/apps/bin/tool"), "warning shadowed");
        assertThat(text(finding)).contains("gives tool a conda environment's libtcl.so.8", "/env/lib/tcl8");
        assertThat(verified(finding)).containsExactly("unset LD_LIBRARY_PATH");
        root.library("/env/lib/libonly.so.1")
                .put("/apps/bin/newer", program().needs("libtcl.so.8").calls("more"))
                .put("/apps/bin/other", program().needs("libtcl.so.8", "libonly.so.1"))
                .put("/env/bin/own", program().needs("libtcl.so.8"));
        assertThat(alarms(root.analyse("/apps/bin/newer", "/apps/bin/other", "/env/bin/own")))
                .isEmpty();
    }

    @Test
    void anyLibraryDoesIfTheProgramWasInstalledWithAnother() {
        root.put(SYSTEM + "/libcrypto.so.3", library("libcrypto.so.3").defines("init"))
                .put(
                        "/env/lib/libcrypto.so.3",
                        library("libcrypto.so.3").defines("init", "more").strings("/env/ssl"))
                .put("/usr/bin/ssh", program().needs("libcrypto.so.3").calls("init"))
                .env("LD_LIBRARY_PATH", "/env/lib");
        assertThat(root.analyse("/usr/bin/ssh").findings())
                .extracting(Finding::kind, Finding::severity)
                .containsExactly(tuple(Kind.SHADOWED, Severity.WARNING));
    }

    @Test
    void condasLinkerSeesItsOwnSysroot() {
        root.put(SYSTEM + "/libc.so.6", library("libc.so.6").defines("old@@GLIBC_2.17", "getrandom@@GLIBC_2.25"))
                .put(
                        "/env/x86_64-conda-linux-gnu/sysroot/lib64/libc.so.6",
                        library("libc.so.6").defines("old@@GLIBC_2.17"))
                .put("/env/bin/x86_64-conda-linux-gnu-ld", program())
                .put("/p/libg.so", library("libg.so").needs("libc.so.6").calls("getrandom@GLIBC_2.25:libc.so.6"))
                .text("/etc/ld.so.conf", SYSTEM)
                .linkTime();
        assertThat(alarms(root.analyse("/p/libg.so"))).isEmpty();
        Finding finding =
                onlyAlarm(root.env("PATH", "/env/bin:/usr/bin").analyse("/p/libg.so"), "error missing-version");
        assertThat(text(finding))
                .contains(
                        "sysroot/lib64/libc.so.6",
                        "undefined reference to `getrandom@GLIBC_2.25'",
                        "a sysroot of its own");
        assertThat(verified(finding)).isEmpty();
    }

    @Test
    void anMpiOffThePathIsOneFindingAndNoLoan() {
        root.put("/opt/mpich/lib/libmpi.so.12", library("libmpi.so.12").defines("MPI_Init"))
                .put(
                        "/opt/mpich/lib/libmpicxx.so.12",
                        library("libmpicxx.so.12").defines("cxx"))
                .put(
                        "/opt/app/bin/app",
                        program().needs("libmpicxx.so.12", "libmpi.so.12").calls("cxx", "MPI_Init"));
        Finding finding = onlyAlarm(root.analyse("/opt/app/bin/app"), "error not-found");
        assertThat(finding.message()).startsWith("libmpi.so.12 and libmpicxx.so.12 are not found");
        assertThat(finding.fixes().get(0).command()).isEqualTo("export LD_LIBRARY_PATH=/opt/mpich/lib");
        assertThat(finding.fixes().get(0).costs()).isEmpty();
    }
}
