package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.modules.StoredSite;
import ldscope.testing.Elf;
import ldscope.testing.Managers;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an administrator asks: a gate on what is new, a line for each finding, who uses what, and what a removal would break. */
class AdministratorTest {
    private static final Path SITE = Samples.path("site");

    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void aSystem() {
        root = new Root(folder.resolve("root")).glibc("2.36");
    }

    private Invocation check(Object... more) {
        return Invocation.of(Stream.concat(Stream.of("check", "--root", root.folder), Stream.of(more))
                .toArray());
    }

    private Path baseline() throws IOException {
        return Files.writeString(
                folder.resolve("base.json"), check("--format", "json").out());
    }

    @Test
    void aBaselineFailsOnlyOnAFurtherProgramOrLibrary() throws IOException {
        root.put("/opt/a/bin/one", Elf.program().needs("libssl.so.1.1"));
        Path baseline = baseline();
        assertThat(check("--baseline", baseline)).satisfies(known -> {
            assertThat(known.status()).isZero();
            assertThat(known.out()).contains("No error or warning is new").doesNotContain("error [");
        });

        root.put("/opt/b/bin/two", Elf.program().needs("libssl.so.1.1"));
        assertThat(check("--baseline", baseline).status()).isEqualTo(1);
        assertThat(check("--baseline", baseline).out()).contains("It is new for /opt/b/bin/two.");
        assertThat(check("--baseline", baseline, "--format", "json").out()).contains("\"new\": true");

        root.delete("/opt/b/bin/two").put("/opt/a/bin/one", Elf.program().needs("libssl.so.1.1", "libcrypto.so.1.1"));
        assertThat(check("--baseline", baseline).status()).isEqualTo(1);
    }

    @Test
    void aBaselineIsReadAsWindowsSavesItAndRefusedIfItIsSomethingElse() throws IOException {
        root.put("/opt/a/bin/one", Elf.program().needs("libssl.so.1.1"));
        Path baseline = baseline();
        Files.writeString(baseline, Files.readString(baseline).replace("\n", "\r\n"), StandardCharsets.UTF_16);
        assertThat(check("--baseline", baseline).status()).isZero();
        Map.of("", "is empty", "one will not start", "is not JSON", "[1]", "has no findings")
                .forEach((text, complaint) -> {
                    Invocation refused =
                            check("--baseline", root.text("/base", text).at("/base"));
                    assertThat(refused.status()).isEqualTo(2);
                    assertThat(refused.err()).contains(complaint);
                });
    }

