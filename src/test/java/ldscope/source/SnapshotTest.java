package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static ldscope.source.Fixtures.MIXED_UCX;
import static ldscope.source.Fixtures.VERSION_1;
import static ldscope.source.Fixtures.open;
import static ldscope.source.Fixtures.snapshot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.elf.Content;
import ldscope.elf.ElfFile;
import ldscope.elf.Reading;
import ldscope.plugin.Program;
import ldscope.sysroot.Fingerprint;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("x.ldsnap");
    }

    private Path versionOneWith(String member, String before, String after) throws IOException {
        Map<String, String> members = Fixtures.members(VERSION_1);
        assertThat(members.get(member)).contains(before);
        members.put(member, members.get(member).replace(before, after));
        return Files.write(file(), Fixtures.zip(members));
    }

    @Test
    void whatWasNotCapturedIsUnknownAndWhatWasNotThereIsAbsent() throws Exception {
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("root"));
        Files.createDirectories(root.resolve("data"));
        Files.copy(root.resolve("usr/lib/x86_64-linux-gnu/libc.so.6"), root.resolve("usr/lib/libunwanted.so"));

        Sysroot stored = open(snapshot(open(root, "/opt/hpcx"), file())).sysroot();

        assertThat(stored.lookup("/data/libx.so")).isInstanceOf(Lookup.Unknown.class);
        assertThat(stored.lookup("/usr/lib/libx.so")).isEqualTo(Lookup.Absent.ENOENT);
        assertThat(stored.lookup("/etc/ld.so.preload")).isEqualTo(Lookup.Absent.ENOENT);
        assertThat(stored.file("/usr/lib/libunwanted.so").orElseThrow().reading())
                .isEqualTo(new Reading.Unreadable("not captured"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1 << 20, (3 << 20) + 7})
    void copiesOfOneNameAndSizeAreToldApart(int size) throws Exception {
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("root"));
        Path system = root.resolve("usr/lib/x86_64-linux-gnu/libc.so.6");
        byte[] libc = Arrays.copyOf(Files.readAllBytes(system), size);
        Files.write(system, libc);
        Files.write(root.resolve("opt/libc.so.6"), libc);
        libc[libc.length - 1] ^= 1;
        Files.write(root.resolve("usr/libc.so.6"), libc);

        for (Path file : List.of(
                snapshot(open(root), file()), Fixtures.collect(folder.resolve("y.ldsnap"), Map.of(), "--root", root))) {
            Sysroot stored = open(file).sysroot();
            RootFile original = stored.file("/lib/x86_64-linux-gnu/libc.so.6").orElseThrow();
            assertThat(stored.tree().fingerprint("/usr/libc.so.6")).contains(Fingerprint.of(Content.of(libc)));
            assertThat(original.sameContent(stored.file("/opt/libc.so.6").orElseThrow()))
                    .isTrue();
            assertThat(original.sameContent(stored.file("/usr/libc.so.6").orElseThrow()))
                    .isFalse();
        }
    }

    @Test
    void theSameSourceGivesTheSameBytes() {
        Path first = snapshot(open(MIXED_UCX), folder.resolve("first"));

        assertThat(snapshot(open(MIXED_UCX), file())).hasSameBinaryContentAs(first);
        assertThat(snapshot(open(first), file())).hasSameBinaryContentAs(first);
    }

    @Test
    void aCancelledSaveLeavesTheEarlierFile() throws IOException {
        Files.writeString(file(), "earlier");

        assertThatThrownBy(() -> Snapshots.save(open(MIXED_UCX), file(), false, (stage, done, total) -> {
                    if (done > 10) {
                        throw new CancellationException();
                    }
                }))
                .isInstanceOf(CancellationException.class);
        assertThat(file()).hasContent("earlier");
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void aPathThatIsNotThereIsRefused() {
        assertThatThrownBy(() -> snapshot(open(MIXED_UCX, "/opt/typo"), file()))
                .hasMessage("/opt/typo: no such file or folder");
    }

    @Test
    void aVersionOneSnapshotStillOpens() {
        Source source = open(VERSION_1);

        assertThat(source.paths()).containsExactly("/");
        assertThat(source.machine().gpuDriver()).contains("550.54.15");
        ElfFile plugin = source.sysroot()
                .file("/opt/openmpi/lib/openmpi/mca_accelerator_cuda.so")
                .flatMap(RootFile::elf)
                .orElseThrow();
        assertThat(plugin.dependencies()).anyMatch(needed -> needed.name().equals("libcuda.so.1"));
    }

    @Test
    void soDoesOneOfRelease11WithARunAndPackageRecords() {
        Analysis analysis = Analysis.run(
                open(Path.of("src/test/resources/stored/snapshot-v1-run.ldsnap")), Scenario.AS_IS, Progress.NONE);
        Program python = analysis.programs().get(0);

        assertThat(python.observation()).isPresent();
        assertThat(python.objects())
                .extracting(object -> analysis.owners().of(object.file()).label())
                .contains("python 3.12.7", "libc6 2.36-9", "arrays 2.1.3", "libcblas 3.9.0");
    }

    @Test
    void snapshotsOfTheSameFilesShareOneSysroot() throws IOException {
        SnapshotReader reader = new SnapshotReader();
        Sysroot first = reader.open("first", VERSION_1).sysroot();

        Source otherHost = reader.open("second", versionOneWith("snapshot.json", "\"host\": \"\"", "\"host\": \"n2\""));
        assertThat(otherHost.sysroot()).isSameAs(first);
        assertThat(otherHost.machine().host()).isEqualTo("n2");
        assertThat(reader.open("third", versionOneWith("ranges.bin", "libcuda", "libcudb"))
                        .sysroot())
                .isNotSameAs(first);
    }

    @Test
    void aNewerVersionIsRefusedAsSuch() throws IOException {
        Path newer = versionOneWith("snapshot.json", "\"ldsnap\": 1", "\"ldsnap\": 2");

        assertThatThrownBy(() -> open(newer))
                .hasMessageEndingWith(
                        "a version 2 snapshot, and this ldscope reads up to version 1: install a newer ldscope");
    }

    @Test
    void fieldsAndTypesAddedLaterArePassedOver() throws IOException {
        Source source = open(versionOneWith("tree.json", "\"type\":\"link\"", "\"owner\":{},\"type\":\"door\""));

        assertThat(source.sysroot().lookup("/lib")).isInstanceOf(Lookup.Unknown.class);
    }

    @Test
    void aFileCutAnywhereIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(VERSION_1);
        for (int length : new int[] {4, 100, whole.length / 2, whole.length - 30, whole.length - 1}) {
            Files.write(file(), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> open(file()))
                    .isInstanceOf(Refusal.class)
                    .hasMessage(file() + ": the snapshot is cut short or damaged");
        }
    }

    @Test
    void aForeignFileIsRefused() throws IOException {
        assertThatThrownBy(() -> open(Files.writeString(file(), ""))).hasMessageEndingWith("the file is empty");
        assertThatThrownBy(() -> open(Files.writeString(file(), "<html>")))
                .hasMessageEndingWith("not an ldscope snapshot");
        assertThatThrownBy(() -> open(Files.write(file(), Fixtures.zip(Map.of("a.txt", "")))))
                .hasMessageEndingWith("a zip file, but not an ldscope snapshot");
    }

    @Test
    void aPathOutsideTheTreeIsDamage() throws IOException {
        Path escaping = versionOneWith("tree.json", "\"/etc\"", "\"/../etc\"");

        assertThatThrownBy(() -> open(escaping)).hasMessageEndingWith("cut short or damaged");
    }

    @Test
    void aMemberPastTheLimitIsRefusedBeforeItIsRead() throws IOException {
        byte[] zip = Files.readAllBytes(VERSION_1);
        int sizeField = new String(zip, ISO_8859_1).lastIndexOf("PK\1\2") + 24;
        ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(sizeField, Integer.MAX_VALUE);

        assertThatThrownBy(() -> open(Files.write(file(), zip)))
                .hasMessageContaining("ranges.bin expands to more than the limit of");
    }
}
