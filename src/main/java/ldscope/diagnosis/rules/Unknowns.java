package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Inventory;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Step;
import ldscope.plugin.Program;
import ldscope.plugin.Unseen;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;

/** What could not be seen. It is never called missing, and never passed over as clean. */
public final class Unknowns implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Use> doubtful = new ArrayList<>();
        for (Edge edge : evidence.graph.edges()) {
            for (Use use : edge.uses()) {
                if (use.request().doubt().isPresent()) {
                    doubtful.add(use);
                }
            }
        }
        Map<String, List<Use>> byPlace =
                Groups.by(doubtful, use -> place(use.request().doubt().orElseThrow()));
        List<Claim> claims = new ArrayList<>();
        List<Lookup.Unknown> unseen = evidence.facts.inventory().unseen().stream()
                .filter(unknown -> !byPlace.containsKey(unknown.path()))
                .toList();
        claims.add(Claim.about(Cause.UNSEEN_PATH, unseen, Unknowns::unexamined));
        byPlace.forEach((place, uses) -> claims.add(Claim.alone(Cause.UNSEEN_PATH, unsearched(evidence, place, uses))));
        unread(evidence, byPlace.keySet()).forEach(finding -> claims.add(Claim.alone(Cause.UNSEEN_PATH, finding)));
        if (metNothing(evidence.facts)) {
            Finding nothing = Finding.of(Kind.UNKNOWN, Severity.WARNING, "scan", "Nothing was examined")
                    .detail(
                            "A scan meets the ELF programs and libraries below a folder. It follows no link to a folder, and reads no script.")
                    .fix(Fix.advice("Name the folders that the links lead to, or a program or a script"))
                    .build();
            claims.add(Claim.alone(Cause.NOTHING_EXAMINED, nothing));
        }
        return claims;
    }

    private static Finding unsearched(Evidence evidence, String place, List<Use> uses) {
        Use example = evidence.example(uses);
        Step step = example.request().doubt().orElseThrow();
        Finding.Builder finding = Finding.of(
                Kind.UNKNOWN,
                evidence.impact(example.opening()).severityOf(true),
                place,
                "No verdict on " + Words.list(uses, use -> use.request().name()) + ": " + place + " cannot be seen");
        return evidence.blame(finding.detail(step.source() + " leads to " + step.reason() + "."), uses)
                .build();
    }

    private static Finding unexamined(List<Lookup.Unknown> unseen) {
        Finding.Builder finding = Finding.of(
                Kind.UNKNOWN,
                Severity.WARNING,
                unseen.get(0).path(),
                Words.count(unseen.size(), "path") + " could not be examined");
        unseen.forEach(unknown -> finding.file(unknown.path()));
        unseen.stream().limit(5).forEach(unknown -> finding.detail(unknown.path() + ": " + unknown.reason() + "."));
        return finding.build();
    }

    /** The settings and plugin folders that a loader or a host would read. */
    private static List<Finding> unread(Evidence evidence, Set<String> told) {
        Map<String, Map<Program, Unseen>> byPlace = new LinkedHashMap<>();
        for (Program program : evidence.graph.programs()) {
            for (Unseen unseen : program.unseen()) {
                if (!told.contains(unseen.place().path())) {
                    byPlace.computeIfAbsent(unseen.place().path(), place -> new LinkedHashMap<>())
                            .merge(program, unseen, BinaryOperator.maxBy(Comparator.comparing(Unseen::content)));
                }
            }
        }
        List<Finding> findings = new ArrayList<>();
        byPlace.forEach((place, readers) -> {
            Unseen worst = Collections.max(readers.values(), Comparator.comparing(Unseen::content));
            String what =
                    switch (worst.content()) {
                        case SETTINGS -> "the settings of ";
                        case MORE_PLUGINS -> "further plugins of ";
                        case ALL_PLUGINS -> "the plugins of ";
                    };
            Finding.Builder finding = Finding.of(
                            Kind.UNKNOWN,
                            worst.content() == Unseen.Content.ALL_PLUGINS ? Severity.WARNING : Severity.NOTE,
                            place,
                            "No verdict on " + what + worst.reader() + ": " + place + " cannot be seen")
                    .detail(place + ": " + worst.place().reason() + ".");
            Program first = readers.keySet().iterator().next();
            readers.keySet().forEach(program -> Evidence.affects(finding, program, first));
            findings.add(finding.build());
        });
        return findings;
    }

    /** One closed folder is one finding, however many names were sought in it. */
    private static String place(Step step) {
        return step.file() != null
                ? step.file().path()
                : step.path().equals(step.owner()) ? step.path() : PosixPath.parent(step.path());
    }

    private static boolean metNothing(Facts facts) {
        Inventory met = facts.inventory();
        return facts.programs().isEmpty()
                && met.libraries().isEmpty()
                && met.damaged().isEmpty()
                && met.named().isEmpty()
                && facts.jobs().stream()
                        .allMatch(job -> job.faults().isEmpty() && job.gaps().isEmpty());
    }
}
