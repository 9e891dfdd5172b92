package ldscope.loader;

import static ldscope.loader.Asserting.provider;
import static ldscope.testing.Elf.library;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How GNU ld finds a library's dependencies. */
class LinkTimeTest {
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder)
                .linkTime()
                .library("/r/libx.so")
                .put("/liba.so", library("liba.so").needs("libx.so").rpath("/r"));
    }

    @Test
    void libraryPathComesBeforeRpathAndRunPathBeforeBoth() {
        root.library("/e/libx.so").library("/run/libx.so").env("LD_LIBRARY_PATH", "/e");
        assertThat(provider(root.start("/liba.so"), "libx.so")).isEqualTo("/e/libx.so via ld-library-path");
        assertThat(provider(root.env("LD_RUN_PATH", "/run").start("/liba.so"), "libx.so"))
                .isEqualTo("/run/libx.so via ld-run-path");
    }

    @Test
    void aLibraryOnTheCommandLineComesFirst() {
        root.library("/given/libx.so");
        assertThat(provider(
                        root.analyse("/liba.so", "/given/libx.so").programs().get(0), "libx.so"))
                .isEqualTo("/given/libx.so via loaded");
    }

    @Test
    void nothingIsInheritedAndTheConfTextCountsInsteadOfTheCache() {
        root.library("/r/libx.so", "liby.so").library("/r/liby.so").cache("/r/liby.so");
        assertThat(provider(root.start("/liba.so"), "liby.so"))
                .isEqualTo("ld: warning: liby.so, needed by /r/libx.so, not found (try using -rpath or -rpath-link)");
        root.text("/etc/ld.so.conf", "include ld.so.conf.d/*.conf").text("/etc/ld.so.conf.d/r.conf", "/r/ # comment");
        assertThat(provider(root.start("/liba.so"), "liby.so")).isEqualTo("/r/liby.so via ld.so.conf");
    }

    @Test
    void anUnusableFileIsSkipped() {
        root.text("/e/libx.so", "junk").env("LD_LIBRARY_PATH", "/e");
        assertThat(provider(root.start("/liba.so"), "libx.so")).isEqualTo("/r/libx.so via rpath");
    }

    @Test
    void anUndefinedCallFailsTheLink() {
        root.put("/r/libx.so", library("libx.so").calls("b"));
        assertThat(root.start("/liba.so").image().startup().error())
                .contains("ld: /r/libx.so: undefined reference to `b'");
        assertThat(root.start("/liba.so").status()).isEqualTo(Status.FAILS);
    }
}
