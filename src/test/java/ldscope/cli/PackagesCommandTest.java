package ldscope.cli;

import static ldscope.testing.Managers.conda;
import static ldscope.testing.Managers.wheel;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagesCommandTest {
    @TempDir
    Path folder;

    @BeforeEach
    void install() {
        String site = "/env/lib/python3.12/site-packages";
        Root root = new Root(folder)
                .put(
                        "/env/bin/lstopo",
                        Elf.program().needs("libhwloc.so.15", "libgone.so.1").runpath("/env/lib"))
                .library("/env/lib/libhwloc.so.15")
                .library(site + "/numpy.libs/libscipy_openblas64_-56d6093b.so")
                .library("/env/lib/libodd.so.1");
        conda(root, "/env", "libhwloc-2.9", List.of(), "lib/libhwloc.so.15");
        conda(root, "/env", "hwloc-2.9", List.of(), "bin/lstopo");
        wheel(root, site, "numpy-2.1", "pip", "numpy.libs/libscipy_openblas64_-56d6093b.so");
    }

    private Invocation run(String... words) {
        return Invocation.of(Stream.concat(Stream.of(words), Stream.of("--root", folder.toString(), "/env"))
                .toArray());
    }

    @Test
    void theCardComesFirstAndNamesABundledBlas() {
        Invocation packages = run("packages");
        assertThat(packages.status()).isZero();
        assertThat(packages.out())
                .containsSubsequence(
                        "hwloc 2.9: 3 packages, 34 kB",
                        "OpenBLAS  bundled with NumPy 2.1",
                        "hwloc  2.9  17 kB  1 program, 1 library  conda, requested: hwloc and libhwloc",
                        "libodd",
                        "lstopo will not start");
    }

    @Test
    void jsonHasEachPackageUnderItsManagersName() throws IOException {
        JsonNode all = new ObjectMapper()
                .readTree(run("packages", "--format", "json").out())
                .get("packages");
        assertThat(all)
                .extracting(it -> Stream.of("name", "version", "manager", "needs")
                        .map(field -> it.get(field).toString().replace("\"", ""))
                        .collect(Collectors.joining(" ")))
                .containsExactly(
                        "hwloc 2.9 conda [libhwloc]",
                        "libhwloc 2.9 conda []",
                        "numpy 2.1 wheel []",
                        "libodd null inferred []");
        assertThat(all.get(0).get("files").get(0).asText()).isEqualTo("/env/bin/lstopo");
        assertThat(all.get(0).get("size").asLong()).isEqualTo(Files.size(folder.resolve("env/bin/lstopo")));
    }

    @Test
    void aFindingNamesItsPackage() throws IOException {
        assertThat(run("check").out()).contains("Package: hwloc 2.9 (/env).");
        assertThat(new ObjectMapper()
                        .readTree(run("check", "--format", "json").out())
                        .at("/findings/0/packages"))
                .extracting(JsonNode::asText)
                .containsExactly("hwloc");
    }
}
