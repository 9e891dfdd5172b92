package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Node;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Integrity;
import ldscope.plugin.Program;
import ldscope.sysroot.RootFile;

/** Files that differ from their packages' records, though no fault is seen to follow: all if that is asked for, or those of a failed run. */
public final class Verification {
    private static final int MOST_TOLD = 4;

    private Verification() {}

    /** Leaves out the files that are {@code told} of already, as the cause of a fault. */
    public static List<Claim> claims(Evidence evidence, Set<RootFile> told) {
        Set<RootFile> files = new LinkedHashSet<>();
        if (evidence.facts.verifiesAll()) {
            for (Node node : evidence.graph.nodes()) {
                node.file().filter(file -> file.elf().isPresent()).ifPresent(files::add);
            }
            files.addAll(evidence.facts.inventory().libraries());
        }
        for (Program program : evidence.facts.programs()) {
            if (Evidence.isOfFailedRun(program)) {
                program.objects().stream()
                        .filter(evidence.damage::isChangedAlone)
                        .forEach(object -> files.add(object.file()));
            }
        }
        List<Claim> claims = new ArrayList<>();
        List<RootFile> changed = files.stream()
                .filter(file -> !told.contains(file) && evidence.damage.isChanged(file))
                .toList();
        Groups.by(changed, evidence.owners::of)
                .forEach((owner, its) -> claims.add(
                        Claim.about(Cause.OVERWRITTEN_FILE, its, left -> unexplained(evidence, owner, left))));
        if (evidence.facts.verifiesAll()) {
            coverage(evidence, files).ifPresent(finding -> claims.add(Claim.alone(Cause.NOT_VERIFIED, finding)));
        }
        return claims;
    }

    private static Finding unexplained(Evidence evidence, InstalledPackage owner, List<RootFile> files) {
        Finding.Builder finding = changed(evidence, owner, files, Severity.WARNING, "");
        for (Program program : evidence.facts.programs()) {
            if (!program.isStray() && program.objects().stream().anyMatch(object -> files.contains(object.file()))) {
                finding.program(program.path());
            }
        }
        return finding.build();
    }

    /** The package's version is left out, since it says nothing of these files. */
    public static Finding.Builder changed(
            Evidence evidence, InstalledPackage owner, List<RootFile> files, Severity severity, String effect) {
        Finding.Builder finding = Finding.of(
                Kind.CHANGED_FILE,
                severity,
                owner.name(),
                Words.list(files, RootFile::name)
                        + (files.size() == 1 ? " is not the file" : " are not the files") + " that the package "
                        + owner.name() + " installed" + effect);
        files.forEach(file -> finding.file(file.path()));
        files.stream().limit(MOST_TOLD).forEach(file -> finding.detail(evidence.damage.difference(file)));
        return finding.fix(evidence.packages.restore(files.get(0)));
    }

    private static Optional<Finding> coverage(Evidence evidence, Set<RootFile> files) {
        List<String> without = files.stream()
                .filter(file -> evidence.damage.integrity(file) == Integrity.Unchanged.NOT_COMPARED)
                .map(RootFile::name)
                .toList();
        long bySize = files.stream()
                .filter(file -> evidence.damage.integrity(file) == Integrity.Unchanged.SAME_SIZE)
                .count();
        if (without.isEmpty() && bySize == 0) {
            return Optional.empty();
        }
        boolean none = without.size() == files.size();
        Finding.Builder finding = Finding.of(
                Kind.UNKNOWN,
                none ? Severity.WARNING : Severity.NOTE,
                "--verify",
                none
                        ? "No file could be verified"
                        : (files.size() - without.size() - bySize) + " of " + Words.count(files.size(), "file")
                                + " could be verified in full");
        if (!without.isEmpty()) {
            finding.detail("No package's size or checksum is at hand for " + Words.list(without) + ".");
        }
        if (bySize > 0) {
            finding.detail(
                    "Compared by size alone: " + Words.count(bySize, "file")
                            + " that conda writes its prefix into, or whose checksum a snapshot lacks, since it was taken without --verify.");
        }
        return Optional.of(finding.build());
    }
}
