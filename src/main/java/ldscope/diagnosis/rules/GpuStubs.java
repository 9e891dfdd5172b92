package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Gpus;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;

/** A link-time stub is what loads. */
public final class GpuStubs implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Claim> claims = new ArrayList<>();
        evidence.usesByName(edge -> edge.answer() == Edge.Answer.PROVIDED
                        && evidence.catalogue.gpu(edge.name()).isPresent()
                        && evidence.gpus.isStub(edge.to().file().orElseThrow()))
                .forEach((name, all) -> claims.add(
                        Claim.maybe(Cause.LINK_STUB, all, Symptoms::of, uses -> finding(evidence, name, uses))));
        return claims;
    }

    private static Optional<Finding> finding(Evidence evidence, String name, List<Use> uses) {
        // Linking against a stub is what stubs are for.
        if (uses.get(0).program().image().isLinkTime()) {
            return Optional.empty();
        }
        Contest contest = evidence.contest(evidence.example(uses));
        Request request = contest.request();
        LoadedObject stub = contest.winner();
        // A stub loads without a word, so even a plugin's GPU calls fail.
        boolean used = uses.stream()
                .anyMatch(use -> use.opening().happens() && !use.program().isStray());
        Finding.Builder finding = Finding.of(
                Kind.GPU_STUB,
                used ? Severity.ERROR : Severity.WARNING,
                name,
                name + " is a link-time stub: it loads, and every GPU call fails");
        finding.file(stub.path()).detail("The stub is " + stub.path() + ", " + Arrival.of(stub) + ".");
        evidence.blame(finding, uses);
        Optional<Copies.Copy> real = evidence.copies.insteadOf(request).stream()
                .min(Comparator.comparing(copy -> Gpus.isCompat(copy.file())));
        if (real.isPresent()) {
            finding.detail("It hides the real one, " + real.get().file().path() + ".")
                    .mark(Mark.DUPLICATED);
            contest.offer(finding, real.get());
        } else {
            finding.detail("There is no real one here.");
            evidence.fixes.toAvoid(finding, stub.firstRequest().orElse(request));
            finding.fix(Fix.advice("Keep stubs for linking, and run on a node that has the real library"));
        }
        evidence.gpus
                .drivenBy(name)
                .map(Known.Gpu::stubSays)
                .filter(words -> !words.isEmpty())
                .ifPresent(finding::quote);
        return Optional.of(finding.build());
    }
}
