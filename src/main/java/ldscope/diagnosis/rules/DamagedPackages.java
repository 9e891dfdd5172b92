package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Fault;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.diagnosis.evidence.Verification;
import ldscope.graph.Edge;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Status;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** A package's file that was deleted or overwritten is the cause of all that follows from it. */
public final class DamagedPackages implements DiagnosticRule {
    /**
     * One process that suffers for a package's file, or may.
     *
     * @param object the changed file, or the one that is loaded in place of the deleted one
     * @param fault none if all binds
     */
    private record Hit(
            InstalledPackage owner,
            Optional<Listing> gone,
            Opening opening,
            LoadedObject object,
            Optional<Fault> fault,
            Severity severity) {
        Symptoms symptoms() {
            Symptoms own = fault.map(Fault::symptoms).orElse(Symptoms.NONE);
            return new Symptoms(
                    Stream.concat(own.uses().stream(), arrival().stream()).toList(), own.breakages());
        }

        Optional<Use> arrival() {
            return object.firstRequest().map(request -> new Use(opening, request));
        }
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Hit> hits = new ArrayList<>(laid(
                evidence,
                Fault.all(evidence, false),
                object -> evidence.damage.replacedBy(object).isPresent() || evidence.damage.isChangedAlone(object)));
        // That goes through every search again, and no fix that is tried deletes a package's file.
        if (evidence.inFull) {
            hits.addAll(silentReplacements(evidence));
        }
        Set<RootFile> guilty = hits.stream().map(hit -> hit.object().file()).collect(Collectors.toSet());
        // A note is no reason to read a record, but it joins the finding of a file that is known to be at fault.
        if (!guilty.isEmpty()) {
            hits.addAll(laid(
                    evidence,
                    Fault.all(evidence, true),
                    object -> guilty.contains(object.file())
                            && (evidence.damage.replacedBy(object).isPresent()
                                    || evidence.damage.isChanged(object.file()))));
        }
        Map<List<Object>, List<Hit>> byPackage =
                Groups.by(hits, hit -> List.of(hit.owner(), hit.gone().isPresent()));
        List<Claim> claims = new ArrayList<>();
        for (List<Hit> all : byPackage.values()) {
            claims.add(Claim.of(
                            all.get(0).gone().isPresent() ? Cause.DELETED_FILE : Cause.OVERWRITTEN_FILE,
                            all,
                            Hit::symptoms,
                            left -> finding(evidence, left))
                    .blaming(all.stream().map(Hit::object).collect(Collectors.toSet())));
        }
        if (evidence.inFull) {
            claims.addAll(Verification.claims(evidence, guilty));
        }
        return claims;
    }

    /** Each fault is laid on the first of its suspects that is guilty. */
    private static List<Hit> laid(Evidence evidence, List<Fault> faults, Predicate<LoadedObject> isGuilty) {
        List<Hit> hits = new ArrayList<>();
        for (Fault fault : faults) {
            fault.suspects().stream().filter(isGuilty).findFirst().ifPresent(suspect -> {
                Optional<Listing> gone = evidence.damage.replacedBy(suspect);
                hits.add(new Hit(
                        gone.map(Listing::owner).orElseGet(() -> evidence.owners.of(suspect.file())),
                        gone,
                        fault.opening(),
                        suspect,
                        Optional.of(fault),
                        fault.severity()));
            });
        }
        return hits;
    }

    /** Another install's copy loads in place of a deleted file, whether or not anything comes of it. */
    private static List<Hit> silentReplacements(Evidence evidence) {
        List<Hit> hits = new ArrayList<>();
        for (Edge edge : evidence.graph.edges()) {
            if (edge.answer() != Edge.Answer.PROVIDED
                    || edge.kind() != Edge.Kind.NEEDED
                    || edge.from().install().equals(edge.to().install())
                    || evidence.catalogue.isOfCLibrary(edge.name())) {
                continue;
            }
            Use example = edge.example();
            LoadedObject winner = example.provider();
            Optional<Listing> gone = winner.firstRequest().orElse(null) == example.request()
                    ? evidence.damage.replacedBy(winner)
                    : Optional.empty();
            if (gone.isPresent()) {
                for (Use use : edge.uses()) {
                    Severity severity = evidence.impact(use.opening()).severityOf(true);
                    hits.add(new Hit(
                            gone.get().owner(), gone, use.opening(), use.provider(), Optional.empty(), severity));
                }
            }
        }
        return hits;
    }

    private static Finding finding(Evidence evidence, List<Hit> hits) {
        Hit example = Collections.min(
                hits,
                Comparator.comparing(Hit::severity)
                        .thenComparing(hit -> hit.fault().isEmpty())
                        .thenComparing(Hit::opening, evidence.bestKnown()));
        Finding.Builder finding =
                example.gone().isPresent() ? deleted(evidence, example, hits) : changed(evidence, example, hits);
        example.fault()
                .flatMap(fault -> fault.complaint().get())
                .ifPresent(complaint -> Evidence.quote(finding, example.opening(), complaint));
        List<String> plugins = Evidence.pluginsOf(hits.stream()
                .filter(hit -> hit.fault().isPresent() && hit.opening().load().status() == Status.FAILS)
                .map(Hit::opening));
        if (example.severity() == Severity.WARNING && !plugins.isEmpty()) {
            finding.detail("Lost with it: " + Words.list(plugins) + ".");
        }
        for (Hit hit : hits) {
            hit.symptoms().uses().forEach(use -> evidence.addEdge(finding, use.request()));
            if (hit.severity() == example.severity()) {
                Evidence.affects(
                        finding, hit.opening().program(), example.opening().program());
            }
        }
        example.arrival()
                .or(() -> example.symptoms().uses().stream().findFirst())
                .ifPresent(use -> finding.chain(evidence.chain(use.request())));
        return finding.build();
    }

    private static Finding.Builder changed(Evidence evidence, Hit example, List<Hit> hits) {
        List<RootFile> files = Stream.concat(Stream.of(example), hits.stream())
                .map(hit -> hit.object().file())
                .distinct()
                .toList();
        String effect =
                example.fault().map(fault -> ", so " + fault.effect().get()).orElse("");
        return Verification.changed(evidence, example.owner(), files, example.severity(), effect);
    }

    private static Finding.Builder deleted(Evidence evidence, Hit example, List<Hit> hits) {
        Map<Listing, LoadedObject> standIns = new LinkedHashMap<>();
        Stream.concat(Stream.of(example), hits.stream())
                .forEach(hit -> standIns.putIfAbsent(hit.gone().orElseThrow(), hit.object()));
        List<String> names = standIns.keySet().stream()
                .map(gone -> PosixPath.name(evidence.sysroot.endOfLinks(gone.path())))
                .distinct()
                .toList();
        Finding.Builder finding = Finding.of(
                Kind.GONE_FILE,
                example.severity(),
                example.owner().name(),
                Words.list(names) + " of the package " + example.owner().label()
                        + (names.size() == 1 ? " is gone, so another copy loads" : " are gone, so other copies load")
                        + example.fault()
                                .map(fault -> ", and " + fault.effect().get())
                                .orElse(""));
        standIns.forEach((gone, standIn) -> finding.file(gone.path())
                .file(standIn.path())
                .detail("In place of " + gone.path() + " comes " + standIn.path() + ", " + Arrival.of(standIn) + "."));
        return finding.mark(example.fault().isPresent() ? Mark.NOT_FOUND : Mark.DUPLICATED)
                .fix(evidence.packages.restore(example.owner()));
    }
}
