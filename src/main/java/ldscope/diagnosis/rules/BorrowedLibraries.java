package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.graph.Edge;
import ldscope.packages.Listing;
import ldscope.packages.Owners;
import ldscope.packages.Prefixes;

/** What a conda prefix takes from the system although it has a package for it, and so will miss on another machine. */
public final class BorrowedLibraries implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Owners owners = evidence.facts.owners();
        Map<String, List<Edge>> byName = new LinkedHashMap<>();
        for (Edge edge : evidence.edges()) {
            if (edge.answer() == Edge.Answer.PROVIDED
                    && edge.kind() != Edge.Kind.PRELOAD
                    && owners.isInConda(edge.from().file().orElseThrow())
                    && edge.to().install().equals(Prefixes.SYSTEM)
                    && !edge.from().install().equals(Prefixes.SYSTEM)
                    && !evidence.catalogue.isOfCLibrary(edge.name())) {
                byName.computeIfAbsent(edge.name(), name -> new ArrayList<>()).add(edge);
            }
        }
        List<Claim> claims = new ArrayList<>();
        byName.forEach((name, edges) -> owners
                .listedBeside(edges.get(0).from().file().orElseThrow(), name)
                .stream()
                .filter(listing -> evidence.facts
                        .sysroot()
                        .file(listing.path())
                        .filter(own -> !evidence.gpus.isStub(own)
                                && !own.path().equals(edges.get(0).to().id()))
                        .isPresent())
                .filter(listing -> edges.get(0).kind() != Edge.Kind.INFERRED
                        || listing.name().equals(name))
                .max(Comparator.comparing((Listing listing) -> listing.name().equals(name))
                        .thenComparing(listing -> listing.name().length()))
                .ifPresent(own ->
                        claims.add(Claim.about(Cause.FROM_SYSTEM, edges, left -> finding(evidence, name, left, own)))));
        return claims;
    }

    private static Finding finding(Evidence evidence, String name, List<Edge> edges, Listing own) {
        Finding.Builder finding = Finding.of(
                        Kind.BORROWED,
                        Severity.NOTE,
                        name,
                        name + " comes from the system, although " + own.owner().prefix() + " has the package "
                                + own.owner().label())
                .detail(Words.subjects(
                                edges.stream().map(edge -> edge.from().label()).toList(), "get") + " "
                        + edges.get(0).to().id() + ".")
                .detail(
                        own.name().equals(name)
                                ? "The search does not reach " + own.path() + " first."
                                : "The package has " + own.name() + ", which is another major version.")
                .file(edges.get(0).to().id())
                .file(own.path());
        return evidence.blame(
                        finding,
                        edges.stream().flatMap(edge -> edge.uses().stream()).toList())
                .build();
    }

    @Override
    public boolean onlyNotes() {
        return true;
    }
}
