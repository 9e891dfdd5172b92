package ldscope.diagnosis.rules;

import java.util.List;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.CoLoad;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;

/** Two implementations of one interface in one process, such as Open MPI and MPICH. */
public final class RivalRuntimes implements DiagnosticRule {

    @Override
    public List<Claim> claims(Evidence evidence) {
        return CoLoad.all(
                        evidence,
                        file -> evidence.implementations
                                .of(file)
                                .map(kind -> List.of(kind.of()))
                                .orElse(List.of()))
                .stream()
                .filter(same -> !kind(evidence, same.get(0).earlier())
                        .name()
                        .equals(kind(evidence, same.get(0).later()).name()))
                .map(same -> Claim.of(
                                Cause.RIVAL_RUNTIMES,
                                same,
                                CoLoad::symptoms,
                                left -> Optional.of(evidence.blame(
                                                finding(evidence, CoLoad.example(evidence, left)),
                                                left.stream().map(CoLoad::use).toList())
                                        .build()))
                        .blaming(CoLoad.culprits(same)))
                .toList();
    }

    private static Known.Implementation kind(Evidence evidence, LoadedObject library) {
        return evidence.implementations.of(library.file()).orElseThrow();
    }

    private static Finding.Builder finding(Evidence evidence, CoLoad<String> pair) {
        String first = kind(evidence, pair.earlier()).name();
        LoadedObject later = pair.later();
        Known.Implementation kind = kind(evidence, later);
        Severity severity = evidence.impact(pair.use().opening()).severityOf(!kind.fatal());
        Finding.Builder finding = Finding.of(
                Kind.CO_LOADED,
                pair.use().program().isStray() && !kind.fatal() ? Severity.NOTE : severity,
                later.name(),
                "Two " + kind.of() + " runtimes are in one process: " + first + " and " + kind.name());
        for (LoadedObject member : List.of(pair.earlier(), later)) {
            finding.file(member.path()).detail(kind(evidence, member).name() + ": " + evidence.whoBrings(member));
            member.firstRequest().flatMap(evidence.facts.graph()::edgeOf).ifPresent(finding::edge);
        }
        if (!kind.harm().isEmpty()) {
            finding.detail(kind.harm());
        }
        Request request = pair.use().request();
        // Another build of the library that brings the rival may be for the right one.
        request.by()
                .firstRequest()
                .ifPresent(bringer -> evidence.copies.insteadOf(bringer).stream()
                        .filter(copy -> copy.elf().dependencies().stream()
                                .noneMatch(needed -> needed.name().equals(request.name())))
                        .findFirst()
                        .ifPresent(copy -> evidence.fixes.toFind(
                                finding.detail("Another " + bringer.name() + ", "
                                        + copy.file().path() + ", does not need " + request.name() + "."),
                                bringer,
                                copy.folder())));
        return finding.fix(Fix.advice(
                request.kind() == Request.Kind.NEEDED
                        ? "Use a build of " + request.by().name() + " for " + first + ", or build the rest for "
                                + kind.name()
                        : "Leave " + later.name() + " out of this process, or build the rest for " + kind.name()));
    }
}
