package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.sysroot.PosixPath;

/**
 * One thing that is wrong in one process, before its cause is known: a name that is not found, a symbol or a version that does not
 * bind, or a member of a family that comes from another install.
 *
 * @param suspects the loaded files that could have caused it, likeliest first
 * @param effect a clause, such as "libz.so.1 is not found"
 */
public record Fault(
        Opening opening,
        Severity severity,
        Symptoms symptoms,
        List<LoadedObject> suspects,
        Supplier<String> effect,
        Supplier<Optional<String>> complaint) {

    /** Those that are worth a warning at least. */
    public static List<Fault> all(Evidence evidence) {
        List<Fault> faults = new ArrayList<>();
        for (Edge edge : evidence.edges()) {
            if (edge.answer() == Edge.Answer.NOT_FOUND
                    && edge.kind() == Edge.Kind.NEEDED
                    && !evidence.catalogue.isGpuDriver(edge.name())) {
                edge.uses().forEach(use -> notFound(evidence, use).ifPresent(faults::add));
            }
        }
        for (Breakage breakage : evidence.breakages()) {
            if (evidence.impact(breakage.opening()).severityOfUnbound() != Severity.NOTE) {
                faults.add(unbound(evidence, breakage));
            }
        }
        for (FamilyMix mix : evidence.mixes()) {
            for (Use use : mix.foreign()) {
                LoadedObject stranger = use.request().provider().orElseThrow();
                faults.add(new Fault(
                        use.opening(),
                        evidence.impact(use.opening()).severityOfMix(false),
                        Symptoms.of(use),
                        Arrival.isPreload(stranger) ? List.of() : Arrival.wayTo(stranger),
                        () -> mix.family() + " comes from two installs",
                        Optional::empty));
            }
        }
        faults.removeIf(fault -> fault.severity() == Severity.NOTE);
        return faults;
    }

    /** What brought the asker is suspect only if it can have lost the way to the library, or has left its install. */
    private static Optional<Fault> notFound(Evidence evidence, Use use) {
        Request request = use.request();
        Severity severity = evidence.impact(use).severity;
        boolean isOptionalGpu =
                !use.isEssential() && evidence.catalogue.gpu(request.name()).isPresent();
        if (severity == Severity.NOTE
                || isOptionalGpu
                || evidence.damage.lost(request).isPresent()) {
            return Optional.empty();
        }
        String home = evidence.installOf(request.by().file());
        boolean isAtHand = evidence.facts
                .sysroot()
                .file(PosixPath.join(PosixPath.parent(request.by().path()), request.name()))
                .isPresent();
        List<LoadedObject> suspects = Arrival.wayTo(request.by()).stream()
                .filter(object -> object == request.by()
                        || isAtHand
                        || !evidence.installOf(object.file()).equals(home))
                .toList();
        return Optional.of(new Fault(
                use.opening(),
                severity,
                Symptoms.of(use),
                suspects,
                () -> request.name() + " is not found",
                () -> Optional.of(use.load().message(request))));
    }

    private static Fault unbound(Evidence evidence, Breakage breakage) {
        Set<LoadedObject> suspects = new LinkedHashSet<>(List.of(breakage.culprit()));
        suspects.addAll(Arrival.wayTo(breakage.asker()));
        suspects.addAll(Arrival.wayTo(breakage.culprit()));
        if (breakage.blamed().isEmpty()) {
            breakage.asker().requests().forEach(request -> request.provider().ifPresent(suspects::add));
        }
        // Where a variable has put two installs together, a changed file in one of them is beside the point.
        if (Stream.of(breakage.culprit(), breakage.asker()).anyMatch(Arrival::isByVariable)
                && !evidence.facts
                        .owners()
                        .isSameInstall(
                                breakage.culprit().path(), breakage.asker().path())) {
            suspects.removeIf(object -> evidence.damage.replacedBy(object).isEmpty());
        }
        return new Fault(
                breakage.opening(),
                evidence.impact(breakage.opening()).severityOfUnbound(),
                Symptoms.of(breakage),
                List.copyOf(suspects),
                () -> breakage.asker().name() + " does not get " + breakage.what(),
                () -> Optional.of(breakage.message().get()));
    }
}
