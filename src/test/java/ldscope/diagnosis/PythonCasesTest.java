package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.testing.PythonRoots.PYTHON;
import static ldscope.testing.PythonRoots.SITE;
import static ldscope.testing.PythonRoots.TAG;
import static ldscope.testing.PythonRoots.module;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.analysis.Workload;
import ldscope.catalogue.Knowledge;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A scan opens each extension module in the Python that would import it. */
class PythonCasesTest {
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) {
        root = PythonRoots.conda(folder);
    }

    private static String headline(Analysis analysis) {
        return Verdict.of(analysis).headline();
    }

    @Test
    void theInterpreterSuppliesItsSymbolsAndItsRpath() {
        Analysis analysis = root.analyse("/env");
        assertThat(analysis.findings()).isEmpty();
        assertThat(headline(analysis)).isEqualTo("python3.12 and 2 Python modules are loadable");
    }

    @Test
    void aLibraryThatLacksWhatAModuleNeedsIsAnError() {
        Analysis analysis = root.library("/env/lib/libcblas.so.3").analyse("/env");
        assertThat(onlyAlarm(analysis, "error undefined-symbol").message())
                .startsWith("libcblas.so.3 lacks cblas_dgemm");
        assertThat(headline(analysis)).isEqualTo("num._core will not import");
    }

    @Test
    void aLibraryThatStandsInForAnotherGoesByTheNameThatWasAskedFor() {
        Finding finding = onlyAlarm(
                root.put("/env/lib/libcblas.so.3", Elf.library("libz.so.1")).analyse("/env"), "error undefined-symbol");
        assertThat(text(finding))
                .contains("libcblas.so.3 lacks cblas_dgemm", "Put a real libcblas.so.3 at /env/lib/libcblas.so.3");
    }

    @Test
    void aPreloadIsUndoneThoughAStrayLibraryLeanedOnIt() {
        root.put("/old/libcblas.so.3", Elf.library("libcblas.so.3").defines("lent"))
                .put("/env/lib/libstray.so", Elf.library("libstray.so").calls("lent", "of_its_host"))
                .env("LD_PRELOAD", "/old/libcblas.so.3");
        assertThat(Findings.verified(onlyAlarm(root.analyse("/env"), "error undefined-symbol")))
                .first()
                .asString()
                .contains("unset LD_PRELOAD");
    }

    @Test
    void theNamesThatLedToOneLostFileAreOneFinding() {
        root.put(SITE + "num/_fft" + TAG, module("liblapack.so.3"))
                .delete("/env/lib/libcblas.so.3")
                .link("/env/lib/libcblas.so.3", "libopenblas.so.0")
                .link("/env/lib/liblapack.so.3", "libopenblas.so.0")
                .text("/env/conda-meta/libopenblas-1-0.json", record("libopenblas", "lib/libopenblas.so.0"))
                .text("/env/conda-meta/libcblas-1-0.json", record("libcblas", "lib/libcblas.so.3"))
                .text("/env/conda-meta/liblapack-1-0.json", record("liblapack", "lib/liblapack.so.3"));
        assertThat(text(onlyAlarm(root.analyse("/env"), "error not-found")))
                .contains("libcblas.so.3 and liblapack.so.3 are not found", "Reinstall libopenblas");
    }

    private static String record(String name, String file) {
        return "{\"name\": \"%s\", \"version\": \"1\", \"files\": [\"%s\"]}".formatted(name, file);
    }

    @Test
    void aLibraryThatNobodyInstalledIsAWarningIfThePackageImportsTheModule() {
        Analysis analysis = root.delete("/env/lib/libcblas.so.3").analyse("/env");
        assertThat(onlyAlarm(analysis, "warning not-found").subject()).isEqualTo("libcblas.so.3");
        assertThat(headline(analysis)).isEqualTo("num._core will not import");
    }

    @Test
    void andOnlyANoteIfThePackageDoesWithoutIt() {
        Analysis analysis =
                root.put(SITE + "num/tbbpool" + TAG, module("libtbb.so.12")).analyse("/env");
        assertThat(alarms(analysis)).isEmpty();
        assertThat(Findings.of(analysis, Kind.NOT_FOUND))
                .extracting(Finding::subject)
                .containsExactly("libtbb.so.12");
        assertThat(headline(analysis)).isEqualTo("python3.12 and 2 of 3 Python modules are loadable");
    }

    @Test
    void eachModuleIsOpenedOnItsOwn() {
        root.put(SITE + "a/_a" + TAG, module("libx.so").runpath("/opt/a").calls("x1"))
                .put("/opt/a/libx.so", Elf.library("libx.so").defines("x1"))
                .put(SITE + "b/_b" + TAG, module("libx.so").runpath("/opt/b").calls("x2"))
                .put("/opt/b/libx.so", Elf.library("libx.so").defines("x2"));
        assertThat(alarms(root.analyse("/env"))).isEmpty();
    }

    @Test
    void whatAnotherPackageShipsAndLoadsFirstIsThere() {
        String vision = SITE + "vision/_C.so";
        PythonRoots.withTorch(root)
                .text(SITE + "vision/__init__.py")
                .put(vision, Elf.unnamed().needs("libc10.so").calls("aoti_shape"))
                .put(SITE + "bridge/_bridge" + TAG, module().calls("aoti_shape"));
        for (Analysis analysis : List.of(
                root.analyse("/env"), root.analyse(vision), root.dlopen(vision).analyse(PYTHON))) {
            assertThat(analysis.programs()).extracting(Program::status).containsOnly(Status.OK);
        }
    }

    @Test
    void butNotWhatNothingLoads() {
        root.library(SITE + "other/libside.so").put(SITE + "mine/_mine" + TAG, module("libside.so"));
        assertThat(text(onlyAlarm(root.analyse("/env"), "warning not-found"))).contains("off the search path");
    }

    @Test
    void aFunctionOfTheOtherStringAbiIsNamed() {
        PythonRoots.withTorch(root)
                .put(SITE + "flash" + TAG, module("libc10.so").calls("_ZN3c104warnESs"));
        assertThat(text(onlyAlarm(root.analyse("/env"), "error undefined-symbol")))
                .contains(
                        "c10::warn(std::string)",
                        "other C++ string ABI: c10::warn(std::__cxx11::string)",
                        "-D_GLIBCXX_USE_CXX11_ABI=1",
                        "undefined symbol: _ZN3c104warnESs");
    }

    @Test
    void theEnvironmentsOldLibstdcxxIsOvercomeByAPreload() {
        root.put("/env/lib/libstdc++.so.6", Elf.library("libstdc++.so.6").defines("old@@GLIBCXX_3.4.28"))
                .put(
                        Root.SYSTEM + "/libstdc++.so.6",
                        Elf.library("libstdc++.so.6").defines("old@@GLIBCXX_3.4.28", "now@@GLIBCXX_3.4.29"))
                .put(SITE + "sfm/_sfm" + TAG, module("libstdc++.so.6").calls("now@GLIBCXX_3.4.29:libstdc++.so.6"));
        assertThat(Findings.verified(onlyAlarm(root.analyse("/env"), "error missing-version")))
                .first()
                .asString()
                .contains("LD_PRELOAD=" + Root.SYSTEM + "/libstdc++.so.6");
    }

    @Test
    void aFixForOneModuleIsNotVerifiedWhileItsPackageStillFails() {
        root.library("/env/lib/libcblas.so.3")
                .put("/other/lib/libcblas.so.3", Elf.library("libcblas.so.3").defines("cblas_dgemm"))
                .put(SITE + "num/_fft" + TAG, module().calls("PyFuture_Call"));
        Finding finding = root.analyse("/env", "/other").findings().stream()
                .filter(one -> one.subject().equals("cblas_dgemm"))
                .findFirst()
                .orElseThrow();
        assertThat(finding.fixes())
                .extracting(Fix::check)
                .contains(Fix.Check.PARTIAL)
                .doesNotContain(Fix.Check.VERIFIED);
    }

    /** Only a GPU library is taken to be opened by its path, from a wheel that has no modules. */
    @Test
    void aSitesToolkitCountsForImports() {
        root.library(SITE + "sitegpu/lib/libsitegpu.so.1").put(SITE + "num/_fft" + TAG, module("libsitegpu.so.1"));
        Knowledge site = Knowledge.BUILT_IN.with("site.ini", List.of("[toolkit ours]", "libraries = libsitegpu"));

        assertThat(root.analyse("/env").graph().node("libsitegpu.so.1")).isPresent();
        assertThat(Analysis.run(root.open("/env"), Scenario.under(site), Progress.NONE)
                        .graph()
                        .node("libsitegpu.so.1"))
                .isEmpty();
    }

    @Test
    void aTruncatedModuleIsAnError() throws IOException {
        String core = SITE + "num/_core" + TAG;
        byte[] whole = Files.readAllBytes(root.at(core));
        Analysis analysis =
                root.put(core, Arrays.copyOf(whole, whole.length / 2)).analyse("/env");
        assertThat(alarms(analysis)).containsExactly("error bad-file");
        assertThat(headline(analysis)).isEqualTo("num._core will not import");
    }

    private void installWheel(String... files) {
        root.text(
                SITE + "num-1.0.dist-info/RECORD",
                Stream.of(files).map(file -> file + ",,").toArray(String[]::new));
    }

    @Test
    void aLibraryThatAnInstalledPackageHasLostIsAnError() {
        installWheel("num/_core" + TAG, "num/_fft" + TAG, "num.libs/libcblas.so.3");
        assertThat(text(onlyAlarm(root.delete("/env/lib/libcblas.so.3").analyse("/env"), "error not-found")))
                .contains("Reinstall num");
    }

    @Test
    void soIsAModuleThatItHasLost() {
        installWheel("num/_core" + TAG, "num/_fft" + TAG);
        root.delete(SITE + "num/_core" + TAG);
        Scenario importing = Scenario.AS_IS
                .but()
                .workload(new Workload(Workload.importing("num")))
                .build();
        for (Analysis analysis :
                List.of(root.analyse("/env"), Analysis.run(root.open(PYTHON), importing, Progress.NONE))) {
            assertThat(alarms(analysis)).containsExactly("error gone-file");
            assertThat(headline(analysis)).isEqualTo("num._core will not import");
        }
    }

    @Test
    void ofTwoLibrariesWithOneVersionNameTheRightOneIsBlamed() {
        root.put("/env/lib/libcrypto.so.3", Elf.library("libcrypto.so.3").defines("BIO_new@@OPENSSL_3"))
                .put("/env/lib/libssl.so.3", Elf.library("libssl.so.3").defines("SSL_new@@OPENSSL_3"))
                .put(
                        SITE + "_tls" + TAG,
                        module("libcrypto.so.3", "libssl.so.3")
                                .calls("BIO_new@OPENSSL_3:libcrypto.so.3", "SSL_read@OPENSSL_3:libssl.so.3"));
        assertThat(onlyAlarm(root.analyse("/env"), "error undefined-symbol").message())
                .startsWith("libssl.so.3 lacks SSL_read");
    }

    @Test
    void aModuleForAnotherReleaseIsPassedOver() {
        root.put(SITE + "num/_fft" + TAG.replace("312", "311"), module());
        assertThat(alarms(root.analyse("/env"))).isEmpty();
        root.delete(SITE + "num/_core" + TAG).put(SITE + "num/_core" + TAG.replace("312", "311"), module());
        assertThat(onlyAlarm(root.analyse("/env"), "warning not-found").message())
                .startsWith("num is built for Python 3.11");
    }

    @Test
    void aScanTriesTheCopyThatComesFirstOnPythonPath() {
        root.text("/old/num/__init__.py", "from . import _core")
                .put("/old/num/_core.cpython-311-x86_64-linux-gnu.so", module())
                .env("PYTHONPATH", "/old");
        assertThat(onlyAlarm(root.analyse("/env"), "error not-found").message())
                .startsWith("num is built for Python 3.11");
    }

    @Test
    void aVirtualEnvironmentRunsOnItsBaseForAsLongAsThatIsThere() {
        root.text("/venv/pyvenv.cfg", "home = /env/bin", "include-system-site-packages = false")
                .link("/venv/bin/python", "/env/bin/python3.12")
                .put("/venv/lib/python3.12/site-packages/fast" + TAG, module("libcblas.so.3"));
        assertThat(headline(root.analyse("/venv"))).isEqualTo("python3.12 and 1 Python module are loadable");
        assertThat(root.delete("/env/bin/python3.12")
                        .analyse("/venv")
                        .findings()
                        .get(0)
                        .message())
                .endsWith("its bin/python leads to no file");
    }

    @Test
    void debiansPackagesBelongToTheSystemsPython() {
        String module = "/usr/lib/python3/dist-packages/apt_pkg" + TAG;
        root.put("/usr/bin/python3.12", Elf.program().defines("PyModule_Create"))
                .link("/usr/bin/python3", "python3.12")
                .put(module, module());
        assertThat(root.start(module).image().startedAs()).isEqualTo("/usr/bin/python3");
        assertThat(root.start(module).status()).isEqualTo(Status.OK);
    }

    @Test
    void aModuleInABuildFolderGoesToThePythonOnPath() {
        root.put("/work/fast" + TAG, module("libcblas.so.3")).env("PATH", "/env/bin");
        assertThat(headline(root.analyse("/work/fast" + TAG))).isEqualTo("1 Python module is loadable");
    }

    @Test
    void eachOtherHostIsOneNote() {
        root.put("/opt/tool/bin/daemon", Elf.program().defines("register"));
        for (String name : List.of("a.so", "b.so", "c.so")) {
            root.put("/opt/tool/perl/" + name, Elf.unnamed().calls("Perl_croak"))
                    .put("/opt/tool/providers/" + name, Elf.unnamed().calls("register"));
        }
        assertThat(root.analyse("/opt/tool").findings())
                .extracting(Finding::message)
                .containsExactly(
                        "3 modules take symbols from Perl when opened",
                        "3 modules take symbols from daemon when opened");
    }
}
