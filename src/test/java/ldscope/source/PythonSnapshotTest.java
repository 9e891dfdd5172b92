package ldscope.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static ldscope.source.Fixtures.open;
import static ldscope.testing.PythonRoots.PYTHON;
import static ldscope.testing.PythonRoots.SITE;
import static ldscope.testing.PythonRoots.TAG;
import static ldscope.testing.PythonRoots.module;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.Scenario;
import ldscope.analysis.Workload;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Sysroot;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot of a module, a script or a Python answers as the files do, whoever takes it. */
class PythonSnapshotTest {
    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void install() {
        root = PythonRoots.withTorch(PythonRoots.conda(folder.resolve("root")))
                .put(SITE + "vision/_C" + TAG, module("libc10.so", "libgone.so"))
                .text(SITE + "vision/__init__.py", "from . import _C")
                .text("/venv/pyvenv.cfg", "home = /env/bin")
                .link("/venv/bin/python", "/env/bin/python3.12")
                .text("/venv/lib/python3.12/site-packages/mine.pth", "/src")
                .text("/src/mine/__init__.py", "import num")
                .text("/src/notes/diary.py", "import torch")
                .text("/work/app.py", "#!/venv/bin/python", "import helper", "password = 'hunter2'", "import jax")
                .text("/work/helper.py", "import mine")
                .link("/usr/bin/python3", PYTHON)
                .put("/build/fast" + TAG, module("libcblas.so.3"))
                .text("/work/plain.py", "import torch");
    }

    @ParameterizedTest
    @CsvSource({
        "/env,",
        "/venv,mine",
        PYTHON + ",'torch,vision'",
        "python3,num",
        "/work/app.py,",
        "/work/plain.py,",
        SITE + "vision/_C" + TAG + ",",
        "/build/fast" + TAG + ","
    })
    void bothGiveTheSameAnswer(String path, String imports) throws Exception {
        Scenario scenario = Scenario.AS_IS
                .but()
                .workload(new Workload(imports == null ? List.of() : Workload.importing(imports)))
                .build();
        String answer = ContractTest.answer(root.open(path), scenario);
        assertThat(answer).contains(TAG);
        for (Path snapshot : Fixtures.bothSnapshots(root.folder, path, folder)) {
            assertThat(ContractTest.answer(open(snapshot), scenario))
                    .as(snapshot.toString())
                    .isEqualTo(answer);
        }
    }

    @Test
    void ofAScriptOnlyTheFirstLineAndTheImportsAreKept() throws Exception {
        for (Path snapshot : Fixtures.bothSnapshots(root.folder, "/work/app.py", folder)) {
            Sysroot kept = open(snapshot).sysroot();
            assertThat(new String(kept.file("/work/app.py").orElseThrow().bytes(), UTF_8).split("\0+"))
                    .containsExactly("#!/venv/bin/python", "import helper", "import jax");
            assertThat(kept.lookup("/src/notes/diary.py")).isInstanceOf(Lookup.Unknown.class);
        }
    }
}
