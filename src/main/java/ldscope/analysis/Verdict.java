package ldscope.analysis;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/**
 * An analysis in a line or two.
 *
 * @param headline such as "2 of 9 programs will not start"
 * @param tally such as "1 error, 3 notes"
 * @param notChecked what a clean result does not vouch for
 */
public record Verdict(String headline, String tally, List<String> notChecked) {
    private static final String NO_FINDINGS = "no findings";

    private static final Set<Cause> WITHHOLDING = EnumSet.of(
            Cause.NOT_FOLLOWED,
            Cause.AWAITS_HOST,
            Cause.NOTHING_EXAMINED,
            Cause.NEEDS_MODULES,
            Cause.UNEXPLAINED_FAILURE,
            Cause.INCOMPLETE_RECORD);

    public static Verdict of(Analysis analysis) {
        List<String> counts = new ArrayList<>();
        for (Severity severity : Severity.values()) {
            if (analysis.count(severity) > 0) {
                counts.add(Words.count(analysis.count(severity), severity.id()));
            }
        }
        if (!analysis.ignored().isEmpty()) {
            counts.add(analysis.ignored().size() + " ignored");
        }
        return new Verdict(
                headline(analysis),
                counts.isEmpty() ? NO_FINDINGS : String.join(", ", counts),
                NotChecked.of(analysis).clauses());
    }

    /** Whether some of the very thing that was asked about could not be examined. */
    @Internal
    public static boolean isWithheld(Analysis analysis) {
        return withholding(analysis).isPresent()
                || (analysis.findings().stream()
                                .anyMatch(finding ->
                                        finding.cause() == Cause.UNSEEN_PATH && finding.severity() != Severity.NOTE)
                        && analysis.programs().stream()
                                .anyMatch(program -> program.named() && program.status() == Status.UNKNOWN));
    }

