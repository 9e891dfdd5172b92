package ldscope.loader;

import static ldscope.loader.Asserting.isMissing;
import static ldscope.loader.Asserting.order;
import static ldscope.loader.Asserting.provider;
import static ldscope.loader.Asserting.request;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import ldscope.plugin.Program;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One test for each rule of load order, reuse and search. */
class GlibcSearchTest {
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    private Program start(Elf program) {
        return root.put("/app/bin/main", program).start("/app/bin/main");
    }

    @Test
    void aMissingInterpreterFailsTheExec() {
        Program main = start(program().interpreter("/lib/ld-gone.so"));
        assertThat(main.status()).isEqualTo(Status.FAILS);
        assertThat(provider(main, "/lib/ld-gone.so")).isEqualTo("main: No such file or directory");
    }

    @Test
    void loadingIsBreadthFirstAndTheInterpreterJoinsWhenAskedFor() {
        root.library("/lib/liba.so", "libc.so", "ld-linux-x86-64.so.2")
                .library("/lib/libb.so", "libd.so")
                .library("/lib/libc.so")
                .library("/lib/libd.so");
        Program main = start(program().needs("liba.so", "libb.so"));
        assertThat(order(main)).containsExactly("liba.so", "libb.so", "libc.so", "ld-linux-x86-64.so.2", "libd.so");
        assertThat(provider(main, "ld-linux-x86-64.so.2")).endsWith("via interpreter");
    }

    @Test
    void theFirstFinderDecidesWhichCopyEveryoneGets() {
        root.library("/one/libx.so")
                .library("/two/libx.so")
                .put("/lib/liba.so", library("liba.so").needs("libx.so").rpath("/two"));
        Request second = start(program().needs("liba.so", "libx.so").runpath("/one"))
                .objects()
                .get(1)
                .requests()
                .get(0);
        assertThat(second.trace())
                .extracting(Step::describe)
                .containsExactly("already loaded: /one/libx.so: chosen", "RPATH of liba.so: /two/libx.so: not reached");
    }

    @Test
    void aLoadedObjectAnswersToItsSoname() {
        root.put("/lib/libalias.so", library("libx.so.1")).library("/lib/libx.so.1");
        assertThat(provider(start(program().needs("libalias.so", "libx.so.1")), "libx.so.1"))
                .isEqualTo("/lib/libalias.so via loaded");
    }

    @Test
    void aSecondNameForOneInodeLoadsNothing() {
        root.put("/lib/liba.so", Elf.unnamed())
                .hardLink("/lib/libb.so", "/lib/liba.so")
                .link("/lib/libc.so", "liba.so");
        Program main = start(program().needs("liba.so", "libb.so", "libc.so"));
        assertThat(order(main)).containsExactly("liba.so");
        assertThat(provider(main, "libb.so")).isEqualTo("/lib/liba.so via default");
    }

    @Test
    void cyclesAreHarmless() {
        root.library("/lib/liba.so", "libb.so").library("/lib/libb.so", "liba.so");
        assertThat(order(start(program().needs("liba.so")))).containsExactly("liba.so", "libb.so");
    }

    @Test
    void aNameWithASlashIsOpenedFromTheWorkingDirectory() {
        root.library("/job/sub/libx.so").library("/app/bin/sub/libx.so").cwd("/job");
        assertThat(provider(start(program().needs("sub/libx.so")), "sub/libx.so"))
                .isEqualTo("/job/sub/libx.so via path");
    }

    @Test
    void rpathComesBeforeLibraryPath() {
        root.library("/r/libx.so").library("/e/libx.so").env("LD_LIBRARY_PATH", "/e");
        assertThat(provider(start(program().needs("libx.so").rpath("/r")), "libx.so"))
                .isEqualTo("/r/libx.so via rpath");
    }

    @Test
    void libraryPathComesBeforeRunpathAndSplitsAtSemicolonsToo() {
        root.library("/r/libx.so").library("/e/libx.so").env("LD_LIBRARY_PATH", "/none;/e//");
        assertThat(provider(start(program().needs("libx.so").runpath("/r")), "libx.so"))
                .isEqualTo("/e/libx.so via ld-library-path");
    }

