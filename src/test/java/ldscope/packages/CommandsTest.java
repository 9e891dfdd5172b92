package ldscope.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import ldscope.testing.Checksums;
import ldscope.testing.Elf;
import ldscope.testing.Managers;
import ldscope.testing.Root;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    private Root root;

    @BeforeEach
    void start(@TempDir Path folder) {
        root = new Root(folder);
    }

    private Owners owners() {
        return root.analyse("/").owners();
    }

    private String reinstall(String path) {
        Owners owners = owners();
        return owners.commands().reinstall(owners.of(path).orElseThrow()).orElse("none");
    }

    @ParameterizedTest
    @CsvSource({
        "/venv, 2.1, pip, /venv/bin/python -m pip install --force-reinstall --no-deps num==2.1",
        "/venv, 2.1, uv, uv pip install --python /venv/bin/python --force-reinstall --no-deps num==2.1",
        "/venv, 2.1+cu121, pip, none",
        "/home/u/.local, 2.1, pip, python3.12 -m pip install --user --force-reinstall --no-deps num==2.1",
        "/work/.pixi/envs/gpu, 2.1, uv-pixi, pixi reinstall --manifest-path /work -e gpu num"
    })
    void aWheelIsPutBackByWhatInstalledIt(String prefix, String version, String installer, String command) {
        String site = prefix + "/lib/python3.12/site-packages";
        root.put("/venv/bin/python", Elf.program()).library(site + "/num/core.so");
        Checksums.wheel(root, site, "num-" + version, installer, "num/core.so");
        assertThat(reinstall(site + "/num/core.so")).isEqualTo(command);
    }

    @Test
    void oneFromAFileIsNotFetchedByName() {
        String site = "/venv/lib/python3.12/site-packages";
        Managers.wheel(root.library(site + "/num/core.so"), site, "num-2.1", "pip", "num/core.so");
        assertThat(reinstall(site + "/num/core.so")).isEqualTo("none");
    }

    @Test
    void uvsMarksDoNotSayWhatWasAskedFor() {
        String site = "/venv/lib/python3.12/site-packages";
        Checksums.wheel(
                root.library(site + "/num/core.so").text(site + "/num-2.1.dist-info/REQUESTED", ""),
                site,
                "num-2.1",
                "uv",
                "num/core.so");
        assertThat(owners().of(site + "/num/core.so").orElseThrow().requested()).isFalse();
    }

    @Test
    void pixisEnvironmentIsNotCondasToChange() {
        Checksums.conda(
                root.library("/work/.pixi/envs/default/lib/libz.so.1"),
                "/work/.pixi/envs/default",
                "libzlib-1.3",
                "lib/libz.so.1");
        assertThat(reinstall("/work/.pixi/envs/default/lib/libz.so.1"))
                .isEqualTo("pixi reinstall --manifest-path /work -e default libzlib");
    }

    @Test
    void aMetapackageStandsForThoseNamedAfterIt() {
        root.library("/env/lib/libvtk.so.1")
                .library("/env/lib/libexpat.so.1")
                .text("/env/conda-meta/history", "# update specs: ['vtk']");
        Managers.conda(root, "/env", "vtk-9.6", List.of("vtk-base", "expat", "a", "b", "c", "d", "e", "f", "g"));
        Managers.conda(root, "/env", "vtk-base-9.6", List.of(), "lib/libvtk.so.1");
        Managers.conda(root, "/env", "expat-2.6", List.of(), "lib/libexpat.so.1");
        assertThat(Stream.of("/env/lib/libvtk.so.1", "/env/lib/libexpat.so.1")
                        .map(path -> owners().of(path).orElseThrow().requested()))
                .containsExactly(true, false);
    }

    @Test
    void debiansPythonPackagesAreDpkgs() throws IOException {
        String site = "/usr/lib/python3/dist-packages";
        root.library(site + "/yaml/_yaml.so").text(site + "/PyYAML-6.0.dist-info/RECORD", "yaml/_yaml.so,,");
        Managers.dpkg(root, "python3-yaml", "6.0-3", "Architecture: amd64", site + "/yaml/_yaml.so");
        assertThat(reinstall(site + "/yaml/_yaml.so")).isEqualTo("sudo apt-get install --reinstall python3-yaml");
    }

    @Test
    void aPackageForAnotherArchitectureIsNamedWithIt() throws IOException {
        root.put("/usr/lib/i386-linux-gnu/libz.so.1", Elf.library("libz.so.1").target(Target.I386));
        Managers.dpkg(root, "dpkg", "1.21", "Architecture: amd64");
        Managers.dpkg(root, "apt", "2.6", "Architecture: amd64");
        Managers.dpkg(root, "zlib1g", "1.2", "Architecture: i386", "/usr/lib/i386-linux-gnu/libz.so.1");
        assertThat(reinstall("/usr/lib/i386-linux-gnu/libz.so.1"))
                .isEqualTo("sudo apt-get install --reinstall zlib1g:i386");
    }

    @Test
    void anImageWithoutDpkgHasAFileForEachPackage() {
        root.library(Root.SYSTEM + "/libssl.so.3")
                .text("/var/lib/dpkg/status.d/libssl3", "Package: libssl3", "Version: 3.0.11-1")
                .text("/var/lib/dpkg/status.d/libssl3.md5sums", Checksums.sums(root, Root.SYSTEM + "/libssl.so.3"));
        assertThat(owners().of(Root.SYSTEM + "/libssl.so.3").orElseThrow().label())
                .isEqualTo("libssl3 3.0.11-1");
    }
}
