package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.OwnLoads;
import ldscope.elf.Tokens;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Listing;
import ldscope.plugin.OwnLibrary;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** A library will not find what it opens itself, and the disk shows why. Without such evidence it is only a probe. */
public final class AbsentParts implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Use> lost = new ArrayList<>();
        for (OwnLoads own : evidence.ownLoads()) {
            own.notFound().stream()
                    .filter(use -> isLost(evidence, own, use.request()))
                    .forEach(lost::add);
        }
        return Groups.by(lost, use -> use.asker().file()).values().stream()
                .map(all -> evidence.claim(Cause.ABSENT_PART, all, uses -> finding(evidence, uses)))
                .toList();
    }

    private static boolean isLost(Evidence evidence, OwnLoads own, Request request) {
        List<RootFile> copies = evidence.copies.insteadOf(request).stream()
                .map(Copies.Copy::file)
                .filter(copy -> !own.isPackagedWith(copy))
                .toList();
        if (copies.stream().anyMatch(own::isNear) || listing(evidence, request).isPresent()) {
            return true;
        }
        // Another install's copy, or a folder that is gone, says little of one part while others are found.
        if (!own.findsNothing()) {
            return false;
        }
        boolean isWanted = evidence.catalogue
                .gpu(request.name())
                .map(evidence.gpus::hasDriverFor)
                .orElse(true);
        return (!copies.isEmpty() && evidence.bondOf(request) != OwnLibrary.Bond.SOLE)
                || (isWanted && !goneFolders(request, evidence.sysroot).isEmpty())
                || unlinked(evidence, request).isPresent();
    }

    /** The folders that are known to be gone, of those in which the opener itself says to look. */
    private static List<Step> goneFolders(Request request, Sysroot sysroot) {
        return request.trace().stream()
                .filter(step -> step.rule() == Rule.PATH
                        || ((step.rule() == Rule.RPATH || step.rule() == Rule.RUNPATH)
                                && step.owner().equals(request.by().path())))
                .filter(step -> step.path().startsWith("/") && sysroot.lacks(PosixPath.parent(step.path())))
                .filter(step -> step.rule() == Rule.PATH || isWritten(PosixPath.parent(step.path()), request.by()))
                .toList();
    }

    /** Not one of the subfolders that the loader adds, nor a wheel's guess from {@code $ORIGIN}. */
    private static boolean isWritten(String folder, LoadedObject owner) {
        return Tokens.words(owner.searchPath().orElse(""), ":").stream()
                .map(Tokens::withoutTrailingSlashes)
                .anyMatch(folder::equals);
    }

    /** The library is there, but not the link without a version by which a file that is made for it asks. */
    private static Optional<RootFile> unlinked(Evidence evidence, Request request) {
        return request.name().endsWith(".so") && evidence.bondOf(request) == OwnLibrary.Bond.NAMESAKE
                ? request.trace().stream()
                        .filter(step ->
                                step.path().startsWith("/") && step.path().endsWith(".so"))
                        .flatMap(step -> evidence.sysroot.glob(step.path() + ".*", Sysroot.PASSING_OVER).stream())
                        .flatMap(path -> evidence.sysroot.file(path).stream())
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
                : evidence.owners.lost(opener, request.name());
    }

    private static Finding.Builder finding(Evidence evidence, List<Use> uses) {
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
        goneFolders(request, evidence.sysroot)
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
        return finding;
    }
}
