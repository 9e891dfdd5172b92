package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Change;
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
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.SymbolUse;
import ldscope.elf.ElfFile;
import ldscope.graph.Edge;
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

/** Names that no file answers to. */
public final class MissingLibraries implements DiagnosticRule {
    private static final int MOST_PATCHED = 6;

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<String, List<Use>> byCause = new LinkedHashMap<>();
        evidence.usesByName(edge -> edge.answer() == Edge.Answer.NOT_FOUND && edge.kind() != Edge.Kind.INFERRED)
                .forEach((name, all) -> {
                    // With no loader there is no C library either, and that is one cause.
                    List<Use> wanting = all.stream()
                            .filter(use -> use.request().kind() != Request.Kind.AUXILIARY
                                    && !(evidence.catalogue.isRuntime(name) && lacksInterpreter(use)))
                            .toList();
                    if (!wanting.isEmpty()) {
                        byCause.computeIfAbsent(
                                        cause(
                                                evidence,
                                                evidence.telling(wanting).request()),
                                        unused -> new ArrayList<>())
                                .addAll(wanting);
                    }
                });
        return byCause.values().stream()
                .map(wanting -> Claim.on(
                        evidence.impact(evidence.telling(wanting).opening()) == Impact.PROGRAM
                                ? Claim.Depth.FAILURE
                                : Claim.Depth.LOSS,
                        wanting,
                        uses -> finding(evidence, uses)))
                .toList();
    }

    /** The names that led to one lost file are one cause. So are those of an absent family, and those of families in one folder off the path. */
    private static String cause(Evidence evidence, Request request) {
        return lost(evidence, request)
                .map(Listing::path)
                .or(() -> evidence.implementations
                        .familyWanted(request.name(), request.by().elf())
                        .or(() -> evidence.catalogue.family(request.name()))
                        .filter(family -> request.kind() == Request.Kind.NEEDED
                                && !request.name().contains("/"))
                        .map(family -> evidence.copies.insteadOf(request).stream()
                                .map(Copies.Copy::folder)
                                .findFirst()
                                .orElse(family.name())))
                .orElse(request.name());
    }

    private static Optional<Listing> lost(Evidence evidence, Request request) {
        return evidence.facts.owners().lost(request.by().file(), request.name());
    }

    private static boolean lacksInterpreter(Use use) {
        Request first = use.program().image().startup().requests().get(0);
        return first != use.request()
                && first.kind() == Request.Kind.INTERPRETER
                && first.provider().isEmpty();
    }

    private static Finding finding(Evidence evidence, List<Use> uses) {
        Use telling = evidence.telling(uses);
        Request request = telling.request();
        String name = request.name();
        Optional<Known.Gpu> gpu = evidence.catalogue.gpu(name);
        Impact impact = evidence.impact(telling.opening());
        List<Copies.Copy> copies =
                (request.kind() == Request.Kind.NEEDED || request.kind() == Request.Kind.FILTER) && !name.contains("/")
                        ? evidence.copies.insteadOf(request)
                        : List.of();
        List<Use> worst = uses.stream()
                .filter(use -> evidence.impact(use.opening()) == impact)
                .toList();
        Finding.Builder finding = Finding.of(
                impact.kindOf(Kind.NOT_FOUND),
                severity(evidence, impact, request, gpu, copies),
                name,
                message(name, request, impact, worst));
        worst.forEach(use -> finding.file(use.request().by().path()));
        evidence.blame(finding, uses);
        if (!evidence.inFull) {
            return finding.build();
        }
        if (impact == Impact.STRAY) {
            finding.detail("No examined program loads " + request.by().name() + "; the one that does may load " + name
                    + " first.");
        }
        gpu.filter(group -> impact == Impact.PROGRAM && request.kind() == Request.Kind.NEEDED)
                .ifPresent(group -> finding.detail("It is part of " + Words.the(group.name())
                        + ", and is needed to start even if no GPU is used."));
        nearMisses(finding, request);
        boolean unused = worst.stream().allMatch(use -> SymbolUse.bindsWithout(use.request()));
        boolean atHand = false;
        Optional<RootFile> tooNew = request.trace().stream()
                .filter(step -> step.cause() == Step.Cause.OTHER_KERNEL)
                .findFirst()
                .map(Step::file);
        Optional<RootFile> closed = request.trace().stream()
                .filter(step -> step.cause() == Step.Cause.DENIED)
                .map(Step::file)
                .filter(Objects::nonNull)
                .findFirst();
        if (closed.isPresent()) {
            finding.rival(name, closed.get())
                    .fix(Fix.running(
                            "Have its owner let you read it",
                            "chmod a+r " + Quoting.quote(closed.get().path()),
                            Harm.PACKAGE));
            atHand = true;
        } else if (tooNew.isPresent()) {
            forOtherKernel(evidence, finding.rival(name, tooNew.get()), tooNew.get());
            atHand = true;
        } else if (!copies.isEmpty()) {
            Copies.Copy copy = copies.get(0);
            finding.detail(Copies.offThePath(copies) + ".").rival(name, copy.file());
            atHand = !evidence.fixes.isUnrelated(request, copy.folder());
            // Neither a plugin nor a file that its package can bring back is worth tying two installs together.
            if (atHand || (impact != Impact.PLUGIN && lost(evidence, request).isEmpty())) {
                evidence.fixes.toFind(finding, request, copy.folder());
            }
            if (atHand) {
                eachItsOwn(evidence, worst).ifPresent(finding::fix);
            }
        } else if (request.kind() == Request.Kind.INTERPRETER) {
            atHand = interpreter(evidence, finding, request);
        } else if (request.kind() == Request.Kind.PRELOAD) {
            evidence.fixes.toAvoid(finding, request);
            finding.fix(Fix.advice("If it is wanted, put it there: in a container, bind its folder")
                    .ranked(Harm.PACKAGE));
        } else if (name.contains("/")) {
            finding.detail("A name with a slash is never searched for"
                    + (name.startsWith("/") || name.startsWith("$")
                            ? "."
                            : ", and this one starts at the working directory."));
            if (request.kind() == Request.Kind.NEEDED) {
                finding.fix(Fix.advice("Give it a SONAME and link again, or use patchelf --replace-needed"));
            }
        } else if (request.kind() == Request.Kind.NEEDED) {
            atHand = relatives(evidence, finding, request);
        }
        atHand |= listed(evidence, finding, request);
        Evidence.quote(finding, telling.opening(), telling.load().message(request));
        if (unused) {
            drop(finding, worst);
        }
        gpu.flatMap(group -> evidence.packages.rebuild(request.by(), name)).ifPresent(finding::fix);
        if (!atHand && !unused && request.kind() != Request.Kind.PRELOAD && request.kind() != Request.Kind.DLOPEN) {
            finding.fix(evidence.packages.install(
                    name,
                    request.by().file(),
                    impact == Impact.PLUGIN ? "; or leave it, if those plugins are not wanted" : ""));
        }
        return finding.build();
    }

    private static void forOtherKernel(Evidence evidence, Finding.Builder finding, RootFile file) {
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

    private static void drop(Finding.Builder finding, List<Use> uses) {
        List<LoadedObject> askers = uses.stream().map(use -> use.request().by()).toList();
        finding.detail(Words.subjects(askers.stream().map(LoadedObject::name).toList(), "use")
                + " no symbol of it: the dependency is unused.");
        finding.fix(Fix.of(
                "Drop the unused dependency",
                uses.stream()
                        .map(use -> new Change.RemoveNeeded(
                                use.request().by().path(), use.request().name()))
                        .distinct()
                        .toList()));
    }

    /** Returns whether an installed package should have brought it. */
    private static boolean listed(Evidence evidence, Finding.Builder finding, Request request) {
        Optional<Listing> lost = lost(evidence, request);
        lost.ifPresent(listing -> {
            finding.detail("The package " + listing.owner().label() + " lists " + listing.path()
                            + ", which is gone or is a link to nothing.")
                    .file(listing.path());
            evidence.packages.reinstall(listing.owner()).ifPresent(finding::fix);
        });
        return lost.isPresent();
    }

    /** Returns whether a loader that would serve is here under another name. */
    private static boolean interpreter(Evidence evidence, Finding.Builder finding, Request request) {
        ElfFile elf = request.by().elf();
        String usual = Loader.glibcInterpreter(elf.ident());
        boolean serves = !request.name().contains("musl")
                && evidence.facts
                        .sysroot()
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
                && evidence.facts
                        .sysroot()
                        .folder(PosixPath.parent(request.name()))
                        .isPresent()) {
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
    private static Optional<Fix> eachItsOwn(Evidence evidence, List<Use> uses) {
        Map<RootFile, Request> askers = new LinkedHashMap<>();
        uses.forEach(use -> askers.putIfAbsent(use.request().by().file(), use.request()));
        if (askers.size() < 2 || askers.size() > MOST_PATCHED) {
            return Optional.empty();
        }
        List<Change> changes = askers.values().stream()
                .flatMap(request -> evidence.copies.insteadOf(request).stream()
                        .limit(1)
                        .flatMap(copy -> evidence.fixes.pathTo(request, copy.folder()).stream()))
                .toList();
        return changes.size() < askers.size()
                ? Optional.empty()
                : Optional.of(Fix.of("Give each a path to its nearest copy", changes));
    }

    /** A stray is usually an extension whose host loads the library first, or a GPU library on a node without one. */
    private static Severity severity(
            Evidence evidence, Impact impact, Request request, Optional<Known.Gpu> gpu, List<Copies.Copy> copies) {
        boolean expected = gpu.filter(Known.Gpu::isDriver).isPresent()
                || copies.stream()
                        .anyMatch(copy -> evidence.facts.inventory().libraries().contains(copy.file()));
        return impact == Impact.STRAY && expected ? Severity.NOTE : impact.severityOf(request.isOptional());
    }

    private static String message(String name, Request request, Impact impact, List<Use> uses) {
        List<String> askers =
                uses.stream().map(use -> use.request().by().name()).toList();
        List<String> names = uses.stream()
                .map(use -> use.request().name())
                .distinct()
                .sorted()
                .toList();
        String absent = Words.list(names) + (names.size() == 1 ? " is" : " are") + " not found";
        if (impact == Impact.PLUGIN) {
            return Words.list(Evidence.pluginsOf(uses.stream().map(Use::opening))) + " cannot be opened: " + absent;
        }
        return switch (request.kind()) {
            case INTERPRETER -> "The interpreter " + name + " is not found";
            case PRELOAD -> "The preload " + name + " is not found, and is ignored";
            case DLOPEN -> name + " is not found by dlopen";
            default -> absent + "; " + Words.subjects(askers, "need") + (names.size() == 1 ? " it" : " them");
        };
    }

    /** What the search met and could not use. */
    private static void nearMisses(Finding.Builder finding, Request request) {
        for (Step step : request.trace()) {
            boolean telling = step.result() == Step.Result.SKIPPED
                    || step.result() == Step.Result.ABANDONED
                    || (step.rule() == Rule.CACHE
                            && !step.path().isEmpty()
                            && !step.path().equals(step.owner()))
                    || (step.result() == Step.Result.OMITTED
                            && (step.rule() == Rule.RUNPATH || step.cause() == Step.Cause.SET_ID));
            if (step.cause() == Step.Cause.DENIED) {
                finding.detail(step.source() + " leads to " + step.reason() + ", so the loader passes over it.");
            } else if (telling) {
                finding.detail(step.describe() + ".");
            }
        }
    }

    /** Returns whether the library is among them, and lacks only its link. */
    private static boolean relatives(Evidence evidence, Finding.Builder finding, Request request) {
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
