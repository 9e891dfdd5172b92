package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.OwnLoads;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.plugin.Dlopen;

/** What is only tried. It makes no finding, and keeps other rules from making one. */
public final class Probes implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Use> probes = new ArrayList<>();
        List<Use> trials = new ArrayList<>();
        for (Opening opening : evidence.graph.openings()) {
            if (opening.is(Dlopen.Cause.PROBE)) {
                probes.addAll(opening.uses());
            } else if (OwnLoads.isTrial(opening)) {
                trials.addAll(opening.uses());
            }
        }
        trials.removeIf(use -> use.request().provider().isEmpty());
        List<Breakage> breakages = evidence.breakages().stream()
                .filter(breakage -> breakage.opening().is(Dlopen.Cause.PROBE))
                .toList();
        return List.of(
                Claim.on(Cause.PROBE, new Symptoms(probes, breakages), all -> Optional.empty()),
                Claim.on(Cause.ONLY_TRIED, new Symptoms(trials, List.of()), all -> Optional.empty()));
    }
}
