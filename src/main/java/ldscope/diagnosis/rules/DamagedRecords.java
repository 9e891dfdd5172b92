package ldscope.diagnosis.rules;

import java.util.List;
import java.util.Map;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.packages.Owners;
import ldscope.sysroot.PosixPath;

/** Files of package databases that make no sense. Their packages are then known by name, or inferred. */
public final class DamagedRecords implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Owners owners = evidence.owners;
        Map<String, String> damaged =
                owners.damagedInScan(evidence.facts.inventory().libraries());
        if (damaged.isEmpty()) {
            return List.of();
        }
        List<String> names = damaged.keySet().stream().map(PosixPath::name).toList();
        Finding.Builder finding = Finding.of(
                Kind.DAMAGED_RECORD,
                Severity.NOTE,
                names.get(0),
                "The package database is damaged in " + Words.list(names) + ", so some owners are guesses");
        damaged.forEach((path, why) -> finding.file(path).detail(path + ": " + why + "."));
        return List.of(Claim.alone(Cause.DAMAGED_DATABASE, finding.build()));
    }
}