    @Test
    void runpathComesBeforeTheCacheAndTheCacheBeforeDefaultFolders() {
        root.library("/r/libx.so").library("/c/libx.so").library("/lib/libx.so").cache("/c/libx.so");
        assertThat(request(start(program().needs("libx.so").runpath("/gone:/r")), "libx.so")
                        .trace())
                .extracting(Step::describe)
                .containsExactly(
                        "RPATH: not searched (the requester has a RUNPATH, which turns off every RPATH)",
                        "LD_LIBRARY_PATH: not searched (not set)",
                        "RUNPATH of main: /gone/libx.so: absent (no such folder)",
                        "RUNPATH of main: /r/libx.so: chosen",
                        "ld.so.cache: /c/libx.so: not reached",
                        "default folders: /lib/libx.so: not reached");
    }

    @Test
    void rpathIsInheritedWithItsOwnersOrigin() {
        root.library("/app/lib/libx.so").library("/lib/liba.so", "libx.so");
        assertThat(provider(start(program().needs("liba.so").rpath("$ORIGIN/../lib")), "libx.so"))
                .isEqualTo("/app/lib/libx.so via rpath");
    }

    @Test
    void runpathIsNeverInherited() {
        root.library("/r/libx.so").library("/r/liba.so", "libx.so");
        assertThat(isMissing(start(program().needs("liba.so").runpath("/r")), "libx.so"))
                .isTrue();
    }

    @Test
    void evenAnEmptyRunpathTurnsOffEveryRpath() {
        root.library("/r/libx.so")
                .put(
                        "/r/liba.so",
                        library("liba.so").needs("libx.so").rpath("/r").runpath(""));
        assertThat(isMissing(start(program().needs("liba.so").rpath("/r")), "libx.so"))
                .isTrue();
    }

    @Test
    void anAncestorWithRunpathDoesNotEndTheRpathWalk() {
        root.library("/r/libx.so")
                .library("/lib/libb.so", "libx.so")
                .put("/lib/liba.so", library("liba.so").needs("libb.so").runpath("/none"));
        assertThat(provider(start(program().needs("liba.so").rpath("/r")), "libx.so"))
                .isEqualTo("/r/libx.so via rpath");
    }

    @Test
    void anEmptyElementIsTheWorkingDirectory() {
        root.library("/job/libx.so").cwd("/job");
        assertThat(provider(start(program().needs("libx.so").runpath("/none:")), "libx.so"))
                .isEqualTo("/job/libx.so via runpath");
    }

    @Test
    void pathsAreNotNormalised() {
        root.library("/y/libx.so").library("/deep/y/libx.so").mkdir("/deep/er").link("/link", "/deep/er");
        assertThat(provider(start(program().needs("libx.so").rpath("/nope/../y:/link/../y")), "libx.so"))
                .isEqualTo("/deep/y/libx.so via rpath");
    }

    @Test
    void nodeflibRefusesDefaultFoldersAndCacheAnswersUnderThem() {
        root.library("/usr/lib/sub/libx.so")
                .library("/lib/libx.so")
                .library("/c/libw.so")
                .cache("/usr/lib/sub/libx.so", "/c/libw.so");
        Program main = start(program().needs("libx.so", "libw.so").noDefaultFolders());
        assertThat(isMissing(main, "libx.so")).isTrue();
        assertThat(provider(main, "libw.so")).isEqualTo("/c/libw.so via cache");
    }

    @Test
    void hwcapsSubdirectoriesComeBeforeTheirFolderButNotBeforeAnEarlierOne() {
        root.library("/a/libx.so")
                .library("/a/glibc-hwcaps/x86-64-v2/libx.so")
                .library("/a/glibc-hwcaps/x86-64-v4/libx.so")
                .library("/b/glibc-hwcaps/x86-64-v3/libx.so");
        root.hwcaps("glibc-hwcaps/x86-64-v3", "glibc-hwcaps/x86-64-v2");
        assertThat(provider(start(program().needs("libx.so").rpath("/a:/b")), "libx.so"))
                .isEqualTo("/a/glibc-hwcaps/x86-64-v2/libx.so via rpath");
    }

    @Test
    void theProcessorsFlagsChooseTheHwcapsLevel() {
        root.library("/lib/glibc-hwcaps/x86-64-v2/libx.so")
                .library("/lib/glibc-hwcaps/x86-64-v3/libx.so")
                .text("/proc/cpuinfo", "flags : cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3 avx");
        assertThat(provider(start(program().needs("libx.so")), "libx.so"))
                .isEqualTo("/lib/glibc-hwcaps/x86-64-v2/libx.so via default");
    }

