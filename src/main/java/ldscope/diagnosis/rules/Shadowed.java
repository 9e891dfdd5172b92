package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Step;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** A different file of the same name lost the search. */
public final class Shadowed implements DiagnosticRule {
    /** Processes that share an edge differ only in the RPATHs that they inherit, and then only in who loses. */
    private static final int PROCESSES_PER_EDGE = 16;

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<Node, List<Use>> uses = new HashMap<>();
        Map<Node, Map<RootFile, Step>> losers = new LinkedHashMap<>();
        for (Edge edge : evidence.edges(edge -> edge.answer() == Edge.Answer.PROVIDED)) {
            boolean contested = false;
            for (Use use : edge.uses().subList(0, Math.min(edge.uses().size(), PROCESSES_PER_EDGE))) {
                for (Step loser : evidence.contest(use).losers()) {
                    losers.computeIfAbsent(edge.to(), winner -> new LinkedHashMap<>())
                            .putIfAbsent(loser.file(), loser);
                    contested = true;
                }
            }
            if (contested) {
                uses.computeIfAbsent(edge.to(), winner -> new ArrayList<>()).addAll(edge.uses());
            }
        }
        List<Claim> claims = new ArrayList<>();
        losers.forEach((winner, lost) -> claims.add(evidence.claim(
                Cause.HIDDEN_COPY, uses.getOrDefault(winner, List.of()), left -> finding(evidence, left, lost))));
        return claims;
    }

    private static Finding.Builder finding(Evidence evidence, List<Use> uses, Map<RootFile, Step> losers) {
        Contest contest = evidence.contest(evidence.example(uses));
        LoadedObject winner = contest.winner();
        Optional<RootFile> better = losers.keySet().stream()
                .filter(loser -> !contest.onlyIn(loser).isEmpty())
                .findFirst();
        Optional<Contest> unversioned = uses.stream()
                .map(evidence::contest)
                .filter(Contest::lacksVersions)
                .findFirst();
        String name = contest.request().name();
        Finding.Builder finding = Finding.of(
                Kind.SHADOWED,
                better.isEmpty() && unversioned.isEmpty() ? Severity.NOTE : Severity.WARNING,
                name,
                winner.path() + " hides " + (losers.size() == 1 ? "another " : losers.size() + " other copies of ")
                        + name);
        finding.file(winner.path()).detail("It is " + Arrival.of(winner) + ".");
        losers.forEach((file, step) ->
                finding.rival(winner.path(), file).detail(file.path() + " would come through " + step.source() + "."));
        better.ifPresent(copy -> {
            finding.detail(contest.asker().name() + " would use " + Words.list(contest.onlyIn(copy)) + ", which only "
                    + copy.path() + " has.");
            contest.offer(finding, copyAt(copy, losers));
        });
        unversioned.ifPresent(asking -> {
            finding.detail("It has no symbol versions, which " + asking.asker().name()
                    + " expects, so the loader complains at each start.");
            asking.offer(finding, copyAt(losers.keySet().iterator().next(), losers));
        });
        return finding;
    }

    private static Copies.Copy copyAt(RootFile loser, Map<RootFile, Step> losers) {
        return new Copies.Copy(
                PosixPath.parent(Objects.requireNonNull(losers.get(loser)).path()), loser);
    }
}
