package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.PythonRoots.PYTHON;
import static ldscope.testing.PythonRoots.SITE;
import static ldscope.testing.PythonRoots.TAG;
import static ldscope.testing.PythonRoots.module;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.elf.Soname;
import ldscope.sysroot.Progress;
import ldscope.testing.Checksums;
import ldscope.testing.Managers;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedPackagesTest {
    private static final String REINSTALL = "conda install -p /env -c forge --force-reinstall core=2.0";

    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void install() {
        root = new Root(folder)
                .put(
                        "/env/bin/app",
                        program().needs("libcore.so.1").calls("fresh").rpath("/env/lib"))
                .put("/env/lib/libcore.so.1", library("libcore.so.1").defines("fresh"));
        Checksums.conda(root, "/env", "app-1.0", "bin/app");
        Checksums.conda(root, "/env", "core-2.0", "lib/libcore.so.1");
    }

    private Analysis verify(String path) {
        return Analysis.run(
                root.open(path),
                Scenario.AS_IS.but().with(Scenario.Extra.VERIFY, true).build(),
                Progress.NONE);
    }

    private static List<String> commands(Finding finding) {
        return finding.fixes().stream().map(Fix::command).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stale", "a_much_longer_name_than_before"})
    void anOverwrittenFileIsTheCauseOfWhatItLacks(String symbol) {
        root.put("/env/lib/libcore.so.1", library("libcore.so.1").defines(symbol));
        Finding finding = onlyAlarm(root.analyse("/env"), "error changed-file");
        assertThat(finding.message())
                .isEqualTo("libcore.so.1 is not the file that the package core installed, so fresh is undefined");
        assertThat(commands(finding)).containsExactly(REINSTALL);
    }

    @Test
    void aPatternThatSetsAsideItsHarmTakesTheChangedFileToo() {
        root.put("/env/lib/libcore.so.1", library("libcore.so.1").defines("stale"));
        Function<String, List<Finding>> ignoring = pattern -> Analysis.run(
                        root.open("/env"),
                        Scenario.AS_IS.but().ignored(List.of(pattern)).build(),
                        Progress.NONE)
                .ignored();
        assertThat(ignoring.apply("undefined-symbol")).extracting(Finding::kind).containsExactly(Kind.CHANGED_FILE);
        assertThat(ignoring.apply("undefined-symbol:other")).isEmpty();
    }

    @Test
    void andOfWhatItNeeds() {
        root.put(
                "/env/lib/libcore.so.1",
                library("libcore.so.1").defines("fresh").needs("libold.so.1"));
        assertThat(onlyAlarm(root.analyse("/env/bin/app"), "error changed-file").message())
                .endsWith("so libold.so.1 is not found");
    }

    @Test
    void aProgramThatLostItsSearchPathIsChanged() {
        root.put("/env/bin/app", program().needs("libcore.so.1").calls("fresh"));
        assertThat(commands(onlyAlarm(root.analyse("/env/bin/app"), "error changed-file")))
                .singleElement()
                .asString()
                .endsWith("app=1.0");
    }

    @Test
    void aChangeThatHarmsNothingShowsOnlyWhenAllIsVerified() {
        assertThat(verify("/env").findings()).extracting(Finding::kind).doesNotContain(Kind.CHANGED_FILE);
        root.put("/env/lib/libcore.so.1", library("libcore.so.1").defines("fresh", "patched"));
        assertThat(alarms(root.analyse("/env"))).isEmpty();
        assertThat(onlyAlarm(verify("/env"), "warning changed-file").programs()).containsExactly("/env/bin/app");
    }

    @Test
    void aFileWithThePrefixInItIsComparedBySizeAlone() {
        root.put(
                "/env/lib/libcore.so.1",
                library("libcore.so.1").defines("fresh").strings("/old/share"));
        Checksums.conda(root, "/env", "core-2.0", "lib/libcore.so.1*");
        root.put(
                "/env/lib/libcore.so.1",
                library("libcore.so.1").defines("fresh").strings("/env/share"));
        assertThat(alarms(verify("/env"))).isEmpty();
        assertThat(text(Findings.of(verify("/env"), Kind.UNKNOWN).get(0))).contains("by size alone: 1 file");
    }

    @Test
    void verifyingWhatNoPackageRecordsIsNoCleanBill() {
        root.put("/opt/tool", program());
        assertThat(onlyAlarm(verify("/opt/tool"), "warning unknown").cause()).isEqualTo(Cause.NOT_VERIFIED);
        assertThat(Verdict.of(verify("/opt/tool")).headline()).isEqualTo("No file could be verified");
        assertThat(Verdict.isWithheld(verify("/opt/tool"))).isTrue();
    }

    @Test
    void theLastOfTwoPackagesThatListAFileHasRightlyOverwrittenIt() {
        root.put("/env/lib/libcore.so.1", library("libcore.so.1").defines("fresh", "tuned"));
        Checksums.conda(root, "/env", "tuned-1.0", "lib/libcore.so.1");
        assertThat(alarms(verify("/env"))).isEmpty();
    }

    @Test
    void aChangedFileIsNotBlamedForWhatAVariableDoes() {
        root.put("/env/bin/app", program().needs("libcore.so.1").calls("fresh").runpath("/env/lib:/site/lib"))
                .put("/old/lib/libcore.so.1", library("libcore.so.1").defines("stale"))
                .env("LD_LIBRARY_PATH", "/old/lib");
        assertThat(onlyAlarm(root.analyse("/env/bin/app"), "error undefined-symbol")
                        .message())
                .endsWith("; LD_LIBRARY_PATH is the cause");
    }

    @Test
    void norIsOneOfAnInstallThatWasStrippedAsAWhole() {
        List<String> names = List.of("liba.so.1", "libb.so.1", "libd.so.1");
        for (String name : names) {
            root.library("/env/lib/" + name);
            Checksums.conda(root, "/env", Soname.stem(name) + "-1.0", "lib/" + name);
            root.put("/env/lib/" + name, library(name));
        }
        root.put(
                "/env/lib/libcore.so.1",
                library("libcore.so.1").defines("fresh").needs("liba.so.1", "libb.so.1", "libd.so.1", "libsite.so.1"));
        assertThat(alarms(root.analyse("/env/bin/app"))).containsExactly("error not-found");
    }

    @ParameterizedTest
    @CsvSource({
        "/env, stale, error",
        "/env/bin/app, stale, error",
        "/env, fresh, warning",
        "/env/bin/app, fresh, warning"
    })
    void aDeletedFileIsTheCauseOfWhatItsStandInDoes(String path, String defined, String severity) {
        root.delete("/env/lib/libcore.so.1")
                .put(SYSTEM + "/libcore.so.1", library("libcore.so.1").defines(defined));
        Finding finding = onlyAlarm(root.analyse(path), severity + " gone-file");
        assertThat(finding.message()).startsWith("libcore.so.1 of the package core 2.0 is gone, so another copy loads");
        assertThat(commands(finding)).containsExactly(REINSTALL);
    }

    @Test
    void aDeletedFileIsKnownThoughItsPackageHasAnotherName() {
        root.library("/env/lib/libsz.so.2")
                .put("/env/bin/zip", program().needs("libsz.so.2").rpath("/env/lib"));
        Checksums.conda(root, "/env", "libaec-1.1", "lib/libsz.so.2");
        Finding finding = onlyAlarm(root.delete("/env/lib/libsz.so.2").analyse("/env/bin/zip"), "error not-found");
        assertThat(finding.cause()).isEqualTo(Cause.DELETED_FILE);
        assertThat(commands(finding).get(0)).endsWith("libaec=1.1");
    }

    @Test
    void aGpuPluginStaysOptionalWhenItsHostIsGone() {
        root.put("/opt/net/bin/info", program().needs("libucs.so.0"))
                .put(
                        "/opt/net/lib/ucx/libucm_cuda.so.0",
                        library("libucm_cuda.so.0").needs("libcudart.so.13"));

        assertThat(onlyAlarm(root.analyse("/opt/net"), "error not-found").subject())
                .isEqualTo("libucs.so.0");
    }

    @Test
    void aNewFaultDoesNotPromoteWhatAModuleAlwaysLacked() {
        root = PythonRoots.conda(folder).put(SITE + "num/_fft" + TAG, module("libcblas.so.3", "libtbb.so.12"));
        Checksums.conda(root, "/env", "libcblas-3.9", "lib/libcblas.so.3");
        assertThat(alarms(root.job(PYTHON + " -c 'import num'"))).isEmpty();
        root.delete("/env/lib/libcblas.so.3");
        assertThat(onlyAlarm(root.job(PYTHON + " -c 'import num'"), "error not-found")
                        .subject())
                .isEqualTo("libcblas.so.3");
    }

    @Test
    void dpkgsSumsCountAndItsDiversionsAreFollowed() throws IOException {
        root.put("/usr/bin/tool", program().needs("libgl.so.1").calls("draw"))
                .put(SYSTEM + "/libgl.so.1", library("libgl.so.1").defines("draw"));
        Managers.dpkg(root, "libgl1", "1.0-1", "Architecture: amd64", SYSTEM + "/libgl.so.1");
        root.text("/var/lib/dpkg/info/libgl1.md5sums", Checksums.sums(root, SYSTEM + "/libgl.so.1"));
        Files.copy(root.at(SYSTEM + "/libgl.so.1"), root.at("/usr/lib/libgl.distrib"));
        root.put(SYSTEM + "/libgl.so.1", library("libgl.so.1").defines("other"));
        assertThat(commands(onlyAlarm(root.analyse("/usr/bin/tool"), "error changed-file")))
                .containsExactly("sudo apt-get install --reinstall libgl1");

        Managers.dpkg(root, "vendor-gl", "2.0-1", "Architecture: amd64", SYSTEM + "/libgl.so.1");
        root.text("/var/lib/dpkg/diversions", SYSTEM + "/libgl.so.1", "/usr/lib/libgl.distrib", "vendor-gl");
        Analysis diverted = root.analyse("/usr/bin/tool");
        assertThat(alarms(diverted)).containsExactly("error undefined-symbol");
        assertThat(Stream.of(SYSTEM + "/libgl.so.1", "/usr/lib/libgl.distrib")
                        .map(path -> diverted.owners().of(path).orElseThrow().name()))
                .containsExactly("vendor-gl", "libgl1");
    }

    @Test
    void aWheelsRecordCounts() {
        root = PythonRoots.conda(folder);
        Checksums.wheel(root, SITE.substring(0, SITE.length() - 1), "num-2.1", "pip", "num/_core" + TAG);
        root.put(SITE + "num/_core" + TAG, module("libcblas.so.4").calls("cblas_dgemm"));
        assertThat(commands(onlyAlarm(root.job(PYTHON + " -c 'import num'"), "error changed-file")))
                .containsExactly("/env/bin/python -m pip install --force-reinstall --no-deps num==2.1");
    }
}