    @ParameterizedTest
    @CsvSource({"2.36, /lib/tls/libx.so", "2.37, /lib/libx.so"})
    void legacySubdirectoriesEndWithGlibc237(String version, String chosen) {
        root.glibc(version).library("/lib/tls/libx.so").library("/lib/libx.so");
        assertThat(provider(start(program().needs("libx.so")), "libx.so")).isEqualTo(chosen + " via default");
    }

    @Test
    void otherClassesMachinesAndDanglingLinksAreSkipped() {
        root.put("/a/libx.so", library("libx.so").target(Target.I386))
                .put("/b/libx.so", library("libx.so").target(Target.AARCH64))
                .link("/c/libx.so", "gone")
                .library("/d/libx.so");
        assertThat(provider(start(program().needs("libx.so").rpath("/a:/b:/c:/d")), "libx.so"))
                .isEqualTo("/d/libx.so via rpath");
        assertThat(provider(start(program().needs("libx.so").rpath("/a")), "libx.so"))
                .isEqualTo("main: error while loading shared libraries: libx.so: wrong ELF class: ELFCLASS32");
    }

    @Test
    void aSymlinkLoopAbandonsTheRestOfItsList() {
        root.link("/a/libx.so", "libx.so").library("/b/libx.so").library("/lib/libx.so");
        assertThat(provider(start(program().needs("libx.so").rpath("/a:/b")), "libx.so"))
                .isEqualTo("/lib/libx.so via default");
    }

    @ParameterizedTest
    @CsvSource({"2.36, /lib/libx.so via default", "2.39, /b/libx.so via rpath"})
    void aRelativeElementThatIsAFileAbandonsItsListBeforeGlibc239(String version, String chosen) {
        root.glibc(version).text("/file", "").library("/b/libx.so").library("/lib/libx.so");
        assertThat(provider(start(program().needs("libx.so").rpath("file:/b")), "libx.so"))
                .isEqualTo(chosen);
    }

    @Test
    void aFatalFileHidesAGoodCopyFurtherAlong() {
        root.text("/a/libx.so", "/* a linker script, long enough to be read as an ELF header */ INPUT(libx.so.1)")
                .library("/b/libx.so");
        Program main = start(program().needs("libx.so").rpath("/a:/b"));
        assertThat(provider(main, "libx.so"))
                .isEqualTo("main: error while loading shared libraries: /a/libx.so: invalid ELF header");
        assertThat(request(main, "libx.so").losers()).extracting(Step::path).containsExactly("/b/libx.so");
    }

    @Test
    void aProgramsOriginIsItsRealFolder() {
        root.library("/app/lib/libx.so")
                .library("/usr/lib/libx.so")
                .link("/usr/bin/main", "/app/bin/main")
                .put("/app/bin/main", program().needs("libx.so").runpath("${ORIGIN}/../lib"));
        assertThat(provider(root.start("/usr/bin/main"), "libx.so")).isEqualTo("/app/lib/libx.so via runpath");
    }

    @Test
    void aLibrarysOriginIsWhereItWasOpened() {
        root.put("/store/liba.so", library("liba.so").needs("libx.so").runpath("$ORIGIN"))
                .link("/view/liba.so", "/store/liba.so")
                .library("/store/libx.so")
                .library("/view/libx.so");
        assertThat(provider(start(program().needs("liba.so").runpath("/view")), "libx.so"))
                .isEqualTo("/view/libx.so via runpath");
    }

    @ParameterizedTest
    @CsvSource({
        "/t/$LIB, /t/lib/x86_64-linux-gnu",
        "/t/${PLATFORM}, /t/x86_64",
        "/t/$FOO, /t/$FOO",
        "/t/$LIBS, /t/$LIBS"
    })
    void tokensExpandAndUnknownOnesStay(String written, String folder) {
        root.library(folder + "/libx.so");
        assertThat(provider(start(program().needs("libx.so").rpath(written)), "libx.so"))
                .isEqualTo(folder + "/libx.so via rpath");
    }

    @Test
    void onlyTheCacheCountsAndNeverLdSoConf() {
        root.library("/c/libx.so").text("/etc/ld.so.conf", "/c").text("/etc/ld.so.cache", "not a cache");
        assertThat(isMissing(start(program().needs("libx.so")), "libx.so")).isTrue();
    }

