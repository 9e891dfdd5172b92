package ldscope.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.elf.Content;
import ldscope.loader.LdSoCache;
import ldscope.loader.Status;
import ldscope.report.CheckJson;
import ldscope.report.CheckText;
import ldscope.report.Terminal;
import ldscope.report.Tree;
import ldscope.report.Why;
import ldscope.source.Source;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Fuzz;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever one file holds, the analysis ends, prints, and still judges the rest. */
class MutatedInputTest {
    private static final Elf HOST = library("libopen-pal.so.80")
            .needs("libx.so")
            .runpath("$ORIGIN:/${LIB}")
            .installedIn("opal", "5.0.7", "/")
            .defines("f@@V1", "g@V2")
            .calls("x@X1:libx.so")
            .readsWeakly("dlvsym")
            .strings("libcuda.so.1")
            .dlopenNote("[{\"soname\":[\"libx.so\"]}]");

    private final Map<String, byte[]> files = new HashMap<>(Map.of(
            "/lib64/ld-linux-x86-64.so.2",
                    library("ld-linux-x86-64.so.2")
                            .strings("/lib/", "/usr/lib/", "ld.so release version 2.36.")
                            .bytes(),
            "/bin/app",
                    program()
                            .needs("libopen-pal.so.80", "libx.so")
                            .calls("f@V1:libopen-pal.so.80")
                            .bytes(),
            "/bin/bystander", program().interpreter("/lib/ld-musl-x86_64.so.1").bytes(),
            "/lib/ld-musl-x86_64.so.1", Elf.unnamed().bytes(),
            "/lib/libopen-pal.so.80", HOST.bytes(),
            "/lib/libx.so", library("libx.so").defines("x@@X1").bytes(),
            "/lib/openmpi/mca_btl_tcp.so",
                    Elf.component("opal", "5.0.7", "btl", "tcp").bytes(),
            "/etc/ld.so.conf", "include ld.so.conf\n/lib\n".getBytes(UTF_8)));

    private final FileTree tree = new FileTree() {
        @Override
        public Entry stat(String path) {
            return files.containsKey(path)
                    ? new Entry.File(files.get(path).length, path, 0755)
                    : list(path).orElseThrow().isEmpty() ? Entry.ABSENT : Entry.FOLDER;
        }

        @Override
        public Optional<List<String>> list(String folder) {
            String prefix = PosixPath.join(folder, "?").replace("?", "");
            return Optional.of(files.keySet().stream()
                    .filter(path -> path.startsWith(prefix))
                    .map(path -> path.substring(prefix.length()).split("/")[0])
                    .distinct()
                    .toList());
        }

        @Override
        public Content open(String path) {
            return Content.of(files.get(path));
        }
    };

    private void analyseWith(String path, byte[] bytes) {
        files.put(path, bytes);
        Analysis analysis = Analysis.run(
                new Source("fuzz", Source.Kind.FOLDER, new Sysroot(tree), Machine.BARE, List.of("/"), List.of()),
                Scenario.AS_IS,
                Progress.NONE);
        StringWriter text = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(text), false);
        CheckText.print(analysis, true, terminal);
        Tree.text(analysis, true, terminal);
        new Why(analysis, "libx.so").text(true, terminal);
        CheckJson.print(analysis, text);
        assertThat(text.toString().chars().noneMatch(c -> c < ' ' && c != '\n'))
                .as("no control character")
                .isTrue();
        assertThat(analysis.programs())
                .anyMatch(program -> program.path().equals("/bin/bystander") && program.status() == Status.OK);
    }

    @Test
    void aMutatedLibrary() {
        Fuzz.run(
                List.of(
                        HOST.bytes(),
                        library("libopen-pal.so.80")
                                .sysvHash()
                                .defines("f@@V1", "g")
                                .filter("libx.so")
                                .reads("x")
                                .bytes()),
                1500,
                bytes -> analyseWith("/lib/libopen-pal.so.80", bytes));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bin/app", "/lib64/ld-linux-x86-64.so.2", "/lib/openmpi/mca_btl_tcp.so"})
    void aMutatedProgramLoaderOrPlugin(String path) {
        Fuzz.run(List.of(files.get(path)), 300, bytes -> analyseWith(path, bytes));
    }

    @Test
    void aMutatedCache() throws IOException {
        byte[] cache = Files.readAllBytes(Samples.path("hwloc-gpu/etc/ld.so.cache"));
        byte[] combined = ByteBuffer.allocate(16 + cache.length)
                .put("ld.so-1.7.0".getBytes(UTF_8))
                .put(16, cache)
                .array();
        Fuzz.run(List.of(cache, combined), 500, bytes -> {
            assertThat(new LdSoCache(bytes, false).entries()).hasSizeLessThanOrEqualTo(bytes.length / 12);
            analyseWith("/etc/ld.so.cache", bytes);
        });
    }

    @Test
    void aMutatedParameterFile() {
        String text =
                "# site\nbtl = ^tcp,self\nmca_base_component_path = SYSTEM_DEFAULT:/lib/../x:USER_DEFAULT\nmca_base_component_disable_dlopen=0\ninstalldirs=a,b\n";
        Fuzz.run(List.of(text.getBytes(UTF_8)), 500, bytes -> analyseWith("/etc/openmpi-mca-params.conf", bytes));
    }
}
