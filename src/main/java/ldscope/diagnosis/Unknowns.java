package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Step;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;

/** What could not be seen. It is never called missing, and never passed over as clean. */
final class Unknowns implements DiagnosticRule {
    @Override
    public List<Finding> apply(Evidence evidence) {
        Map<String, List<Use>> byPlace = new LinkedHashMap<>();
        for (Edge edge : evidence.edges()) {
            for (Use use : edge.uses()) {
                if (use.request().doubt().isPresent()) {
                    byPlace.computeIfAbsent(place(use.request().doubt().get()), place -> new ArrayList<>())
                            .add(use);
                }
            }
        }
        List<Finding> findings = new ArrayList<>();
        byPlace.forEach((place, uses) -> {
            Use telling = evidence.telling(uses);
            Step step = telling.request().doubt().orElseThrow();
            String names =
                    Words.list(uses.stream().map(use -> use.request().name()).toList());
            Finding.Builder finding = Finding.of(
                    Kind.UNKNOWN,
                    evidence.stake(telling.opening()).severity.atMost(Severity.WARNING),
                    place,
                    "No verdict on " + names + ": " + place + " cannot be seen");
            findings.add(evidence.blame(finding.detail(step.source() + " leads to " + step.reason() + "."), uses)
                    .build());
        });
        List<Lookup.Unknown> unseen = evidence.facts.inventory().unseen().stream()
                .filter(unknown -> !byPlace.containsKey(unknown.path()))
                .toList();
        if (!unseen.isEmpty()) {
            Finding.Builder finding = Finding.of(
                    Kind.UNKNOWN,
                    Severity.WARNING,
                    unseen.get(0).path(),
                    Words.count(unseen.size(), "path") + " could not be examined");
            unseen.forEach(unknown -> finding.file(unknown.path()));
            unseen.stream().limit(5).forEach(unknown -> finding.detail(unknown.path() + ": " + unknown.reason() + "."));
            findings.add(finding.build());
        }
        return findings;
    }

    /** One closed folder is one finding, however many names were sought in it. */
    private static String place(Step step) {
        return step.file() != null
                ? step.file().path()
                : step.path().equals(step.owner()) ? step.path() : PosixPath.parent(step.path());
    }

    @Override
    public Severity worst() {
        return Severity.WARNING;
    }
}
