package ldscope.source;

import static ldscope.testing.Managers.conda;
import static ldscope.testing.Managers.dpkg;
import static ldscope.testing.Managers.spack;
import static ldscope.testing.Managers.wheel;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.stack.Stack;
import ldscope.diagnosis.Finding;
import ldscope.source.snapshot.PackageRecords;
import ldscope.source.snapshot.Stored;
import ldscope.source.snapshot.StoredTree;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.RpmDatabases;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The owners of a tree are the same however it arrives, and nothing else of its databases travels with it. */
class OwnersContractTest {
    private static final String SITE = "/opt/venv/lib/python3.12/site-packages";
    private static final String HASH = "abcdefghijklmnopqrstuvwxyz234567";

    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void installWithEveryManager() throws IOException {
        root = new Root(folder.resolve("root"))
                .library(Root.SYSTEM + "/libz.so.1")
                .link("/lib", "usr/lib")
                .put(
                        "/opt/env/bin/app",
                        Elf.program().needs("libucp.so.0", "libz.so.1").runpath("/opt/env/lib"))
                .library("/opt/env/lib/libucp.so.0")
                .library("/opt/env/lib/libbroken.so.1")
                .text("/opt/env/conda-meta/broken-1.0-0.json", "{\"url\": \"SECRET\", \"files\": [")
                .text(
                        "/opt/env/conda-meta/history",
                        "# cmd: conda install -c https://example.org/t/SECRET/c",
                        "# cmd: /home/SECRET/bin/micromamba install -c SECRET",
                        "+https://example.org/t/SECRET/c::ucx-1.18-0",
                        "# update specs: ['https://example.org/t/SECRET/c::app-gpu', 't/SECRET/c::ucx', 'https://me:SECRET@example.org/x.conda']")
                .library(SITE + "/numpy/core one.so")
                .library("/opt/venv/lib/libmkl_rt.so.2")
                .text(SITE + "/numpy-2.1.dist-info/REQUESTED")
                .library("/opt/spack/hdf5/lib/libhdf5.so.310")
                .library("/opt/eb/FFTW/3.3.10-GCC-12/lib/libfftw3.so.3")
                .mkdir("/opt/eb/FFTW/3.3.10-GCC-12/easybuild")
                .put(
                        "/opt/own/lib/libhwloc.so.15",
                        Elf.library("libhwloc.so.15").strings("2.11.2"))
                .library("/opt/own/lib/libpmix.so.2")
                .text("/opt/own/lib/pkgconfig/pmix.pc", "URL: https://SECRET", "Version: 5.0.3");
        conda(root, "/opt/env", "app-gpu-1.0", List.of("app"));
        conda(root, "/opt/env", "app-1.0", List.of("ucx >=1"), "share/first", "share/SECRET.dat", "bin/app");
        conda(root, "/opt/env", "ucx-1.18", List.of(), "lib/libucp.so.0", "lib/ucx/libuct_gone.so.0");
        dpkg(
                root,
                "zlib1g",
                "1:1.2.13.dfsg-1",
                "Source: zlib",
                "/.",
                "/lib/x86_64-linux-gnu/libz.so.1",
                "/usr/share/SECRET");
        wheel(root, SITE, "numpy-2.1", "pip", "numpy/__init__.py", "numpy/core one.so");
        wheel(root, SITE, "mkl-2025.1", "pip", "mkl/x", "../../libmkl_rt.so.2");
        spack(root, "/opt/spack", "/opt/spack/hdf5", "hdf5", "1.14.3", HASH);
    }

    private static List<String> owners(Source source) {
        Analysis analysis = Analysis.run(source, Scenario.AS_IS, Progress.NONE);
        return Stream.concat(
                        Stack.of(analysis).packages().stream().map(entry -> entry.installed() + " " + entry.files()),
                        analysis.findings().stream().map(Finding::message))
                .toList();
    }

