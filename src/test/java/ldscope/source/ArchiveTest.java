package ldscope.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static ldscope.source.Fixtures.MIXED_UCX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import ldscope.elf.ElfFile;
import ldscope.source.snapshot.Budget;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Needs;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static final String LIBUCS = "/opt/hpcx/ucx/lib/libucs.so.0";

    @TempDir
    Path folder;

    private Source open(byte[] archive) throws IOException {
        return Fixtures.open(Files.write(folder.resolve("archive"), archive));
    }

    private static Optional<String> soname(Source source, String path) {
        return source.sysroot().file(path).flatMap(RootFile::elf).flatMap(ElfFile::soname);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "xz", "zstd", "bzip2"})
    void aLonePathIsKnownByItsContentWhateverCompressedIt(String compressor) throws IOException {
        Path file = Files.write(
                folder.resolve("download"), new Tar().tree("", MIXED_UCX).compressed(compressor));

        Source source = Sources.open(Optional.empty(), List.of(file.toString()), Progress.NONE);

        assertThat(source.kind()).isEqualTo(Source.Kind.ARCHIVE);
        assertThat(soname(source, LIBUCS)).contains("libucs.so.0");
        assertThat(source.caveats()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "./", "/", "rootfs/", "./rootfs/", "home/me/roots/node/"})
    void foldersAroundTheRootAreDropped(String top) throws IOException {
        assertThat(soname(open(new Tar().tree(top, MIXED_UCX).bytes()), LIBUCS)).contains("libucs.so.0");
    }

    @Test
    void anInstallAloneKeepsItsPlaceAndIsSaidToBeNoRoot() throws IOException {
        Source source = open(new Tar().tree("opt/", MIXED_UCX.resolve("opt")).bytes());

        assertThat(soname(source, LIBUCS)).contains("libucs.so.0");
        assertThat(source.caveats()).singleElement().asString().contains("no dynamic loader");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gnu", "pax", "ustar"})
    void readsWhatGnuTarWrites(String format) throws Exception {
        Path file = folder.resolve("root.tar");
        Fixtures.succeed(Needs.program("tar"), "--format=" + format, "-cf", file, "-C", MIXED_UCX, ".");

        assertThat(soname(Fixtures.open(file), LIBUCS)).contains("libucs.so.0");
    }

    @Test
    void aLibraryTooLargeForMemoryIsReadAllTheSame() throws IOException {
        byte[] padded = Arrays.copyOf(Files.readAllBytes(MIXED_UCX.resolve(LIBUCS.substring(1))), 40 << 20);

        assertThat(soname(open(new Tar().file("lib/big.so", padded).bytes()), "/lib/big.so"))
                .contains("libucs.so.0");
    }

    @Test
    void aHardLinkIsTheSameFile() throws IOException {
        Sysroot root = open(new Tar()
                        .file("etc/a.conf", "x")
                        .hardLink("etc/b.conf", "./etc/a.conf")
                        .hardLink("etc/c.conf", "etc/never")
                        .bytes())
                .sysroot();

        assertThat(root.file("/etc/b.conf").orElseThrow().identity())
                .isEqualTo(root.file("/etc/a.conf").orElseThrow().identity());
        assertThat(root.lines("/etc/b.conf")).containsExactly("x");
        assertThat(root.lookup("/etc/c.conf")).isInstanceOf(Lookup.Unknown.class);
    }

    @Test
    void dotsAndLinksNeverLeaveTheRoot() throws IOException {
        Sysroot root = open(new Tar()
                        .file("../../etc/a.conf", "inside")
                        .link("out", "../../..")
                        .file("out/etc/b.conf", "inside too")
                        .link("host", folder.toString())
                        .link("loop", "loop")
                        .fifo("fifo")
                        .bytes())
                .sysroot();

        assertThat(root.names("/etc")).containsExactly("a.conf", "b.conf");
        assertThat(root.lookup("/host/archive")).isEqualTo(Lookup.Absent.ENOENT);
        assertThat(root.lookup("/loop")).isEqualTo(Lookup.Absent.ELOOP);
        assertThat(root.lookup("/fifo")).isInstanceOf(Lookup.Special.class);
        assertThat(folder.toFile().list()).containsExactly("archive");
    }

    @Test
    void anArchiveCutAnywhereIsRefused() throws IOException {
        byte[] plain = new Tar().file("etc/a", new byte[700]).file("etc/b", "b").bytes();
        for (int length : new int[] {300, 512, 900, 1536, 1600, 2560}) {
            assertThatThrownBy(() -> open(Arrays.copyOf(plain, length)), "cut at %d", length)
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("not a whole tar archive");
        }
        byte[] gzipped = new Tar().tree("", MIXED_UCX).compressed("gz");
        assertThatThrownBy(() -> open(Arrays.copyOf(gzipped, gzipped.length - 3)))
                .hasMessageContaining("not a whole tar archive");
    }

    @Test
    void anotherKindOfFileIsRefused() {
        assertThatThrownBy(() -> open("<html>404</html>".repeat(100).getBytes(UTF_8)))
                .isInstanceOf(Refusal.class)
                .hasMessageEndingWith("not a folder, a snapshot, a tar archive or an image");
    }

    @Test
    void aSizePastTheLimitIsRefusedBeforeItIsRead() {
        assertThatThrownBy(() -> open(header("zeros", TarConstants.LF_NORMAL, 1L << 40)))
                .hasMessageEndingWith("expands to more than the limit of 256 GiB");
    }

    @Test
    void aNameThatWouldFillTheMemoryIsRefused() throws IOException {
        byte[] archive = Arrays.copyOf(header("././@LongLink", TarConstants.LF_GNUTYPE_LONGNAME, 1L << 30), 8 << 20);

        assertThatThrownBy(() -> open(archive)).hasMessageEndingWith("longer header than the limit of 4 MiB");
        assertThatThrownBy(() -> open(new Tar().file("a".repeat(4097), "").bytes()))
                .hasMessageEndingWith("longer path than the limit of 4096 characters");
        assertThatThrownBy(() -> open(new Tar().file("a/".repeat(200) + "b", "").bytes()))
                .hasMessageEndingWith("deeper path than the limit of 128 folders");
    }

    @Test
    void entriesAndKeptBytesHaveLimits() {
        Budget entries = new Budget();
        assertThatThrownBy(() -> {
                    for (int i = 0; i <= Budget.ENTRIES; i++) {
                        entries.entry("/a", "");
                    }
                })
                .hasMessage("holds more entries than the limit of 1000000");
        assertThatThrownBy(() -> new Budget().keep(Budget.BYTES + 1))
                .hasMessageContaining("link tables than the limit");
    }

    private static byte[] header(String name, byte type, long size) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name, type);
        entry.setSize(size);
        byte[] header = new byte[512];
        entry.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding("UTF-8"), true);
        return header;
    }

    @Test
    void whatLiesBesideTheRootFolderIsLeftOut(@TempDir Path place) throws IOException {
        Tar tar = new Tar().file("README", "hello").file("notes/a.txt", "").tree("out/root/", Fixtures.MIXED_UCX);
        assertThat(Fixtures.open(Files.write(place.resolve("a.tar"), tar.bytes()))
                        .sysroot()
                        .file("/opt/hpcx/ucx/bin/ucx_info"))
                .isPresent();
    }

    @Test
    void twoRootsAreRefused(@TempDir Path place) throws IOException {
        Path file = Files.write(
                place.resolve("a.tar"),
                new Tar()
                        .tree("a/", Fixtures.MIXED_UCX)
                        .tree("b/", Fixtures.MIXED_UCX)
                        .bytes());
        assertThatThrownBy(() -> Fixtures.open(file)).hasMessageContaining("holds 2 roots, such as a/");
    }

    @Test
    void zstdWithALongWindowIsRead(@TempDir Path place) throws IOException {
        Path file = place.resolve("a.tar.zst");
        try (OutputStream out = new ZstdOutputStream(Files.newOutputStream(file)).setLong(27)) {
            out.write(new Tar().file("etc/a.conf", "text").bytes());
        }
        byte[] frame = Files.readAllBytes(file);
        // The window descriptor, as --long=30 writes it for a pipe.
        frame[5] = (byte) ((30 - 10) << 3);
        assertThat(Fixtures.open(Files.write(file, frame)).sysroot().lines("/etc/a.conf"))
                .containsExactly("text");
    }

    @Test
    void aTextThatWasLeftOutIsUnseenAndNotEmpty() throws IOException {
        Sysroot root =
                open(new Tar().file("etc/folders.list", "/opt/lib").bytes()).sysroot();
        List<Lookup.Unknown> unseen = new ArrayList<>();

        assertThat(root.lines("/etc/folders.list", unseen::add)).isEmpty();
        assertThat(unseen).map(Lookup.Unknown::reason).containsExactly("not captured");
    }
}