    @Test
    void whenTheCachesAnswerIsGoneLaterEntriesAreNotTried() {
        root.library("/b/libx.so").library("/lib/libx.so").cache("/gone/libx.so", "/b/libx.so");
        assertThat(provider(start(program().needs("libx.so")), "libx.so")).isEqualTo("/lib/libx.so via default");
    }

    @Test
    void theCacheComparesDigitsAsNumbers() {
        root.library("/c/liba.so.1").cache("/c/liba.so.10", "/c/liba.so.9", "/c/liba.so.1");
        assertThat(provider(start(program().needs("liba.so.01")), "liba.so.01")).isEqualTo("/c/liba.so.1 via cache");
    }

    @Test
    void defaultFoldersAndTheCacheAreTheInterpretersOwn() {
        root.put("/nix/lib/ld.so", library("ld.so").strings("/nix/lib64/", "/nix/etc/ld.so.cache"))
                .library("/nix/lib64/libx.so")
                .library(SYSTEM + "/libx.so")
                .library("/c/libw.so")
                .cache("/c/libw.so");
        root.link("/nix/etc/ld.so.cache", "/nix/cache")
                .hardLink("/nix/cache", "/etc/ld.so.cache")
                .delete("/etc/ld.so.cache");
        Program main = start(program().interpreter("/nix/lib/ld.so").needs("libx.so", "libw.so"));
        assertThat(provider(main, "libx.so")).isEqualTo("/nix/lib64/libx.so via default");
        assertThat(provider(main, "libw.so")).isEqualTo("/c/libw.so via cache");
    }

    @Test
    void preloadsComeFirstAndOneWithTheRightSonameReplacesALibrary() {
        root.put("/p/mine.so", library("libx.so"))
                .library("/lib/libx.so")
                .library("/lib/libf.so")
                .env("LD_PRELOAD", "gone.so /p/mine.so")
                .text("/etc/ld.so.preload", "libf.so # libx.so");
        Program main = start(program().needs("libx.so"));
        assertThat(order(main)).containsExactly("mine.so", "libf.so");
        assertThat(main.status()).isEqualTo(Status.OK);
    }

    @Test
    void aPreloadsMissingDependencyIsFatal() {
        root.library("/lib/libp.so", "libgone.so").env("LD_PRELOAD", "libp.so");
        assertThat(start(program()).status()).isEqualTo(Status.FAILS);
    }

    @Test
    void aFiltersTargetGoesBeforeItAndOnlyAnAuxiliaryOneMayBeMissing() {
        root.put("/lib/liba.so", library("liba.so").filter("libf.so").auxiliary("libgone.so"))
                .library("/lib/libf.so")
                .library("/lib/libb.so");
        Program main = start(program().needs("libb.so", "liba.so"));
        assertThat(order(main)).containsExactly("libb.so", "libf.so", "liba.so");
        assertThat(main.status()).isEqualTo(Status.OK);
        assertThat(root.delete("/lib/libf.so").start("/app/bin/main").status()).isEqualTo(Status.FAILS);
    }

    @Test
    void secureModeIgnoresVariablesAndTheProgramsOriginOutsideDefaultFolders() {
        root.library("/e/libx.so")
                .library("/app/bin/libx.so")
                .library("/lib/libx.so")
                .env("LD_LIBRARY_PATH", "/e")
                .env("LD_PRELOAD", "/e/libx.so");
        root.put("/app/bin/main", program().needs("libx.so").rpath("$ORIGIN")).setUserId("/app/bin/main");
        assertThat(provider(root.start("/app/bin/main"), "libx.so")).isEqualTo("/lib/libx.so via default");
    }

    @Test
    void secureModeRefusesATokenInANeededName() {
        root.library("/app/libx.so")
                .put("/app/main", program().needs("$ORIGIN/libx.so"))
                .setUserId("/app/main");
        assertThat(provider(root.start("/app/main"), "$ORIGIN/libx.so"))
                .endsWith("DST not allowed in SUID/SGID programs");
    }

    @Test
    void aLinkNeverLeadsOutOfTheRoot() {
        root.link("/up", "../../../../../../../../usr/lib/x86_64-linux-gnu").link("/abs", "/lib/x86_64-linux-gnu");
        assertThat(isMissing(
                        start(program().needs("libc.so.6").rpath("/up:/abs:/../../../../../lib/x86_64-linux-gnu")),
                        "libc.so.6"))
                .isTrue();
    }
}
