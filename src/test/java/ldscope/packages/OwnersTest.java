package ldscope.packages;

import static ldscope.testing.Managers.conda;
import static ldscope.testing.Managers.dpkg;
import static ldscope.testing.Managers.spack;
import static ldscope.testing.Managers.wheel;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.plugin.mca.InstallDirs;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnersTest {
    private static final String SITE = "/env/lib/python3.12/site-packages";
    private Root root;

    @BeforeEach
    void makeRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    private InstalledPackage owner(String path) {
        Sysroot sysroot = root.open("/").sysroot();
        return new Owners(sysroot, List.of("/"), Knowledge.BUILT_IN, InstallDirs::versionOf)
                .of(sysroot.file(path).orElseThrow());
    }

    @Test
    void splitCondaPackagesAreOneProjectThatItsMetapackageAsksFor() {
        root.library("/env/lib/libfoo.so.1")
                .library("/env/bin/foo")
                .library("/env/lib/libz.so.1")
                .text(
                        "/env/conda-meta/history",
                        "# update specs: ['conda-forge::foo-cpu[version=\">=1,<3\"]', 'libzlib']",
                        "# remove specs: ['libzlib']");
        conda(root, "/env", "foo-cpu-2.1", List.of("foo 2.1", "__glibc >=2.17"));
        conda(root, "/env", "foo-2.1", List.of("libfoo"), "bin/foo");
        conda(root, "/env", "libfoo-2.1", List.of(), "lib/libfoo.so.1");
        conda(root, "/env", "libzlib-1.3", List.of(), "lib/libz.so.1");
        Project foo = new Project("foo", "2.1", "/env", Project.Role.OTHER, true);
        assertThat(owner("/env/bin/foo"))
                .isEqualTo(new InstalledPackage("foo", Optional.of("2.1"), Manager.CONDA, "/env", true, foo));
        assertThat(owner("/env/lib/libfoo.so.1"))
                .isEqualTo(new InstalledPackage("libfoo", Optional.of("2.1"), Manager.CONDA, "/env", false, foo));
        assertThat(owner("/env/lib/libz.so.1").project())
                .isEqualTo(new Project("zlib", "1.3", "/env", Project.Role.OTHER, false));
    }

    @Test
    void debianPackagesJoinByTheirSourceAcrossAMergedUsr() throws IOException {
        root.link("/lib", "usr/lib").library("/usr/lib/libopen-pal.so.40").library("/usr/bin/orterun");
        dpkg(root, "libopenmpi3", "1:4.1.4+dfsg-3+b1", "Source: openmpi (4.1.4-3)", "/lib/libopen-pal.so.40");
        dpkg(root, "openmpi-bin", "4.1.4-3", "Source: openmpi; Depends: libopenmpi3 (>= 4)", "/usr/bin/orterun");
        InstalledPackage library = owner("/usr/lib/libopen-pal.so.40");
        assertThat(library.name()).isEqualTo("libopenmpi3");
        assertThat(library.version()).contains("1:4.1.4+dfsg-3+b1");
        assertThat(library.requested()).isFalse();
        assertThat(library.project())
                .isEqualTo(owner("/usr/bin/orterun").project())
                .isEqualTo(new Project("Open MPI", "4.1.4", "/usr", Project.Role.MPI, true));
    }

    @Test
    void theBaseSystemAndWhatCameAlongWereNotAskedFor() throws IOException {
        root.library("/usr/bin/sed")
                .library("/usr/bin/m4")
                .library("/usr/bin/gdb")
                .text("/var/lib/apt/extended_states", "Package: m4", "Auto-Installed: 1");
        dpkg(root, "sed", "4.9-1", "Priority: required", "/usr/bin/sed");
        dpkg(root, "m4", "1.4-1", "Priority: optional", "/usr/bin/m4");
        dpkg(root, "gdb", "13-1", "Priority: optional", "/usr/bin/gdb");
        assertThat(Stream.of("sed", "m4", "gdb")
                        .filter(name -> owner("/usr/bin/" + name).requested()))
                .containsExactly("gdb");
    }

    @Test
    void aWheelOwnsWhatItsRecordLists() {
        root.library(SITE + "/sklearn/_tree.so").text(SITE + "/scikit_learn-1.5.0+cpu.dist-info/REQUESTED");
        wheel(root, SITE, "scikit_learn-1.5.0+cpu", "pip", "sklearn/_tree.so");
        assertThat(owner(SITE + "/sklearn/_tree.so"))
                .isEqualTo(new InstalledPackage(
                        "scikit-learn",
                        Optional.of("1.5.0+cpu"),
                        Manager.WHEEL,
                        SITE,
                        true,
                        new Project("scikit-learn", "1.5.0", SITE, Project.Role.STACK, true)));
    }

    private String label(String path) {
        return owner(path).project().label();
    }

    @Test
    void pipOverCondaWinsAndCondasOwnDistInfoDoesNot() {
        root.library(SITE + "/numpy/core.so").library(SITE + "/scipy/core.so").library("/env/lib/libmkl_rt.so.2");
        conda(root, "/env", "numpy-1.26", List.of(), "lib/python3.12/site-packages/numpy/core.so");
        conda(root, "/env", "scipy-1.11", List.of(), "lib/python3.12/site-packages/scipy/core.so");
        wheel(root, SITE, "numpy-2.1", "pip", "numpy/core.so");
        wheel(root, SITE, "scipy-1.11", "conda", "scipy/core.so");
        wheel(root, SITE, "mkl-2025.1", "uv", "../../libmkl_rt.so.2");
        assertThat(label(SITE + "/numpy/core.so")).isEqualTo("NumPy 2.1");
        assertThat(owner(SITE + "/scipy/core.so").manager()).isEqualTo(Manager.CONDA);
        assertThat(label("/env/lib/libmkl_rt.so.2")).isEqualTo("MKL 2025.1");
    }

    @Test
    void aSpackPrefixIsItsFirstNodeAndItsIndexSaysWhoAskedForIt() {
        String hash = "abcdefghijklmnopqrstuvwxyz234567";
        String prefix = "/spack/linux/py-h5py-3.9.0-" + hash;
        root.library(prefix + "/lib/python3.12/site-packages/h5py/defs.so");
        spack(root, "/spack", prefix, "py-h5py", "3.9.0", hash);
        assertThat(owner(prefix + "/lib/python3.12/site-packages/h5py/defs.so"))
                .isEqualTo(new InstalledPackage(
                        "py-h5py",
                        Optional.of("3.9.0"),
                        Manager.SPACK,
                        prefix,
                        true,
                        new Project("h5py", "3.9.0", prefix, Project.Role.STACK, true),
                        "abcdefg",
                        ""));
        root.library("/spack/linux/netlib-lapack-3.11.0-" + hash + "/lib/libfoo.so");
        assertThat(label("/spack/linux/netlib-lapack-3.11.0-" + hash + "/lib/libfoo.so"))
                .isEqualTo("Netlib LAPACK 3.11.0");
    }

    @Test
    void anEasyBuildPrefixIsNamedByItsFoldersButASitesOwnFolderOfThatNameIsNone() {
        String prefix = "/sw/2024/easybuild/software/OpenMPI/4.1.5-GCC-12.3.0";
        root.library(prefix + "/lib/libmpi.so.40")
                .mkdir(prefix + "/easybuild")
                .library("/sw/2024/easybuild/other/lib/libx.so");
        assertThat(owner(prefix + "/lib/libmpi.so.40").label()).isEqualTo("OpenMPI 4.1.5-GCC-12.3.0");
        assertThat(label(prefix + "/lib/libmpi.so.40")).isEqualTo("Open MPI 4.1.5");
        assertThat(owner("/sw/2024/easybuild/other/lib/libx.so").manager()).isEqualTo(Manager.INFERRED);
    }

    @Test
    void aStackBuiltFromSourceIntoOnePrefixTellsItsVersions() {
        root.put("/sw/lib/libopen-pal.so.80", Elf.library("libopen-pal.so.80").installedIn("opal", "5.0.3", "/sw"))
                .library("/sw/lib/openmpi/mca_btl_x.so")
                .library("/sw/lib/libucp.so.0")
                .text("/sw/lib/pkgconfig/ucx.pc", "Version: 1.17.0")
                .library("/sw/lib/libibverbs.so.1.14.44.0")
                .library("/sw/bin/ibv_devinfo")
                .put("/sw/lib/libucc.so.1", Elf.library("libucc.so.1").strings("/tmp/ucc-1.3.0/src/core"))
                .library("/sw/lib/libyaml-0.so.2")
                .text("/sw/lib/pkgconfig/yaml-0.1.pc", "Version: 0.2.5", "Libs: -L/sw/lib -lyaml")
                .library("/sw/lib/libodd.so.1");
        assertThat(Stream.of(
                                "lib/openmpi/mca_btl_x.so",
                                "lib/libucp.so.0",
                                "bin/ibv_devinfo",
                                "lib/libucc.so.1",
                                "lib/libyaml-0.so.2",
                                "lib/libodd.so.1")
                        .map(file -> label("/sw/" + file)))
                .containsExactly("Open MPI 5.0.3", "UCX 1.17.0", "rdma-core 44.0", "UCC 1.3.0", "yaml 0.2.5", "libodd");
    }

    @ParameterizedTest
    @CsvSource({
        "/opt/wrf-4.5.1/lib/libio.so, wrf 4.5.1",
        "/apps/cp2k/2024.1-gcc12/lib/libio.so, cp2k 2024.1",
        "/home/a/solver/install/lib/libio.so, solver",
        "/opt/hdf5/1.14.3/lib/libextra.so, HDF5 1.14.3",
        "/usr/local/lib/libio.so.3, libio",
        "/opt/mpich-4.2.0/lib/libmpi.so.12, MPICH 4.2.0",
        "/opt/mvapich2-2.3.7/lib/libmpi.so.12, MVAPICH 2.3.7"
    })
    void aPrefixOfOneProjectIsNamedAfterIt(String path, String label) {
        root.put(path, Elf.library(PosixPath.name(path)).defines(path.contains("libmpi") ? "MPIR_Dup_fn" : "io"));
        assertThat(label(path)).isEqualTo(label);
    }

    @Test
    void aSitesCatalogueNamesItsOwnProjects() {
        Sysroot sysroot = root.library("/usr/lib/libwarp.so.2.1").open("/").sysroot();
        Knowledge site = Knowledge.BUILT_IN.with(
                "site.ini",
                List.of(
                        "[project Warp]",
                        "role = transport",
                        "libraries = libwarp",
                        "version-in-name = libwarp.so.(.*)"));
        assertThat(new Owners(sysroot, List.of("/"), site, file -> "")
                        .of(sysroot.file("/usr/lib/libwarp.so.2.1").orElseThrow())
                        .project())
                .isEqualTo(new Project("Warp", "2.1", "/usr", Project.Role.TRANSPORT, false));
    }

    @Test
    void aFileOfAnRpmSystemTellsItsPackageInANoteOrItsReleaseInAString() {
        root.put(
                        "/usr/lib64/libucp.so.0",
                        Elf.library("libucp.so.0")
                                .packageNote("{\"type\":\"rpm\",\"name\":\"ucx\",\"version\":\"1.17.0-3.el10\"}"))
                .put("/usr/lib64/libhwloc.so.15", Elf.library("libhwloc.so.15").strings("A2.4.1", "127.0.0.1"))
                .put("/usr/lib64/libfabric.so.1", Elf.library("libfabric.so.1").strings("1.18.0", "11.5.0"));
        assertThat(Stream.of("libucp.so.0", "libhwloc.so.15", "libfabric.so.1")
                        .map(file -> label("/usr/lib64/" + file)))
                .containsExactly("UCX 1.17.0", "hwloc 2.4.1", "libfabric");
    }

    @Test
    void aLibraryThatAnyMpiMayHaveGoesWithTheOneBesideIt() {
        root.put("/sw/lib/libmpi.so.12", Elf.library("libmpi.so.12").defines("MPIR_Dup_fn"))
                .library("/sw/lib/libmpi_cxx.so.1");
        assertThat(label("/sw/lib/libmpi_cxx.so.1")).isEqualTo("MPICH");
    }

    @Test
    void aProgramOnTheStackIsWhatTheInstallIsForButAnExampleIsNot() {
        root.library("/sw/lib/libmpi.so.40")
                .put("/sw/bin/solver", Elf.program().needs("libmpi.so.40"))
                .put("/sw/share/examples/ring", Elf.program().needs("libmpi.so.40"));
        assertThat(owner("/sw/bin/solver").project().requested()).isTrue();
        assertThat(owner("/sw/share/examples/ring").project().requested()).isFalse();
    }
}
