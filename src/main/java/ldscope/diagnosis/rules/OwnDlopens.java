package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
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
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.OwnLoads;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.graph.Use;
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
        List<OwnLoads> all = OwnLoads.all(evidence);
        List<Claim> claims = new ArrayList<>();
        for (List<OwnLoads> same : all.stream()
                .collect(Collectors.groupingBy(own -> own.opener().file(), LinkedHashMap::new, Collectors.toList()))
                .values()) {
            claims.add(Claim.on(
                    Cause.ABSENT_PART,
                    same.stream().flatMap(own -> lost(evidence, own).stream()).toList(),
                    uses -> lostFinding(evidence, uses)));
            claims.add(Claim.of(
                    Cause.BROKEN_PART,
                    unbound(evidence, same),
                    breakage -> withPrograms(evidence, breakage),
                    left -> Optional.of(unboundFinding(evidence, new Breakages(evidence, left)))));
        }
        // One finding for each install, however many of its files open parts.
        all.stream()
                .flatMap(own -> foreign(evidence, own).stream())
                .collect(Collectors.groupingBy(
                        use -> List.of(
                                title(evidence, use.request().by()),
                                evidence.installOf(use.request().by().file())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(uses -> claims.add(Claim.of(
                        Cause.FOREIGN_PART,
                        uses,
                        use -> new Symptoms(
                                List.of(use), List.of(), List.of(use.request().by())),
                        left -> Optional.of(foreignFinding(evidence, left)))));
        return claims;
    }

    private static String title(Evidence evidence, LoadedObject opener) {
        return evidence.catalogue
                .family(opener.name())
                .map(Known.Family::name)
                .orElse(OwnLibrary.project(opener.name()));
    }

    /** Another install's copy, or a folder that is gone, says little of one part while others are found. */
    private static List<Use> lost(Evidence evidence, OwnLoads own) {
        boolean helpless = own.findsNothing();
        return own.notFound().stream()
                .filter(use -> {
                    Request request = use.request();
                    boolean bound = evidence.bondOf(request) != OwnLibrary.Bond.SOLE;
                    boolean wanted = evidence.catalogue
                            .gpu(request.name())
                            .map(evidence.gpus::hasDriverFor)
                            .orElse(true);
                    return evidence.copies.insteadOf(request).stream()
                                    .filter(copy -> !own.isPackagedWith(copy.file()))
                                    .anyMatch(copy -> own.isNear(copy.file()) || (helpless && bound))
                            || (helpless
                                    && wanted
                                    && !OwnLoads.goneFolders(request, evidence.facts.sysroot())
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
        Use example = evidence.example(uses);
        Request request = example.request();
        LoadedObject opener = request.by();
        List<String> names =
                uses.stream().map(use -> use.request().name()).distinct().toList();
        Finding.Builder finding = Finding.of(
                Kind.NOT_FOUND,
                Severity.WARNING,
                request.name(),
                opener.name() + " opens " + Words.list(names) + " itself, and will not find "
                        + (names.size() == 1 ? "it" : "them"));
        finding.file(opener.path()).quote(example.load().message(request));
        if (example.program().plugins().stream()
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
        OwnLoads.goneFolders(request, evidence.facts.sysroot())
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
    private static List<Use> foreign(Evidence evidence, OwnLoads own) {
        LoadedObject opener = own.opener();
        if (!Soname.withoutHash(opener.name()).equals(opener.name())) {
            return List.of();
        }
        return own.uses().stream()
                .filter(use -> evidence.bondOf(use.request()) == OwnLibrary.Bond.PART
                        && use.request()
                                .provider()
                                .filter(part -> !own.isAtHome(part.file()) && !isAlike(evidence.contest(use)))
                                .isPresent())
                .toList();
    }

    /** A copy of the opener's own part, or of the same release. */
    private static boolean isAlike(Contest contest) {
        Sysroot sysroot = contest.evidence().facts.sysroot();
        LoadedObject opener = contest.asker();
        LoadedObject part = contest.winner();
        return sysroot.file(PosixPath.join(
                                PosixPath.parent(opener.path()),
                                PosixPath.name(contest.request().name())))
                        .filter(part.file()::sameContent)
                        .isPresent()
                || sysroot.file(PosixPath.join(PosixPath.parent(part.path()), opener.name()))
                        .filter(opener.file()::sameContent)
                        .isPresent()
                || contest.isOfOneRelease(opener.file());
    }

    private static Finding foreignFinding(Evidence evidence, List<Use> uses) {
        Contest contest = evidence.contest(evidence.example(uses));
        Request request = contest.request();
        LoadedObject opener = contest.asker();
        LoadedObject part = contest.winner();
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
                        copy -> contest.offer(
                                finding.detail(
                                        "The matching copy is " + copy.file().path() + "."),
                                copy),
                        () -> finding.fix(Fix.advice("Take all of " + title + " from one install")));
        return evidence.blame(finding, uses).build();
    }

    /** Each part was tried alone, so what it lacks counts only if no other has it. */
    private static List<Breakage> unbound(Evidence evidence, List<OwnLoads> same) {
        List<Breakage> real = new ArrayList<>();
        Map<Reference, ElfFile> definers = new HashMap<>();
        for (OwnLoads own : same) {
            List<Breakage> lacking = Breakage.in(
                    evidence,
                    own.uses().stream()
                            .map(Use::opening)
                            .filter(opening -> !opening.program().isStray())
                            .toList());
            if (!lacking.isEmpty()) {
                Set<ElfFile> company = new LinkedHashSet<>(own.company());
                own.vital(lacking)
                        .filter(breakage -> !isSupplied(breakage, company, definers))
                        .forEach(real::add);
            }
        }
        return real;
    }

    /** If the library that fails a part also stops a program, those are symptoms of one fault. */
    private static Symptoms withPrograms(Evidence evidence, Breakage breakage) {
        Stream<Breakage> others = evidence.breakages().stream()
                .filter(other -> other.culprit().file() == breakage.culprit().file()
                        && evidence.impact(other.opening()) == Impact.PROGRAM);
        return new Symptoms(
                List.of(),
                Stream.concat(Stream.of(breakage), others).toList(),
                breakage.provider().stream().toList());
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
        Breakage example = breakages.example();
        Request request = example.opening().load().requests().get(0);
        LoadedObject part = request.provider().orElseThrow();
        Finding.Builder finding = Finding.of(
                example.symbol().isEmpty() ? Kind.MISSING_VERSION : Kind.UNDEFINED_SYMBOL,
                Severity.WARNING,
                part.name(),
                request.by().name() + " opens " + part.name() + " itself, which finds no "
                        + Words.list(breakages.what()));
        finding.detail(part.name() + " is " + part.path() + ", " + Arrival.of(part) + ".");
        breakages.describe(finding);
        evidence.copies.insteadOf(request).stream()
                .filter(copy -> !example.isAskedBy(copy.elf()))
                .findFirst()
                .ifPresent(copy -> evidence.contest(new Use(example.opening(), request))
                        .offer(finding.detail("Another copy, " + copy.file().path() + ", does not."), copy));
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
