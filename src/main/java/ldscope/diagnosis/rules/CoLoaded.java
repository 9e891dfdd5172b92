package ldscope.diagnosis.rules;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.CoLoad;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Rivalries;
import ldscope.elf.CxxNames;
import ldscope.elf.Soname;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.SitePackages;
import ldscope.sysroot.RootFile;

/** Two builds or generations of one library in one process. */
public final class CoLoaded implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<RootFile, List<Rivalries.Group>> rivalries = Rivalries.of(evidence);
        return CoLoad.all(evidence, file -> rivalries.getOrDefault(file, List.of())).stream()
                .flatMap(same -> claim(evidence, same).stream())
                .toList();
    }

    private static Optional<Claim> claim(Evidence evidence, List<CoLoad<Rivalries.Group>> pairs) {
        return finding(evidence, pairs)
                .map(whole -> Claim.maybe(
                                whole.severity() == Severity.NOTE ? Cause.HARMLESS_DUPLICATE : Cause.TWO_BUILDS,
                                pairs,
                                CoLoad::symptoms,
                                left -> left.size() == pairs.size() ? Optional.of(whole) : finding(evidence, left))
                        .blaming(CoLoad.culprits(pairs)));
    }

    private static Optional<Finding> finding(Evidence evidence, List<CoLoad<Rivalries.Group>> pairs) {
        List<Use> uses = pairs.stream().map(CoLoad::use).toList();
        CoLoad<Rivalries.Group> pair = CoLoad.example(evidence, pairs);
        LoadedObject earlier = pair.earlier();
        LoadedObject later = pair.later();
        if (earlier.file().sameContent(later.file()) || isIntended(earlier, later) || isIntended(later, earlier)) {
            return Optional.empty();
        }
        int overlap = Rivalries.overlap(earlier.elf(), later.elf());
        boolean areNamesakes = pairs.stream().anyMatch(one -> one.group() instanceof Rivalries.ByName);
        if (overlap == 0 && !areNamesakes) {
            return Optional.empty();
        }
        LoadedObject asker = later.firstRequest().orElseThrow().by();
        boolean linksBoth =
                asker.requests().stream().anyMatch(request -> request.provider().orElse(null) == earlier);
        InstalledPackage owner = evidence.owners.of(later.file());
        boolean ofOnePackage = owner.manager() != Manager.INFERRED && owner.equals(evidence.owners.of(earlier.file()));
        // Two libraries that share code, and were packaged or linked together by the install that ships them.
        boolean packaged = (linksBoth || ofOnePackage)
                && !areNamesakes
                && evidence.owners.isSameInstall(asker.path(), earlier.path())
                && evidence.owners.isSameInstall(asker.path(), later.path());
        List<String> captured = asker.elf().symbols().imports().stream()
                .filter(reference -> later.elf().symbols().satisfies(reference)
                        && asker.definerOf(reference).orElse(null) == earlier)
                .map(reference -> CxxNames.demangle(reference.name()))
                .toList();
        // Python wheels each bring their own copy, and RTLD_LOCAL keeps one out of the other's sight.
        boolean unseen = !later.load().scope().contains(earlier);
        // Symbol versions keep two majors apart, as they were made to.
        boolean versioned = captured.isEmpty()
                && earlier.elf().hasVersionDefinitions()
                && later.elf().hasVersionDefinitions()
                && Collections.disjoint(
                        earlier.elf().versionDefinitions(), later.elf().versionDefinitions());
        boolean apart = (versioned || unseen)
                && evidence.catalogue.generations(later.name()).isEmpty();
        String both = earlier.name().equals(later.name())
                ? "Two builds of " + later.name()
                : earlier.name() + " and " + later.name();
        Severity severity =
                apart || packaged || pair.opening().program().isStray() || SitePackages.isVendored(later.path())
                        ? Severity.NOTE
                        : Severity.WARNING;
        Finding.Builder finding = Finding.of(
                Kind.CO_LOADED,
                severity,
                later.name(),
                both + " are in one process" + (overlap > 0 ? ", with " + overlap + " symbols in common" : ""));
        for (LoadedObject object : List.of(earlier, later)) {
            finding.file(object.path()).detail(evidence.whoBrings(object));
            object.firstRequest().ifPresent(request -> evidence.addEdge(finding, request));
        }
        if (!captured.isEmpty()) {
            finding.detail(asker.name()
                    + (linksBoth ? " links both, and binds " : " was built for " + later.name() + ", but binds ")
                    + Words.list(captured) + " to " + earlier.path() + ", which comes first.");
        } else if (apart) {
            finding.detail((unseen ? "They are opened RTLD_LOCAL" : "Their symbol versions differ")
                    + ", so each caller gets its own.");
        }
        if (SitePackages.isVendored(later.path())) {
            finding.detail("A wheel brings this copy, and is tested with it.");
        } else if (packaged) {
            finding.detail("One install has all three, and was built so.");
        } else if (!apart) {
            finding.fix(Fix.advice(
                    linksBoth
                            ? asker.name()
                                    + " is linked with both. Unless they hold the same release of what they share, link it with one, or use a "
                                    + later.name() + " that takes those symbols from " + earlier.name()
                            : "Rebuild " + asker.name() + " against " + earlier.path()));
        }
        return Optional.of(evidence.blame(finding, uses).build());
    }

    /** A wrapper needs what it wraps, and a preload or a filter is there to take symbols over. */
    private static boolean isIntended(LoadedObject wrapper, LoadedObject wrapped) {
        return wrapper.requests().stream()
                        .anyMatch(request -> request.provider().orElse(null) == wrapped)
                || (Arrival.isPreload(wrapper) && !Soname.stem(wrapper.name()).equals(Soname.stem(wrapped.name())));
    }
}
