package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Breakages;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Dispatch;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.FamilyMix;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.packages.Listing;
import ldscope.plugin.OwnLibrary;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** A library cannot open what it needs for its job, and the disk shows why. Without such evidence it is only a probe. */
public final class OwnDlopens implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<RootFile, List<Dispatch>> byOpener = new LinkedHashMap<>();
        Dispatch.all(evidence)
                .forEach(dispatch -> byOpener.computeIfAbsent(dispatch.opener().file(), file -> new ArrayList<>())
                        .add(dispatch));
        Map<Load, List<Breakage>> breakages = new HashMap<>();
        for (Breakage breakage : byOpener.isEmpty() ? List.<Breakage>of() : evidence.breakages()) {
            breakages
                    .computeIfAbsent(breakage.opening().load(), load -> new ArrayList<>())
                    .add(breakage);
        }
        List<Claim> claims = new ArrayList<>();
        for (List<Dispatch> same : byOpener.values()) {
            List<Use> lost = same.stream()
                    .flatMap(dispatch -> lost(evidence, dispatch).stream())
                    .toList();
            if (!lost.isEmpty()) {
                claims.add(Claim.on(Claim.Depth.OWN_DLOPEN, lost, uses -> lostFinding(evidence, uses)));
            }

            unbound(evidence, same, breakages).ifPresent(claims::add);
        }
        claims.addAll(
                mixes(evidence, byOpener.values().stream().flatMap(List::stream).toList()));
        claims.add(ordinary(evidence));
        return claims;
    }

    /** How a trial found its files is worth no note. */
    private static Claim ordinary(Evidence evidence) {
        List<Use> uses = evidence.facts.graph().openings().stream()
                .filter(Dispatch::isTrial)
                .flatMap(opening -> opening.load().requests().stream()
                        .filter(request -> request.provider().isPresent())
                        .map(request -> new Use(opening, request)))
                .toList();
        return new Claim(Claim.Depth.LOSS, new Symptoms(uses, List.of()), left -> Optional.empty());
    }

    /** One for each install, however many of its files dispatch; none where what they link shows the same mix. */
    private static List<Claim> mixes(Evidence evidence, List<Dispatch> all) {
        Map<List<String>, List<Use>> byInstall = new LinkedHashMap<>();
        for (Dispatch dispatch : all) {
            foreign(evidence, dispatch)
                    .forEach(use -> byInstall
                            .computeIfAbsent(
                                    List.of(
                                            title(evidence, dispatch.opener()),
                                            evidence.installOf(dispatch.opener().file())),
                                    key -> new ArrayList<>())
                            .add(use));
        }
        for (FamilyMix mix : byInstall.isEmpty() ? List.<FamilyMix>of() : FamilyMix.all(evidence)) {
            if (mix.foreign().stream()
                    .anyMatch(use -> !use.program().isStray() && evidence.impact(use.opening()) != Impact.NOTHING)) {
                mix.installs().forEach(install -> byInstall.remove(List.of(mix.family(), install)));
            }
        }
        return byInstall.values().stream()
                .map(uses -> Claim.on(Claim.Depth.OWN_DLOPEN, uses, left -> foreignFinding(evidence, left)))
                .toList();
    }

    private static String title(Evidence evidence, LoadedObject opener) {
        return evidence.catalogue
                .family(opener.name())
                .map(Known.Family::name)
                .orElse(OwnLibrary.project(opener.name()));
    }

    /** Another install's copy, or a folder that is gone, says little of one part while others are found. */
    private static List<Use> lost(Evidence evidence, Dispatch dispatch) {
        boolean helpless = dispatch.findsNothing();
        return dispatch.notFound().stream()
                .filter(use -> {
                    Request request = use.request();
                    boolean bound = evidence.bondOf(request) != OwnLibrary.Bond.SOLE;
                    boolean wanted = evidence.catalogue
                            .gpu(request.name())
                            .map(evidence.gpus::hasDriverFor)
                            .orElse(true);
                    return evidence.copies.insteadOf(request).stream()
                                    .filter(copy -> !dispatch.isPackagedWith(copy.file()))
                                    .anyMatch(copy -> dispatch.isNear(copy.file()) || (helpless && bound))
                            || (helpless
                                    && wanted
                                    && !Dispatch.goneFolders(request, evidence.facts.sysroot())
                                            .isEmpty())
                            || (helpless && unlinked(evidence, request).isPresent())
                            || listing(evidence, request).isPresent();
                })
                .toList();
    }

    /** The library is there, but not the link without a version by which a file that is made for it asks. */
    private static Optional<RootFile> unlinked(Evidence evidence, Request request) {
        return request.name().endsWith(".so") && evidence.bondOf(request) == OwnLibrary.Bond.NAMESAKE
                ? request.trace().stream()
                        .filter(step ->
                                step.path().startsWith("/") && step.path().endsWith(".so"))
                        .flatMap(step ->
                                evidence.facts.sysroot().glob(step.path() + ".*", Sysroot.PASSING_OVER).stream())
                        .flatMap(path -> evidence.facts.sysroot().file(path).stream())
                        .findFirst()
                : Optional.empty();
    }

    /** Where a package says that a part should be. A scan tells of all such files at once. */
    private static Optional<Listing> listing(Evidence evidence, Request request) {
        RootFile opener = request.by().file();
        boolean scanned = evidence.facts.inventory().libraries().contains(opener)
                && !evidence.facts.inventory().named().contains(opener);
        return scanned || evidence.bondOf(request) != OwnLibrary.Bond.PART
                ? Optional.empty()
                : evidence.facts.owners().lost(opener, request.name());
    }

    private static Finding lostFinding(Evidence evidence, List<Use> uses) {
        Use telling = evidence.telling(uses);
        Request request = telling.request();
        LoadedObject opener = request.by();
        List<String> names =
                uses.stream().map(use -> use.request().name()).distinct().toList();
        Finding.Builder finding = Finding.of(
                Kind.NOT_FOUND,
                Severity.WARNING,
                request.name(),
                opener.name() + " opens " + Words.list(names) + " itself, and will not find "
                        + (names.size() == 1 ? "it" : "them"));
        finding.file(opener.path()).quote(telling.load().message(request));
        if (telling.program().plugins().stream()
                .noneMatch(plugin -> plugin.file().orElse(null) == opener.file())) {
            finding.detail("That fails only when it is first needed, not at the start.");
        }
        Optional<RootFile> unlinked = unlinked(evidence, request);
        unlinked.ifPresent(file -> finding.detail(file.path() + " is there, but not the link without a version.")
                .fix(Fix.running(
                        "Install the development package, which has that link, or make it",
                        "ln -s " + Quoting.quote(file.name()) + " "
                                + Quoting.quote(
                                        PosixPath.join(PosixPath.parent(file.path()), PosixPath.name(request.name()))),
                        Harm.SITE)));
        Dispatch.goneFolders(request, evidence.facts.sysroot())
                .forEach(step -> finding.detail((step.rule() == Rule.PATH ? "Its path" : "The " + step.source())
                        + " names " + PosixPath.parent(step.path()) + ", which is gone."));
        Optional<Listing> listed = listing(evidence, request);
        listed.ifPresent(listing -> {
            finding.detail("The package " + listing.owner().label() + " lists " + listing.path() + ", which is gone.");
            evidence.packages.reinstall(listing.owner()).ifPresent(finding::fix);
        });
        List<Copies.Copy> copies = evidence.copies.insteadOf(request);
        if (!copies.isEmpty()) {
            finding.detail(Copies.offThePath(copies) + ".")
                    .rival(request.name(), copies.get(0).file());
        }
        if (!copies.isEmpty() && !request.name().contains("/")) {
            evidence.fixes.toFind(finding, request, copies.get(0).folder());
        } else if (listed.isEmpty() && unlinked.isEmpty()) {
            finding.fix(Fix.advice("Put back what was there, or rebuild " + opener.name() + " against the "
                    + PosixPath.name(request.name()) + " that is installed"));
        }
        return evidence.blame(finding, uses).build();
    }

    /** A wheel's renamed copy of a dispatcher is meant to take its parts from another wheel. */
    private static List<Use> foreign(Evidence evidence, Dispatch dispatch) {
        LoadedObject opener = dispatch.opener();
        if (!Soname.withoutHash(opener.name()).equals(opener.name())) {
            return List.of();
        }
        return dispatch.uses().stream()
                .filter(use -> evidence.bondOf(use.request()) == OwnLibrary.Bond.PART
                        && use.request()
                                .provider()
                                .filter(part -> !dispatch.isAtHome(part.file())
                                        && !isAlike(evidence, opener, part, use.request()))
                                .isPresent())
                .toList();
    }

    /** A copy of the opener's own part, or of the same release. */
    private static boolean isAlike(Evidence evidence, LoadedObject opener, LoadedObject part, Request request) {
        Sysroot sysroot = evidence.facts.sysroot();
        String release = evidence.projectOf(opener.file()).version();
        return sysroot.file(PosixPath.join(PosixPath.parent(opener.path()), PosixPath.name(request.name())))
                        .filter(part.file()::sameContent)
                        .isPresent()
                || sysroot.file(PosixPath.join(PosixPath.parent(part.path()), opener.name()))
                        .filter(opener.file()::sameContent)
                        .isPresent()
                || (!release.isEmpty()
                        && release.equals(evidence.projectOf(part.file()).version()));
    }

    private static Finding foreignFinding(Evidence evidence, List<Use> uses) {
        Request request = evidence.telling(uses).request();
        LoadedObject opener = request.by();
        LoadedObject part = request.provider().orElseThrow();
        String title = title(evidence, opener);
        Finding.Builder finding =
                Finding.of(Kind.MIXED_FAMILY, Severity.WARNING, part.name(), title + " comes from two installs");
        finding.file(opener.path())
                .detail(opener.path() + " opens its parts itself, and gets "
                        + Words.list(uses.stream()
                                .map(use -> PosixPath.name(use.request().name()))
                                .distinct()
                                .toList()) + " from " + PosixPath.parent(part.path()) + ", " + Arrival.of(part)
                        + ".");
        uses.forEach(use -> finding.file(use.request().provider().orElseThrow().path()));
        evidence.fixes.toAvoid(finding, part.firstRequest().orElse(request));
        evidence.copies.insteadOf(request).stream()
                .filter(copy -> evidence.installOf(copy.file()).equals(evidence.installOf(opener.file())))
                .findFirst()
                .ifPresentOrElse(
                        copy -> evidence.fixes.toFind(
                                finding.detail("The matching copy is "
                                                + copy.file().path() + ".")
                                        .rival(part.path(), copy.file()),
                                request,
                                copy.folder()),
                        () -> finding.fix(Fix.advice("Take all of " + title + " from one install")));
        return evidence.blame(finding, uses).build();
    }

    /** Each part was tried alone, so what it lacks counts only if no other has it. The rest is claimed too, and dropped. */
    private static Optional<Claim> unbound(Evidence evidence, List<Dispatch> same, Map<Load, List<Breakage>> byLoad) {
        List<Breakage> all = new ArrayList<>();
        List<Breakage> real = new ArrayList<>();
        Map<Reference, ElfFile> definers = new HashMap<>();
        for (Dispatch dispatch : same) {
            List<Breakage> own = dispatch.uses().stream()
                    .flatMap(use -> byLoad.getOrDefault(use.load(), List.of()).stream())
                    .toList();
            all.addAll(own);
            if (!own.isEmpty() && !dispatch.uses().get(0).program().isStray()) {
                Set<ElfFile> company = new LinkedHashSet<>(dispatch.company());
                dispatch.vital(own)
                        .filter(breakage -> !isSupplied(breakage, company, definers) && !breaksMore(evidence, breakage))
                        .forEach(real::add);
            }
        }
        return all.isEmpty()
                ? Optional.empty()
                : Optional.of(new Claim(
                        Claim.Depth.OWN_DLOPEN,
                        new Symptoms(List.of(), all),
                        left -> real.isEmpty()
                                ? Optional.empty()
                                : Optional.of(unboundFinding(evidence, new Breakages(evidence, real)))));
    }

    /** A provider that also stops a program has a finding of its own, and the part is not to blame. */
    private static boolean breaksMore(Evidence evidence, Breakage breakage) {
        return breakage.provider().isPresent()
                && evidence.breakages().stream()
                        .anyMatch(other ->
                                other.culprit().file() == breakage.culprit().file()
                                        && evidence.impact(other.opening()) == Impact.PROGRAM);
    }

    /** The file that had a symbol in one process mostly has it in the next. */
    private static boolean isSupplied(Breakage breakage, Set<ElfFile> company, Map<Reference, ElfFile> definers) {
        return breakage.symbol()
                .map(symbol -> definers.compute(
                        symbol,
                        (same, known) -> company.contains(known)
                                ? known
                                : company.stream()
                                        .filter(breakage::isMetBy)
                                        .findFirst()
                                        .orElse(null)))
                .isPresent();
    }

    private static Finding unboundFinding(Evidence evidence, Breakages breakages) {
        Breakage telling = breakages.telling();
        Request request = telling.opening().load().requests().get(0);
        LoadedObject part = request.provider().orElseThrow();
        Finding.Builder finding = Finding.of(
                telling.symbol().isEmpty() ? Kind.MISSING_VERSION : Kind.UNDEFINED_SYMBOL,
                Severity.WARNING,
                part.name(),
                request.by().name() + " opens " + part.name() + " itself, which finds no "
                        + Words.list(breakages.what()));
        finding.detail(part.name() + " is " + part.path() + ", " + Arrival.of(part) + ".");
        breakages.describe(finding);
        evidence.copies.insteadOf(request).stream()
                .filter(copy -> !telling.isAskedBy(copy.elf()))
                .findFirst()
                .ifPresent(copy -> {
                    finding.detail("Another copy, " + copy.file().path() + ", does not.")
                            .rival(part.path(), copy.file());
                    evidence.fixes.toFind(finding, request, copy.folder());
                });
        finding.fix(Fix.advice("Reinstall " + request.by().name() + " and " + part.name() + " together"));
        return evidence.blame(
                        finding,
                        breakages.all().stream()
                                .map(breakage -> new Use(
                                        breakage.opening(),
                                        breakage.opening().load().requests().get(0)))
                                .distinct()
                                .toList())
                .build();
    }
}
