package ldscope.diagnosis;

import static ldscope.diagnosis.Findings.alarms;
import static ldscope.diagnosis.Findings.onlyAlarm;
import static ldscope.diagnosis.Findings.text;
import static ldscope.diagnosis.Findings.variables;
import static ldscope.diagnosis.Findings.verified;
import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.plugin.Program;
import ldscope.sysroot.Refusal;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's line, from its words to its verdict. */
class JobCasesTest {
    private Root root;

    @BeforeEach
    void threeMpis(@TempDir Path folder) {
        root = new Root(folder);
        for (String release : List.of("4", "5")) {
            root.put(
                    "/opt/ompi" + release + "/lib/libmpi.so.40",
                    library("libmpi.so.40").defines("ompi_mpi_comm_world", "release" + release));
        }
        root.put("/opt/ompi4/bin/orterun", program())
                .link("/opt/ompi4/bin/mpirun", "orterun")
                .put("/opt/ompi4/bin/orted", program())
                .put("/opt/ompi5/bin/mpirun", program())
                .link("/opt/ompi5/bin/mpiexec", "mpirun")
                .put("/opt/ompi5/bin/prte", program())
                .link("/opt/ompi5/bin/prterun", "prte")
                .put("/opt/mpich/lib/libmpi.so.12", library("libmpi.so.12").defines("MPIR_Dup_fn"))
                .put("/opt/mpich/bin/mpiexec.hydra", program())
                .link("/opt/mpich/bin/mpiexec", "mpiexec.hydra")
                .put("/opt/mpich/bin/hydra_pmi_proxy", program())
                .put("/usr/bin/srun", program())
                .put("/home/app", program().needs("libmpi.so.40").runpath("/opt/ompi5/lib"))
                .put("/home/other", program().needs("libmpi.so.12").runpath("/opt/mpich/lib"))
                .env("PATH", "/opt/ompi5/bin:/usr/bin")
                .env("HOME", "/home");
    }

    @Test
    void theLauncherItsHelpersAndTheProgramAreExamined() {
        Analysis analysis = root.job("mpirun -n 2 -x FOO app input.dat");
        assertThat(analysis.programs())
                .extracting(Program::path)
                .containsExactly("/opt/ompi5/bin/mpirun", "/opt/ompi5/bin/prte", "/home/app");
        assertThat(alarms(analysis)).isEmpty();
    }

    @Test
    void aLauncherOfTheOtherMpiIsAnErrorThatNamesTheProgramsOwn() {
        Finding finding = onlyAlarm(root.job("/opt/mpich/bin/mpiexec -n 2 ./app"), "error mixed-family");
        assertThat(text(finding))
                .contains("mpiexec is MPICH's, but app uses Open MPI", "Start it with /opt/ompi5/bin/mpiexec");
        assertThat(verified(finding)).isEmpty();
        assertThat(verified(onlyAlarm(root.job("mpiexec -genv A 1 ./other"), "error mixed-family")))
                .containsExactly("export PATH=/opt/mpich/bin:/opt/ompi5/bin:/usr/bin");
        assertThat(alarms(root.job("srun -N2 ./other"))).isEmpty();
    }

    @Test
    void openMpi4CalledByItsPathPutsItsOwnLibFirst() {
        assertThat(variables(root.job("/opt/ompi4/bin/mpirun -x LD_LIBRARY_PATH=/b ./app"), "/home/app"))
                .containsEntry("LD_LIBRARY_PATH", "/opt/ompi4/lib:/b");
        assertThat(text(onlyAlarm(root.job("/opt/ompi4/bin/mpirun ./app"), "warning shadowed")))
                .contains("/opt/ompi4/lib on LD_LIBRARY_PATH", "mpirun, being called by its path, puts it there");
        for (String line : List.of(
                "PATH=/opt/ompi4/bin mpirun ./app",
                "/opt/ompi4/bin/mpirun --noprefix ./app",
                "../opt/ompi4/bin/mpirun ./app",
                "/opt/ompi5/bin/mpirun ./app")) {
            assertThat(variables(root.job(line), "/home/app")).as(line).doesNotContainKey("LD_LIBRARY_PATH");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mpirun -np $SLURM_NTASKS -x LD_LIBRARY_PATH=/home/lib ./app",
                "$ mpirun \\\r\n  -x \"LD_LIBRARY_PATH=${HOME}/lib\" ./app > 'out' 2>&1 &",
                "mpirun \u2013n\u00a02 -x LD_LIBRARY_PATH=$PWD/lib ./app | tee log",
                "LD_LIBRARY_PATH=~/lib time -p mpirun --map-by=core app # two ranks",
                "env -u X LD_LIBRARY_PATH=/home/lib timeout 1h mpirun numactl -N0 ./app",
                "mpirun --mca mca_base_env_list 'A=1;LD_LIBRARY_PATH=/home/lib' -wdir /opt ../home/app",
                "mpirun -n 1 env LD_LIBRARY_PATH=/home/lib ./app",
                "/opt/mpich/bin/mpiexec -genv LD_LIBRARY_PATH /home/lib ./app",
                "/opt/mpich/bin/mpiexec -genv LD_LIBRARY_PATH=/home/lib -n 1 ./other : -n 1 ./app",
                "srun -lun4 --exclusive=user -p gpu --export=ALL,LD_LIBRARY_PATH=/home/lib app"
            })
    void everyWayOfSettingAVariableReachesTheProgram(String line) {
        assertThat(variables(root.job(line), "/home/app")).containsEntry("LD_LIBRARY_PATH", "/home/lib");
    }

