package ldscope.analysis;

import static ldscope.testing.Managers.conda;
import static ldscope.testing.Managers.dpkg;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.stack.Stack;
import ldscope.packages.InstalledPackage;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StackTest {
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) throws IOException {
        root = new Root(folder)
                .library(Root.SYSTEM + "/libgomp.so.1")
                .put("/env/bin/mpirun", Elf.program().needs("libmpi.so.40").runpath("/env/lib"))
                .put(
                        "/env/lib/libmpi.so.40",
                        Elf.library("libmpi.so.40")
                                .needs("libucp.so.0", "libgomp.so.1")
                                .runpath("/env/lib"))
                .library("/env/lib/libucp.so.0")
                .library("/env/lib/ucx/libuct_cuda.so.0", "libcuda.so.1");
        conda(root, "/env", "openmpi-5.0.1", List.of("ucx"), "bin/mpirun", "lib/libmpi.so.40");
        conda(root, "/env", "ucx-1.18.0", List.of(), "lib/libucp.so.0", "lib/ucx/libuct_cuda.so.0");
        dpkg(root, "libgomp1", "12.2.0-14", "Source: gcc-12", Root.SYSTEM + "/libgomp.so.1");
    }

    @Test
    void theCardNamesEachPartWithItsVersionAndOrigin() {
        assertThat(Stack.of(root.analyse("/env")).card().stream()
                        .map(row -> row.label() + " "
                                + row.parts().stream()
                                        .map(part -> part.label() + " (" + part.remark() + ")")
                                        .toList()))
                .containsExactly(
                        "MPI [Open MPI 5.0.1 (conda)]",
                        "Transports [UCX 1.18.0 (conda)]",
                        "GPU [NVIDIA driver (absent, optional: UCX can use libcuda.so.1)]",
                        "BLAS []",
                        "OpenMP [GNU OpenMP 12.2.0 (dpkg, from /usr)]",
                        "C++ runtime []");
    }

    @Test
    void theInstallOfOneProgramIsItsPrefix() {
        Stack stack = Stack.of(root.analyse("/env/bin/mpirun"));
        assertThat(stack.outside())
                .extracting(member -> member.project().title())
                .containsExactly("GNU OpenMP");
        assertThat(stack.members().get(0).holdings()).isEqualTo("1 program, 1 library");
        assertThat(stack.packages().get(0).needs())
                .extracting(InstalledPackage::name)
                .containsExactly("libgomp1", "ucx");
    }
}
