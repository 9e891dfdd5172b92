package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Breakages;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.OtherStringAbi;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.diagnosis.evidence.Unlinked;
import ldscope.elf.Dependency;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Owners;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Symbols and versions that the provider which won does not have. */
public final class UnboundSymbols implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<RootFile, List<Breakage>> byCulprit = evidence.breakages().stream()
                .collect(Collectors.groupingBy(
                        breakage -> breakage.culprit().file(), LinkedHashMap::new, Collectors.toList()));
        Map<RootFile, List<Breakage>> byCause = evidence.breakages().stream()
                .collect(Collectors.groupingBy(
                        breakage -> wrongBuild(evidence, breakage, byCulprit)
                                .orElse(breakage.culprit().file()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Claim> claims = new ArrayList<>();
        byCause.forEach((cause, all) -> claims.add(Claim.of(
                Cause.UNBOUND_SYMBOL, all, Symptoms::of, left -> Optional.of(finding(evidence, cause, left)))));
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
        Owners owners = evidence.facts.owners();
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
            finding.detail(Words.subjects(
                            further.stream()
                                    .map(breakage -> breakage.asker().name())
                                    .toList(),
                            "need")
                    + " " + Words.list(new Breakages(evidence, further).what())
                    + " too, which nothing loaded defines. Another build of "
                    + own.get(0).culprit().name() + " may bring their library.");
            further.forEach(breakage -> finding.file(breakage.asker().path())
                    .program(breakage.opening().program().path()));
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
                .map(provider -> standsInFor(example).orElse(provider.name()) + " lacks " + what + ", which "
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
            remedies(evidence, finding, breakages);
        } else {
            finding.detail(
                    example.opening()
                                    .program()
                                    .imports()
                                    .of(example.opening().load())
                                    .isPresent()
                            ? "Its package does without it, unless something has loaded those symbols first."
                            : "Nothing examined opens it, and the program that does may supply what it lacks.");
        }
        return finding;
    }

    /** The name that was asked for, if a link or a copy gave it a library that calls itself otherwise. */
    private static Optional<String> standsInFor(Breakage breakage) {
        return breakage.blamed()
                .map(request -> PosixPath.name(request.name()))
                .filter(name -> breakage.provider()
                        .filter(provider -> !provider.name().equals(name)
                                && PosixPath.name(provider.openedAs()).equals(name))
                        .isPresent());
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
        if (example.symbol().isEmpty()) {
            String series = example.version().replaceFirst("[\\d.]+$", "");
            provider.elf().versionDefinitions().stream()
                    .filter(version -> version.replaceFirst("[\\d.]+$", "").equals(series))
                    .max((a, b) -> Soname.compareVersions(a.substring(series.length()), b.substring(series.length())))
                    .ifPresent(highest -> finding.detail("The highest version that it offers is " + highest + "."));
        }
    }

    private static void remedies(Evidence evidence, Finding.Builder finding, Breakages breakages) {
        Optional<OtherStringAbi> otherAbi = OtherStringAbi.among(breakages.all());
        if (otherAbi.isPresent()) {
            otherAbi.get().describe(finding);
            return;
        }
        Breakage example = breakages.example();
        example.provider()
                .filter(provider ->
                        !Arrival.isByVariable(provider) && standsInFor(example).isEmpty())
                .flatMap(provider -> example.symbol().isEmpty()
                        ? evidence.packages.update(provider.file())
                        : evidence.packages.toFit(
                                provider.file(), example.asker().file()))
                .ifPresent(finding::fix);
        standsInFor(example)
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
        Optional<Unlinked> unlinked = hiddenDefiner(example).isPresent() ? Optional.empty() : Unlinked.among(breakages);
        unlinked.ifPresent(found -> found.describe(evidence, finding));
        if (example.blamed().isEmpty()
                && example.asker().firstRequest().isEmpty()
                && !example.opening().program().image().isExecutable()) {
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
                        () -> finding.fix(
                                Fix.advice(
                                        example.provider()
                                                .map(provider -> "Use the release of " + provider.name() + " that "
                                                        + example.asker().name()
                                                        + " was built with, or rebuild it with this one")
                                                .orElse(
                                                        "Link "
                                                                + example.asker()
                                                                        .name()
                                                                + " with the library that defines it, or preload that one."
                                                                + " If it was built for another release of its host, rebuild it for this one"))));
    }

    /** An object of the process that has the symbol, but is outside the asker's scope. */
    private static Optional<LoadedObject> hiddenDefiner(Breakage breakage) {
        return breakage.opening().program().objects().stream()
                .filter(object -> breakage.symbol().isPresent()
                        && !object.load().isStartup()
                        && object != breakage.asker()
                        && breakage.isMetBy(object.elf()))
                .findFirst();
    }
}
