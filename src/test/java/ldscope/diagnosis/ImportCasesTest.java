package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.testing.Elf.program;
import static ldscope.testing.PythonRoots.SITE;
import static ldscope.testing.PythonRoots.TAG;
import static ldscope.testing.PythonRoots.module;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.testing.Elf;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports are followed as far as they go, as CPython and R take them. */
class ImportCasesTest {
    private static final String STANDARD = "/env/lib/python3.12/";
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) {
        root = PythonRoots.conda(folder)
                .put(
                        "/env/bin/python3.12",
                        program().rpath("$ORIGIN/../lib").defines("PyModule_Create", "PyInit_posix", "PyInit__csv"))
                .env("PATH", "/env/bin")
                .mkdir("/home")
                .cwd("/home");
    }

    private Analysis run(String... lines) {
        return root.text("/home/app.py", lines).job("python app.py");
    }

    @Test
    void aDottedNameLeadsThroughItsSourcesIntoTheStandardLibrary() {
        root.text(SITE + "pic/__init__.py")
                .text(SITE + "pic/Image.py", "import ctypes")
                .text(STANDARD + "ctypes/__init__.py", "from _ctypes import Union")
                .put(STANDARD + "lib-dynload/_ctypes" + TAG, module("libffi.so.8"));
        assertThat(alarms(run("import pic"))).isEmpty();
        for (String line : List.of("import pic.Image", "from pic import Image", "import os; import pic.Image")) {
            assertThat(onlyAlarm(run(line), "error not-found").subject()).isEqualTo("libffi.so.8");
        }
    }

    @Test
    void aModuleIsBuiltInOnlyIfTheInterpreterHasItsEntryPoint() {
        assertThat(alarms(run("import _csv"))).isEmpty();
        assertThat(onlyAlarm(run("import math"), "error not-found").subject()).isEqualTo("math");
        root.put(STANDARD + "lib-dynload/other" + TAG, module())
                .text(
                        "/env/conda-meta/python-3.12-0.json",
                        "{\"name\": \"python\", \"version\": \"3.12\", \"files\": [\"bin/python3.12\", \"lib/python3.12/lib-dynload/math"
                                + TAG + "\"]}");
        assertThat(text(onlyAlarm(run("import math"), "error gone-file"))).contains("Reinstall python");
    }

    @Test
    void anImportInABlockCountsAsFarAsItIsSureToMatter() {
        root.text(
                        STANDARD + "socket.py",
                        "if WINDOWS:",
                        "    import _winapi",
                        "else:",
                        "    import array",
                        "if __name__ == '__main__':",
                        "    import demo")
                .text(STANDARD + "shutil.py", "try:", "    import _bz2", "except ImportError:", "    pass")
                .put(STANDARD + "lib-dynload/_bz2" + TAG, module("libbz2.so.1"));
        assertThat(onlyAlarm(run("import socket"), "error not-found").subject()).isEqualTo("array");
        assertThat(alarms(run("import shutil"))).isEmpty();
        assertThat(alarms(run("try:", "    import _bz2", "except ImportError:", "    raise SystemExit")))
                .containsExactly("error not-found");
        byte[] whole = Elf.library("libbz2.so.1").bytes();
        root.put("/env/lib/libbz2.so.1", Arrays.copyOf(whole, whole.length / 2));
        assertThat(alarms(run("import shutil"))).containsExactly("error bad-file");
    }

    @Test
    void aSubmoduleLeadsToWhatItImportsOfItsOwnPackageUnderATest() {
        root.text(SITE + "geo/__init__.py")
                .text(
                        SITE + "geo/raster.py",
                        "if __package__:",
                        "    from . import _raster",
                        "else:",
                        "    import _raster")
                .put(SITE + "geo/_raster" + TAG, module("libcblas.so.3").calls("cblas_newer"));
        assertThat(alarms(run("import geo.raster"))).containsExactly("error undefined-symbol");
    }

    @Test
    void aPackageMayKeepItsModuleInAFolderThatNoImportCanName() {
        root.text(SITE + "cv/__init__.py").put(SITE + "cv/python-3.12/cv" + TAG, module("libsz.so.2"));
        assertThat(onlyAlarm(run("import cv"), "error not-found").subject()).isEqualTo("libsz.so.2");
    }

    @Test
    void theTaggedModuleIsTakenThoughAnotherWouldLoad() {
        root.put("/home/m" + TAG, module("libgone.so")).put("/home/m.abi3.so", module());
        assertThat(alarms(run("import m"))).containsExactly("error not-found");
    }

    @Test
    void aChangeOfThePathIsFollowedOrLeavesNoVerdict() {
        root.text("/home/src/mine.py");
        assertThat(alarms(run(
                        "import os, sys",
                        "sys.path.insert(0, os.path.join(os.path.dirname(__file__), 'src'))",
                        "import mine")))
                .isEmpty();
        assertThat(alarms(run("import sys", "sys.path.append(find())", "import mine")))
                .containsExactly("warning unknown");
    }

    @ParameterizedTest
    @CsvSource({
        "python -c 'import here', true",
        "python -P -c 'import here', false",
        "PYTHONSAFEPATH=1 python -c 'import here', false",
        "python -S -c 'import num', false",
        "PYTHONPATH=/home python -I -c 'import here', false",
        "PYTHONPATH=/x: python -P -c 'import here', true",
        "python -m num, false",
        "python < /home/uses.py, true",
        "python < /home/lacks.py, false",
        "echo import nosuch | python -, false",
        "python /home/tool, false",
        "EBPYTHONPREFIXES=/eb python -c 'import added', true",
        "python -c 'import debians', false"
    })
    void thePathIsCPythons(String line, boolean imports) {
        root.text("/home/here.py")
                .text("/home/uses.py", "import here")
                .text("/home/lacks.py", "import nosuch")
                .text("/home/tool/__main__.py", "import nosuch")
                .text("/eb/lib/python3.12/site-packages/added.py")
                .text("/env/lib/python3/dist-packages/debians.py");
        assertThat(alarms(root.job(line))).isEqualTo(imports ? List.of() : List.of("error not-found"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cat app.py | python", "python app.pyz", "python -m pip install new; python -c 'import new'"})
    void codeThatCannotBeReadBeforehandHasNoVerdict(String line) {
        root.text("/home/app.pyz")
                .text(SITE + "pip/__init__.py")
                .text(SITE + "pip/__main__.py")
                .put("/bin/bash", program())
                .text("/home/job.sh", "#!/bin/bash", line);
        assertThat(alarms(root.analyse("/home/job.sh"))).containsExactly("warning unknown");
    }

    @Test
    void anImportInsideAScriptsFunctionIsAWarningIfItIsInstalledAndFails() {
        root.put("/home/late.cpython-312-x86_64-linux-gnu.so", Elf.unnamed().needs("libgone.so"));
        assertThat(alarms(run("def main():", "    import nosuch", "    import late")))
                .containsExactly("warning not-found");
        assertThat(alarms(run("def main():", "    import late", "if __name__ == '__main__':", "    main()")))
                .containsExactly("error not-found");
        assertThat(alarms(run(
                        "def main():", "    try:", "        import late", "    except ImportError:", "        pass")))
                .isEmpty();
    }

    @Test
    void aPackagesCompiledModuleNeedsTheStandardModulesThatCImports() {
        root.text(STANDARD + "contextvars.py")
                .text(SITE + "fast/__init__.py")
                .put(SITE + "fast/core.cpython-312-x86_64-linux-gnu.so", Elf.unnamed());
        for (String name : List.of("math", "_contextvars", "_opcode", "_struct")) {
            root.put(STANDARD + "lib-dynload/" + name + ".cpython-312-x86_64-linux-gnu.so", Elf.unnamed());
        }
        assertThat(onlyAlarm(run("import fast"), "error not-found").message()).contains("_datetime");
        assertThat(alarms(run("import contextvars"))).isEmpty();
    }

    @Test
    void whatAScriptOpensOrStartsByAPlainNameCounts() {
        root.put("/home/libown.so", Elf.unnamed().needs("libgone.so")).put("/home/sim", program());
        assertThat(root.at("/home/sim").toFile().setExecutable(true)).isTrue();
        assertThat(alarms(run("own = CDLL('./libown.so')"))).containsExactly("error not-found");
        assertThat(alarms(run("def go():", "    subprocess.run(['./sim', '-v'])")))
                .containsExactly("warning unknown");
    }

    @Test
    void aSourceMayStandInForACompiledModuleInTheFolderBesideIt() {
        root.text(SITE + "solve/__init__.py")
                .text(SITE + "solve/Core.py")
                .text(SITE + "solve/lib/__init__.py")
                .put(SITE + "solve/lib/Core.abi3.so", Elf.unnamed().needs("libgone.so"));
        assertThat(onlyAlarm(run("import solve.Core"), "error not-found").subject())
                .isEqualTo("libgone.so");
    }

    @Test
    void aCApiFromAnotherReleaseIsAWarningOnceACompiledModuleIsImported() {
        String other = "/old/lib/python3.9/site-packages";
        root.put(SITE + "_fast.abi3.so", Elf.unnamed())
                .text(SITE + "plain.py")
                .text(other + "/numpy/__init__.py")
                .put(other + "/numpy/core.cpython-39-x86_64-linux-gnu.so", Elf.unnamed())
                .env("PYTHONPATH", other);
        assertThat(alarms(run("import _fast"))).singleElement().asString().startsWith("warning");
        assertThat(alarms(run("import plain"))).isEmpty();
    }

    @Test
    void aPyenvShimStartsTheVersionThatIsChosen() {
        root.put("/bin/bash", program())
                .link("/pyenv/versions/3.12.1", "/env")
                .text("/pyenv/version", "3.12.1")
                .text(
                        "/pyenv/shims/python",
                        "#!/bin/bash",
                        "export PYENV_ROOT=/pyenv",
                        "exec /pyenv/libexec/pyenv exec \"${0##*/}\" \"$@\"")
                .text("/home/app.py", "import nosuch");
        assertThat(alarms(root.job("/pyenv/shims/python app.py"))).containsExactly("error not-found");
        assertThat(alarms(root.text("/home/named.py", "#!/pyenv/shims/python", "import nosuch")
                        .analyse("/home/named.py")))
                .containsExactly("error not-found");
        root.text("/home/.python-version", "3.9");
        assertThat(alarms(root.analyse("/home/named.py"))).containsExactly("warning unknown");
    }

    @Test
    void rOpensItsPackagesAfterThoseThatTheyImport() {
        String home = "/env/lib/R";
        root.put(home + "/bin/exec/R", program().defines("Rf_error"))
                .text("/env/bin/R", "#!/bin/sh", "R_HOME_DIR=" + home)
                .put("/env/bin/Rscript", program())
                .text(home + "/library/maps/NAMESPACE", "importFrom(nc, open)")
                .put(
                        home + "/library/nc/libs/nc.so",
                        Elf.unnamed().needs("libnetcdf.so.22").calls("Rf_error"))
                .library(home + "/lib/libnetcdf.so.22");
        assertThat(Verdict.of(root.analyse(home + "/library/nc/libs/nc.so")).headline())
                .isEqualTo("1 R module is loadable");
        root.put("/home/own.so", Elf.unnamed().needs("libgone.so")).text("/home/own.R", "dyn.load('own.so')");
        assertThat(onlyAlarm(root.job("Rscript own.R"), "error not-found").subject())
                .isEqualTo("libgone.so");
        root.delete(home + "/lib/libnetcdf.so.22").text("/home/plot.R", "library(maps)");
        assertThat(onlyAlarm(root.job("Rscript plot.R"), "error not-found").subject())
                .isEqualTo("libnetcdf.so.22");
        assertThat(text(onlyAlarm(root.job("Rscript -e 'library(none)'"), "error not-found")))
                .contains("there is no package called");
        root.put(home + "/library/stats/libs/stats.so", Elf.unnamed().needs("liblapack.so.3"));
        assertThat(onlyAlarm(root.job("Rscript -e 1"), "error not-found").subject())
                .isEqualTo("liblapack.so.3");
        root.text("/env/bin/R", "#!/bin/sh", "R_HOME_DIR=/moved/lib/R");
        assertThat(Verdict.of(root.analyse("/env/bin/Rscript")).headline()).isEqualTo("Rscript will not start");
    }

    @Test
    void aModuleThatIsNamedIsOpenedInItsHostOrWaitsForIt() {
        String module = "/opt/pg/lib/crypto.so";
        root.put(module, Elf.unnamed().reads("CurrentMemoryContext"));
        Analysis alone = root.analyse(module);
        assertThat(Verdict.of(alone).headline()).isEqualTo("No verdict without PostgreSQL");
        assertThat(Verdict.awaitingHosts(root.analyse("/opt/pg"))).containsExactly(module);
        root.put("/opt/pg/bin/postgres", program().defines("CurrentMemoryContext"));
        assertThat(Verdict.of(root.analyse(module)).headline()).isEqualTo("crypto.so in postgres is loadable");
        assertThat(alarms(root.put("/opt/pg/bin/postgres", program()).analyse(module)))
                .containsExactly("error undefined-symbol");
    }
}
