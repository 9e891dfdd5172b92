package ldscope.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.testing.Elf;
import ldscope.testing.Managers;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "/opt/hpcx/ucx/lib, /opt/hpcx/ucx",
        "/usr/local/hpcx/ucx/lib, /usr/local/hpcx/ucx",
        "/usr/lib64/hpcx/ucx/lib, /usr/lib64/hpcx/ucx",
        "/usr/lib/hpcx/lib64, /usr/lib/hpcx",
        "/usr/lib/x86_64-linux-gnu/hpcx/lib, /usr/lib/x86_64-linux-gnu/hpcx",
        "/usr/lib/x86_64-linux-gnu/hpcx, /usr/lib/x86_64-linux-gnu/hpcx"
    })
    void aFamilyFromTwoInstallsIsFoundWhereverTheSecondLies(String lib, String install) throws IOException {
        Root root = new Root(folder)
                .put(Root.SYSTEM + "/libucm.so.0", Elf.library("libucm.so.0").defines("old"))
                .put(lib + "/libucm.so.0", Elf.library("libucm.so.0").defines("ucm_new"))
                .library(lib + "/libucs.so.0", "libucm.so.0")
                .put("/srv/app", Elf.program().needs("libucs.so.0").runpath(lib));
        Managers.dpkg(root, "libucx0", "1.8", "", Root.SYSTEM + "/libucm.so.0");

        Analysis analysis = root.analyse("/srv/app");

        assertThat(analysis.findings().get(0).message()).isEqualTo("UCX comes from two installs");
        assertThat(analysis.graph().node(lib + "/libucs.so.0").orElseThrow().install())
                .isEqualTo(install);
    }

    @Test
    void whatAPackagePutsInAPrefixOfItsOwnIsStillOfItsInstall() throws IOException {
        Root root = new Root(folder)
                .library("/usr/lib/llvm/lib/libLLVM.so")
                .library("/env/lib/R/lib/libR.so")
                .library("/env/own/lib/libmine.so");
        Managers.dpkg(root, "llvm", "14", "", "/usr/lib/llvm/lib/libLLVM.so");
        Managers.conda(root, "/env", "r-base-4.4", List.of(), "lib/R/lib/libR.so");

        Owners owners = root.analyse("/").owners();

        assertThat(owners.installOf("/usr/lib/llvm/lib/libLLVM.so")).isEqualTo("/usr");
        assertThat(owners.installOf("/env/lib/R/lib/libR.so")).isEqualTo("/env");
        assertThat(owners.installOf("/env/own/lib/libmine.so")).isEqualTo("/env/own");
    }
}