    @Test
    void theTreeHasEveryKindOfOwner() {
        assertThat(Stack.of(root.analyse("/")).members())
                .extracting(member -> member.project().label() + " " + member.origin()
                        + (member.project().requested() ? " requested" : ""))
                .containsExactlyInAnyOrder(
                        "UCX 1.18 conda requested",
                        "app 1.0 conda requested",
                        "broken 1.0 conda",
                        "zlib 1.2.13 dpkg requested",
                        "NumPy 2.1 wheel requested",
                        "MKL 2025.1 wheel",
                        "HDF5 1.14.3 spack requested",
                        "FFTW 3.3.10 easybuild",
                        "hwloc 2.11.2 inferred",
                        "PMIx 5.0.3 inferred");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/opt/env", "/opt/env/bin/app"})
    void inASnapshotByEither(String path) throws Exception {
        for (Path snapshot : Fixtures.bothSnapshots(root.folder, path, folder)) {
            assertThat(owners(Fixtures.open(snapshot))).as(snapshot.toString()).isEqualTo(owners(root.open(path)));
            assertThat(Fixtures.members(snapshot).get("ranges.bin")).doesNotContain("SECRET", "example.org");
        }
    }

    @Test
    void inAnArchiveAnImageAndTheirSnapshots() throws Exception {
        Tar tree = new Tar().tree("", root.folder);
        Path tar = Files.write(folder.resolve("root.tar"), tree.bytes());
        Path image = Files.write(
                folder.resolve("image.tar"),
                Tar.ociImage("{}", new Tar().tree("", root.folder)).bytes());
        for (Path form : List.of(tar, image, Fixtures.snapshot(Fixtures.open(tar), folder.resolve("tar.ldsnap")))) {
            assertThat(owners(Fixtures.open(form))).as(form.toString()).isEqualTo(owners(root.open("/")));
        }
    }

    @Test
    void aSnapshotWithoutRecordsGoesByTheirNames() throws Exception {
        StoredTree tree = (StoredTree)
                Fixtures.open(Fixtures.bothSnapshots(root.folder, "/", folder).get(0))
                        .sysroot()
                        .tree();
        NavigableMap<String, Stored> older = new TreeMap<>(tree.entries());
        older.replaceAll((path, stored) -> PackageRecords.isRecord(path) ? Stored.of(stored.entry()) : stored);
        Source source = new Source(
                "old", Source.Kind.SNAPSHOT, new Sysroot(new StoredTree(older)), Machine.BARE, List.of("/"), List.of());
        Analysis analysis = Analysis.run(source, Scenario.AS_IS, Progress.NONE);
        assertThat(Stack.of(analysis).members())
                .extracting(member -> member.project().label())
                .contains("UCX 1.18", "app 1.0", "NumPy 2.1", "FFTW 3.3.10", "hwloc 2.11.2");
        assertThat(analysis.findings()).noneMatch(finding -> finding.message().contains("damaged"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/var/lib/rpm/Packages", "/lib/apk/db/installed"})
    void ofRpmAndApkInASnapshotByEither(String database) throws Exception {
        String library = "/usr/lib64/libssl.so.3";
        root = new Root(folder.resolve("system")).library(library);
        if (database.contains("apk")) {
            root.text(database, "P:openssl-libs", "V:3.0.7-r1", "m:SECRET", "F:usr/lib64", "R:libssl.so.3")
                    .text("/etc/apk/world", "openssl-libs>3");
        } else {
            Needs.program("rpm");
            root.put(
                    database,
                    RpmDatabases.of(
                            database,
                            List.of(RpmDatabases.header(
                                    root, "openssl-libs", "openssl-3.0.7-1.el9.src.rpm", "x", "y", library))));
        }
        List<String> expected = owners(root.open("/"));
        assertThat(expected).anyMatch(owner -> owner.contains("name=openssl-libs") && owner.contains("requested=true"));
        for (Path snapshot : Fixtures.bothSnapshots(root.folder, "/", folder)) {
            assertThat(owners(Fixtures.open(snapshot))).as(snapshot.toString()).isEqualTo(expected);
        }
    }

    @Test
    void aChangedFileIsFoundInAnArchiveAndInASnapshotThatIsTakenToVerify() throws Exception {
        root = new Root(folder.resolve("system"))
                .library("/usr/lib/libssl.so.3")
                .text("/var/lib/dpkg/status", "Package: libssl3", "Status: install ok installed", "Version: 3.0")
                .text("/var/lib/dpkg/info/libssl3.list", "/usr/lib/libssl.so.3")
                .text("/var/lib/dpkg/info/libssl3.md5sums", "0".repeat(32) + "  usr/lib/libssl.so.3");
        Scenario verifying =
                Scenario.AS_IS.but().with(Scenario.Extra.VERIFY, true).build();
        Path tar = Files.write(
                folder.resolve("root.tar"), new Tar().tree("", root.folder).bytes());
        Source archive = Sources.open(Optional.of(tar.toString()), List.of(), true, Progress.NONE);
        List<Source> forms = new ArrayList<>(List.of(
                archive,
                Fixtures.open(Fixtures.collect(
                        folder.resolve("python.ldsnap"), Map.of(), "--verify", "--root", root.folder))));
        for (Source source : List.of(root.open("/"), archive)) {
            Snapshots.save(source, verifying.coverage(), folder.resolve("java.ldsnap"), false, Progress.NONE);
            forms.add(Fixtures.open(folder.resolve("java.ldsnap")));
        }
        for (Source form : forms) {
            assertThat(Analysis.run(form, verifying, Progress.NONE).findings())
                    .extracting(Finding::key)
                    .contains("changed-file:libssl3");
        }
    }
}
