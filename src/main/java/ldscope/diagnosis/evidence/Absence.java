package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.elf.ElfFile;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Listing;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Tells, in a finding, where a library that is not found really is, and how to get it back. */
public final class Absence {
    private static final int MOST_PATCHED = 6;

    private final Evidence evidence;
    private final Finding.Builder finding;
    private final Use example;
    private final Request request;
    private final Impact impact;
    private final List<Use> uses;
    private final Optional<Listing> lost;

    /** @param uses the requests for it that have as much at stake as the example */
    public Absence(Evidence evidence, Finding.Builder finding, Use example, List<Use> uses) {
        this.evidence = evidence;
        this.finding = finding;
        this.example = example;
        this.request = example.request();
        this.impact = evidence.impact(example);
        this.uses = uses;
        this.lost = evidence.damage.lost(request);
    }

    /** The files of that name that lie off the search path. */
    public static List<Copies.Copy> copies(Evidence evidence, Request request) {
        boolean isSearched = (request.kind() == Request.Kind.NEEDED || request.kind() == Request.Kind.FILTER)
                && !request.name().contains("/");
        return isSearched ? evidence.copies.insteadOf(request) : List.of();
    }

    public void describe() {
        String name = request.name();
        Optional<Known.Gpu> gpu = evidence.catalogue.gpu(name);
        if (impact == Impact.STRAY) {
            finding.detail("No examined program loads " + request.by().name() + "; the one that does may load " + name
                    + " first.");
        } else if (gpu.isPresent() && impact == Impact.PROGRAM && request.kind() == Request.Kind.NEEDED) {
            finding.detail("It is part of " + Words.the(gpu.get().name())
                    + ", and is needed to start even if no GPU is used.");
        }
        nearMisses();
        boolean isAtHand = whereabouts();
        isAtHand |= listed();
        Evidence.quote(finding, example.opening(), example.load().message(request));
        boolean unused = uses.stream().allMatch(use -> SymbolUse.bindsWithout(use.request()));
        if (unused) {
            drop();
        }
        gpu.flatMap(group -> evidence.packages.rebuild(request.by(), name)).ifPresent(finding::fix);
        if (!isAtHand && !unused && request.kind() != Request.Kind.PRELOAD && request.kind() != Request.Kind.DLOPEN) {
            finding.fix(evidence.packages.install(
                    name,
                    request.by().file(),
                    impact == Impact.PLUGIN ? "; or leave it, if those plugins are not wanted" : ""));
        } else if (!isAtHand && request.kind() == Request.Kind.DLOPEN && impact == Impact.PROGRAM) {
            finding.fix(
                    name.contains("/")
                            ? Fix.advice("Correct the path, or put the file there")
                                    .ranked(Harm.PACKAGE)
                            : evidence.packages.install(name, request.by().file(), "; or open it by its path"));
        }
    }

    /** Returns whether the machine has the library, so that nothing needs installing. */
    private boolean whereabouts() {
        Optional<RootFile> closed = passedOver(Step.Cause.DENIED);
        Optional<RootFile> tooNew = passedOver(Step.Cause.OTHER_KERNEL);
        if (closed.isPresent()) {
            finding.rival(request.name(), closed.get())
                    .fix(Fix.running(
                            "Have its owner let you read it",
                            "chmod a+r " + Quoting.quote(closed.get().path()),
                            Harm.PACKAGE));
            return true;
        } else if (tooNew.isPresent()) {
            finding.rival(request.name(), tooNew.get());
            forOtherKernel(tooNew.get());
            return true;
        }
        List<Copies.Copy> copies = copies(evidence, request);
        if (!copies.isEmpty()) {
            return offThePath(copies);
        } else if (request.kind() == Request.Kind.INTERPRETER) {
            return interpreter();
        } else if (request.kind() == Request.Kind.PRELOAD) {
            evidence.fixes.toAvoid(finding, request);
            finding.fix(Fix.advice("If it is wanted, put it there: in a container, bind its folder")
                    .ranked(Harm.PACKAGE));
        } else if (request.name().contains("/")) {
            namedByPath();
        }
        return request.kind() == Request.Kind.NEEDED && !request.name().contains("/") && relatives();
    }

    private Optional<RootFile> passedOver(Step.Cause why) {
        return request.trace().stream()
                .filter(step -> step.cause() == why)
                .flatMap(step -> Stream.ofNullable(step.file()))
                .findFirst();
    }

    private boolean offThePath(List<Copies.Copy> copies) {
        Copies.Copy copy = copies.get(0);
        finding.detail(Copies.offThePath(copies) + ".").rival(request.name(), copy.file());
        boolean isRelated = !evidence.fixes.isUnrelated(request, copy.folder());
        // Neither a plugin nor a file that its package can bring back is worth tying two installs together.
        if (isRelated || (impact != Impact.PLUGIN && lost.isEmpty())) {
            evidence.fixes.toFind(finding, request, copy.folder());
        }
        if (isRelated) {
            eachItsOwn().ifPresent(finding::fix);
        }
        return isRelated;
    }

    private void namedByPath() {
        boolean isAnchored = request.name().startsWith("/") || request.name().startsWith("$");
        finding.detail("A name with a slash is never searched for"
                + (isAnchored ? "." : ", and this one starts at the working directory."));
        if (request.kind() == Request.Kind.NEEDED) {
            finding.fix(Fix.advice("Give it a SONAME and link again, or use patchelf --replace-needed"));
        }
    }

