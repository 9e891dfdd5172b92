package ldscope.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.testing.Elf;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What was asked about and not examined never ends in "loadable". */
class VerdictTest {
    private Root root;

    @BeforeEach
    void aProgram(@TempDir Path folder) {
        root = PythonRoots.conda(folder).put("/home/app", Elf.program()).put("/home/other", Elf.program());
    }

    @Test
    void anImportThatAJobHasNoInterpreterForIsRefused() {
        Scenario scenario = Scenario.AS_IS
                .but()
                .workload(new Workload(Workload.importing("num"), TypedJob.of("/home/app")))
                .build();

        assertThatThrownBy(() -> Analysis.run(root.open("/").withPaths(List.of()), scenario, Progress.NONE))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("no Python or R is examined");
    }

    @Test
    void aDlopenThatOnlyScannedLibrariesCouldMakeIsRefused() {
        root.library("/opt/lib/liba.so").dlopen("libnone.so");

        assertThatThrownBy(() -> root.analyse("/opt/lib"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("--dlopen libnone.so");
    }

    @Test
    void aNamedModulesInterpreterMakesTheDlopenToo() {
        Analysis analysis = root.dlopen("libnone.so").analyse(PythonRoots.SITE + "num/_core" + PythonRoots.TAG);

        assertThat(Verdict.of(analysis).headline()).endsWith("will fail in dlopen");
    }

    @Test
    void aDlopenAtLinkTimeIsNamedAsNotChecked() {
        assertThat(Verdict.of(root.linkTime().dlopen("libnone.so").analyse("/home/app"))
                        .notChecked())
                .containsExactly("libnone.so: nothing is opened at link time");
    }

    @Test
    void aLinkOutOfAScanToAnotherInstallIsNamedAsNotChecked() {
        root.put("/apps/a/1.0/bin/a", Elf.program())
                .link("/apps/a/default", "1.0")
                .text("/etc/certs/one")
                .link("/apps/certs", "/etc/certs");
        assertThat(Verdict.of(root.analyse("/apps")).notChecked()).isEmpty();

        root.put("/store/b/bin/b", Elf.program().needs("libgone.so")).link("/apps/b", "/store/b");
        assertThat(Verdict.of(root.analyse("/apps")).notChecked())
                .containsExactly("what /apps/b leads to: a scan follows no link to a folder");
    }

    @Test
    void ignoringAGapPassesTheGateButVouchesForNothing() {
        root.text("/home/job.sh", "#!/bin/sh", "/home/app", "eval \"$(/home/other)\"", "/home/app")
                .put("/bin/sh", Elf.program());
        Scenario ignoring =
                Scenario.AS_IS.but().ignored(List.of("not-followed")).build();
        Analysis analysis = Analysis.run(root.open("/home/job.sh"), ignoring, Progress.NONE);

        assertThat(Verdict.isWithheld(analysis)).isFalse();
        assertThat(Verdict.of(analysis).headline()).isEqualTo("job.sh could not be followed in full");
    }
}
