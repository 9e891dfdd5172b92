package ldscope.diagnosis;

import static ldscope.testing.Managers.conda;
import static ldscope.testing.Managers.dpkg;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.packages.InstalledPackage;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackageFindingsTest {
    private static final String SITE = "/env/lib/python3.12/site-packages";
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) {
        root = new Root(folder)
                .put("/env/bin/ucx_info", Elf.program().needs("libucp.so.0").runpath("/env/lib"))
                .put("/env/lib/libucp.so.0.1", Elf.library("libucp.so.0"))
                .link("/env/lib/libucp.so.0", "libucp.so.0.1")
                .put("/env/lib/ucx/libuct_ib.so.0.1", Elf.library("libuct_ib.so.0"))
                .link("/env/lib/ucx/libuct_ib.so.0", "libuct_ib.so.0.1");
        conda(
                root,
                "/env",
                "ucx-1.18",
                List.of(),
                "bin/ucx_info",
                "include/gone.h",
                "lib/libucp.so.0",
                "lib/libucp.so.0.1",
                "lib/ucx/libuct_ib.so.0",
                "lib/ucx/libuct_ib.so.0.1");
    }

    private List<String> findings(String path) {
        return root.analyse(path).findings().stream()
                .filter(finding -> finding.kind() != Kind.UNUSED_DEPENDENCY)
                .map(finding -> finding.severity().id() + " " + finding.message())
                .toList();
    }

    @Test
    void aWholePackageHasNoFindingThoughItsHeadersAreGone() {
        assertThat(findings("/env")).isEmpty();
    }

    @Test
    void aPluginThatIsGoneIsOneWarningWithItsLink() {
        root.delete("/env/lib/ucx/libuct_ib.so.0.1");
        assertThat(findings("/env")).containsExactly("warning libuct_ib.so.0.1 of the package ucx 1.18 is gone");
        Analysis analysis = root.analyse("/env");
        assertThat(analysis.packagesOf(analysis.findings().get(0)))
                .extracting(InstalledPackage::name)
                .containsExactly("ucx");
        assertThat(analysis.findings().get(0).fixes().get(0).command()).contains("--force-reinstall ucx=1.18");
    }

    @Test
    void aLinkToNothingIsAWarningOnlyWhereItStandsForASoname() {
        root.link("/env/lib/libucs.so", "../../elsewhere/libucs.so.0");
        conda(root, "/env", "ucx-dev-1.18", List.of(), "lib/libucs.so");
        root.delete("/env/lib/ucx/libuct_ib.so.0").link("/env/lib/ucx/libuct_ib.so.0", "libuct_ib.so.0.9");
        assertThat(findings("/env"))
                .containsExactly(
                        "warning libuct_ib.so.0 of the package ucx 1.18 is a link to nothing",
                        "note libucs.so of the package ucx-dev 1.18 is a link to nothing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/env", "/env/bin/ucx_info"})
    void aLibraryThatIsNotFoundStaysOneFindingThatNamesItsPackage(String path) {
        root.delete("/env/lib/libucp.so.0.1");
        assertThat(findings(path)).containsExactly("error libucp.so.0 is not found; ucx_info needs it");
        assertThat(root.analyse(path).findings().get(0).details())
                .anyMatch(detail -> detail.startsWith("The package ucx 1.18 lists /env/lib/libucp.so.0,"));
    }

    @Test
    void whatPipTookAwayFromCondaIsNotGone() {
        conda(
                root,
                "/env",
                "numpy-1.26",
                List.of(),
                "bin/f2py",
                SITE.substring(5) + "/numpy/core.so",
                SITE.substring(5) + "/numpy-1.26.dist-info/METADATA");
        assertThat(findings("/env")).isEmpty();
    }

    @Test
    void aSlimmedSystemGetsNotesOnly() throws IOException {
        root.library(Root.SYSTEM + "/libz.so.1");
        dpkg(
                root,
                "libc6",
                "2.36-9",
                "Source: glibc; Priority: required",
                Root.SYSTEM + "/gconv/IBM037.so",
                "/usr/bin/iconv",
                "/usr/share/doc/libc6/copyright");
        assertThat(findings("/")).containsExactly("note iconv and IBM037.so of the package libc6 2.36-9 are gone");
    }

    @Test
    void aDamagedRecordCostsANote() {
        root.text("/env/conda-meta/ucx-1.18-h0_0.json", "{\"depends\": [], \"files\": [\"bin/ucx_info\"], \"paths_da");
        assertThat(findings("/env"))
                .containsExactly(
                        "note The package database is damaged in ucx-1.18-h0_0.json, so some owners are guesses");
        assertThat(Stack.of(root.analyse("/env")).members())
                .extracting(member -> member.project().label())
                .containsExactly("UCX 1.18");
    }

    @Test
    void aLibraryFromTheSystemIsNotedIfThePrefixHasAPackageForIt() {
        root.put("/env/bin/tool", Elf.program().needs("libz.so.1", "libacl.so.1"))
                .library("/env/lib/libz.so.1")
                .library(Root.SYSTEM + "/libz.so.1")
                .library(Root.SYSTEM + "/libacl.so.1");
        conda(root, "/env", "libzlib-1.3", List.of(), "lib/libz.so.1");
        assertThat(root.analyse("/env/bin/tool").findings().stream()
                        .filter(finding -> finding.kind() == Kind.BORROWED)
                        .map(Finding::message))
                .containsExactly("libz.so.1 comes from the system, although /env has the package libzlib 1.3");
    }

    @Test
    void twoLibrariesOfOnePackageMayShareCode() {
        String[] shared =
                IntStream.range(0, 20).mapToObj(number -> "aec_" + number).toArray(String[]::new);
        root.put(
                        "/env/bin/tool",
                        Elf.program().needs("libsz.so.2", "libcodes.so").rpath("/env/lib"))
                .put("/env/lib/libsz.so.2", Elf.library("libsz.so.2").defines(shared))
                .put(
                        "/env/lib/libaec.so.0",
                        Elf.library("libaec.so.0").defines(shared).defines("aec_own"))
                .put(
                        "/env/lib/libcodes.so",
                        Elf.library("libcodes.so").needs("libaec.so.0").calls("aec_1"));
        assertThat(Findings.alarms(root.analyse("/env/bin/tool"))).containsExactly("warning co-loaded");
        conda(root, "/env", "libaec-1.1", List.of(), "lib/libsz.so.2", "lib/libaec.so.0");
        assertThat(Findings.alarms(root.analyse("/env/bin/tool"))).isEmpty();
    }

    @Test
    void theStoryIsToldWithAProgramThatWasAskedForAndTheFixWithTheManagerInUse() {
        root.put("/env/bin/zsolver", Elf.program().needs("libucp.so.0").runpath("/env/lib"))
                .text(
                        "/env/conda-meta/history",
                        "# cmd: /home/u/bin/micromamba create solver",
                        "# update specs: ['solver']")
                .delete("/env/lib/libucp.so.0.1");
        conda(root, "/env", "solver-2.0", List.of("ucx"), "bin/zsolver");
        Finding finding = root.analyse("/env").findings().get(0);

        assertThat(finding.chainLabels()).containsExactly("zsolver", "libucp.so.0");
        assertThat(finding.fixes().get(0).command()).isEqualTo("micromamba install -p /env --force-reinstall ucx=1.18");
    }
}
