package ldscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Fuzz;
import ldscope.testing.Images;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** mksquashfs writes the images, and the folder that they were made from is the judge. */
class SquashfsTest {
    @TempDir
    Path temp;

    private Root root() {
        return new Root(temp.resolve("root"))
                .put("/bin/app", Elf.program().needs("libx.so"))
                .library("/lib/libx.so")
                .link("/lib/liby.so", "libx.so");
    }

    private Path pack(Root root, String... options) throws Exception {
        return Images.squash(root.folder, temp.resolve("image.sqsh"), options);
    }

    private static Source open(Path image) {
        return Sources.open(Optional.empty(), List.of(image.toString()), Progress.NONE);
    }

    private Source open(byte[] image) throws IOException {
        return open(Files.write(temp.resolve("image.sif"), image));
    }

    /** Each path, with its kind, and a file's mode and digest. */
    private static Map<String, String> contents(FileTree tree, String folder, Map<String, String> into) {
        for (String name : tree.list(folder).orElseThrow()) {
            String path = PosixPath.join(folder, name);
            Entry entry = tree.stat(path);
            into.put(
                    path,
                    entry instanceof Entry.File file
                            ? (file.mode() & 06100) + " " + tree.hardLinks(path) + " " + tree.fingerprint(path)
                            : entry.toString());
            if (entry instanceof Entry.Folder) {
                contents(tree, path, into);
            }
        }
        return into;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-comp gzip",
                "-comp xz -b 4096",
                "-comp lz4 -always-use-fragments",
                "-comp zstd -no-fragments",
                "-noI -noD -noF -b 4096"
            })
    void anImageReadsAsTheFolderThatItWasMadeFrom(String options) throws Exception {
        byte[] mixed = new byte[700_001];
        new Random(1).nextBytes(mixed);
        Arrays.fill(mixed, 100_000, 400_000, (byte) 0);
        Arrays.fill(mixed, 500_000, mixed.length, (byte) 'x');
        Root root = root().put("/data/mixed", mixed)
                .put("/data/empty", new byte[0])
                .hardLink("/data/twin", "/data/mixed")
                .mkdir("/void")
                .setUserId("/bin/app");
        for (int i = 0; i < 700; i++) {
            root.text("/many/a-long-name-so-that-the-listing-spans-blocks-" + i, ("line " + i).repeat(400));
        }
        Sysroot image = open(pack(root, options.split(" "))).sysroot();

        assertThat(contents(image.tree(), "/", new TreeMap<>()))
                .isEqualTo(contents(new FolderTree(root.folder), "/", new TreeMap<>()));
        assertThat(image.file("/data/twin").orElseThrow().identity())
                .isEqualTo(image.file("/data/mixed").orElseThrow().identity());
        assertThat(image.lacks("/data/other")).isTrue();
    }

    @Test
    void aSifIsItsPrimaryPartitionAndAnOverlayIsNamed() throws Exception {
        byte[] squashfs = Files.readAllBytes(pack(root()));

        assertThat(open(Images.sif(squashfs, 1, 2)).caveats()).noneMatch(text -> text.contains("overlay"));
        Source source = open(Images.sif(squashfs, 2, 4, 1, 2));
        assertThat(source.caveats()).anyMatch(text -> text.contains("overlay is not read"));
        assertThat(Verdict.of(Analysis.run(source, Scenario.AS_IS, Progress.NONE))
                        .headline())
                .isEqualTo("app is loadable");
    }

    @ParameterizedTest
    @CsvSource({"2, 2, is ext3", "5, 2, is encrypted", "2, 4, holds no root file system"})
    void aPartitionThatCannotBeReadIsRefusedByName(int system, int role, String why) {
        assertThatThrownBy(() -> open(Images.sif(new byte[100], system, role)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(why);
    }

    @Test
    void otherImagesThatCannotBeReadAreRefusedWithTheCause() throws Exception {
        Root root = root();
        byte[] lzo = Files.readAllBytes(pack(root, "-comp", "lzo"));
        byte[] whole = Files.readAllBytes(pack(root, "-nopad"));
        byte[] ext3 = ByteBuffer.allocate(4096).putShort(1080, (short) 0x53ef).array();
        byte[] endless = ByteBuffer.wrap(Images.sif(whole, 1, 2)).putInt(88, -1).array();

        assertThatThrownBy(() -> open(lzo)).hasMessageContaining("LZO").hasMessageContaining("unsquashfs");
        assertThatThrownBy(() -> open(Arrays.copyOf(whole, whole.length - 1))).hasMessageContaining("cut short");
        assertThatThrownBy(() -> open(ext3)).hasMessageContaining("ext3").hasMessageContaining("--via");
        assertThatThrownBy(() -> open(endless)).hasMessageContaining("more descriptors than the limit");
        assertThatThrownBy(() -> open(new byte[0])).hasMessageContaining("neither a SIF nor a squashfs");
    }

    @Test
    void aFolderInsideItselfIsRefused() throws Exception {
        byte[] bytes = Files.readAllBytes(pack(root().mkdir("/zz-loop"), "-noI"));
        ByteBuffer image = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        image.putShort(new String(bytes, StandardCharsets.ISO_8859_1).indexOf("zz-loop") - 8, image.getShort(32));

        assertThatThrownBy(() -> contents(open(bytes).sysroot().tree(), "/", new TreeMap<>()))
                .hasMessageContaining("a folder lies in two places");
    }

    @Test
    void aMutatedImageIsReadOrRefused() throws Exception {
        Root root = root().put("/data", "0123456789".repeat(500).getBytes(StandardCharsets.UTF_8));
        List<byte[]> seeds = new ArrayList<>();
        for (String options : List.of("-noI -noX", "-noI -comp lz4", "-noI -comp zstd", "-comp lz4", "-comp xz")) {
            seeds.add(Files.readAllBytes(pack(root, (options + " -b 4096 -nopad").split(" "))));
        }
        seeds.add(Images.sif(seeds.get(0), 1, 2));
        Fuzz.run(seeds, 600, bytes -> {
            try {
                assertThat(contents(open(bytes).sysroot().tree(), "/", new TreeMap<>()))
                        .hasSizeLessThan(1000);
            } catch (Refusal refusal) {
                assertThat(refusal).hasMessageContaining("image.sif: ");
            }
        });
    }
}
