package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.diagnosis.Findings.verified;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.PythonRoots.PYTHON;
import static ldscope.testing.PythonRoots.SITE;
import static ldscope.testing.PythonRoots.TAG;
import static ldscope.testing.PythonRoots.module;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import ldscope.analysis.Analysis;
import ldscope.graph.Node;
import ldscope.testing.Elf;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies that are wrong though no symbol is missing, and those that are not wrong at all. */
class WrongCopiesTest {
    private static final String USER_SITE = "/home/u/.local/lib/python3.12/site-packages";
    private static final String IMPORT = PYTHON + " -c 'import num'";

    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void install() {
        root = new Root(folder)
                .put(SYSTEM + "/libcrypto.so.3", library("libcrypto.so.3").defines("init"))
                .put("/other/lib/libcrypto.so.3", library("libcrypto.so.3").defines("init", "more"))
                .put("/usr/bin/ssh", program().needs("libcrypto.so.3").calls("init"));
    }

    @ParameterizedTest
    @CsvSource({"2.34, error", "2.36, warning"})
    void aLibcThatIsNotItsLoaders(String release, String severity) {
        root.put("/lib64/libc.so.6", library("libc.so.6").defines("puts@@GLIBC_2.17", "new@@GLIBC_2.36"))
                .link(SYSTEM + "/libc.so.6", "/lib64/libc.so.6")
                .put("/el/lib64/libc.so.6", library("libc.so.6").defines("puts@@GLIBC_2.17", "other@@GLIBC_" + release))
                .put("/usr/bin/ls", program().needs("libc.so.6").calls("puts@GLIBC_2.17:libc.so.6"));
        assertThat(alarms(root.analyse("/usr/bin/ls"))).isEmpty();
        Finding finding =
                onlyAlarm(root.env("LD_LIBRARY_PATH", "/el/lib64").analyse("/usr/bin/ls"), severity + " mixed-family");
        assertThat(finding.cause()).isEqualTo(Cause.FOREIGN_LIBC);
        assertThat(verified(finding)).containsExactly("unset LD_LIBRARY_PATH");
    }

    @Test
    void aProgramThatNeedsANewerGlibcIsToldToChangeAndNotTheLibrary() {
        root.put(SYSTEM + "/libc.so.6", library("libc.so.6").defines("puts@@GLIBC_2.36"))
                .put("/opt/cp2k/bin/cp2k", program().needs("libc.so.6").calls("strlcpy@GLIBC_2.38:libc.so.6"));
        assertThat(text(onlyAlarm(root.analyse("/opt/cp2k/bin/cp2k"), "error missing-version")))
                .contains("a build for glibc 2.36 or older", "container")
                .doesNotContain("release of libc.so.6");
    }

    @ParameterizedTest
    @CsvSource({"LD_LIBRARY_PATH, /other/lib", "LD_PRELOAD, /other/lib/libcrypto.so.3"})
    void aVariableThatReplacesAProgramsOwnCopyNamesBoth(String variable, String value) {
        Finding finding = onlyAlarm(root.env(variable, value).analyse("/usr/bin/ssh"), "warning shadowed");
        assertThat(finding.message())
                .isEqualTo(value + " on " + variable + " replaces the libcrypto.so.3 that ssh was installed with");
        assertThat(text(finding)).contains("/other/lib/libcrypto.so.3 in place of " + SYSTEM + "/libcrypto.so.3");
        assertThat(verified(finding)).containsExactly("unset " + variable);
    }

    @Test
    void notForAProgramThatNeedsThatCopyOrWasNotInstalledWithTheOther() {
        root.put("/usr/bin/newer", program().needs("libcrypto.so.3").calls("more"))
                .put("/home/u/a.out", program().needs("libcrypto.so.3").calls("init"))
                .env("LD_LIBRARY_PATH", "/other/lib");
        assertThat(alarms(root.analyse("/usr/bin/newer", "/home/u/a.out"))).isEmpty();
    }

    @Test
    void norForANewerCompilersRuntime() {
        root.put(SYSTEM + "/libstdc++.so.6", library("libstdc++.so.6").defines("a@@GLIBCXX_3.4"))
                .put(
                        "/gcc/lib/libstdc++.so.6",
                        library("libstdc++.so.6").defines("a@@GLIBCXX_3.4", "b@@GLIBCXX_3.4.33"))
                .put("/usr/bin/gdb", program().needs("libstdc++.so.6").calls("a@GLIBCXX_3.4:libstdc++.so.6"))
                .env("LD_LIBRARY_PATH", "/gcc/lib");
        assertThat(alarms(root.analyse("/usr/bin/gdb"))).isEmpty();
    }

    @Test
    void norForAModulesLibraryInASystemTool() {
        root.env("LD_LIBRARY_PATH", "/other/lib").env("LOADEDMODULES", "openssl/3");
        assertThat(alarms(root.analyse("/usr/bin/ssh"))).isEmpty();
    }

