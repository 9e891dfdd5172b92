package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Contest;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.diagnosis.evidence.WrongCopies;
import ldscope.loader.LoadedObject;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** A variable gives a file another build of a library than the one that it would get. Every symbol binds, so nothing reports it. */
public final class ReplacedCopies implements DiagnosticRule {
    private static final int MOST_TOLD = 3;

    private record Release(String family, String install) {}
    /**
     * What one entry of a variable does to one process.
     *
     * @param copies the libraries that it brings there; if one of them is at fault in another way, that says more
     */
    private record Replacement(List<Contest> contests, List<LoadedObject> copies) {
        Symptoms symptoms() {
            return new Symptoms(contests.stream().map(Contest::use).toList(), List.of(), copies);
        }
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Contest> contests = WrongCopies.byVariable(evidence);
        List<Claim> claims = new ArrayList<>();
        Groups.by(
                        contests,
                        one -> WrongCopies.otherRelease(one)
                                .map(family -> new Release(
                                        family, evidence.installOf(one.winner().file()))))
                .forEach((release, all) -> release.ifPresent(known ->
                        claims.add(claim(all, process -> process, left -> ofOtherRelease(known.family(), left)))));
        List<Contest> searched = contests.stream()
                .filter(one -> one.variable().equals(LoaderVariables.LIBRARY_PATH)
                        && one.winner().firstRequest().orElse(null) == one.request())
                .toList();
        Groups.by(searched, one -> PosixPath.parent(one.winner().path()))
                .forEach((folder, all) -> claims.add(claim(
                        all, process -> WrongCopies.fromOtherStack(folder, process), ReplacedCopies::ofOtherStack)));
        for (List<Contest> all :
                Groups.by(contests, one -> List.of(one.variable(), one.entry())).values()) {
            claims.add(claim(all, WrongCopies::inPlaceOfOwn, ReplacedCopies::ofOwnCopy));
        }
        return claims;
    }

    /** @param wrong picks, from the contests of one process, those that the wrong copy wins */
    private static Claim claim(
            List<Contest> all, UnaryOperator<List<Contest>> wrong, Function<List<Contest>, Finding> wording) {
        List<Replacement> cases = Groups.by(all, contest -> contest.use().program()).values().stream()
                .map(contests -> new Replacement(
                        wrong.apply(contests),
                        contests.stream().map(Contest::winner).toList()))
                .filter(replacement -> !replacement.contests().isEmpty())
                .toList();
        return Claim.of(
                Cause.REPLACED_COPY,
                cases,
                Replacement::symptoms,
                left -> wording.apply(
                        left.stream().flatMap(one -> one.contests().stream()).toList()));
    }

    private static Finding ofOtherRelease(String family, List<Contest> all) {
        Contest contest = example(all);
        Evidence evidence = contest.evidence();
        String own = (family + " "
                        + evidence.projectOf(contest.linkedWith().orElseThrow()).version())
                .strip();
        String given = evidence.projectOf(contest.winner().file()).version();
        String asker = contest.asker().name();
        String does = "replaces the " + own + " that " + asker + " was linked with by "
                + (given.isEmpty() ? "another build" : given);
        String otherwise = ", or start " + asker + " with the launcher of the release that it was linked with";
        return finding(all, Contest::linkedWith, does, otherwise)
                .detail("Replaced: " + Words.list(all, one -> one.winner().name())
                        + ". No symbol is missing, so nothing will report it.")
                .build();
    }

    private static Finding ofOwnCopy(List<Contest> all) {
        Program program = example(all).use().program();
        List<Contest> its =
                all.stream().filter(one -> one.use().program().equals(program)).toList();
        String does = "replaces the " + names(its) + " that " + program.file().name() + " was installed with";
        return finding(all, Contest::installedWith, does, "")
                .detail("No symbol is missing, but another build may read other files, or behave otherwise.")
                .build();
    }

    private static Finding ofOtherStack(List<Contest> all) {
        Contest contest = example(all);
        String asker = contest.asker().name();
        String stack = contest.evidence().owners.isInConda(contest.winner().file())
                ? " a conda environment's "
                : " an MPI's own ";
        Finding.Builder finding = finding(
                all,
                Contest::usual,
                "gives " + Words.list(all, one -> one.asker().name()) + stack + names(all),
                "");
        if (!WrongCopies.isMadeFor(contest)) {
            return finding.detail("No symbol is missing, but this copy looks for its files in its own install, as in "
                            + WrongCopies.ownData(contest).orElseThrow() + ".")
                    .build();
        }
        return finding.detail("No symbol is missing, but it may be another release than the one that " + asker
                        + " was built for.")
                .fix(Fix.advice("Set the variable only for the ranks, or give " + asker + " an RPATH to the "
                        + contest.request().name() + " that it was built with"))
                .build();
    }

    /** What the entry {@code does}, which copies it puts in place of their {@code own}, and how to undo it. */
    private static Finding.Builder finding(
            List<Contest> all, Function<Contest, Optional<RootFile>> own, String does, String otherwise) {
        Contest contest = example(all);
        Evidence evidence = contest.evidence();
        Finding.Builder finding = Finding.of(
                Kind.SHADOWED,
                Severity.WARNING,
                contest.request().name(),
                contest.entry() + " on " + contest.variable() + " " + does);
        all.stream()
                .filter(one -> one.use().program().equals(contest.use().program()))
                .limit(MOST_TOLD)
                .forEach(one -> finding.detail(one.asker().name() + " gets "
                        + evidence.withOwner(one.winner().file()) + " in place of "
                        + evidence.withOwner(own.apply(one).orElseThrow()) + "."));
        all.forEach(one -> finding.file(one.winner().path())
                .rival(one.winner().path(), own.apply(one).orElseThrow()));
        contest.step()
                .ifPresentOrElse(
                        step -> finding.detail("The shell does not have it: " + step.title() + " puts it there.")
                                .fix(Fix.advice("Take it out of the job's line" + otherwise)),
                        () -> evidence.fixes.toAvoid(
                                finding, contest.winner().firstRequest().orElseThrow()));
        return evidence.blame(finding, all.stream().map(Contest::use).toList());
    }

    private static Contest example(List<Contest> all) {
        Evidence evidence = all.get(0).evidence();
        return evidence.contest(evidence.example(all.stream().map(Contest::use).toList()));
    }

    private static String names(List<Contest> all) {
        return Words.list(all, one -> one.request().name());
    }
}
