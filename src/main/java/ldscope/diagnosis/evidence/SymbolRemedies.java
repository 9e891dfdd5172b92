package ldscope.diagnosis.evidence;

import java.util.Optional;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Mark;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** What would cure a symbol or a version that does not bind. */
public final class SymbolRemedies {
    private SymbolRemedies() {}

    public static void offer(Evidence evidence, Finding.Builder finding, Breakages breakages) {
        Optional<OtherStringAbi> otherAbi = OtherStringAbi.among(breakages.all());
        if (otherAbi.isPresent()) {
            otherAbi.get().describe(finding);
            return;
        }
        Breakage example = breakages.example();
        Optional<String> libcRelease = example.highestOffered().filter(version -> version.startsWith("GLIBC_2"));
        if (libcRelease.isPresent()
                && !example.program().image().isLinkTime()
                && evidence.catalogue.isOfCLibrary(example.culprit().name())
                && evidence.installOf(example.culprit().file()).equals(Prefixes.SYSTEM)
                && !Arrival.isByVariable(example.culprit())
                && example.blamed().orElseThrow().losers().isEmpty()) {
            // A library such as libm has no version for a release that added nothing to it.
            String release = example.program()
                    .image()
                    .glibc()
                    .map(glibc -> "2." + glibc.minor())
                    .orElse(libcRelease.get().substring("GLIBC_".length()));

            evidence.packages
                    .forOlderLibc(example.asker().file(), "glibc " + release)
                    .forEach(finding::fix);
            otherAsker(evidence, finding, breakages);
            return;
        }
        example.provider()
                .filter(provider ->
                        !Arrival.isByVariable(provider) && example.standsInFor().isEmpty())
                .flatMap(provider -> example.symbol().isEmpty()
                        ? evidence.packages.update(provider.file())
                        : evidence.packages.toFit(
                                provider.file(), example.asker().file()))
                .ifPresent(finding::fix);
        example.standsInFor()
                .ifPresent(name -> finding.fix(Fix.advice("Put a real " + name + " at "
                                + PosixPath.normalize(
                                        example.provider().orElseThrow().openedAs()))
                        .ranked(Harm.PACKAGE)));
        Optional<Copies.Copy> better = example.blamed()
                .flatMap(request -> evidence.copies.insteadOf(request).stream()
                        .filter(copy -> breakages.areMetBy(copy.elf()))
                        .findFirst());
        if (better.isPresent()) {
            Request request = example.blamed().orElseThrow();
            LoadedObject provider = example.provider().orElseThrow();
            Optional<Step> place = request.losers().stream()
                    .filter(step -> step.file() == better.get().file())
                    .findFirst();
            finding.detail(better.get().file().path()
                    + (breakages.what().size() == 1 ? " has it" : " has them")
                    + place.map(step -> step.rule() == Rule.CACHE && Arrival.isThrough(Rule.CACHE, provider)
                                    ? ", and is in the cache too, but is outranked there"
                                            + (provider.openedAs().contains("/glibc-hwcaps/")
                                                    ? ": a glibc-hwcaps copy wins whatever the order of the folders."
                                                    : ".")
                                    : ", but comes later in the search.")
                            .orElse(", but is not on the search path."));

            if (place.isPresent()) {
                finding.mark(Mark.DUPLICATED);
            }
            evidence.contest(example.use().orElseThrow()).offer(finding, better.get());
            return;
        }
        otherAsker(evidence, finding, breakages);
        Optional<Unlinked> unlinked = hiddenDefiner(example).isPresent() ? Optional.empty() : Unlinked.among(breakages);
        unlinked.ifPresent(found -> found.describe(evidence, finding));
        if (example.blamed().isEmpty()
                && example.asker().firstRequest().isEmpty()
                && !example.program().image().isExecutable()) {
            finding.fix(Fix.advice(
                    "If it is a plugin or an extension, its host supplies them: check that program, with --dlopen "
                            + Quoting.quote(example.asker().path())));
            return;
        }
        if (unlinked.isPresent()) {
            return;
        }
        hiddenDefiner(example)
                .ifPresentOrElse(
                        definer -> {
                            LoadedObject local = definer.load().objects().get(0);
                            finding.detail(definer.name() + " defines it, but came in with " + local.name()
                                    + " under RTLD_LOCAL, and "
                                    + example.asker().name() + " does not name it.");
                            finding.fix(evidence.fixes.preload(definer.openedAs()));
                            finding.fix(Fix.advice("Open " + local.name() + " with RTLD_GLOBAL"));
                        },
                        () -> finding.fix(Fix.advice(example.provider()
                                .map(provider -> "Use the release of " + provider.name() + " that "
                                        + example.asker().name()
                                        + " was built with, or rebuild it with this one")
                                .orElse(unowned(example)))));
    }

    /** An object of the process that has the symbol, but is outside the asker's scope. */
    private static Optional<LoadedObject> hiddenDefiner(Breakage breakage) {
        return breakage.program().objects().stream()
                .filter(object -> breakage.symbol().isPresent()
                        && !object.load().isStartup()
                        && object != breakage.asker()
                        && breakage.isMetBy(object.elf()))
                .findFirst();
    }

    /** The file that asks may be the wrong copy, and not the one that it asks. */
    private static void otherAsker(Evidence evidence, Finding.Builder finding, Breakages breakages) {
        Breakage example = breakages.example();
        example.asker()
                .firstRequest()
                .filter(request -> request.kind() == Request.Kind.NEEDED)
                .ifPresent(request -> evidence.copies.insteadOf(request).stream()
                        .filter(copy -> breakages.all().stream().noneMatch(breakage -> breakage.isAskedBy(copy.elf())))
                        .findFirst()
                        .ifPresent(copy -> evidence.contest(new Use(example.opening(), request))
                                .offer(
                                        finding.detail("Another " + request.name() + ", "
                                                + copy.file().path() + ", does not need it."),
                                        copy)));
        example.asker()
                .firstRequest()
                .filter(request -> Arrival.isThrough(Rule.LD_LIBRARY_PATH, example.asker()))
                .ifPresent(request -> {
                    finding.detail(example.asker().name() + " is "
                            + example.asker().path() + ", " + Arrival.of(example.asker()) + ".");
                    evidence.fixes.toAvoid(finding, request);
                });
    }

    /** Only a library has a host. A program was linked with all that it needs, so one of those has changed since. */
    private static String unowned(Breakage example) {
        LoadedObject asker = example.asker();
        return Loader.isProgram(asker.file(), asker.elf())
                ? "Use the releases of its libraries that " + asker.name() + " was built with, or rebuild it with these"
                : "Link " + asker.name() + " with the library that defines it, or preload that one."
                        + " If it was built for another release of its host, rebuild it for this one";
    }
}
