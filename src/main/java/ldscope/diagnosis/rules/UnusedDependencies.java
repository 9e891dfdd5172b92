package ldscope.diagnosis.rules;

import java.util.List;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.SymbolUse;
import ldscope.graph.Edge;

/** Libraries that are needed, although no symbol of theirs is used. The compiler's own are not worth a mention. */
public final class UnusedDependencies implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Edge> unused = evidence.edges(edge -> edge.kind() == Edge.Kind.NEEDED
                && !evidence.catalogue.isRuntime(edge.name())
                && edge.uses().stream()
                        .allMatch(use ->
                                evidence.symbols.isUnused(use.request()) || SymbolUse.bindsWithout(use.request())));
        return Groups.by(unused, Edge::name).values().stream()
                .map(edges -> Claim.about(Cause.OVERLINKED, edges, left -> finding(evidence, left)))
                .toList();
    }

    private static Finding finding(Evidence evidence, List<Edge> edges) {
        String name = edges.get(0).name();
        List<String> askers = edges.stream().map(edge -> edge.from().label()).toList();
        Finding.Builder finding = Finding.of(
                Kind.UNUSED_DEPENDENCY,
                Severity.NOTE,
                name,
                Words.subjects(askers, "need") + " " + name + " without using any symbol of it");
        edges.forEach(edge -> finding.file(edge.from().id()));
        finding.fix(Fix.advice("Link with -Wl,--as-needed, unless it is there for its constructors or for dlsym"));
        return evidence.blame(finding, Edge.usesOf(edges)).build();
    }
}