    @Test
    void manyFindingsAreSummedUpFirstAndBriefGivesEachALine() {
        IntStream.range(0, 7)
                .forEach(n -> root.put(
                        "/opt/p" + n + "/bin/run", Elf.program().needs("libneed" + (char) ('a' + n) + ".so.1")));
        assertThat(check().out()).containsSubsequence("7 errors  not-found  libneeda.so.1", "error [not-found]");
        assertThat(check("--brief").out().lines().skip(2))
                .hasSize(7)
                .allMatch(line -> line.startsWith("error [not-found] libneed"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"libssl", "ssl", "libssl*", "libss"})
    void whyListsEveryCopyWithItsUsersAndSeesThroughAWheelsHash(String name) {
        root.library(Root.SYSTEM + "/libssl.so.3")
                .put("/usr/bin/curl", Elf.program().needs("libssl.so.3"));
        root.library("/opt/w/libs/libssl-3e69114b.so.1.1")
                .put(
                        "/opt/w/bin/psql",
                        Elf.program().needs("libssl-3e69114b.so.1.1").runpath("/opt/w/libs"));
        assertThat(Invocation.of("why", name, root.folder).out())
                .containsPattern("libssl.so.3 +3 .* curl")
                .containsPattern("libssl-3e69114b.so.1.1 +1.1 .* psql")
                .containsSubsequence("Used by", " needs ");
    }

    @Test
    void withoutAPackageItsUsersStop() {
        Invocation without =
                Invocation.of("check", "--root", SITE, "--module", "weather", "--without", "hdf5", "forecast");
        assertThat(without.status()).isEqualTo(1);
        assertThat(without.out()).contains("without hdf5", "forecast will not start", "libhdf5.so.310");
        assertThat(Invocation.of("check", "--root", SITE, "--module", "weather", "--without", "hdf", "forecast")
                        .err())
                .containsIgnoringCase("there is hdf5");
    }

    @Test
    void aPackageTakesItsFilesAwayAndNotTheFoldersThatItLists() throws IOException {
        root.library("/usr/lib/libtls.so.3");
        root.put("/usr/bin/fetch", Elf.program().needs("libtls.so.3"));
        root.put("/usr/bin/other", Elf.program());
        Managers.dpkg(root, "libtls3", "3.0", "Architecture: amd64", "/.", "/usr", "/usr/lib", "/usr/lib/libtls.so.3");
        Managers.dpkg(root, "fetch", "1.0", "Architecture: amd64", "/.", "/usr", "/usr/bin", "/usr/bin/fetch");

        assertThat(check("--without", "libtls3").out())
                .contains(
                        "1 of 2 programs will not start", "Without libtls3, libtls.so.3 is not found", "Keep libtls3");
        Invocation itself = check("--without", "fetch", "/usr/bin/fetch");
        assertThat(itself.status()).isEqualTo(2);
        assertThat(itself.err()).contains("takes away all that is examined");
    }

    @Test
    void theSampleSiteNeedsNoModuleTool() throws IOException {
        Invocation json = Invocation.of("modules", SITE, "--conflicts", "--format", "json");
        JsonNode document = new ObjectMapper().readTree(json.out());
        assertThat(json.status()).isEqualTo(1);
        assertThat(document.get("modules"))
                .filteredOn(row -> row.get("status").asText().equals("broken"))
                .map(row -> row.get("name").asText())
                .containsExactly("archive/4.2", "mesher/1.0", "regrid/2.0");
        assertThat(document.get("conflicts"))
                .map(pair -> pair.get("first").asText() + " " + pair.get("then").asText())
                .containsExactly("weather/4.5 plot/6.6");

        Path baseline = Files.writeString(folder.resolve("site.json"), json.out());
        assertThat(Invocation.of("modules", SITE, "--baseline", baseline).status())
                .isZero();
        assertThat(Invocation.of("modules", SITE, "--baseline", baseline, "--without", "fftw")
                        .out())
                .contains("New since the baseline: ", "spectra/2.1");
        assertThat(Invocation.of("modules", SITE, "nosuch").err()).contains("there is no module nosuch");
    }

    @Test
    void aLongPathIsANoteWithTheCountAndAShorterPath() {
        String[] names =
                IntStream.range(0, 20).mapToObj(n -> "libpart" + n + ".so").toArray(String[]::new);
        Stream.of(names).forEach(name -> root.library("/opt/a/lib/" + name));
        root.put("/opt/a/bin/app", Elf.program().needs(names));
        List<String> idle =
                IntStream.range(0, 12).mapToObj(n -> "/opt/idle" + n).toList();
        idle.forEach(root::mkdir);
        assertThat(root.env("LD_LIBRARY_PATH", String.join(":", idle) + ":/opt/a/lib")
                        .analyse("/opt/a/bin/app")
                        .findings())
                .filteredOn(finding -> finding.cause() == Cause.WASTED_LOOKUPS)
                .singleElement()
                .satisfies(note -> {
                    assertThat(note.message()).contains("13 folders", "240 failed look-ups");
                    assertThat(note.fixes().get(0).env()).containsEntry("LD_LIBRARY_PATH", "/opt/a/lib");
                });
    }

    @Test
    void aScanOfASharedInstallWarnsOfWhatOthersCannotReadOrMayWrite() throws IOException {
        root.library("/opt/a/lib/liba.so.1")
                .put("/opt/a/bin/a", Elf.program().needs("liba.so.1").runpath("/opt/a/lib"));
        root.put("/opt/b/bin/b", Elf.program().runpath("/home/kim/build/lib:/scratch/build/lib:/opt/b/lib"))
                .mkdir("/scratch");
        root.library("/opt/licensed/lib/libl.so.1")
                .put("/opt/licensed/bin/l", Elf.program().needs("libl.so.1").runpath("/opt/licensed/lib"));
        root.put("/home/kim/bin/own", Elf.program().runpath("/home/kim/lib"));
        Run.of("chmod", "-R", "a+rX,go-w", root.folder.toString()).succeeded();
        Files.setPosixFilePermissions(root.at("/opt/a/lib"), PosixFilePermissions.fromString("rwx------"));
        Files.setPosixFilePermissions(root.at("/opt/licensed"), PosixFilePermissions.fromString("rwxr-x---"));
        Files.setPosixFilePermissions(root.at("/scratch"), PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThat(root.analyse("/").findings())
                .filteredOn(finding -> finding.severity() == Severity.WARNING)
                .map(finding -> finding.cause().id() + " " + finding.subject())
                .containsExactlyInAnyOrder(
                        "unreadable-to-others /opt/a/lib",
                        "unsafe-search-path /home/kim/build/lib",
                        "unsafe-search-path /scratch/build/lib");
        assertThat(root.analyse("/opt/a/bin/a", "/opt/b/bin/b").reaches(Severity.WARNING))
                .isFalse();
    }

    @Test
    void aSnapshotOfEveryModuleIsCalledSo() {
        Path snapshot = folder.resolve("site.ldsnap");
        Invocation.of("snapshot", "--root", SITE, "--modules", "-o", snapshot);

        assertThat(Invocation.of("check", snapshot).out()).startsWith("Examined every module in " + snapshot);
        assertThat(Invocation.of("diff", snapshot, snapshot).out()).startsWith("left  every module in " + snapshot);
    }

    @Test
    void aPageSaysWhichModulesWereLoaded() {
        Path page = folder.resolve("answer.html");
        Invocation.of("report", "--root", SITE, "--module", "regrid", "--no-snapshot", "-o", page);

        assertThat(page).content().contains("module load regrid").doesNotContain("under a what-if");
    }

    @Test
    void aPageNamesTheLineOfAScriptAndNoReleaseOfTheCopyThatIsHidden() {
        Path page = folder.resolve("answer.html");
        Invocation.of("report", "--root", SITE, "/opt/work/forecast.sbatch", "--no-snapshot", "-o", page);

        assertThat(page).content().containsPattern("Error: Line \\d+: ");
        assertThat(Invocation.of("check", "--root", SITE, "/opt/work/forecast.sbatch")
                        .out())
                .contains("hides netcdf/4.9")
                .doesNotContain("NetCDF 4.9");
    }

    @Test
    void aLongListOfModulesEndsWithItsHeadlineAgain() {
        String answers = IntStream.range(0, 30)
                .mapToObj(n -> "{\"name\": \"tool%d/1\", \"refused\": \"%s\"}".formatted(n, n == 0 ? "no licence" : ""))
                .collect(Collectors.joining(", "));
        root.text(StoredSite.FILE, "{\"modules\": 1, \"answers\": [" + answers + "]}");

        assertThat(Invocation.of("modules", "--root", root.folder).out())
                .containsSubsequence("1 of 30 modules is broken", "tool0/1", "tool7/1", "1 of 30 modules is broken");
    }

    @Test
    void aProgramThatLacksAFunctionIsNotToldOfAHost() {
        root.put("/opt/a/bin/one", Elf.program().calls("quantize"));

        assertThat(check().out())
                .contains("releases of its libraries that one was built with")
                .doesNotContain("its host");
    }

    @Test
    void theCopyThatIsDrawnIsThatOfTheModuleWhichTheFindingNames() {
        assertThat(Samples.analyse("site").findings())
                .filteredOn(finding -> finding.message().startsWith("regrid/2.0 does not load netcdf/4.9"))
                .flatMap(Finding::rivals)
                .map(Finding.Rival::path)
                .containsExactly("/opt/apps/netcdf/4.9/lib/libnetcdf.so.19");
    }

    @Test
    void aBaselineKnowsALibraryOnlyByItsWholeName() throws IOException {
        root.put("/opt/a/bin/one", Elf.program().needs("libssl.so.1.1"));
        Path baseline = baseline();
        root.put("/opt/a/bin/one", Elf.program().needs("libssl.so.1"));
        assertThat(check("--baseline", baseline).status()).isEqualTo(1);
    }

    @Test
    void aSitesAnswerIsOnePageWithItsFixesPicturesAndConflicts() {
        Path page = folder.resolve("site.html");
        assertThat(Invocation.of("modules", SITE, "--conflicts", "-o", page).status())
                .isEqualTo(1);
        assertThat(page)
                .content()
                .containsSubsequence(
                        "3 of 9 modules are broken",
                        "<figcaption>archive/4.2",
                        "<svg",
                        "Error in <code>archive/4.2",
                        "Error: <code>regrid/2.0",
                        "Fix (verified)",
                        "1 conflict",
                        "fftw/3.3");

        Invocation.of("modules", SITE, "--conflicts", "--redact-word", "regrid", "-o", page);
        assertThat(page)
                .content()
                .contains("3 of 9 modules are broken", "1 conflict")
                .doesNotContain("regrid");

        assertThat(Invocation.of("modules", SITE, "fftw", "-o", page).status()).isZero();
        assertThat(page).content().contains("fftw/3.3 is sound").doesNotContain("<aside");
        assertThat(Invocation.of("modules", SITE, "-o", folder.resolve("site.png"))
                        .err())
                .contains("NAME.html");
    }
}
