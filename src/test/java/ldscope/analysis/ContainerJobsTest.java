package ldscope.analysis;

import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.loader.LoadedObject;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.Mount;
import ldscope.sysroot.Refusal;
import ldscope.testing.Images;
import ldscope.testing.Needs;
import ldscope.testing.PythonRoots;
import ldscope.testing.Root;
import ldscope.testing.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that enter an image. The variables and binds that are expected are those of Apptainer 1.4. */
class ContainerJobsTest {
    private static final String LIB = Root.SYSTEM + "/";
    private Root host;
    private Root image;

    @BeforeEach
    void aNodeAndAnUnpackedImage(@TempDir Path folder) {
        host = new Root(folder)
                .mkdir("/home/u")
                .env("HOME", "/home/u")
                .put(LIB + "libc.so.6", library("libc.so.6").defines("old@@GLIBC_2.2.5", "dlopen@@GLIBC_2.34"))
                .put(
                        LIB + "libGLX.so.0",
                        library("libGLX.so.0").needs("libc.so.6").calls("dlopen@GLIBC_2.34:libc.so.6"))
                .put(LIB + "libcuda.so.550.1", library("libcuda.so.1").readsWeakly("ioctl"))
                .link(LIB + "libcuda.so.1", "libcuda.so.550.1")
                .put("/opt/mpich/bin/mpiexec.hydra", program().needs("libc.so.6"))
                .link("/opt/mpich/bin/mpiexec", "mpiexec.hydra")
                .put("/opt/mpich/bin/hydra_pmi_proxy", program())
                .put("/opt/mpich/lib/libmpi.so.12", library("libmpi.so.12").defines("MPIR_Dup_fn"))
                .put("/usr/bin/srun", program())
                .env("PATH", "/opt/mpich/bin:/usr/bin");
        image = new Root(host.at("/img"))
                .glibc("2.28")
                .mkdir("/opt/mpi")
                .put(LIB + "libc.so.6", library("libc.so.6").defines("old@@GLIBC_2.28"))
                .library(LIB + "libGLX.so.0")
                .library("/opt/app/lib/libapp.so")
                .put("/opt/app/bin/app", program().needs("libapp.so", "libc.so.6"))
                .put("/opt/app/bin/viewer", program().needs("libGLX.so.0", "libcuda.so.1"))
                .put("/opt/app/bin/hello", program().needs("libmpi.so.12", "libc.so.6"))
                .text("/.singularity.d/env/10-docker2singularity.sh", "export FI_PROVIDER=\"${FI_PROVIDER:-\"tcp\"}\"")
                .text(
                        "/.singularity.d/env/90-environment.sh",
                        "export PATH=/opt/app/bin:$PATH",
                        "LD_LIBRARY_PATH=/opt/app/lib:/opt/mpi/lib")
                .text("/.singularity.d/env/99-base.sh", "export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:/.singularity.d/libs");
    }

    private static List<Finding> alarms(Analysis analysis) {
        return analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .toList();
    }

    private static List<String> verified(Analysis analysis) {
        return alarms(analysis).get(0).fixes().stream()
                .filter(Fix::verified)
                .map(Fix::text)
                .toList();
    }

