package ldscope.diagnosis.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.TooNew;
import ldscope.elf.ElfFile;
import ldscope.sysroot.Mount;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** GPU libraries of the host that cannot load in the image, though nothing examined loads them: programs open most of them by name. */
public final class BoundDrivers implements DiagnosticRule {
    private static final String LIBC = "libc.so.6";

    @Override
    public boolean onlyNotes() {
        return true;
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        Sysroot root = evidence.sysroot;
        List<RootFile> bound = root.mounts().stream()
                .filter(mount -> mount.reason().isGpu())
                .flatMap(mount -> root.file(mount.target()).stream())
                .toList();
        if (bound.isEmpty()) {
            return List.of();
        }
        Set<Object> told = evidence.graph.nodes().stream()
                .flatMap(node -> node.file().stream())
                .map(RootFile::identity)
                .collect(Collectors.toCollection(HashSet::new));
        List<TooNew> unused = evidence.graph.named(LIBC).stream()
                .flatMap(node -> node.file().stream())
                .filter(libc -> Mount.hostPath(libc).isEmpty())
                .limit(1)
                .flatMap(libc -> bound.stream()
                        .filter(file -> file.elf()
                                        .flatMap(ElfFile::soname)
                                        .orElse(file.name())
                                        .equals(file.name())
                                && told.add(file.identity()))
                        .flatMap(file -> TooNew.of(file, LIBC, libc).stream()))
                .toList();
        if (unused.isEmpty()) {
            return List.of();
        }
        TooNew first = unused.get(0);
        Finding.Builder finding = Finding.of(
                Kind.MISSING_VERSION,
                Severity.NOTE,
                first.library().name(),
                Words.list(unused, lack -> lack.library().name()) + ", bound from the host, "
                        + (unused.size() == 1 ? "needs" : "need") + " a newer glibc than the image has: "
                        + first.gap());
        unused.forEach(lack -> finding.file(lack.library().path()));
        return List.of(Claim.alone(
                Cause.BOUND_TOO_NEW,
                finding.detail("Nothing examined loads " + (unused.size() == 1 ? "it" : "them")
                                + ", but a program that does will fail.")
                        .build()));
    }
}
