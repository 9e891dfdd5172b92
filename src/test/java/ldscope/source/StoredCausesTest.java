package ldscope.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.sysroot.Progress;
import ldscope.testing.Checksums;
import ldscope.testing.Elf;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import ldscope.trace.Log;
import ldscope.trace.LogReader;
import ldscope.trace.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Causes that take more than the files: a package's record in a snapshot, or how a run ended. */
class StoredCausesTest {
    @TempDir
    Path folder;

    private static List<String> alarms(Source source) {
        return Analysis.run(source, Scenario.AS_IS, Progress.NONE).findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> finding.cause().id() + " "
                        + finding.fixes().stream().map(Fix::command).findFirst().orElse(""))
                .toList();
    }

    @Test
    void bothKindsOfSnapshotShowAFileOfAnotherSize() throws Exception {
        String module = "num/_core" + PythonRoots.TAG;
        Root root = PythonRoots.conda(folder.resolve("root"))
                .put(
                        "/env/bin/app",
                        Elf.program().needs("libcore.so.1").calls("fresh").rpath("/env/lib"))
                .put("/env/lib/libcore.so.1", Elf.library("libcore.so.1").defines("fresh"));
        Checksums.conda(root, "/env", "core-2.0", "bin/app", "lib/libcore.so.1");
        Checksums.wheel(root, "/env/lib/python3.12/site-packages", "num-2.1", "uv", "num/__init__.py", module);
        root.put(
                        "/env/lib/libcore.so.1",
                        Elf.library("libcore.so.1").defines("stale").strings("x".repeat(5000)))
                .put(
                        PythonRoots.SITE + module,
                        PythonRoots.module("libcblas.so.3").calls("cblas_other").strings("x".repeat(5000)));
        List<String> live = alarms(root.open("/env"));
        assertThat(live)
                .containsExactlyInAnyOrder(
                        "overwritten-file conda install -p /env -c forge --force-reinstall core=2.0",
                        "overwritten-file uv pip install --python /env/bin/python --force-reinstall --no-deps num==2.1");
        for (Path snapshot : Fixtures.bothSnapshots(root.folder, "/env", folder)) {
            assertThat(alarms(Sources.open(Optional.empty(), List.of(snapshot.toString()), Progress.NONE)))
                    .isEqualTo(live);
        }
    }

    @Test
    void aModulesCopyLeadsOnceARunHasFailed() throws IOException {
        Root root = new Root(folder)
                .put(
                        Root.SYSTEM + "/libcrypto.so.3",
                        Elf.library("libcrypto.so.3").defines("init"))
                .put(
                        "/apps/ssl/lib/libcrypto.so.3",
                        Elf.library("libcrypto.so.3").defines("init", "more"))
                .put("/usr/bin/ssh", Elf.program().needs("libcrypto.so.3").calls("init"));
        List<Log> logs = LogReader.logsIn(new StringReader("""
                1:\tfile=libcrypto.so.3 [0];  needed by /usr/bin/ssh [0]
                1:\t search path=/apps/ssl/lib\t\t(LD_LIBRARY_PATH)
                1:\t  trying file=/apps/ssl/lib/libcrypto.so.3
                1:\tfile=libcrypto.so.3 [0];  generating link map
                1:\tcalling init: /apps/ssl/lib/libcrypto.so.3
                """));
        IntFunction<List<String>> ending = status -> alarms(root.open("/")
                .withPaths(List.of())
                .with(Optional.of(new Recording(Recording.Origin.RUN, "/usr/bin/ssh", status, logs, List.of()))));
        assertThat(ending.apply(0)).isEmpty();
        assertThat(ending.apply(1)).first().asString().startsWith("replaced-copy");
    }
}
