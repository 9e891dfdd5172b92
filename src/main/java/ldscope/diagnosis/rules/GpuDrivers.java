package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Gpus;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** NVIDIA's user-space driver against the kernel's, and the toolkit against the driver. */
public final class GpuDrivers implements DiagnosticRule {

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Claim> claims = new ArrayList<>();
        String kernel = evidence.facts.machine().gpuDriver().orElse(null);
        if (kernel != null) {
            byProvider(evidence, evidence.gpus::talksToKernel).forEach((file, all) -> {
                String version = Gpus.driverVersion(file).orElse(kernel);
                if (!version.equals(kernel)) {
                    boolean curable = matching(evidence, evidence.example(all).request(), kernel)
                            .isPresent();
                    claims.add(evidence.claim(
                            curable ? Cause.WRONG_DRIVER_COPY : Cause.DRIVER_MISMATCH,
                            all,
                            uses -> atOdds(evidence, file, version, kernel, uses)));
                }
            });
        }
        List<String> runtimes = evidence.gpus.all(Known.Gpu::runtimes);
        Predicate<String> isRuntime = name ->
                runtimes.contains(Soname.stem(name)) && !Soname.version(name).isEmpty();
        byProvider(evidence, isRuntime)
                .forEach((file, all) -> claims.add(
                        Claim.maybe(Cause.DRIVER_TOO_OLD, all, Symptoms::of, left -> tooNew(evidence, file, left))));
        return claims;
    }

    private static Optional<Copies.Copy> matching(Evidence evidence, Request request, String kernel) {
        return evidence.copies.insteadOf(request).stream()
                .filter(copy -> Gpus.driverVersion(copy.file()).equals(Optional.of(kernel)))
                .findFirst();
    }

    private static Map<RootFile, List<Use>> byProvider(Evidence evidence, Predicate<String> names) {
        List<Use> uses = evidence.uses(edge -> names.test(edge.name()) && edge.answer() == Edge.Answer.PROVIDED);
        uses.removeIf(use -> !use.opening().happens());
        return Groups.by(uses, use -> use.provider().file());
    }

    private static Finding.Builder atOdds(
            Evidence evidence, RootFile file, String version, String kernel, List<Use> uses) {
        Contest contest = evidence.contest(evidence.example(uses));
        Request request = contest.request();
        LoadedObject driver = contest.winner();
        Optional<Copies.Copy> matching = matching(evidence, request, kernel);
        boolean forward = Gpus.isCompat(file) && Soname.compareVersions(version, kernel) > 0;
        Finding.Builder finding = Finding.of(
                matching.isPresent() ? Kind.SHADOWED : Kind.GPU_DRIVER,
                forward && matching.isEmpty() ? Severity.NOTE : Severity.WARNING,
                request.name(),
                request.name() + " is version " + version + ", but the kernel's driver is " + kernel);
        finding.file(file.path()).detail("The copy loaded is " + file.path() + ", " + Arrival.of(driver) + ".");
        if (Arrival.isThrough(Rule.CACHE, driver)) {
            evidence.fixes.confFile(PosixPath.parent(driver.openedAs())).ifPresent(conf -> {
                finding.file(conf).detail(conf + " puts that folder into the cache.");
                matching.ifPresent(copy -> finding.fix(Fix.of(
                        "Take that file away and rebuild the cache",
                        new Change.Hide(conf),
                        new Change.Ldconfig(Optional.empty()))));
            });
        }
        finding.detail(
                forward
                        ? "A forward-compatible driver works only on data-centre GPUs, and only with some kernel drivers."
                        : "The two must match, or CUDA fails to initialise with error 803.");
        matching.ifPresentOrElse(
                copy -> contest.offer(
                        finding.detail("The copy that matches is " + copy.file().path() + "."), copy),
                () -> finding.fix(Fix.advice(
                        "Install the " + kernel + " driver's libraries, or reboot if the driver was just upgraded")));
        return finding;
    }

    private static Optional<Finding> tooNew(Evidence evidence, RootFile file, List<Use> uses) {
        Use example = evidence.example(uses);
        String major = Soname.version(example.request().name()).split("\\.")[0];
        String oldest = evidence.catalogue.all(Known.Gpu.class).stream()
                .flatMap(gpu -> Stream.ofNullable(gpu.oldestDrivers().get(major)))
                .findFirst()
                .orElse("0");
        // A forward-compatible libcuda stands in for the kernel's version.
        Optional<String> driver = example.program().objects().stream()
                .filter(object -> evidence.gpus.drivenBy(object.name()).isPresent())
                .flatMap(object -> Gpus.driverVersion(object.file()).stream())
                .findFirst()
                .or(evidence.facts.machine()::gpuDriver);
        if (driver.isEmpty() || Soname.compareVersions(driver.get(), oldest) >= 0) {
            return Optional.empty();
        }
        String message = "CUDA " + major + " needs driver " + oldest + " or later, but this one is " + driver.get();
        Finding.Builder finding = Finding.of(
                        Kind.GPU_DRIVER, Severity.WARNING, example.request().name(), message)
                .file(file.path())
                .quote("CUDA driver version is insufficient for CUDA runtime version (error 35)")
                .fix(Fix.advice(
                        "Upgrade the driver, add NVIDIA's cuda-compat package, or use a build for an older CUDA"));
        return Optional.of(evidence.blame(finding, uses).build());
    }
}
