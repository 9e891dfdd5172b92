package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.diagnosis.Findings.verified;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static ldscope.testing.Root.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.plugin.Program;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Failures from public bug reports that come down to which file was linked, each reduced to its layout. */
class LinkingCasesTest {
    private Root root;

    @BeforeEach
    void emptyRoot(@TempDir Path folder) {
        root = new Root(folder);
    }

    private static String[] numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
    }

    @Test
    void anOlderLibraryOnThePathHasTheVersionButNotTheSymbol() {
        root.put(
                        "/pip/lib/libcusparse.so.12",
                        library("libcusparse.so.12")
                                .needs("libnvJitLink.so.12")
                                .runpath("$ORIGIN")
                                .reads("link_12_8@libnvJitLink.so.12:libnvJitLink.so.12"))
                .put(
                        "/pip/lib/libnvJitLink.so.12",
                        library("libnvJitLink.so.12").defines("link_12_8@@libnvJitLink.so.12"))
                .put(
                        "/cuda/lib64/libnvJitLink.so.12",
                        library("libnvJitLink.so.12").defines("link_12_1@@libnvJitLink.so.12"))
                .env("LD_LIBRARY_PATH", "/cuda/lib64");
        Finding finding = onlyAlarm(root.analyse("/pip/lib/libcusparse.so.12"), "error undefined-symbol");
        assertThat(text(finding))
                .contains(
                        "/cuda/lib64/libnvJitLink.so.12, found through LD_LIBRARY_PATH",
                        "/pip/lib/libnvJitLink.so.12 has it, but comes later");
        assertThat(finding.marks()).containsExactly(Mark.NOT_FOUND, Mark.DUPLICATED);
        assertThat(verified(finding)).first().isEqualTo("unset LD_LIBRARY_PATH");
    }

    @Test
    void anExtensionBuiltForOpenMpi5Gets4() {
        root.put("/opt/ompi4/lib/libmpi.so.40", library("libmpi.so.40"))
                .put("/opt/ompi5/lib/libmpi.so.40", library("libmpi.so.40").defines("ompi_mpi_errors_abort"));
        root.put("/bin/python", program())
                .put("/py/MPI.so", Elf.unnamed().needs("libmpi.so.40").reads("ompi_mpi_errors_abort"))
                .dlopen("/py/MPI.so")
                .cache("/opt/ompi4/lib/libmpi.so.40", "/opt/ompi5/lib/libmpi.so.40");
        Finding finding = onlyAlarm(root.analyse("/bin/python"), "error undefined-symbol");
        assertThat(text(finding))
                .contains(
                        "/opt/ompi4/lib/libmpi.so.40, found through ld.so.cache", "/opt/ompi5/lib/libmpi.so.40 has it");
        assertThat(verified(finding)).contains("export LD_LIBRARY_PATH=/opt/ompi5/lib");
    }

    @Test
    void anotherCopyOfTheLibraryThatAsksWouldHaveWorked() {
        root.put("/new/liba.so", library("liba.so").reads("recent"))
                .put("/lib/liba.so", library("liba.so"))
                .put("/bin/app", program().needs("liba.so"))
                .env("LD_LIBRARY_PATH", "/new");
        Finding finding = onlyAlarm(root.analyse("/bin/app"), "error undefined-symbol");
        assertThat(text(finding)).contains("Another liba.so, /lib/liba.so, does not need it");
        assertThat(verified(finding)).contains("unset LD_LIBRARY_PATH");
    }

    @Test
    void theSecondExtensionGetsTheOldLibstdcxxOfTheFirst() {
        root.put(
                        SYSTEM + "/libstdc++.so.6",
                        library("libstdc++.so.6").defines("a@@GLIBCXX_3.4.9", "b@@GLIBCXX_3.4.28", "c@@CXXABI_9"))
                .put(
                        "/conda/lib/libstdc++.so.6",
                        library("libstdc++.so.6").defines("a@@GLIBCXX_3.4.9", "d@@GLIBCXX_3.4.30"));
        root.put("/bin/python", program())
                .put("/A.so", Elf.unnamed().needs("libstdc++.so.6"))
                .put(
                        "/B.so",
                        Elf.unnamed()
                                .needs("libstdc++.so.6")
                                .rpath("/conda/lib")
                                .calls("d@GLIBCXX_3.4.30:libstdc++.so.6"));
        assertThat(alarms(root.analyse("/A.so", "/B.so"))).isEmpty();
        Finding finding = onlyAlarm(root.dlopen("A.so", "B.so").analyse("/bin/python"), "error missing-version");
        assertThat(text(finding))
                .contains("when A.so asked for it first", "highest version that it offers is GLIBCXX_3.4.28");
        assertThat(verified(finding)).contains("export LD_LIBRARY_PATH=/conda/lib");
    }

    @Test
    void twoGenerationsOfLibnlMeetAlthoughTheirNamesDiffer() {
        root.library("/lib/libnl.so.1")
                .library("/lib/libnl-3.so.200")
                .library("/lib/libold.so", "libnl.so.1")
                .put("/bin/app", program().needs("libnl-3.so.200", "libold.so"));
        assertThat(onlyAlarm(root.analyse(), "warning co-loaded").files())
                .containsExactly("/lib/libnl-3.so.200", "/lib/libnl.so.1");
    }

    @Test
    void overlappingExportsBetrayTwinsThatNoCatalogueLists() {
        root.put("/lib/libfoo.so.1", library("libfoo.so.1").defines(numbered("foo_", 40)))
                .put("/lib/libfoo-vendor.so", library("libfoo-vendor.so").defines(numbered("foo_", 50)));
        root.put(
                        "/lib/libuser.so",
                        library("libuser.so").needs("libfoo-vendor.so").calls("foo_1"))
                .put("/bin/app", program().needs("libfoo.so.1", "libuser.so"));
        assertThat(text(onlyAlarm(root.analyse(), "warning co-loaded")))
                .contains("40 symbols in common", "binds foo_1 to /lib/libfoo.so.1");
    }

    @Test
    void glibc241RefusesAnExecutableStackToDlopen() {
        root.put("/bin/python", program())
                .put("/ext.so", Elf.unnamed().executableStack())
                .dlopen("/ext.so");
        assertThat(alarms(root.analyse("/bin/python"))).isEmpty();
        assertThat(text(onlyAlarm(root.glibc("2.41").analyse("/bin/python"), "error bad-file")))
                .contains("cannot enable executable stack", "--clear-execstack");
    }

    @Test
    void aLibraryThatLeansOnLoadOrderLoadsWithANote() {
        root.library("/r/libx.so")
                .library("/lib/liba.so", "libx.so")
                .put("/bin/app", program().needs("libx.so", "liba.so").runpath("/r"));
        Analysis analysis = root.analyse();
        assertThat(alarms(analysis)).isEmpty();
        assertThat(Findings.of(analysis, Kind.FRAGILE_PATH))
                .extracting(Finding::message)
                .containsExactly("liba.so finds libx.so only because app loads it first");
    }

    @Test
    void aLibraryFoundThroughTheWorkingDirectoryLoadsWithANote() {
        root.library("/job/libx.so")
                .put("/bin/app", program().needs("libx.so"))
                .env("LD_LIBRARY_PATH", "/none:")
                .cwd("/job");
        assertThat(Findings.of(root.analyse("/bin/app"), Kind.FRAGILE_PATH))
                .extracting(Finding::message)
                .containsExactly("libx.so is found only from this working directory");
    }

    @Test
    void aStaleCacheIsCuredByLdconfig() {
        root.text("/etc/ld.so.conf", "/site/lib")
                .put("/site/lib/libx.so", library("libx.so").defines("f"))
                .put("/bin/app", program().needs("libx.so").calls("f"));
        assertThat(verified(onlyAlarm(root.analyse("/bin/app"), "error not-found")))
                .contains("sudo ldconfig");
    }

    @Test
    void aFixThatBreaksAnotherProgramIsNotOffered() {
        root.put("/opt/a/bin/one", program().needs("libx.so").calls("f"))
                .put("/opt/a/lib/libx.so", library("libx.so").defines("f"))
                .library("/opt/a/lib/liby.so");
        root.put("/opt/a/bin/two", program().needs("liby.so").reads("g"))
                .put("/lib/liby.so", library("liby.so").defines("g"));
        assertThat(onlyAlarm(root.analyse("/opt/a/bin"), "error not-found").fixes())
                .extracting(Fix::command)
                .containsExactly("patchelf --set-rpath /opt/a/lib /opt/a/bin/one");
    }

    @Test
    void oneCauseIsOneFindingHoweverManyProgramsItStops() {
        root.put("/lib/liba.so", library("liba.so").needs("libgone.so").calls("f"));
        Stream.of(numbered("/bin/app", 12))
                .forEach(path -> root.put(path, program().needs("liba.so")));
        assertThat(onlyAlarm(root.analyse(), "error not-found").programs()).hasSize(12);
    }

    @Test
    void aDamagedFileIsAFindingAndTheScanGoesOn() {
        root.put("/lib/libcut.so", Arrays.copyOf(library("libcut.so").bytes(), 900))
                .put("/bin/app", program());
        Analysis analysis = root.analyse();
        assertThat(onlyAlarm(analysis, "warning bad-file").message()).contains("truncated");
        assertThat(analysis.programs()).extracting(Program::path).contains("/bin/app");
    }

    @Test
    void anEmptyCommandIsAnErrorAndAnEmptyModuleIsNot() {
        root.put("/opt/a/bin/app", new byte[0])
                .put("/opt/a/bin/__init__.py", new byte[0])
                .put("/opt/a/share/stamp", new byte[0]);
        assertThat(onlyAlarm(root.analyse("/opt/a"), "error bad-file").message())
                .isEqualTo("/opt/a/bin/app is empty");
    }

    @Test
    void aLinkAcrossMajorsLoadsAndIsARisk() {
        root.library("/lib/libx.so.2")
                .link("/lib/libx.so.1", "libx.so.2")
                .put("/bin/app", program().needs("libx.so.1"));
        assertThat(onlyAlarm(root.analyse(), "warning fragile-path").message())
                .isEqualTo("libx.so.1 is really libx.so.2, another major version");
    }

    @Test
    void twoProgramsThatNeedTheirOwnCopiesGetAPathEach() {
        for (String name : List.of("a", "b")) {
            root.put("/opt/" + name + "/lib/libx.so", library("libx.so").defines(name))
                    .put("/opt/" + name + "/bin/app", program().needs("libx.so").reads(name));
        }
        assertThat(verified(onlyAlarm(root.analyse("/opt"), "error not-found")))
                .containsExactly(
                        "patchelf --set-rpath /opt/a/lib /opt/a/bin/app\npatchelf --set-rpath /opt/b/lib /opt/b/bin/app");
    }

    @Test
    void setUserIdIsNamedAsTheCause() {
        root.library("/opt/a/lib/libx.so")
                .put("/opt/a/bin/app", program().needs("libx.so").runpath("$ORIGIN/../lib"))
                .setUserId("/opt/a/bin/app");
        assertThat(text(onlyAlarm(root.analyse("/opt/a/bin"), "error not-found")))
                .contains("a set-ID program's $ORIGIN");
    }

    @Test
    void aProgramForAnotherMachineIsOneFinding() {
        root.put("/bin/app", program().target(Target.AARCH64).needs("libc.so.6"));
        assertThat(text(onlyAlarm(root.analyse("/bin"), "error not-found"))).contains("built for AArch64");
    }

    @Test
    void wheelsThatEachBringTheirOwnCopyRaiseNoAlarm() {
        for (String wheel : List.of("a", "b")) {
            root.put(
                            "/lib/libgfortran-" + wheel + ".so.5",
                            library("libgfortran-" + wheel + ".so.5").defines(numbered("gf_", 30)))
                    .put(
                            "/" + wheel + ".so",
                            Elf.unnamed()
                                    .needs("libgfortran-" + wheel + ".so.5")
                                    .calls("gf_1"));
        }
        Analysis analysis =
                root.put("/bin/python", program()).dlopen("/a.so", "/b.so").analyse("/bin/python");
        assertThat(Findings.of(analysis, Kind.CO_LOADED))
                .extracting(Finding::severity)
                .containsExactly(Severity.NOTE);
    }

    @Test
    void aSiteCanAddAFamily() {
        root.library("/opt/a/lib/libone.so", "libtwo.so")
                .library("/lib/libtwo.so")
                .put("/bin/app", program().needs("libone.so").runpath("/opt/a/lib"));
        Catalogue site = Catalogue.builtIn()
                .with(
                        "site.ini",
                        List.of(
                                "# ours",
                                "",
                                " [Family Site tools]\t",
                                "Libraries =\u00a0 \"libone.so.1\", libtwo  # both"));
        Scenario scenario = new Scenario(
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                false,
                false,
                List.of(),
                site,
                true);
        assertThat(alarms(root.analyse())).isEmpty();
        assertThat(onlyAlarm(Analysis.run(root.open(), scenario, Progress.NONE), "warning mixed-family")
                        .message())
                .isEqualTo("Site tools comes from two installs");
        assertThatThrownBy(() -> site.with("x.ini", List.of("[family A]", "libs = a")))
                .hasMessage("x.ini, line 2: a family has no 'libs', only [libraries, plugins, shared]");
    }
}
