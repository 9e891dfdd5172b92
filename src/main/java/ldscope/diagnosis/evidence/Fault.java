package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.packages.Prefixes;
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

    /** Those that are worth only a note, if {@code minor}; else all the others. */
    public static List<Fault> all(Evidence evidence, boolean minor) {
        Predicate<Severity> isWanted = severity -> (severity == Severity.NOTE) == minor;
        List<Fault> faults = new ArrayList<>();
        for (Use use :
                evidence.uses(edge -> edge.answer() == Edge.Answer.NOT_FOUND && edge.kind() == Edge.Kind.NEEDED)) {
            String name = use.request().name();
            boolean isOfGpu = evidence.catalogue.isGpuDriver(name)
                    || (!use.isEssential() && evidence.catalogue.gpu(name).isPresent());
            if (!isOfGpu
                    && isWanted.test(evidence.impact(use).severity)
                    && evidence.damage.lost(use.request()).isEmpty()) {
                faults.add(notFound(evidence, use));
            }
        }
        for (Breakage breakage : evidence.breakages()) {
            if (isWanted.test(evidence.impact(breakage.opening()).severityOfUnbound())) {
                faults.add(unbound(evidence, breakage));
            }
        }
        for (FamilyMix mix : evidence.mixes()) {
            mix.foreign().stream()
                    .map(use -> mixed(evidence, mix, use))
                    .filter(fault -> isWanted.test(fault.severity()))
                    .forEach(faults::add);
        }
        return faults;
    }

    /** The member that counts as foreign may be the right one, if the others stand in for deleted files. */
    private static Fault mixed(Evidence evidence, FamilyMix mix, Use use) {
        LoadedObject stranger = use.provider();
        List<LoadedObject> suspects = Stream.concat(
                        Arrival.isByVariable(stranger) ? Stream.empty() : Arrival.wayTo(stranger).stream(),
                        mix.members().stream()
                                .filter(member ->
                                        evidence.damage.replacedBy(member).isPresent()))
                .toList();
        return new Fault(
                use.opening(),
                evidence.impact(use.opening()).severityOf(true),
                Symptoms.of(use),
                suspects,
                () -> mix.family() + " comes from two installs",
                Optional::empty);
    }

    /** A file that brought the asker is suspect if its RPATH could have led to the library, or if it is of another install. */
    private static Fault notFound(Evidence evidence, Use use) {
        Request request = use.request();
        String home = evidence.installOf(request.by().file());
        boolean isAtHand = evidence.sysroot
                .file(PosixPath.join(PosixPath.parent(request.by().path()), request.name()))
                .isPresent();
        List<LoadedObject> suspects = Arrival.wayTo(request.by()).stream()
                .filter(object -> object == request.by()
                        || isAtHand
                        || !evidence.installOf(object.file()).equals(home)
                        || evidence.damage.replacedBy(object).isPresent())
                .toList();
        return new Fault(
                use.opening(),
                evidence.impact(use).severity,
                Symptoms.of(use),
                withStandIns(evidence, request.by(), suspects),
                () -> request.name() + " is not found",
                () -> Optional.of(use.load().message(request)));
    }

    private static Fault unbound(Evidence evidence, Breakage breakage) {
        Set<LoadedObject> suspects = new LinkedHashSet<>(List.of(breakage.culprit()));
        suspects.addAll(Arrival.wayTo(breakage.asker()));
        suspects.addAll(Arrival.wayTo(breakage.culprit()));
        if (breakage.blamed().isEmpty()) {
            breakage.asker().requests().forEach(request -> request.provider().ifPresent(suspects::add));
            breakage.asker().load().scope().stream()
                    .filter(object -> evidence.damage.replacedBy(object).isPresent())
                    .forEach(suspects::add);
        }
        // Where a variable has put two installs together, a changed file in one of them is beside the point.
        if (Stream.of(breakage.culprit(), breakage.asker()).anyMatch(Arrival::isByVariable)
                && !evidence.owners.isSameInstall(
                        breakage.culprit().path(), breakage.asker().path())) {
            suspects.removeIf(object -> evidence.damage.replacedBy(object).isEmpty());
        }
        return new Fault(
                breakage.opening(),
                evidence.impact(breakage.opening()).severityOfUnbound(),
                Symptoms.of(breakage),
                withStandIns(evidence, breakage.asker(), suspects),
                () -> breakage.what() + (breakage.symbol().isPresent() ? " is undefined" : " is missing"),
                () -> Optional.of(breakage.message().get()));
    }

    /** A file of another install may be in the process because one of that install stands in for a deleted one, and opens it. */
    private static List<LoadedObject> withStandIns(
            Evidence evidence, LoadedObject asker, Collection<LoadedObject> suspects) {
        ProcessImage process = asker.load().process();
        String install = evidence.installOf(asker.file());
        if (install.equals(Prefixes.SYSTEM)
                || install.equals(evidence.installOf(process.program().file()))) {
            return List.copyOf(suspects);
        }
        return Stream.concat(suspects.stream(), evidence.damage.standIns(process, install).stream())
                .toList();
    }
}
