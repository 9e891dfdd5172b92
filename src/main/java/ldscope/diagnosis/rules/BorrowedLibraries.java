package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.graph.Edge;
import ldscope.packages.Listing;
import ldscope.packages.Prefixes;
import ldscope.sysroot.RootFile;

/** What a conda prefix takes from the system although it has a package for it, and so will miss on another machine. */
public final class BorrowedLibraries implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Edge> borrowing = evidence.edges(edge -> edge.answer() == Edge.Answer.PROVIDED
                && edge.kind() != Edge.Kind.PRELOAD
                && evidence.owners.isInConda(edge.from().file().orElseThrow())
                && edge.to().install().equals(Prefixes.SYSTEM)
                && !edge.from().install().equals(Prefixes.SYSTEM)
                && !evidence.catalogue.isOfCLibrary(edge.name()));
        List<Claim> claims = new ArrayList<>();
        Groups.by(borrowing, Edge::name)
                .forEach((name, edges) -> ownCopy(evidence, edges.get(0))
                        .ifPresent(own -> claims.add(
                                Claim.about(Cause.FROM_SYSTEM, edges, left -> finding(evidence, name, left, own)))));
        return claims;
    }

    /** The prefix's own file of that name, or else of another major version. */
    private static Optional<Listing> ownCopy(Evidence evidence, Edge edge) {
        Predicate<RootFile> isOwn = file ->
                !evidence.gpus.isStub(file) && !file.path().equals(edge.to().id());
        Function<Listing, Boolean> isExact = listing -> listing.name().equals(edge.name());
        return evidence.owners.listedBeside(edge.from().file().orElseThrow(), edge.name()).stream()
                .filter(listing ->
                        evidence.sysroot.file(listing.path()).filter(isOwn).isPresent())
                .filter(listing -> edge.kind() != Edge.Kind.INFERRED || isExact.apply(listing))
                .max(Comparator.comparing(isExact)
                        .thenComparing(listing -> listing.name().length()));
    }

    private static Finding finding(Evidence evidence, String name, List<Edge> edges, Listing own) {
        Finding.Builder finding = Finding.of(
                        Kind.BORROWED,
                        Severity.NOTE,
                        name,
                        name + " comes from the system, although " + own.owner().prefix() + " has the package "
                                + own.owner().label())
                .detail(Words.subjects(edges, edge -> edge.from().label(), "get") + " "
                        + edges.get(0).to().id() + ".")
                .detail(
                        own.name().equals(name)
                                ? "The search does not reach " + own.path() + " first."
                                : "The package has " + own.name() + ", which is another major version.")
                .file(edges.get(0).to().id())
                .file(own.path());
        return evidence.blame(finding, Edge.usesOf(edges)).build();
    }
}
