package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Breakages;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.SymbolRemedies;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.Dependency;
import ldscope.elf.Reference;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.packages.Owners;
import ldscope.sysroot.RootFile;

/** Symbols and versions that the provider which won does not have. */
public final class UnboundSymbols implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Breakage> breakages = evidence.breakages();
        Map<RootFile, List<Breakage>> byCulprit =
                Groups.by(breakages, one -> one.culprit().file());
        Map<RootFile, List<Breakage>> byCause = Groups.by(
                breakages,
                one -> wrongBuild(evidence, one, byCulprit).orElse(one.culprit().file()));
        List<Claim> claims = new ArrayList<>();
        byCause.forEach((cause, all) ->
                claims.add(Claim.of(Cause.UNBOUND_SYMBOL, all, Symptoms::of, left -> finding(evidence, cause, left))));
        return claims;
    }

    /**
     * A symbol that no library is blamed for may be missing because one of the asker's libraries is the wrong build, and so
     * links less: a serial HDF5 brings no MPI. That library is known by lacking other symbols that the same package needs.
     */
    private static Optional<RootFile> wrongBuild(
            Evidence evidence, Breakage breakage, Map<RootFile, List<Breakage>> byCulprit) {
        Impact impact = evidence.impact(breakage.opening());
        if (breakage.blamed().isPresent() || !impact.hitsAProcess()) {
            return Optional.empty();
        }
        Owners owners = evidence.owners;
        return breakage.asker().requests().stream()
                .filter(request -> !evidence.catalogue.isRuntime(request.name()))
                .flatMap(request -> request.provider().map(LoadedObject::file).stream())
                .filter(library -> byCulprit.getOrDefault(library, List.of()).stream()
                        .filter(other -> other.blamed().isPresent()
                                && evidence.impact(other.opening()).compareTo(impact) <= 0
                                && owners.of(other.asker().file())
                                        .equals(owners.of(breakage.asker().file())))
                        .findFirst()
                        .filter(other -> mayBringMore(evidence, other))
                        .isPresent())
                .findFirst();
    }

    /** False if a copy at hand would do, and links nothing that the loaded one does not. */
    private static boolean mayBringMore(Evidence evidence, Breakage breakage) {
        List<Dependency> linked = breakage.culprit().elf().dependencies();
        return evidence.copies.insteadOf(breakage.blamed().orElseThrow()).stream()
                .noneMatch(copy -> breakage.isMetBy(copy.elf())
                        && linked.containsAll(copy.elf().dependencies()));
    }

    private static Finding finding(Evidence evidence, RootFile cause, List<Breakage> all) {
        List<Breakage> own = all.stream()
                .filter(breakage -> breakage.culprit().file() == cause)
                .toList();
        List<Breakage> further = all.stream()
                .filter(breakage -> breakage.culprit().file() != cause)
                .toList();
        Finding.Builder finding = finding(evidence, new Breakages(evidence, own.isEmpty() ? further : own));
        if (!own.isEmpty() && !further.isEmpty()) {
            finding.detail(Words.subjects(further, breakage -> breakage.asker().name(), "need")
                    + " " + Words.list(new Breakages(evidence, further).what())
                    + " too, which nothing loaded defines. Another build of "
                    + own.get(0).culprit().name() + " may bring their library.");
            further.forEach(breakage -> finding.file(breakage.asker().path())
                    .program(breakage.program().path()));
        }
        return finding.build();
    }

    private static Finding.Builder finding(Evidence evidence, Breakages breakages) {
        Breakage example = breakages.example();
        Impact impact = breakages.impact();
        Kind kind = impact.kindOf(example.symbol().isEmpty() ? Kind.MISSING_VERSION : Kind.UNDEFINED_SYMBOL);
        List<String> askers = breakages.all().stream()
                .map(breakage -> breakage.asker().name())
                .toList();
        List<String> unblamed = breakages.all().stream()
                .filter(breakage -> breakage.blamed().isEmpty())
                .map(breakage -> breakage.asker().name())
                .toList();
        String what = Words.list(breakages.what());
        String message = example.provider()
                .map(provider -> example.standsInFor().orElse(provider.name()) + " lacks " + what + ", which "
                        + Words.subjects(askers, "need"))
                .orElse(Words.subjects(unblamed, "need") + " " + what + ", which nothing loaded defines");
        String subject = impact == Impact.PLUGIN || impact.severity != Severity.ERROR
                ? example.asker().name()
                : example.symbol().map(Reference::name).orElse(example.version());
        Finding.Builder finding = Finding.of(kind, impact.severityOfUnbound(), subject, message);
        example.provider().ifPresent(provider -> provider(finding, example, provider));
        breakages.describe(finding);
        List<Use> uses = breakages.all().stream()
                .flatMap(breakage -> breakage.use().stream())
                .toList();
        if (impact.hitsAProcess()) {

            if (!uses.isEmpty()) {
                evidence.blame(finding, uses);
            }
            new SymbolRemedies(finding, breakages).offer();
        } else {
            boolean isImported =
                    example.program().imports().of(example.opening().load()).isPresent();
            finding.detail(
                    isImported
                            ? "Its package does without it, unless something has loaded those symbols first."
                            : "Nothing examined opens it, and the program that does may supply what it lacks.");
        }
        return finding;
    }

    private static void provider(Finding.Builder finding, Breakage example, LoadedObject provider) {
        finding.file(provider.path());
        Request first = provider.firstRequest().orElse(null);
        boolean inherited = first != null
                && first.kind() != Request.Kind.PRELOAD
                && first != example.blamed().orElse(null)
                && first.by() != example.asker();
        finding.detail("The copy loaded is " + provider.path() + ", " + Arrival.of(provider)
                + (first != null && inherited ? " when " + first.by().name() + " asked for it first." : "."));
        example.highestOffered()
                .ifPresent(version -> finding.detail("The highest version that it offers is " + version + "."));
    }
}
