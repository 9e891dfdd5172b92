package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** glibc's libc and its loader share private structures, so a libc of another release crashes a process in which all may bind. */
public final class ForeignLibc implements DiagnosticRule {
    private static final String LIBC = "libc.so.6";

    /** @param own the libc that lies beside the loader */
    private record Mismatch(Use use, LoadedObject libc, LoadedObject loader, RootFile own) {}

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Mismatch> mismatches = new ArrayList<>();
        for (Opening opening : evidence.graph.openings()) {
            if (opening.load().isStartup() && opening.program().image().isExecutable()) {
                mismatch(evidence, opening).ifPresent(mismatches::add);
            }
        }
        return Groups.by(mismatches, one -> one.libc().file()).values().stream()
                .map(all -> Claim.of(
                                Cause.FOREIGN_LIBC,
                                all,
                                one -> symptoms(evidence, one),
                                left -> finding(evidence, left))
                        .blaming(all.stream().map(Mismatch::libc).toList()))
                .toList();
    }

    private static Optional<Mismatch> mismatch(Evidence evidence, Opening start) {
        LoadedObject libc = start.program().image().named(LIBC).orElse(null);
        LoadedObject loader = start.load().requests().stream()
                .limit(1)
                .filter(request -> request.kind() == Request.Kind.INTERPRETER)
                .flatMap(request -> request.provider().stream())
                .findFirst()
                .orElse(null);
        if (libc == null
                || loader == null
                || libc.firstRequest().isEmpty()
                || start.program().image().glibc().isEmpty()
                || (PosixPath.isWithin(libc.path(), PosixPath.parent(loader.path())) && !Arrival.isByVariable(libc))) {
            return Optional.empty();
        }
        return evidence.sysroot
                .file(PosixPath.join(PosixPath.parent(loader.path()), LIBC))
                .filter(own -> own.elf().isPresent() && !own.sameContent(libc.file()))
                .map(own -> new Mismatch(new Use(start, libc.firstRequest().orElseThrow()), libc, loader, own));
    }

    /** All that comes from that libc's folder, or does not bind there. */
    private static Symptoms symptoms(Evidence evidence, Mismatch mismatch) {
        String folder = PosixPath.parent(mismatch.libc().path());
        Predicate<LoadedObject> isThere = object ->
                PosixPath.parent(object.path()).equals(folder) && evidence.catalogue.isOfCLibrary(object.name());
        Opening start = mismatch.use().opening();
        return new Symptoms(
                start.uses().stream()
                        .filter(use -> use.request().provider().filter(isThere).isPresent())
                        .toList(),
                evidence.breakages().stream()
                        .filter(breakage -> breakage.program().equals(start.program())
                                && (isThere.test(breakage.culprit()) || isThere.test(breakage.asker())))
                        .toList());
    }

    private static Finding finding(Evidence evidence, List<Mismatch> all) {
        List<Use> uses = all.stream().map(Mismatch::use).toList();
        Mismatch example = all.get(uses.indexOf(evidence.example(uses)));
        LoadedObject libc = example.libc();
        String release = release(libc.elf());
        String loaders = release(example.own().elf().orElseThrow());
        List<Breakage> breakages = symptoms(evidence, example).breakages();
        // Two patch levels of one release mostly get along.
        boolean isFatal = !release.equals(loaders) || !breakages.isEmpty();
        Finding.Builder finding = Finding.of(
                        Kind.MIXED_FAMILY,
                        isFatal ? Severity.ERROR : Severity.WARNING,
                        LIBC,
                        libc.path() + " is not the C library of the loader, "
                                + PosixPath.name(example.loader().openedAs()))
                .detail("It is " + Arrival.of(libc) + ". The loader's own is "
                        + example.own().path() + ".")
                .detail(
                        release.equals(loaders)
                                ? "The two are different builds, and a libc is sure to work only with the loader that it was built with."
                                : "It has the symbols of glibc " + release + ", and the loader's those of " + loaders
                                        + ". Mixed so, they crash a process at its start.")
                .file(libc.path())
                .rival(libc.path(), example.own());
        if (!breakages.isEmpty()) {
            finding.quote(breakages.get(0).message().get());
        }
        evidence.fixes.toAvoid(finding, example.use().request());
        return evidence.blame(finding, uses)
                .fix(Fix.advice(
                                "If other libraries of that folder are needed, link or bind those alone into a folder of their own")
                        .ranked(Harm.SITE))
                .build();
    }

    /** The last release that added a symbol, which is all that a libc is sure to tell. */
    private static String release(ElfFile libc) {
        return libc.versionDefinitions().stream()
                .filter(version -> version.matches("GLIBC_[\\d.]+"))
                .map(version -> version.substring("GLIBC_".length()))
                .max(Soname::compareVersions)
                .orElse("");
    }
}
