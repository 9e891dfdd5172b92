package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Edge;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Owners;
import ldscope.sysroot.RootFile;

/** Spack's builds that a file's search path leads to, and that are not there. */
public final class GoneDependencies implements DiagnosticRule {
    /** A file that names the build, what it asks for in vain, and what by its name it should have from that build. */
    private record Lead(RootFile from, List<Edge> missed, List<Edge> own) {}

    @Override
    public List<Claim> claims(Evidence evidence) {
        Owners owners = evidence.facts.owners();
        Map<RootFile, List<Edge>> byAsker = new LinkedHashMap<>();
        for (Edge edge : evidence.edges()) {
            edge.from()
                    .file()
                    .ifPresent(file -> byAsker.computeIfAbsent(file, unseen -> new ArrayList<>())
                            .add(edge));
        }
        Map<InstalledPackage, List<Lead>> byBuild = new LinkedHashMap<>();
        byAsker.forEach((file, edges) -> {
            for (Listing folder : owners.goneDependencies(file)) {
                List<Edge> own = edges.stream()
                        .filter(edge -> owners.lost(file, edge.name())
                                .map(Listing::owner)
                                .equals(Optional.of(folder.owner())))
                        .toList();
                List<Edge> missed = edges.stream()
                        .filter(edge -> edge.answer() == Edge.Answer.NOT_FOUND
                                && owners.lost(file, edge.name()).isEmpty())
                        .toList();
                byBuild.computeIfAbsent(folder.owner(), unseen -> new ArrayList<>())
                        .add(new Lead(file, missed, own));
            }
        });
        List<Claim> claims = new ArrayList<>();
        byBuild.forEach((build, leads) -> {
            // A finding on a library that is known to be this build's names the build already.
            Symptoms symptoms = new Symptoms(
                    leads.stream()
                            .flatMap(lead -> lead.own.stream())
                            .flatMap(edge -> edge.uses().stream())
                            .toList(),
                    List.of());
            claims.add(Claim.of(
                    Cause.INCOMPLETE_PACKAGE,
                    List.of(build),
                    only -> symptoms,
                    left -> Optional.of(finding(evidence, build, leads))));
        });
        return claims;
    }

    /** A build may have brought only headers or archives, and then nothing misses it. */
    private static Finding finding(Evidence evidence, InstalledPackage build, List<Lead> leads) {
        List<String> users =
                leads.stream().map(lead -> lead.from.name()).distinct().toList();
        List<String> missed = leads.stream()
                .flatMap(lead -> lead.missed.stream())
                .map(Edge::name)
                .distinct()
                .toList();
        List<String> own = leads.stream()
                .flatMap(lead -> lead.own.stream())
                .map(Edge::name)
                .distinct()
                .toList();
        Finding.Builder finding = Finding.of(
                        Kind.GONE_FILE,
                        missed.isEmpty() && own.isEmpty() ? Severity.NOTE : Severity.WARNING,
                        build.name(),
                        build.label() + ", a dependency of " + Words.list(users) + ", is gone")
                .detail(build.prefix() + " is not there.");
        if (!own.isEmpty()) {
            finding.detail(Words.subjects(own, "come") + " from elsewhere, or not at all.");
        }
        if (!missed.isEmpty()) {
            finding.detail("It may have had " + Words.list(missed) + ".");
        }
        leads.forEach(lead -> finding.file(lead.from.path()));
        evidence.packages.reinstall(build).ifPresent(finding::fix);
        return finding.build();
    }
}