    @Test
    void aPackageOfTheUsersThatHidesTheInstalledOne() {
        root = PythonRoots.conda(folder)
                .env("HOME", "/home/u")
                .text(USER_SITE + "/num/__init__.py", "from ._core import dot")
                .put(USER_SITE + "/num/_core" + TAG, module());
        Finding working = onlyAlarm(root.job(IMPORT), "warning shadowed");
        assertThat(text(working)).contains(USER_SITE + "/num comes before " + SITE + "num");
        assertThat(verified(working)).containsExactly("export PYTHONNOUSERSITE=1");

        root.put(USER_SITE + "/num/_core" + TAG, module("libopenblas.so.0").calls("dgemm"));
        Finding failing = onlyAlarm(root.job(IMPORT), "error not-found");
        assertThat(failing.message()).contains(USER_SITE);
        assertThat(text(failing)).contains("takes num from " + USER_SITE + ", before " + SITE + "num");
        assertThat(failing.fixes().get(0))
                .matches(Fix::verified)
                .extracting(Fix::command)
                .isEqualTo("export PYTHONNOUSERSITE=1");
    }

    @Test
    void anotherPythonsPackagesOnItsPath() {
        String other = "/old/lib/python3.9/site-packages";
        root = PythonRoots.conda(folder)
                .env("PYTHONPATH", other)
                .text(other + "/num/__init__.py", "from ._core import dot")
                .put(other + "/num/_core.cpython-39-x86_64-linux-gnu.so", module());
        Finding finding = onlyAlarm(root.job(IMPORT), "error not-found");
        assertThat(finding.message()).endsWith("PYTHONPATH is the cause");
        assertThat(finding.fixes().get(0))
                .matches(Fix::verified)
                .extracting(Fix::command)
                .isEqualTo("unset PYTHONPATH");
    }

    @Test
    void helpersForOtherMachinesAreOneNote() {
        root.put("/opt/prof/bin/prof", program())
                .put(
                        "/opt/prof/target-arm/agent",
                        program()
                                .target(Target.AARCH64)
                                .interpreter(Target.AARCH64.interpreter)
                                .needs("libc.so.6", "libm.so.6"))
                .put(
                        "/opt/prof/lib32/libinject.so",
                        library("libinject.so").target(Target.I386).needs("libc.so.6", "libdl.so.2"))
                .put("/opt/prof/prebuilds/addon.node", Elf.unnamed().needs("libc.musl-x86_64.so.1"));
        assertThat(root.analyse("/opt/prof").findings()).singleElement().satisfies(note -> {
            assertThat(note.severity()).isEqualTo(Severity.NOTE);
            assertThat(note.message()).startsWith("3 files are for other machines");
        });
        assertThat(alarms(root.analyse("/opt/prof/target-arm/agent"))).contains("error not-found");
        assertThat(alarms(root.analyse("/opt/prof/target-arm"))).contains("error not-found");
    }

    @Test
    void anAbsentAuxiliaryIsNotInTheGraph() {
        Analysis analysis = root.put("/opt/lib/libx.so", library("libx.so").auxiliary("visibility=hidden"))
                .analyse("/opt/lib/libx.so");
        assertThat(analysis.findings()).isEmpty();
        assertThat(analysis.graph().nodes()).extracting(Node::label).containsExactly("libx.so");
    }

    @Test
    void ncclBesideInfiniBandWithoutVerbs() {
        root.put(
                        "/opt/lib/libnccl.so.2",
                        library("libnccl.so.2").calls("dlopen").strings("libibverbs.so.1"))
                .put(SYSTEM + "/libdl.so.2", library("libdl.so.2").defines("dlopen"))
                .put(
                        "/opt/bin/train",
                        program().needs("libnccl.so.2", "libdl.so.2").rpath("/opt/lib"));
        assertThat(alarms(root.analyse("/opt/bin/train"))).isEmpty();
        root.text("/proc/modules", "ib_uverbs 1 0 - Live 0x0");
        assertThat(onlyAlarm(root.analyse("/opt/bin/train"), "warning not-found")
                        .message())
                .contains("InfiniBand", "sockets");
        assertThat(alarms(root.env("NCCL_IB_DISABLE", "1").analyse("/opt/bin/train")))
                .isEmpty();
        assertThat(alarms(root.env("NCCL_IB_DISABLE", "0")
                        .library(SYSTEM + "/libibverbs.so.1")
                        .analyse("/opt/bin/train")))
                .isEmpty();
    }

    @Test
    void aTruncatedLibraryUnderAGraphvizPluginCrashesDot() {
        byte[] whole = library("libglib.so.0").defines("g_free").bytes();
        root.library("/gv/lib/libgvc.so.6")
                .text("/gv/lib/graphviz/config6", "")
                .library("/gv/lib/graphviz/libgvplugin_pango.so.6", "libglib.so.0")
                .put("/gv/lib/libglib.so.0", whole)
                .put("/gv/bin/dot", program().needs("libgvc.so.6").rpath("/gv/lib"));
        assertThat(alarms(root.analyse("/gv/bin/dot"))).isEmpty();
        root.put("/gv/lib/libglib.so.0", Arrays.copyOf(whole, whole.length / 2));
        assertThat(alarms(root.analyse("/gv/bin/dot"))).containsExactly("error bad-file");
    }
}