    private static List<String> loaded(Analysis analysis) {
        return analysis.programs().get(analysis.programs().size() - 1).objects().stream()
                .map(object ->
                        Mount.hostPath(object.file()).map("host:"::concat).orElse(object.path()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "LD_LIBRARY_PATH=/h apptainer exec | LD_LIBRARY_PATH | /opt/app/lib:/opt/mpi/lib:/.singularity.d/libs",
                "apptainer exec --env LD_LIBRARY_PATH=/e | LD_LIBRARY_PATH | /e:/.singularity.d/libs",
                "apptainer exec --env LD_LIBRARY_PATH=/e:\\$LD_LIBRARY_PATH | LD_LIBRARY_PATH | /e:/opt/app/lib:/opt/mpi/lib:/.singularity.d/libs:/.singularity.d/libs",
                "SINGULARITYENV_LD_LIBRARY_PATH=/s APPTAINERENV_LD_LIBRARY_PATH=/a singularity exec | LD_LIBRARY_PATH | /a:/.singularity.d/libs",
                "APPTAINERENV_UCX_MODULES=a apptainer exec --env A=1,UCX_MODULES=b,c | UCX_MODULES | b,c",
                "FI_PROVIDER=verbs apptainer exec | FI_PROVIDER | tcp",
                "PYTHONPATH=/p apptainer -s exec --no-home | PYTHONPATH | /p",
                "PYTHONPATH=/p apptainer exec -ce | PYTHONPATH |",
                "PYTHONPATH=/p APPTAINER_CLEANENV=1 apptainer exec | PYTHONPATH |",
                "PYTHONPATH=/p apptainer exec --env PYTHONPATH= | PYTHONPATH |",
                "APPTAINERENV_PREPEND_PATH=/p apptainer exec | PATH | /p:/opt/app/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
            })
    void theImageOutranksTheHostAndTheLineOutranksBoth(String start, String name, String value) {
        assertThat(host.job(start + " /img app").environment().get(name)).isEqualTo(value);
    }

    @Test
    void theHostsLauncherAndTheImagesProgramEachKeepTheirOwnFiles() {
        Analysis job = host.job("mpiexec -n 2 apptainer exec -B /opt/mpich:/opt/mpi /img hello");

        assertThat(alarms(job)).isEmpty();
        assertThat(loaded(job)).contains("host:/opt/mpich/lib/libmpi.so.12", LIB + "libc.so.6");
        assertThat(job.programs().get(0).objects()).map(LoadedObject::path).contains(Mount.HOST + LIB + "libc.so.6");
    }

    @Test
    void aLauncherOfAnotherMpiThanTheImagesIsAnError() {
        image.put("/opt/mpi/lib/libmpi.so.12", library("libmpi.so.12").defines("ompi_mpi_comm_world"));

        assertThat(alarms(host.job("mpiexec apptainer exec /img hello")))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.cause()).isEqualTo(Cause.WRONG_LAUNCHER);
                    assertThat(finding.details()).noneMatch(text -> text.contains(Mount.HOST));
                });
    }

    @Test
    void aFaultOfTheHostsOwnProcessIsFixedOnTheHost() {
        host.put("/opt/mpich/bin/mpiexec.hydra", program().needs("libhy.so").calls("hy"))
                .put("/opt/mpich/lib/libhy.so", library("libhy.so").defines("hy"));

        assertThat(alarms(host.job("mpiexec apptainer exec /img app")).get(0).fixes())
                .filteredOn(Fix::verified)
                .map(Fix::command)
                .contains("export LD_LIBRARY_PATH=/opt/mpich/lib");
    }

    @Test
    void aMissingBindIsProposedWhereTheImageSearches() {
        assertThat(verified(host.job("mpiexec apptainer exec /img hello")).get(0))
                .endsWith("--bind /opt/mpich:/opt/mpi");
        assertThat(alarms(host.job("APPTAINER_BIND=/opt/mpich:/opt/mpi mpiexec apptainer exec /img hello")))
                .isEmpty();
    }

    @Test
    void severalLibrariesOfTheHostAreBoundInOneLoop() {
        host.library(LIB + "libnet.so.1", "libwire.so.2")
                .library(LIB + "libwire.so.2")
                .cache(LIB + "libwire.so.2", LIB + "libnet.so.1");
        image.put("/opt/app/bin/app", program().needs("libnet.so.1").calls("send"));
        host.put(LIB + "libwire.so.2", library("libwire.so.2").defines("send"));
        String command = alarms(host.job("apptainer exec /img app")).get(0).fixes().stream()
                .filter(Fix::verified)
                .findFirst()
                .orElseThrow()
                .command();

        assertThat(command).startsWith("for file in libnet.so.1 libwire.so.2; do");
        assertThat(Run.of(Needs.program("sh"), "-c", "APPTAINER_BIND=/own; " + command + "; echo $APPTAINER_BIND")
                        .succeeded()
                        .strip()
                        .split(","))
                .containsExactly(
                        LIB + "libwire.so.2:/.singularity.d/libs/libwire.so.2",
                        LIB + "libnet.so.1:/.singularity.d/libs/libnet.so.1",
                        "/own");
    }

    @Test
    void aBindThatBringsTooMuchIsNarrowed() {
        host.put(
                "/opt/mpich/lib/libGLX.so.0",
                library("libGLX.so.0").needs("libc.so.6").calls("dlopen@GLIBC_2.34:libc.so.6"));
        image.put("/opt/app/bin/hello", program().needs("libmpi.so.12", "libGLX.so.0"));

        assertThat(verified(host.job("apptainer exec -B /opt/mpich:/opt/mpi /img hello"))
                        .get(0))
                .startsWith("Narrow")
                .endsWith("--bind /opt/mpich/lib/libmpi.so.12:/opt/mpi/lib/libmpi.so.12");
    }

    @Test
    void theHostsLibGlxIsTooNewForTheImage() {
        assertThat(alarms(host.job("apptainer exec /img viewer")).get(0).fixes())
                .map(Fix::text)
                .containsExactly(
                        "Bring the host's driver, with --nv. That leads to another error, which a check with it shows");
        Analysis job = host.job("apptainer exec --nv /img viewer");

        assertThat(alarms(job))
                .singleElement()
                .extracting(Finding::message)
                .isEqualTo(
                        "libGLX.so.0, bound from the host by --nv, needs a newer glibc than the image has: GLIBC_2.34, and the image stops at 2.28");
        assertThat(verified(job))
                .contains("Leave libGLX.so out of --nv")
                .anyMatch(text -> text.startsWith("Let the image's own libraries come before"));
    }

    @Test
    void theSitesOwnListAndBindsHold() {
        host.text("/etc/apptainer/nvliblist.conf", "# no libGLX.so", "libcuda.so")
                .text("/etc/apptainer/apptainer.conf", "bind path = /opt/mpich:/opt/mpi", "always use nv = yes");

        assertThat(loaded(host.job("apptainer exec /img viewer")))
                .contains(LIB + "libGLX.so.0", "host:" + LIB + "libcuda.so.550.1");
        assertThat(alarms(host.job("apptainer exec /img hello"))).isEmpty();
        assertThat(alarms(host.job("apptainer exec --no-mount bind-paths /img hello")))
                .hasSize(1);
    }

    @Test
    void fromRelease15TheImagesOwnLibrariesComeFirst() {
        image.delete("/.singularity.d/env/90-environment.sh")
                .put("/sbin/ldconfig", program())
                .text("/.singularity.d/env/99-base.sh", "export LD_LIBRARY_PATH=/.singularity.d/libs");
        host.put("/opt/apptainer/1.5.0/bin/apptainer", program()).put("/opt/apptainer/1.4.5/bin/apptainer", program());

        assertThat(alarms(host.job("/opt/apptainer/1.5.0/bin/apptainer exec --nv /img /opt/app/bin/viewer")))
                .isEmpty();
        assertThat(alarms(host.job("/opt/apptainer/1.4.5/bin/apptainer exec --nv /img /opt/app/bin/viewer")))
                .hasSize(1);
    }

    @Test
    void aPreloadFromTheHomeFolderIsKeptOut() {
        host.put("/home/u/libp.so", library("libp.so").needs("libc.so.6").calls("dlopen@GLIBC_2.34:libc.so.6"))
                .env("LD_PRELOAD", "/home/u/libp.so");

        assertThat(verified(host.job("apptainer exec /img app")))
                .contains("Unset LD_PRELOAD", "Keep the host's variables out, with --cleanenv");
    }

    @Test
    void aPackageInTheHomeFolderHidesTheImages() {
        PythonRoots.conda(image.folder).text(PythonRoots.SITE + "np/__init__.py", "");
        String own = "/home/u/.local/lib/python3.12/site-packages/np/";
        host.text(own + "__init__.py", "from . import _c")
                .put(own + "_c" + PythonRoots.TAG, PythonRoots.module("libopenblas.so.0"));

        assertThat(verified(host.job("cd /; apptainer exec /img /env/bin/python -c 'import np'")))
                .contains("Keep your home folder out, with --no-home");
        assertThat(alarms(host.job("cd /home/u; apptainer exec --no-home /img /env/bin/python -c 'import np'")))
                .as("the working directory is bound too")
                .hasSize(1);
    }

    @Test
    void runStartsTheRunScriptOrDockersCommand() {
        image.put("/bin/sh", program())
                .text("/.singularity.d/runscript", "#!/bin/sh", "exec hello \"$@\"")
                .setUserId("/.singularity.d/runscript");
        assertThat(Verdict.of(host.job("apptainer run /img")).headline()).contains("hello will not start");

        image.text("/.singularity.d/runscript", "#!/bin/sh", "OCI_ENTRYPOINT=''", "OCI_CMD='\"app\" \"-v\"'");
        assertThat(Verdict.of(host.job("apptainer run /img")).headline()).contains("app is loadable");
    }

    @Test
    void enrootTakesItsVariablesFromTheImageAndBringsOnlyTheDriver() throws Exception {
        image.text("/etc/environment", "PATH=/opt/app/bin", "NVIDIA_VISIBLE_DEVICES=all");
        Images.squash(image.folder, host.at("/home/app.sqsh"));

        assertThat(loaded(host.job("srun --container-image=./app.sqsh viewer")))
                .contains(LIB + "libGLX.so.0", "host:" + LIB + "libcuda.so.550.1");
        assertThat(verified(host.job("srun --container-image ./app.sqsh hello")).get(0))
                .contains("--container-mounts=/opt/mpich:/opt/mpich");
    }

    @Test
    void twoContainersOfOneJobAreBothExamined() {
        Analysis job = host.job("apptainer exec -B /opt/mpich:/opt/mpi /img hello; apptainer exec /img hello");

        assertThat(job.programs()).map(Program::status).containsExactlyInAnyOrder(Status.OK, Status.FAILS);
    }

    @Test
    void anImagesScriptThatCannotBeFollowedLeavesNoVerdict() {
        image.text("/.singularity.d/env/91-environment.sh", "eval \"$(spack load --sh zlib)\"");

        assertThat(host.job("apptainer exec /img app").findings())
                .map(Finding::cause)
                .contains(Cause.NOT_FOLLOWED);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-B /gone /img | the host has no /gone",
                "-B home /img | needs an absolute target",
                "-B /opt:/opt/app/bin/app /img | over the file",
                "--overlay o.img /img | --overlay",
                "gone.sif | is not found",
                "docker://alpine | is no file",
                "-B $SCRATCH /img | $SCRATCH"
            })
    void whatWouldStopTheRuntimeOrCannotBeFollowedIsRefused(String options, String why) {
        assertThatThrownBy(() -> host.job("apptainer exec " + options + " app"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(why);
    }

    @Test
    void anEnvFileThatASnapshotLeftOutIsNotTakenForAnEmptyOne() {
        host.text("/work/vars", "UCX_MODULES=ib");
        assertThat(host.job("apptainer exec --env-file /work/vars /img app").environment())
                .containsEntry("UCX_MODULES", "ib");

        // What a snapshot left out reads as zeros.
        host.text("/work/vars", "\0\0\0\0");
        assertThatThrownBy(() -> host.job("apptainer exec --env-file /work/vars /img app"))
                .hasMessageContaining("/work/vars cannot be read");
    }
}
