package ldscope.cli;

import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.diagnosis.Change;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.container.Container;
import ldscope.sysroot.Progress;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerOptionsTest {
    private static final Path IMAGE = Samples.path("old-image/viewer.sif");
    private static final Path NODE = Samples.path("old-image/gpu-node");

    @TempDir
    Path temp;

    @Test
    void twoRootsAreComparedUnderOneBind() {
        Root apps = new Root(temp.resolve("host"))
                .put("/apps/bin/iget", program().needs("libssl.so.1.1"))
                .put("/apps/bin/plot", program());
        Root old = new Root(temp.resolve("el8")).library("/usr/lib/libssl.so.1.1");
        Root next = new Root(temp.resolve("el9")).library("/usr/lib/libssl.so.3");
        Invocation diff = Invocation.of("diff", old.folder, next.folder, "--bind", apps.at("/apps") + ":/apps");

        assertThat(diff.status()).isEqualTo(1);
        assertThat(diff.out())
                .contains("iget no longer starts", "with /apps from this machine")
                .doesNotContain("plot", "--bind");
        assertThat(Invocation.of("diff", old.folder, next.folder).out())
                .contains("Neither root has a program", "--bind");
        assertThat(Invocation.of("diff", old.folder, next.folder, apps.at("/apps"))
                        .out())
                .contains("iget no longer starts")
                .doesNotContain("nodes");
        for (Root root : List.of(old, next)) {
            Invocation.of("snapshot", "--root", root.folder, "/usr/lib", "-o", root.folder + ".ldsnap");
        }
        assertThat(Invocation.of("diff", old.folder + ".ldsnap", next.folder + ".ldsnap", apps.at("/apps"))
                        .out())
                .contains("iget no longer starts");
        assertThat(Invocation.of("diff", old.at("/usr"), next.at("/usr"), "--bind", apps.at("/apps"))
                        .err())
                .contains("neither side is a root");
        assertThat(Invocation.of("diff", old.at("/usr"), next.at("/usr"), apps.at("/apps"))
                        .err())
                .contains("three nodes", "their own loader");
    }

    @Test
    void aLinkInABoundFolderLeadsIntoTheRootAndATargetMayLeadThroughOne() {
        Root host = new Root(temp.resolve("host"))
                .library("/opt/real/libx.so")
                .link("/opt/lib/libx.so", "/opt/real/libx.so");
        Root root = new Root(temp.resolve("root"))
                .put("/bin/app", program().needs("libx.so").runpath("/sw/new/lib"))
                .link("/sw", "var/gone");

        assertThat(Invocation.of("check", root.folder, "--host", host.folder, "--bind", "/opt/lib:/sw/new/lib")
                        .out())
                .contains("libx.so is not found");
        assertThat(Invocation.of(
                                "check", root.folder, "--host", host.folder, "--bind", "/opt/lib:/sw/new/lib,/opt/real")
                        .status())
                .isZero();
    }

    @Test
    void aSnapshotServesAsTheHostAndKeepsAStartedImage() {
        Path node = temp.resolve("node.ldsnap");
        Path both = temp.resolve("both.ldsnap");
        Invocation.of("snapshot", "--root", NODE, "/etc", "-o", node);
        Invocation.of("snapshot", IMAGE, "--nv", "--host", node, "-o", both);

        assertThat(Invocation.of("check", IMAGE, "--nv", "--host", node).out())
                .contains("1 of 2 programs will not start", "libGLX.so.0, bound from the host by --nv");
        assertThat(Invocation.of("check", both).out()).contains("1 of 2 programs will not start", "GLIBC_2.34");
        assertThat(Invocation.of(
                                "check",
                                "--host",
                                node,
                                "--job",
                                "apptainer exec --nv " + IMAGE.toAbsolutePath() + " viewer")
                        .out())
                .contains("viewer will not start", "bound from the host by --nv");
        assertThat(Invocation.of("check", IMAGE, "--host", node, "--bind", "/proc/driver/other")
                        .err())
                .containsPattern("has no|does not hold");
    }

    @Test
    void aWhatIfAddsAndDropsWhatTheCommandLineGave() {
        Source started = Sources.open(Optional.empty(), List.of(IMAGE.toString()), Progress.NONE)
                .startedWith(List.of(Container.host(NODE.toString(), Progress.NONE), new Gpu(Gpu.Vendor.NV, true)));
        Function<RuntimeOption, String> with = option -> Verdict.of(Analysis.run(
                        started, Scenario.AS_IS.plus(List.of(new Change.ToRuntime(option))), Progress.NONE))
                .headline();

        assertThat(with.apply(new LeaveOut("libGLX.so"))).isEqualTo("Both programs are loadable");
        assertThat(with.apply(new Gpu(Gpu.Vendor.NV, false))).isEqualTo("2 of 2 programs will not start");
    }

    @Test
    void inAnyOtherRootTheDriverGoesFirstInTheCacheUnlessTheImageHasALaterOne() {
        Root root = new Root(temp)
                .put("/bin/app", program().needs("libcuda.so.1"))
                .library("/stubs/libcuda.so.1")
                .cache("/stubs/libcuda.so.1")
                .text("/etc/ld.so.conf", "/stubs");
        Object[] line = {"tree", "--root", temp, "/bin/app", "--nv", "--host", NODE};
        assertThat(Invocation.of(line).out()).contains("/usr/lib64/libcuda.so.1");

        root.put("/usr/local/cuda/compat/libcuda.so.580.1", library("libcuda.so.1"))
                .link("/usr/local/cuda/compat/libcuda.so.1", "libcuda.so.580.1");
        assertThat(Invocation.of(line).out()).contains("/usr/local/cuda/compat/libcuda.so");
    }

    @Test
    void aHostWithNoDriverIsSaidToBindNothing() {
        assertThat(Invocation.of("check", IMAGE, "--nv", "--host", new Root(temp).folder)
                        .out())
                .contains("--nv binds no driver")
                .doesNotContain("has no NVIDIA driver");
    }

    @Test
    void anAnswerSaysWhatItTakesFromWhichHostAndGivesAFixsValueOnce() {
        Path page = temp.resolve("answer.html");
        Invocation.of("report", IMAGE, "--nv", "--host", NODE, "--no-snapshot", "-o", page);

        assertThat(page).content().contains("with --nv from");
        Invocation.of("report", IMAGE, "--nv", "--host", NODE, "--redact", "--no-snapshot", "-o", page);
        assertThat(page).content().containsPattern("with --nv from .*gpu-node");
        assertThat(Invocation.of("check", IMAGE, "--nv", "--host", NODE).out())
                .contains("(a container image), with --nv from " + NODE + ".")
                .containsOnlyOnce("LD_PRELOAD=");
        assertThat(Invocation.of("check", IMAGE).out()).contains("(a container image).");
    }
}