    private void forOtherKernel(RootFile file) {
        if (!evidence.facts.conditions().variable("LD_ASSUME_KERNEL").isEmpty()) {
            finding.fix(Fix.setting("Let the loader see the real kernel", Map.of("LD_ASSUME_KERNEL", "")));
        } else {
            finding.fix(Fix.advice("Run it on a newer kernel, or use a build for this one"));
            finding.fix(Fix.running(
                    "If it does without the newer system calls, remove the note",
                    "strip --remove-section=.note.ABI-tag " + Quoting.quote(file.path()),
                    Harm.EDIT));
        }
    }

    private void drop() {
        List<LoadedObject> askers = uses.stream().map(use -> use.asker()).toList();
        finding.detail(
                Words.subjects(askers, LoadedObject::name, "use") + " no symbol of it: the dependency is unused.");
        finding.fix(Fix.of(
                "Drop the unused dependency",
                uses.stream()
                        .map(use -> new Change.RemoveNeeded(
                                use.asker().path(), use.request().name()))
                        .distinct()
                        .toList()));
    }

    /** Returns whether an installed package should have brought it. */
    private boolean listed() {

        lost.ifPresent(listing -> {
            finding.detail("The package " + listing.owner().label() + " lists " + listing.path()
                            + ", which is gone or is a link to nothing.")
                    .file(listing.path());
            finding.fix(evidence.packages.restore(listing.owner()));
        });
        return lost.isPresent();
    }

    /** Returns whether a loader that would serve is here under another name. */
    private boolean interpreter() {
        ElfFile elf = request.by().elf();
        String usual = Loader.glibcInterpreter(elf.ident());
        boolean serves = !request.name().contains("musl")
                && evidence.sysroot
                        .file(usual)
                        .flatMap(RootFile::elf)
                        .filter(loader -> loader.ident().sameTarget(elf.ident()))
                        .isPresent();
        if (!serves) {
            finding.detail(request.by().name() + " is built for " + elf.ident().describe() + ".");
            return false;
        }
        finding.detail("This machine's loader is " + usual + ".");
        if (request.name().startsWith("/")
                && evidence.sysroot.folder(PosixPath.parent(request.name())).isPresent()) {
            finding.fix(Fix.of(
                    "Link that name to the loader that is here", new Change.LinkInterpreter(request.name(), usual)));
        }
        finding.fix(Fix.running(
                "Have it name the loader that is here",
                "patchelf --set-interpreter " + Quoting.quote(usual) + " "
                        + Quoting.quote(request.by().path()),
                Harm.EDIT));
        return true;
    }

    /** Where several files ask, each may have a copy of its own nearby. */
    private Optional<Fix> eachItsOwn() {
        Map<RootFile, Request> askers = new LinkedHashMap<>();
        uses.forEach(use -> askers.putIfAbsent(use.asker().file(), use.request()));
        if (askers.size() < 2 || askers.size() > MOST_PATCHED) {
            return Optional.empty();
        }
        List<Change> changes = askers.values().stream()
                .flatMap(asked -> evidence.copies.insteadOf(asked).stream()
                        .limit(1)
                        .flatMap(copy -> evidence.fixes.pathTo(asked, copy.folder()).stream()))
                .toList();
        return changes.size() < askers.size()
                ? Optional.empty()
                : Optional.of(Fix.of("Give each a path to its nearest copy", changes));
    }

    /** What the search met and could not use. */
    private void nearMisses() {
        for (Step step : request.trace()) {
            boolean isNearMiss = step.result() == Step.Result.SKIPPED
                    || step.result() == Step.Result.ABANDONED
                    || (step.rule() == Rule.CACHE
                            && !step.path().isEmpty()
                            && !step.path().equals(step.owner()))
                    || (step.result() == Step.Result.OMITTED
                            && (step.rule() == Rule.RUNPATH || step.cause() == Step.Cause.SET_ID));
            if (step.cause() == Step.Cause.DENIED) {
                finding.detail(step.source() + " leads to " + step.reason() + ", so the loader passes over it.");
            } else if (isNearMiss) {
                finding.detail(step.describe() + ".");
            }
        }
    }

    /** Returns whether the library is among them, and lacks only its link. */
    private boolean relatives() {
        boolean unlinked = false;
        List<String> otherMajors = new ArrayList<>();
        for (RootFile relative : evidence.copies.relatives(request)) {
            ElfFile elf = relative.elf().orElseThrow();
            if (evidence.gpus.isStub(relative)) {
                finding.detail("There is only a link-time stub, " + relative.path() + ", which cannot drive a GPU.");
            } else if (elf.soname().equals(Optional.of(request.name()))
                    && elf.ident().sameTarget(request.by().elf().ident())) {
                finding.detail(relative.path() + " is that library, but no link there has its name.")
                        .rival(request.name(), relative);
                finding.fix(Fix.running(
                        "Make the link", "ldconfig -n " + Quoting.quote(PosixPath.parent(relative.path())), Harm.SITE));
                unlinked = true;
            } else if (elf.ident().sameTarget(request.by().elf().ident())) {
                otherMajors.add(relative.path());
            }
        }
        if (!otherMajors.isEmpty() && !unlinked) {
            finding.detail(
                    "Only another major version is present, whose interface differs: " + Words.list(otherMajors) + ".");
            finding.fix(Fix.advice("Rebuild " + request.by().name() + " against the version that is installed"));
        }
        return unlinked;
    }
}
