package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrappers and batch scripts are followed to their programs, or get no verdict. */
class ScriptCasesTest {
    private Root root;

    @BeforeEach
    void aProgramThatLacksALibrary(@TempDir Path folder) {
        root = new Root(folder)
                .put("/home/broken", program().needs("libgone.so"))
                .library("/home/lib/libgone.so")
                .put("/bin/bash", program())
                .env("PATH", "/usr/bin:/bin")
                .env("HOME", "/users/me")
                .mkdir("/users/me")
                .text("/home/broken.log")
                .text("/home/inner.sh", "#!/bin/bash\n./broken")
                .cwd("/home");
        for (String name : List.of("srun", "perl", "awk", "make", "nobodylisted", "solver")) {
            root.put("/usr/bin/" + name, program());
        }
        assertThat(root.at("/home/broken").toFile().setExecutable(true)).isTrue();
    }

    private Analysis script(String... lines) {
        return root.text("/home/job.sh", "#!/bin/bash\n" + String.join("\n", lines))
                .analyse("/home/job.sh");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bash -c %s",
                "cat in | srun -K1 --whole %s",
                "strace -f -o log %s",
                "gdb --args %s",
                "valgrind --tool=massif %s",
                "setsid %s",
                "watch -n 5 %s",
                "flock -n lock %s",
                "sbatch --wrap %s",
                "ls | xargs -n1 -P4 %s",
                "parallel -j4 'solver {} && %s {.}' ::: a b",
                "env -u X nice -n5 %s",
                "trap %s EXIT",
                "trap '%s; exit 1' TERM; solver",
                "echo %s | bash",
                "while read line; do :; done < <(%s)",
                "f() { %s; }; export -f f; bash -c f",
                "solver && exit; %s",
                "solver && echo done || %s",
                "wait || %s",
                "solver; if [ -f result ]; then %s; fi",
                "rm broken.log; [ -f broken.log ] || %s"
            })
    void aCommonWrapperIsFollowed(String form) {
        String line = form.formatted("./broken");
        assertThat(onlyAlarm(root.job(line), "error not-found").subject()).isEqualTo("libgone.so");
        assertThat(alarms(root.job("export LD_LIBRARY_PATH=`pwd`/lib; " + line)))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nobodylisted -x ./broken",
                "perl -e 'exec q(./broken)'",
                "awk 'BEGIN { system(\"./broken\") }'",
                "awk '{ print | \"./broken\" }'",
                "nobodylisted < inner.sh",
                "nobodylisted inner.sh",
                "cat inner.sh | bash",
                "cp lib/libgone.so /usr/lib; ./broken",
                "cp -r lib staged; LD_LIBRARY_PATH=$PWD/staged ./broken",
                "make run"
            })
    void anyOtherHasNoVerdict(String line) {
        for (Analysis analysis : List.of(root.job(line), script(line))) {
            assertThat(Verdict.isWithheld(analysis)).isTrue();
            assertThat(Verdict.of(analysis).headline()).doesNotContain("loadable");
            assertThat(alarms(analysis)).containsOnly("warning unknown");
        }
    }

    @Test
    void aShellFollowsTheScriptThatIsItsInputOrItsBashEnv() {
        assertThat(alarms(script("bash < inner.sh"))).containsExactly("error not-found");
        assertThat(alarms(script("BASH_ENV=inner.sh bash -c :"))).containsExactly("error not-found");
        assertThat(Verdict.of(script("bash -lc solver")).notChecked()).containsExactly("what a login sets up");
    }

    @Test
    void eachProgramHasTheEnvironmentOfItsLine() {
        Analysis analysis = script(
                "#SBATCH -n 4",
                "LIBS=${LIBS:-$SLURM_SUBMIT_DIR/lib}",
                "for n in 1 2; do LD_LIBRARY_PATH=$LIBS srun -n $n ./broken; done",
                "echo $(date)",
                "srun ./broken");
        assertThat(onlyAlarm(analysis, "error not-found").setup().line()).hasValue(6);
    }

    @Test
    void pbsStartsAtHomeAndPassesNothingOn() {
        root.env("LD_LIBRARY_PATH", "/home/lib");
        assertThat(onlyAlarm(script("#PBS -l select=1", "cd $PBS_O_WORKDIR", "./broken"), "error not-found")
                        .subject())
                .isEqualTo("libgone.so");
        assertThat(alarms(script("#PBS -V", "cd $PBS_O_WORKDIR", "./broken"))).isEmpty();
        assertThat(Verdict.of(script("#PBS -V", "./broken")).headline()).isEqualTo("job.sh fails at line 3");
    }

    @Test
    void anUnknownValueCountsOnlyWhereItMatters() {
        assertThat(alarms(script("out=$(solver --name)", "solver -o $out"))).isEmpty();
        Analysis analysis = script("solver", "export LD_LIBRARY_PATH=$(solver --libs)", "./broken");
        assertThat(onlyAlarm(analysis, "warning unknown").setup().line()).hasValue(3);
        assertThat(analysis.findings().get(0).key()).isEqualTo("unknown:job.sh");
        assertThat(Verdict.isWithheld(analysis)).isTrue();
    }

    @Test
    void aCommandThatIsOnlyProbedForMayBeAbsent() {
        assertThat(alarms(script(
                        "if (tool --version) >/dev/null 2>&1; then ./broken; fi",
                        "tool 2>/dev/null && ./broken",
                        "solver")))
                .isEmpty();
        assertThat(alarms(script("tool >log 2>&1 && solver"))).containsExactly("error not-found");
        assertThat(alarms(script("tool 2>/dev/null"))).containsExactly("error not-found");
    }

    @Test
    void aStartThatIsOnlyTriedOutDoesNotCountAgainstTheRealOne() {
        assertThat(alarms(script("./broken -V 2>/dev/null || echo no", "LD_LIBRARY_PATH=$PWD/lib ./broken")))
                .isEmpty();
        assertThat(alarms(script("./broken 2>/dev/null || exit 1", "LD_LIBRARY_PATH=$PWD/lib ./broken")))
                .containsExactly("error not-found");
        assertThat(alarms(script("./broken 2>/dev/null || echo no"))).containsExactly("error not-found");
    }

    @Test
    void aScriptMayGoUpFromAFolderThatItMakes() {
        assertThat(alarms(script("mkdir -p runs/1", "cd runs/1", "LD_LIBRARY_PATH=/home/lib ../../broken")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"while getopts p: o; do P=$OPTARG; done", "while [ $# -gt 0 ]; do P=$1; shift; done"})
    void aScriptThatParsesOptionsTakesItsDefaults(String loop) {
        assertThat(alarms(script("P=/home", loop, "LD_LIBRARY_PATH=$P/lib ./broken")))
                .isEmpty();
        assertThat(alarms(script(loop.replace("P=", "./broken ")))).containsExactly("error not-found");
    }

    @Test
    void aPathThatTheScriptReplacesIsMendedInTheScript() {
        root.library("/home/old/libgone.so")
                .put("/home/lib/libgone.so", Elf.library("libgone.so").defines("f"))
                .put("/home/broken", program().needs("libgone.so").calls("f"));
        assertThat(text(onlyAlarm(script("export LD_LIBRARY_PATH=/home/old", "./broken"), "error undefined-symbol")))
                .contains("Put /home/lib first on LD_LIBRARY_PATH, in the script", "line 2 of job.sh puts it there");
    }

    @Test
    void aFailedLineEndsTheScriptUnderSetE() {
        assertThat(text(onlyAlarm(script("set -e", "cd nowhere", "./broken"), "error not-found")))
                .contains("no folder /home/nowhere", "The script ends there");
    }

    @Test
    void aFileThatIsNotThereMayBeMadeOnlyWhereAnEarlierLineWrites() {
        root.put("/usr/bin/tar", program());
        assertThat(alarms(script("tar xf app.tar", "./app"))).containsExactly("warning unknown");
        assertThat(alarms(script("tar xf app.tar -C /scratch", "./app"))).containsExactly("error not-found");
        assertThat(onlyAlarm(script("cp broken /scratch/app", "/scratch/app"), "error not-found")
                        .subject())
                .isEqualTo("libgone.so");
        assertThat(onlyAlarm(script("perl none.pl"), "error not-found").subject())
                .isEqualTo("/home/none.pl");
    }

    @Test
    void notCheckedNamesOnlyWhatBearsOnTheAnswer() {
        assertThat(Verdict.of(root.analyse("/usr/bin/solver")).notChecked()).isEmpty();
        assertThat(Verdict.of(script("trap ./broken USR1", "solver", "trap - USR1"))
                        .notChecked())
                .containsExactly("what an earlier trap runs on USR1");
        assertThat(Verdict.of(root.text("/home/a.pl").job("perl a.pl")).notChecked())
                .containsExactly("what a.pl loads");
        root.put(
                        "/usr/bin/solver",
                        program().needs("libcuda.so.1", "libdl.so.2").calls("dlopen"))
                .library(Root.SYSTEM + "/libcuda.so.1")
                .put(Root.SYSTEM + "/libdl.so.2", Elf.library("libdl.so.2").defines("dlopen"));
        assertThat(Verdict.of(root.analyse("/usr/bin/solver")).notChecked())
                .containsExactly("the GPU's kernel driver", "what else solver opens with dlopen");
    }

    @Test
    void aProgramWithoutItsExecuteBitDoesNotStartUnlessTheScriptGivesItOne() {
        root.put("/home/plain", program());
        assertThat(root.at("/home/plain").toFile().setExecutable(false, false)).isTrue();

        Finding denied = onlyAlarm(script("srun ./plain"), "error not-found");
        assertThat(denied.message()).isEqualTo("./plain is not executable");
        assertThat(denied.fixes().get(0).command()).isEqualTo("chmod +x /home/plain");
        assertThat(alarms(script("chmod -R +x .", "srun ./plain"))).isEmpty();
    }
}
