package ldscope.loader;

import static ldscope.loader.Asserting.isMissing;
import static ldscope.loader.Asserting.provider;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import ldscope.elf.Reference;
import ldscope.plugin.Program;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One test for each rule of versions, symbols and {@code dlopen}. */
class BindingTest {
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    private Program start(Elf program) {
        return root.put("/main", program).start("/main");
    }

    @ParameterizedTest
    @CsvSource({
        "f@V2:libx.so, f@@V2, OK",
        "f@V2:libx.so, f@V2, OK",
        "f@V2:libx.so, f, OK",
        "f@V2:libx.so, f@@V1, FAILS",
        "f, f@V1, OK",
        "f, f@@V2, OK",
        "f, f@V2, FAILS"
    })
    void aReferenceMatchesByVersion(String reference, String definition, Status status) {
        root.put("/lib/libx.so", library("libx.so").defines("old@@V1", "new@@V2", definition));
        assertThat(start(program().needs("libx.so").reads(reference)).status()).isEqualTo(status);
    }

    @Test
    void aMissingVersionIsFatalEvenForALazyCall() {
        root.put("/lib/libx.so", library("libx.so").defines("f@@V1"));
        assertThat(start(program().needs("libx.so").calls("f@V2:libx.so"))
                        .image()
                        .startup()
                        .error())
                .contains("main: /lib/libx.so: version `V2' not found (required by /main)");
    }

    @Test
    void aVersionedSymbolMayComeFromAnyObjectAndTheFirstWins() {
        root.put("/lib/libx.so", library("libx.so").defines("f@@V1"))
                .put("/lib/liby.so", library("liby.so").defines("f@@V1").sysvHash());
        Program main = start(program().needs("liby.so", "libx.so").calls("f@V1:libx.so"));
        assertThat(Asserting.request(main, "liby.so").symbols())
                .extracting(Reference::toString)
                .containsExactly("f@V1");
        assertThat(Asserting.request(main, "libx.so").symbols()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2.36, FAILS", "2.41, OK"})
    void aProviderWithNoVersionTableAbortsAnOlderGlibc(String version, Status status) {
        root.glibc(version).put("/lib/libx.so", library("libx.so").defines("f"));
        assertThat(start(program().needs("libx.so").reads("f@V1:libx.so")).status())
                .isEqualTo(status);
    }

    @Test
    void aCallFailsLaterUnlessBindingIsImmediate() {
        assertThat(start(program().calls("f")).status()).isEqualTo(Status.FAILS_LATER);
        assertThat(start(program().reads("f")).status()).isEqualTo(Status.FAILS);
        assertThat(start(program().calls("f").bindsNow()).status()).isEqualTo(Status.FAILS);
        root.env("LD_BIND_NOW", "1");
        assertThat(start(program().calls("f")).image().startup().error())
                .contains("main: symbol lookup error: /main: undefined symbol: f");
    }

    @Test
    void anUnmatchedWeakReferenceIsNoError() {
        assertThat(start(program().readsWeakly("f")).status()).isEqualTo(Status.OK);
    }

    @Test
    void aCopyRelocationMustBeFoundInALibrary() {
        assertThat(start(program().copies("data")).status()).isEqualTo(Status.FAILS);
        root.put("/lib/libx.so", library("libx.so").defines("data"));
        assertThat(start(program().needs("libx.so").copies("data")).status()).isEqualTo(Status.OK);
    }

    @Test
    void oneLibraryBindsInOneProgramAndNotInTheNext() {
        root.put("/lib/libu.so", library("libu.so").reads("f"))
                .put("/lib/libf.so", library("libf.so").defines("f"));
        root.put("/a", program().needs("libu.so", "libf.so"))
                .put("/b", program().needs("libu.so"))
                .put("/c", program().needs("libu.so").defines("f"));
        assertThat(root.analyse("/a", "/b", "/c").programs())
                .extracting(Program::status)
                .containsExactly(Status.OK, Status.FAILS, Status.OK);
    }

    @Test
    void aPluginsDependenciesSeeTheProgramsRpathButNotItsRunpath() {
        root.library("/r/libp.so", "libx.so").library("/r/libx.so").dlopen("libp.so");
        assertThat(provider(start(program().rpath("/r")), "libx.so")).isEqualTo("/r/libx.so via rpath");
        assertThat(isMissing(start(program().runpath("/r")), "libx.so")).isTrue();
    }

    @Test
    void aLocalPluginIsInvisibleToTheNext() {
        root.put("/a.so", Elf.unnamed().defines("f"))
                .put("/b.so", Elf.unnamed().calls("f"))
                .dlopen("/a.so", "/b.so");
        assertThat(start(program()).dlopens().get(1).error()).contains("/b.so: undefined symbol: f");
    }

    @Test
    void aFailedDlopenUnloadsWhatItLoaded() {
        root.library("/one/libx.so")
                .library("/two/libx.so")
                .put("/a.so", Elf.unnamed().needs("libx.so", "libgone.so").rpath("/one"))
                .put("/b.so", Elf.unnamed().needs("libx.so").rpath("/two"));
        root.dlopen("/a.so", "/b.so");
        assertThat(start(program()).objects())
                .extracting(LoadedObject::path)
                .containsExactly("/main", "/b.so", "/two/libx.so");
    }

    @Test
    void noopenRefusesOnlyDlopen() {
        root.put("/lib/libx.so", library("libx.so").noDlopen()).dlopen("libx.so");
        assertThat(start(program()).dlopens().get(0).error()).contains("libx.so: shared object cannot be dlopen()ed");
        assertThat(start(program().needs("libx.so")).status()).isEqualTo(Status.OK);
    }
}