    @Test
    void aSettingHoldsOnlyWhereTheLauncherPassesIt() {
        assertThat(variables(root.job("mpirun --mca pml ucx -x A=1 ./app"), "/home/app"))
                .containsEntry("OMPI_MCA_pml", "ucx")
                .containsEntry("A", "1");
        assertThat(variables(root.job("mpirun -x A=1 ./app"), "/opt/ompi5/bin/mpirun"))
                .doesNotContainKey("A");
        assertThat(variables(root.job("/opt/mpich/bin/mpiexec -env A 1 ./other : ./app"), "/home/app"))
                .doesNotContainKey("A");
        assertThat(variables(root.job("srun --export=HOME ./app"), "/home/app")).containsOnlyKeys("HOME");
    }

    @Test
    void aLauncherThatCannotStartAnythingIsAnError() {
        assertThat(onlyAlarm(root.job("/opt/mpich/bin/mpiexec -x A ./other"), "error mixed-family")
                        .message())
                .startsWith("-x is an option of Open MPI's launcher");
        root.text("/home/run.py", "#!/opt/gone/bin/python");
        assertThat(onlyAlarm(root.job("mpirun ./run.py"), "error not-found").message())
                .contains("/opt/gone/bin/python");
        root.delete("/opt/mpich/bin/hydra_pmi_proxy");
        assertThat(onlyAlarm(root.job("/opt/mpich/bin/mpiexec ./other"), "error not-found")
                        .subject())
                .isEqualTo("hydra_pmi_proxy");
    }

    @Test
    void anOptionInOneWordIsNamedAsNotChecked() {
        assertThat(Verdict.of(root.job("mpirun --frob=1 --tune site.conf ./app"))
                        .notChecked())
                .contains("what --frob does", "what --tune does");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            quoteCharacter = '`',
            value = {
                "mpirun --frob 3 ./app ! cannot place mpirun's option --frob",
                "mpirun --app file ! cannot follow mpirun's option --app",
                "mpirun -n ! option -n lacks its value",
                "mpirun -n 2 ! names no program",
                "mpirun ./app : ! names no program",
                "mpirun './app ! nothing closes",
                "mpirun $(pwd -W; ls)/app ! in the job's line is not known",
                "mpirun $SCRATCH/app ! $SCRATCH in the job's line is not known",
                "mpirun ./ap ! ./ap is not found",
                "oshrun ./app ! oshrun is not on PATH"
            })
    void whatCannotBePlacedIsNamed(String line, String message) {
        assertThatThrownBy(() -> root.job(line)).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }

    @Test
    void ranksOfOpenMpi4JoinOnlyItsOwnKindOfLauncher() {
        root.library("/opt/ompi4/lib/libopen-rte.so.40")
                .put(
                        "/opt/ompi4/lib/libmpi.so.40",
                        library("libmpi.so.40")
                                .defines("ompi_mpi_comm_world")
                                .needs("libopen-rte.so.40")
                                .runpath("$ORIGIN"))
                .put("/home/old", program().needs("libmpi.so.40").runpath("/opt/ompi4/lib"));
        assertThat(text(onlyAlarm(root.job("mpirun ./old"), "error mixed-family")))
                .contains("rank 0 of 1", "/opt/ompi4/bin/mpirun");
        assertThat(alarms(root.job("/opt/ompi4/bin/mpirun ./old"))).isEmpty();
        assertThat(alarms(root.job("/opt/ompi4/bin/mpirun --noprefix ./app"))).doesNotContain("error mixed-family");
    }
}
