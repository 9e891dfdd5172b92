package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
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
        Optional<RootFile> libc = evidence.graph.named(LIBC).stream()
                .flatMap(node -> node.file().stream())
                .filter(file -> Mount.hostPath(file).isEmpty())
                .findFirst();
        List<TooNew> unused = new ArrayList<>();
        for (RootFile file : bound) {
            // A library is bound under several names, and is told by its SONAME.
            String soname = file.elf().flatMap(ElfFile::soname).orElse(file.name());
            if (libc.isPresent() && soname.equals(file.name()) && told.add(file.identity())) {
                TooNew.of(file, LIBC, libc.get()).ifPresent(unused::add);
            }
        }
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
