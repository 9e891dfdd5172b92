package ldscope.diagnosis.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.OwnLoads;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.Soname;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.plugin.OwnLibrary;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** A library opens its parts itself, and gets them from another install. */
public final class ForeignParts implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Use> foreign = evidence.ownLoads().stream()
                .flatMap(own -> foreign(evidence, own).stream())
                .toList();
        Function<Use, Symptoms> symptoms = use -> new Symptoms(List.of(use), List.of(), List.of(use.asker()));
        // One finding for each install, however many of its files open parts.
        Function<Use, List<String>> install = use -> List.of(
                title(evidence, use.asker()), evidence.installOf(use.asker().file()));
        return Groups.by(foreign, install).values().stream()
                .map(all -> Claim.of(Cause.FOREIGN_PART, all, symptoms, uses -> finding(evidence, uses)))
                .toList();
    }

    private static String title(Evidence evidence, LoadedObject opener) {
        return evidence.catalogue
                .family(opener.name())
                .map(Known.Family::name)
                .orElse(OwnLibrary.project(opener.name()));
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

    private static Finding finding(Evidence evidence, List<Use> uses) {
        Contest contest = evidence.contest(evidence.example(uses));
        Request request = contest.request();
        LoadedObject opener = contest.asker();
        LoadedObject part = contest.winner();
        String title = title(evidence, opener);
        Finding.Builder finding =
                Finding.of(Kind.MIXED_FAMILY, Severity.WARNING, part.name(), title + " comes from two installs");
        finding.file(opener.path())
                .detail(opener.path() + " opens its parts itself, and gets "
                        + Words.list(uses, use -> PosixPath.name(use.request().name())) + " from "
                        + PosixPath.parent(part.path()) + ", " + Arrival.of(part)
                        + ".");
        uses.forEach(use -> finding.file(use.provider().path()));
        evidence.fixes.toAvoid(finding, part.firstRequest().orElse(request));
        Optional<Copies.Copy> own = evidence.copies.insteadOf(request).stream()
                .filter(copy -> evidence.owners.isSameInstall(copy.file().path(), opener.path()))
                .findFirst();
        if (own.isPresent()) {
            finding.detail("The matching copy is " + own.get().file().path() + ".");
            contest.offer(finding, own.get());
        } else {
            finding.fix(Fix.advice("Take all of " + title + " from one install"));
        }
        return evidence.blame(finding, uses).build();
    }
}