    private static Optional<Finding> withholding(Analysis analysis) {
        return analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE && WITHHOLDING.contains(finding.cause()))
                .findFirst();
    }

    /** What stands in place of "loadable": a job that fails before any loader is asked, or what was not followed. */
    private static Optional<String> unfinished(Analysis analysis) {
        Optional<String> script = analysis.jobs().stream()
                .flatMap(job -> job.script().stream())
                .map(listing -> PosixPath.name(listing.path()))
                .findFirst();
        for (Finding finding : analysis.findings()) {
            OptionalInt line = finding.setup().line();
            if (finding.severity() == Severity.ERROR
                    && EnumSet.of(
                                    Cause.ABSENT_PROGRAM,
                                    Cause.ABSENT_INTERPRETER,
                                    Cause.REFUSED_MODULE,
                                    Cause.FOREIGN_OPTION)
                            .contains(finding.cause())
                    && analysis.jobs().stream().anyMatch(job -> !job.faults().isEmpty())) {
                return Optional.of(
                        line.isPresent() && script.isPresent()
                                ? script.get() + " fails at line " + line.getAsInt()
                                : finding.cause() == Cause.ABSENT_INTERPRETER
                                                && !finding.files().isEmpty()
                                        ? PosixPath.name(finding.files().get(0)) + " will not start"
                                        : "The job will fail");
            }
        }
        return withholding(analysis).map(finding -> switch (finding.cause()) {
            case NEEDS_MODULES -> finding.message();
            case AWAITS_HOST -> "No verdict without " + finding.subject();
            case NOTHING_EXAMINED -> "No programs or libraries were found";
            case UNEXPLAINED_FAILURE -> "The command failed, and no fault of loading was found";
            default ->
                script.orElse(analysis.source().run().isPresent() ? "The run" : "The job")
                        + " could not be followed in full";
        });
    }

    private static Set<String> programsOf(Analysis analysis, Predicate<Finding> which) {
        return analysis.findings().stream()
                .filter(which)
                .flatMap(finding -> finding.programs().stream())
                .collect(Collectors.toSet());
    }

    private static String headline(Analysis analysis) {
        Optional<String> unfinished = unfinished(analysis);
        if (unfinished.isPresent()
                && withholding(analysis)
                        .filter(finding -> finding.cause() == Cause.NEEDS_MODULES
                                || (finding.cause() == Cause.AWAITS_HOST && !analysis.reaches(Severity.ERROR)))
                        .isPresent()) {
            return unfinished.get();
        }
        Set<String> foreign = programsOf(analysis, finding -> finding.cause() == Cause.OTHER_ARCHITECTURE);
        List<Program> judged = analysis.programs().stream()
                .filter(program -> !program.isStray()
                        && !foreign.contains(program.path())
                        && !(program.imports().subject().isPresent() && program.statusButForImports() == Status.OK))
                .toList();
        Optional<String> imports = ImportVerdict.failure(analysis);
        Optional<String> modules = ImportVerdict.loadable(analysis.programs());
        Optional<String> orphan = analysis.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR
                        && finding.cause() == Cause.ABSENT_INTERPRETER
                        && finding.programs().isEmpty())
                .map(finding -> finding.subject() + " will not start")
                .findFirst();
        String unwell = analysis.reaches(Severity.ERROR) ? ", but not all is well" : "";
        if (judged.isEmpty() && (imports.isPresent() || modules.isPresent())) {
            return imports.or(() -> unfinished)
                    .orElseGet(() -> modules.orElseThrow() + (modules.get().startsWith("1 ") ? " is" : " are")
                            + " loadable" + unwell);
        }
        if (judged.isEmpty()) {
            judged = analysis.programs().stream()
                    .filter(program -> !foreign.contains(program.path()))
                    .toList();
        }
        if (judged.isEmpty()) {
            return unfinished.orElse(
                    analysis.findings().isEmpty()
                            ? "No programs or libraries were found"
                            : "Nothing here can be loaded");
        }
        if (judged.get(0).isStray() && !analysis.reaches(Severity.WARNING)) {
            return Words.count(judged.size(), "library") + " and no program";
        }
        boolean linking = analysis.scenario().linkTime();
        boolean executables =
                judged.stream().allMatch(program -> program.image().isExecutable());
        String noun = executables
                ? "program"
                : judged.stream().anyMatch(program -> program.image().isExecutable()) ? "file" : "library";
        for (Status status : List.of(Status.FAILS, Status.FAILS_LATER, Status.UNKNOWN)) {
            List<Program> affected = judged.stream()
                    .filter(program -> (status == Status.UNKNOWN && imports.isEmpty()
                                    ? program.status()
                                    : program.statusButForImports())
                            == status)
                    .toList();
            if (!affected.isEmpty()) {
                boolean starts = affected.stream()
                        .allMatch(program -> program.image().startup().status() != Status.FAILS);
                String fate =
                        switch (status) {
                            case FAILS ->
                                linking
                                        ? " will not link"
                                        : starts
                                                ? " will fail in dlopen"
                                                : executables ? " will not start" : " will not load";
                            case FAILS_LATER -> " will crash on calling a missing function";
                            default -> " could not be judged";
                        };
                // Of the few programs of a job, one is best named.
                boolean named = affected.size() == 1
                        && (judged.size() == 1
                                || analysis.jobs().stream()
                                        .anyMatch(job -> !job.launches().isEmpty()));
                return (named ? name(affected) : affected.size() + " of " + Words.count(judged.size(), noun))
                        + fate
                        + imports.map(sentence -> ", and " + sentence).orElse("");
            }
        }
        Set<String> crashing = programsOf(
                analysis,
                finding -> finding.severity() == Severity.ERROR
                        && (finding.cause() == Cause.FOREIGN_LIBC || finding.kind() == Kind.BAD_FILE));
        List<Program> crashed = judged.stream()
                .filter(program -> crashing.contains(program.path()) && program.status() == Status.OK)
                .toList();
        if (!crashed.isEmpty()) {
            return (crashed.size() == 1 ? name(crashed) : crashed.size() + " of " + Words.count(judged.size(), noun))
                    + " will crash";
        }
        String subject = judged.size() == 1 ? name(judged) : Words.all(judged.size(), noun);
        return imports.or(() -> unfinished)
                .or(() -> orphan)
                .orElse(subject
                        + modules.map(" and "::concat).orElse("")
                        + (judged.size() == 1 && modules.isEmpty() ? " is" : " are")
                        + (linking ? " linkable" : " loadable")
                        + unwell);
    }

    private static String name(List<Program> one) {
        Program program = one.get(0);
        String started = PosixPath.name(program.image().startedAs());
        return program.language().isEmpty() && program.imports().subject().isPresent()
                ? program.file().name() + " in " + started
                : started;
    }

    @Override
    public String toString() {
        return tally.equals(NO_FINDINGS) ? headline : headline + ": " + tally;
    }

    /** The paths of the libraries that do not load alone, and are at no fault: their host would bring what they lack. */
    @Internal
    public static Set<String> awaitingHosts(Analysis analysis) {
        Set<String> waiting = new HashSet<>(programsOf(
                analysis,
                finding -> finding.cause() == Cause.AWAITS_HOST || finding.cause() == Cause.ABSENT_FOR_PLUGIN));
        waiting.removeAll(programsOf(
                analysis, finding -> finding.severity() != Severity.NOTE && finding.cause() != Cause.AWAITS_HOST));
        waiting.retainAll(analysis.programs().stream()
                .filter(program -> !program.image().isExecutable() && program.status() != Status.OK)
                .map(Program::path)
                .collect(Collectors.toSet()));
        return waiting;
    }
}
