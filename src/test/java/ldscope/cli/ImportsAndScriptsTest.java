package ldscope.cli;

import static ldscope.testing.PythonRoots.PYTHON;
import static ldscope.testing.PythonRoots.SITE;
import static ldscope.testing.PythonRoots.TAG;
import static ldscope.testing.PythonRoots.module;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.testing.Elf;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What people type: {@code --import}, a script, a bare name. */
class ImportsAndScriptsTest {
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) {
        root = PythonRoots.withTorch(PythonRoots.conda(folder));
    }

    private Invocation check(String... words) {
        return Invocation.of(Stream.concat(
                        Stream.of("check", "--root", root.folder.toString(), "--env", "PATH=/env/bin"),
                        Stream.of(words))
                .toArray());
    }

    private List<String> opened(String... words) {
        String json = check(Stream.concat(Stream.of(words), Stream.of("--format=json"))
                        .toArray(String[]::new))
                .out();
        int start = json.indexOf("\"opened\"");
        String opened = json.substring(start, json.indexOf(']', start));
        return Pattern.compile("\"path\": \".*/(\\w+)")
                .matcher(opened)
                .results()
                .map(path -> path.group(1))
                .toList();
    }

    @Test
    void packagesAreOpenedInOrderInOneProcess() {
        assertThat(opened(PYTHON, "--import", "torch, num"))
                .containsExactly("_C", "libc10", "_core", "libcblas", "_fft");
        assertThat(opened("python", "--import", "num._core", "--import", "torch"))
                .containsExactly("_core", "libcblas", "_C", "libc10");
    }

    @Test
    void aPackageBringsThoseThatItImports() {
        root.text(SITE + "pure/__init__.py", "from .base import Model")
                .text(SITE + "pure/base.py", "import os, torch as t");
        assertThat(opened(PYTHON, "--import", "pure")).containsExactly("_C", "libc10");
    }

    @Test
    void aModuleInNoPackageDependsOnTheOrder() {
        root.put(SITE + "ops" + TAG, module("libc10.so"));
        assertThat(check(PYTHON, "--import", "torch,ops").status()).isZero();
        assertThat(check(PYTHON, "--import", "ops,torch").out())
                .contains("ops will not import", "error [not-found] libc10.so");
    }

    @Test
    void anImportFailsOnlyForAModuleThatItsPackageNeeds() {
        root.put(SITE + "num/tbbpool" + TAG, module("libtbb.so.12"));
        assertThat(check(PYTHON, "--import", "num").status()).isZero();
        assertThat(check(PYTHON, "--import", "num.tbbpool").status()).isOne();
        root.delete("/env/lib/libcblas.so.3");
        assertThat(check(PYTHON, "--import", "num").status()).isOne();
    }

    @Test
    void ofSeveralVariantsOneThatLoadsIsTaken() {
        root.text(SITE + "mpi/__init__.py")
                .put(SITE + "mpi/MPI.mpich" + TAG, module("libmpi.so.12"))
                .put(SITE + "mpi/MPI.openmpi" + TAG, module("libmpi.so.40"))
                .library("/env/lib/libmpi.so.40");
        assertThat(opened(PYTHON, "--import", "mpi.MPI")).containsExactly("MPI", "libmpi");
    }

    @Test
    void aNameThatDoesNotExistIsRefused() {
        assertThat(check(PYTHON, "--import", "sys,os.path").status()).isZero();
        for (String name : List.of("nmu", "num.nothing", "scikit-learn")) {
            assertThat(check(PYTHON, "--import", name))
                    .matches(run -> run.status() == 2 && run.err().contains(name));
        }
        root.put("/opt/app", Elf.program());
        assertThat(check("/opt/app", "--import", "num").err()).contains("no Python or R is examined");
    }

    @Test
    void aVirtualEnvironmentSeesItsBaseOnlyIfItSaysSo() {
        root.link("/venv/bin/python", "/env/bin/python3.12")
                .text("/venv/lib/python3.12/site-packages/mine.pth", "/src")
                .text("/src/mine.py");
        root.text("/venv/pyvenv.cfg", "include-system-site-packages = false");
        assertThat(check("/venv", "--import", "mine").status()).isZero();
        assertThat(check("/venv", "--import", "num").status()).isEqualTo(2);
        root.text("/venv/pyvenv.cfg", "include-system-site-packages = true");
        assertThat(check("/venv", "--import", "num").status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aScriptsImportsAreThoseThatAlwaysRun(String end) {
        root.text("/work/helper.py", "from num \\" + end + "  import _core")
                .text(
                        "/work/app.py",
                        String.join(
                                end,
                                "\ufeffimport helper",
                                "\"\"\"",
                                "import prose",
                                "\"\"\"",
                                "try:",
                                "    import absent",
                                "except ImportError: pass",
                                "import torch  # last"));
        assertThat(opened("/work/app.py")).containsExactly("_core", "libcblas", "_C", "libc10");
        assertThat(check("/work/app.py").status()).isZero();
    }

    @Test
    void aScriptThatImportsWhatIsNotInstalledFails() {
        root.text("/env/bin/train", "#!/usr/bin/env python3", "import jax.numpy");
        assertThat(check("train"))
                .matches(run -> run.status() == 1)
                .extracting(Invocation::out)
                .asString()
                .contains("jax will not import", "train imports it");
    }

    @Test
    void aScriptWhoseInterpreterIsGoneFails() {
        root.text("/env/bin/pip", "#!/old/bin/python");
        assertThat(check("pip"))
                .matches(run -> run.status() == 1)
                .extracting(Invocation::out)
                .asString()
                .contains("pip's interpreter /old/bin/python is not found");
        assertThat(check("pip", "--import", "num").status()).isOne();
    }

    @Test
    void aShellWrapperIsFollowed() {
        root.put("/bin/sh", Elf.program()).text("/env/bin/solve", "#!/bin/sh", "exec solver");
        assertThat(check("solve").out()).contains("solve fails at line 2", "solver is not on PATH");
    }
}
