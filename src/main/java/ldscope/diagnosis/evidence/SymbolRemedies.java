package ldscope.diagnosis.evidence;

import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Mark;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** What would cure a symbol or a version that does not bind. */
public final class SymbolRemedies {
    private final Evidence evidence;
    private final Finding.Builder finding;
    private final Breakages breakages;
    private final Breakage example;
    private final LoadedObject asker;

    public SymbolRemedies(Finding.Builder finding, Breakages breakages) {
        this.finding = finding;
        this.breakages = breakages;
        evidence = breakages.evidence();
        example = breakages.example();
        asker = example.asker();
    }

    public void offer() {
        Optional<OtherStringAbi> otherAbi = OtherStringAbi.among(breakages.all());
        if (otherAbi.isPresent()) {
            otherAbi.get().describe(finding);
            return;
        }
        Optional<String> libcRelease = tooOldLibc();
        if (libcRelease.isPresent()) {
            evidence.packages
                    .forOlderLibc(asker.file(), "glibc " + libcRelease.get())
                    .forEach(finding::fix);
            otherAsker();
            return;
        }
        example.provider().ifPresent(this::restore);
        Optional<Copies.Copy> better = example.blamed().stream()
                .flatMap(request -> evidence.copies.insteadOf(request).stream())
                .filter(copy -> breakages.areMetBy(copy.elf()))
                .findFirst();
        if (better.isPresent()) {
            otherProvider(better.get());
        } else {
            otherAsker();
            otherDefiner();
        }
    }

    /** The release of the system's glibc, if the asker needs a later one. */
    private Optional<String> tooOldLibc() {
        Optional<String> highest = example.highestOffered().filter(version -> version.startsWith("GLIBC_2"));
        ProcessImage image = example.program().image();
        LoadedObject libc = example.culprit();
        if (highest.isEmpty()
                || image.isLinkTime()
                || !evidence.catalogue.isOfCLibrary(libc.name())
                || !evidence.installOf(libc.file()).equals(Prefixes.SYSTEM)
                || Arrival.isByVariable(libc)
                || !example.blamed().orElseThrow().losers().isEmpty()) {
            return Optional.empty();
        }
        // A library such as libm has no version for a release that added nothing to it.
        return Optional.of(image.glibc()
                .map(glibc -> "2." + glibc.minor())
                .orElse(highest.get().substring("GLIBC_".length())));
    }

    /** Puts the right file in the provider's own place. */
    private void restore(LoadedObject provider) {
        Optional<String> real = example.standsInFor();
        if (real.isPresent()) {
            String place = PosixPath.normalize(provider.openedAs());
            finding.fix(Fix.advice("Put a real " + real.get() + " at " + place).ranked(Harm.PACKAGE));
        } else if (!Arrival.isByVariable(provider)) {
            Optional<Fix> fix = example.symbol().isEmpty()
                    ? evidence.packages.update(provider.file())
                    : evidence.packages.toFit(provider.file(), asker.file());
            fix.ifPresent(finding::fix);
        }
    }

    private void otherProvider(Copies.Copy better) {
        Contest contest = evidence.contest(example.use().orElseThrow());
        Optional<Step> place = contest.request().losers().stream()
                .filter(step -> step.file() == better.file())
                .findFirst();
        String why = place.map(step -> whyItLoses(step, contest.winner())).orElse("but is not on the search path");
        finding.detail(better.file().path() + (breakages.what().size() == 1 ? " has it, " : " has them, ") + why + ".");
        if (place.isPresent()) {
            finding.mark(Mark.DUPLICATED);
        }
        contest.offer(finding, better);
    }

    private static String whyItLoses(Step loser, LoadedObject winner) {
        if (loser.rule() != Rule.CACHE || !Arrival.isThrough(Rule.CACHE, winner)) {
            return "but comes later in the search";
        }
        boolean isTuned = winner.openedAs().contains("/glibc-hwcaps/");
        return "and is in the cache too, but is outranked there"
                + (isTuned ? ": a glibc-hwcaps copy wins whatever the order of the folders" : "");
    }

    /** The file that asks may be the wrong copy, and not the one that it asks. */
    private void otherAsker() {
        Request request = asker.firstRequest().orElse(null);
        if (request == null) {
            return;
        }
        List<Copies.Copy> copies =
                request.kind() == Request.Kind.NEEDED ? evidence.copies.insteadOf(request) : List.of();
        for (Copies.Copy copy : copies) {
            if (breakages.all().stream().noneMatch(breakage -> breakage.isAskedBy(copy.elf()))) {
                finding.detail("Another " + request.name() + ", " + copy.file().path() + ", does not need it.");
                evidence.contest(new Use(example.opening(), request)).offer(finding, copy);
                break;
            }
        }
        if (Arrival.isThrough(Rule.LD_LIBRARY_PATH, asker)) {
            finding.detail(Arrival.sentence(asker));
            evidence.fixes.toAvoid(finding, request);
        }
    }

    /** No copy of the provider has it, but a library out of the asker's scope, one that is not linked, or a host may. */
    private void otherDefiner() {
        Optional<LoadedObject> hidden = example.program().objects().stream()
                .filter(object -> example.symbol().isPresent()
                        && !object.load().isStartup()
                        && object != asker
                        && example.isMetBy(object.elf()))
                .findFirst();
        Optional<Unlinked> unlinked = hidden.isPresent() ? Optional.empty() : Unlinked.among(breakages);
        unlinked.ifPresent(found -> found.describe(evidence, finding));
        if (example.blamed().isEmpty()
                && asker.firstRequest().isEmpty()
                && !example.program().image().isExecutable()) {
            finding.fix(Fix.advice(
                    "If it is a plugin or an extension, its host supplies them: check that program, with --dlopen "
                            + Quoting.quote(asker.path())));
        } else if (hidden.isPresent()) {
            String local = hidden.get().load().objects().get(0).name();
            finding.detail(hidden.get().name() + " defines it, but came in with " + local + " under RTLD_LOCAL, and "
                            + asker.name() + " does not name it.")
                    .fix(evidence.fixes.preload(hidden.get().openedAs()))
                    .fix(Fix.advice("Open " + local + " with RTLD_GLOBAL"));
        } else if (unlinked.isEmpty()) {
            finding.fix(Fix.advice(rebuilding()));
        }
    }

    private String rebuilding() {
        String name = asker.name();
        if (example.provider().isPresent()) {
            return "Use the release of " + example.culprit().name() + " that " + name
                    + " was built with, or rebuild it with this one";
        }
        // Only a library has a host. A program was linked with all that it needs, so one of those has changed since.
        return Loader.isProgram(asker.file(), asker.elf())
                ? "Use the releases of its libraries that " + name + " was built with, or rebuild it with these"
                : "Link " + name + " with the library that defines it, or preload that one."
                        + " If it was built for another release of its host, rebuild it for this one";
    }
}
