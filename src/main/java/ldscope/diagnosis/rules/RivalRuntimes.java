package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.CoLoad;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.sysroot.RootFile;

/** Two implementations of one interface in one process, such as Open MPI and MPICH. */
public final class RivalRuntimes implements DiagnosticRule {

    @Override
    public List<Claim> claims(Evidence evidence) {
        Function<RootFile, List<String>> interfaces = file -> evidence.implementations
                .of(file)
                .map(kind -> List.of(kind.of()))
                .orElse(List.of());
        List<Claim> claims = new ArrayList<>();
        for (List<CoLoad<String>> same : CoLoad.all(evidence, interfaces)) {
            String earlier = kind(evidence, same.get(0).earlier()).name();
            if (!earlier.equals(kind(evidence, same.get(0).later()).name())) {
                claims.add(Claim.of(Cause.RIVAL_RUNTIMES, same, CoLoad::symptoms, left -> finding(evidence, left))
                        .blaming(CoLoad.culprits(same)));
            }
        }
        return claims;
    }

    private static Known.Implementation kind(Evidence evidence, LoadedObject library) {
        return evidence.implementations.of(library.file()).orElseThrow();
    }

    private static Finding finding(Evidence evidence, List<CoLoad<String>> pairs) {
        CoLoad<String> pair = CoLoad.example(evidence, pairs);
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
            member.firstRequest().ifPresent(request -> evidence.addEdge(finding, request));
        }
        if (!kind.harm().isEmpty()) {
            finding.detail(kind.harm());
        }
        Request request = pair.use().request();
        // Another build of the library that brings the rival may be for the right one.
        request.by().firstRequest().ifPresent(bringer -> offerOtherBuild(evidence, finding, bringer, request.name()));
        String cure = request.kind() == Request.Kind.NEEDED
                ? "Use a build of " + request.by().name() + " for " + first
                : "Leave " + later.name() + " out of this process";
        finding.fix(Fix.advice(cure + ", or build the rest for " + kind.name()));
        return evidence.blame(finding, pairs.stream().map(CoLoad::use).toList()).build();
    }

    private static void offerOtherBuild(Evidence evidence, Finding.Builder finding, Request bringer, String rival) {
        for (Copies.Copy copy : evidence.copies.insteadOf(bringer)) {
            if (copy.elf().dependencies().stream()
                    .noneMatch(needed -> needed.name().equals(rival))) {
                finding.detail(
                        "Another " + bringer.name() + ", " + copy.file().path() + ", does not need " + rival + ".");
                evidence.fixes.toFind(finding, bringer, copy.folder());
                return;
            }
        }
    }
}
