package ldscope.loader;

import static ldscope.loader.Asserting.isMissing;
import static ldscope.loader.Asserting.order;
import static ldscope.loader.Asserting.provider;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import ldscope.plugin.Program;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One test for each way in which musl differs. */
class MuslTest {
    private static final String LOADER = "/lib/ld-musl-x86_64.so.1";
    private Root root;

    @BeforeEach
    void muslRoot(@TempDir Path folder) {
        root = new Root(folder).put(LOADER, Elf.unnamed());
    }

    private Program start(Elf program) {
        return root.put("/app/main", program.interpreter(LOADER)).start("/app/main");
    }

    @Test
    void libraryPathComesBeforeRpath() {
        root.library("/r/libx.so").library("/e/libx.so").env("LD_LIBRARY_PATH", "::/e");
        assertThat(provider(start(program().needs("libx.so").rpath("/r")), "libx.so"))
                .isEqualTo("/e/libx.so via ld-library-path");
    }

    @Test
    void runpathIsInherited() {
        root.library("/app/liba.so", "libx.so").library("/app/libx.so");
        assertThat(provider(start(program().needs("liba.so").runpath("$ORIGIN")), "libx.so"))
                .isEqualTo("/app/libx.so via runpath");
    }

    @Test
    void thePathFileReplacesTheDefaultsAndThereIsNoCache() {
        root.library("/lib/libx.so")
                .library("/site/libw.so")
                .text("/etc/ld-musl-x86_64.path", "/none", "/site")
                .cache("/lib/libx.so");
        Program main = start(program().needs("libx.so", "libw.so"));
        assertThat(provider(main, "libx.so"))
                .isEqualTo("Error loading shared library libx.so: No such file or directory (needed by /app/main)");
        assertThat(provider(main, "libw.so")).isEqualTo("/site/libw.so via default");
    }

    @Test
    void anyOtherTokenVoidsTheWholeList() {
        root.library("/r/libx.so");
        assertThat(isMissing(start(program().needs("libx.so").rpath("/r:/$LIB")), "libx.so"))
                .isTrue();
    }

    @Test
    void aSonameIsNotReused() {
        root.put("/lib/libalias.so", library("libx.so")).library("/lib/libx.so");
        assertThat(order(start(program().needs("libalias.so", "libx.so")))).containsExactly("libalias.so", "libx.so");
    }

    @Test
    void libcAndItsPartsAreTheLoaderItself() {
        root.library("/lib/libm.so.6");
        assertThat(provider(start(program().needs("libm.so.6")), "libm.so.6")).isEqualTo(LOADER + " via interpreter");
    }

    @Test
    void theFirstFileThatOpensIsFinal() {
        root.put("/a/libx.so", library("libx.so").target(Target.I386)).library("/lib/libx.so");
        assertThat(provider(start(program().needs("libx.so").rpath("/a")), "libx.so"))
                .contains("Exec format error");
    }

    @Test
    void versionsAreIgnoredAndNothingIsLazy() {
        root.put("/lib/libx.so", library("libx.so").defines("f@@V1"));
        assertThat(start(program().needs("libx.so").calls("f@V2:libx.so")).status())
                .isEqualTo(Status.OK);
        Load startup = start(program().calls("g")).image().startup();
        assertThat(startup.status()).isEqualTo(Status.FAILS);
        assertThat(startup.error()).contains("Error relocating /app/main: g: symbol not found");
    }
}
