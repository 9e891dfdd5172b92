package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;

/** A GPU library that is here and is needed to start, so that nodes without it will fail. */
public final class HardGpu implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Use> uses = evidence.uses(edge -> edge.kind() == Edge.Kind.NEEDED
                && edge.answer() == Edge.Answer.PROVIDED
                && evidence.catalogue.gpu(edge.name()).isPresent()
                && evidence.catalogue.gpu(edge.from().label()).isEmpty());
        uses.removeIf(use -> use.reach() != Use.Reach.STARTUP || evidence.impact(use.opening()) == Impact.NOTHING);
        List<Claim> claims = new ArrayList<>();
        Groups.by(uses, use -> use.request().name())
                .forEach((name, all) -> claims.add(
                        Claim.of(Cause.GPU_NEEDED_TO_START, all, Symptoms::of, left -> finding(evidence, name, left))));
        return claims;
    }

    private static Finding finding(Evidence evidence, String name, List<Use> uses) {
        List<Use> everywhere = uses.stream()
                .filter(use -> reachesEveryNode(evidence, use.request()))
                .toList();
        Request request =
                evidence.example(everywhere.isEmpty() ? uses : everywhere).request();

        Finding.Builder finding = Finding.of(
                Kind.HARD_GPU,
                everywhere.isEmpty() ? Severity.NOTE : Severity.WARNING,
                name,
                Words.subjects(uses, use -> use.asker().name(), "need") + " " + name
                        + " to start, so nodes without it will fail");
        uses.forEach(use -> finding.file(use.asker().path()));
        LoadedObject library = request.provider().orElseThrow();
        finding.file(library.path())
                .detail("Here it is " + library.path() + ", part of "
                        + Words.the(evidence.catalogue.gpu(name).orElseThrow().name()) + ".");
        finding.detail("--without-gpu shows what such a node would do.");
        if (evidence.symbols.isUnused(request)) {
            finding.detail(request.by().name() + " uses no symbol of it.")
                    .fix(Fix.of(
                            "Drop the unused dependency",
                            new Change.RemoveNeeded(request.by().path(), name)));
        }
        evidence.packages.rebuild(request.by(), name).ifPresent(finding::fix);
        return evidence.blame(finding, uses).chain(evidence.chain(request)).build();
    }

    /** Whether a launcher or an MPI library lies on the way to it. */
    private static boolean reachesEveryNode(Evidence evidence, Request request) {
        return request.chain().stream()
                .anyMatch(link -> evidence.packages
                        .packageOf(link.by())
                        .filter(Known.Buildable::everyNode)
                        .isPresent());
    }
}
