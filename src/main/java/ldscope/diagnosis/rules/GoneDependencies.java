package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Edge;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Owners;
import ldscope.sysroot.RootFile;

/** Spack's builds that a file's search path leads to, and that are not there. */
public final class GoneDependencies implements DiagnosticRule {
    /**
     * A file whose search path names a build.
     *
     * @param missed what it asks for in vain
     * @param own what, by its name, it should have from that build
     */
    private record Lead(InstalledPackage build, RootFile from, List<Edge> missed, List<Edge> own) {}

    @Override
    public List<Claim> claims(Evidence evidence) {
        Owners owners = evidence.owners;
        List<Lead> all = new ArrayList<>();
        Groups.by(evidence.graph.edges(), Edge::from).forEach((node, edges) -> {
            RootFile file = node.file().orElseThrow();
            for (Listing folder : owners.goneDependencies(file)) {
                Lead lead = new Lead(folder.owner(), file, new ArrayList<>(), new ArrayList<>());
                for (Edge edge : edges) {
                    Optional<InstalledPackage> lister =
                            owners.lost(file, edge.name()).map(Listing::owner);
                    if (lister.equals(Optional.of(lead.build))) {
                        lead.own.add(edge);
                    } else if (lister.isEmpty() && edge.answer() == Edge.Answer.NOT_FOUND) {
                        lead.missed.add(edge);
                    }
                }
                all.add(lead);
            }
        });
        List<Claim> claims = new ArrayList<>();
        Groups.by(all, Lead::build).forEach((build, leads) -> {
            // A finding on a library that is known to be this build's names the build already.
            Symptoms symptoms = new Symptoms(Edge.usesOf(edges(leads, Lead::own)), List.of());
            claims.add(Claim.of(
                    Cause.INCOMPLETE_PACKAGE,
                    List.of(build),
                    only -> symptoms,
                    left -> finding(evidence, build, leads)));
        });
        return claims;
    }

    private static List<Edge> edges(List<Lead> leads, Function<Lead, List<Edge>> which) {
        return leads.stream().map(which).flatMap(List::stream).toList();
    }

    /** A build may have brought only headers or archives, and then nothing misses it. */
    private static Finding finding(Evidence evidence, InstalledPackage build, List<Lead> leads) {
        List<Edge> missed = edges(leads, Lead::missed);
        List<Edge> own = edges(leads, Lead::own);
        Finding.Builder finding = Finding.of(
                        Kind.GONE_FILE,
                        missed.isEmpty() && own.isEmpty() ? Severity.NOTE : Severity.WARNING,
                        build.name(),
                        build.label() + ", a dependency of " + Words.list(leads, lead -> lead.from.name())
                                + ", is gone")
                .detail(build.prefix() + " is not there.");
        if (!own.isEmpty()) {
            finding.detail(Words.subjects(own, Edge::name, "come") + " from elsewhere, or not at all.");
        }
        if (!missed.isEmpty()) {
            finding.detail("It may have had " + Words.list(missed, Edge::name) + ".");
        }
        leads.forEach(lead -> finding.file(lead.from.path()));
        evidence.packages.reinstall(build).ifPresent(finding::fix);
        return finding.build();
    }
}
