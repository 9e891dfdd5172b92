package ldscope.analysis;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** The first words of a {@link Verdict}: the worst that is so. Only when nothing else is to be said is it "loadable". */
final class Headline {
    /** Of a job that fails before any loader is asked. */
    private static final Set<Cause> ENDING_A_JOB =
            EnumSet.of(Cause.ABSENT_PROGRAM, Cause.ABSENT_INTERPRETER, Cause.REFUSED_MODULE, Cause.FOREIGN_OPTION);

    private static final String NOTHING_FOUND = "No programs or libraries were found";

    private final Analysis analysis;
    private final Optional<String> failedImports;
    private final Optional<String> loadableModules;

    /** What could not be followed. A pattern may set its finding aside, and it is no more examined for that. */
    private final Optional<Finding> gap;

    private Headline(Analysis analysis) {
        this.analysis = analysis;
        failedImports = ImportVerdict.failure(analysis);
        loadableModules = ImportVerdict.loadable(analysis.programs());
        gap = Stream.concat(analysis.findings().stream(), analysis.ignored().stream())
                .filter(Verdict::withholds)
                .findFirst();
    }

    static String of(Analysis analysis) {
        return new Headline(analysis).text();
    }

    private String text() {
        Cause withheldBy = gap.map(Finding::cause).orElse(Cause.UNSTATED);
        // Files that fail without their modules or their host would be counted as broken.
        if (withheldBy == Cause.NEEDS_MODULES
                || (withheldBy == Cause.AWAITS_HOST && !analysis.reaches(Severity.ERROR))) {
            return unfinished().orElseThrow();
        }
        Set<String> foreign = Verdict.programsOf(analysis, finding -> finding.cause() == Cause.OTHER_ARCHITECTURE);
        List<Program> own = analysis.programs().stream()
                .filter(program -> !foreign.contains(program.path()))
                .toList();
        List<Program> judged = own.stream()
                .filter(program -> !program.isStray() && !onlyImports(program))
                .toList();
        if (!judged.isEmpty()) {
            return of(judged);
        } else if (failedImports.isPresent() || loadableModules.isPresent()) {
            return failedImports
                    .or(this::unfinished)
                    .orElseGet(() -> loadable(
                            loadableModules.orElseThrow(), loadableModules.get().startsWith("1 ")));
        } else if (own.isEmpty()) {
            return unfinished().orElse(analysis.findings().isEmpty() ? NOTHING_FOUND : "Nothing here can be loaded");
        }
        return own.get(0).isStray() && !analysis.reaches(Severity.WARNING)
                ? Words.count(own.size(), "library") + " and no program"
                : of(own);
    }

    /** Whether it is an interpreter that starts, and is there only to try one module. */
    private static boolean onlyImports(Program program) {
        return program.imports().subject().isPresent() && program.statusButForImports() == Status.OK;
    }

    private String of(List<Program> judged) {
        String all = judged.size() == 1 ? name(judged.get(0)) : Words.all(judged.size(), noun(judged));
        return failing(judged)
                .or(() -> crashing(judged))
                .or(() -> failedImports)
                .or(this::unfinished)
                .or(this::lostInterpreter)
                .orElseGet(() -> loadable(
                        all + loadableModules.map(" and "::concat).orElse(""),
                        judged.size() == 1 && loadableModules.isEmpty()));
    }

    private String loadable(String subject, boolean isOne) {
        String claim =
                subject + (isOne ? " is" : " are") + (analysis.scenario().linkTime() ? " linkable" : " loadable");
        if (analysis.reaches(Severity.ERROR)) {
            return claim + ", but not all is well";
        }
        return analysis.survey().inventory().unseen().isEmpty()
                ? claim
                : claim + ", but some paths could not be examined";
    }

    private Optional<String> failing(List<Program> judged) {
        for (Status status : List.of(Status.FAILS, Status.FAILS_LATER, Status.UNKNOWN)) {
            // Imports that fail have a clause of their own.
            Function<Program, Status> statusOf = status == Status.UNKNOWN && failedImports.isEmpty()
                    ? Program::status
                    : Program::statusButForImports;
            List<Program> affected = judged.stream()
                    .filter(program -> statusOf.apply(program) == status)
                    .toList();
            if (!affected.isEmpty()) {
                // Of the few programs of a job, one is best named.
                boolean isFew = judged.size() == 1
                        || analysis.jobs().stream()
                                .anyMatch(job -> !job.launches().isEmpty());
                return Optional.of(some(affected, judged, isFew)
                        + fate(status, affected, judged)
                        + failedImports.map(", and "::concat).orElse(""));
            }
        }
        return Optional.empty();
    }

    private String fate(Status status, List<Program> affected, List<Program> judged) {
        if (status != Status.FAILS) {
            return status == Status.UNKNOWN ? " could not be judged" : " will crash on calling a missing function";
        } else if (analysis.scenario().linkTime()) {
            return " will not link";
        } else if (affected.stream()
                .allMatch(program -> program.image().startup().status() != Status.FAILS)) {
            return " will fail in dlopen";
        }
        return noun(judged).equals("program") ? " will not start" : " will not load";
    }

    /** Those that the loader accepts, and that die all the same. */
    private Optional<String> crashing(List<Program> judged) {
        Set<String> paths = Verdict.programsOf(
                analysis,
                finding -> finding.severity() == Severity.ERROR
                        && (finding.cause() == Cause.FOREIGN_LIBC || finding.kind() == Kind.BAD_FILE));
        List<Program> crashed = judged.stream()
                .filter(program -> paths.contains(program.path()) && program.status() == Status.OK)
                .toList();
        return crashed.isEmpty() ? Optional.empty() : Optional.of(some(crashed, judged, true) + " will crash");
    }

    private Optional<String> lostInterpreter() {
        return errors().filter(finding -> finding.cause() == Cause.ABSENT_INTERPRETER
                        && finding.programs().isEmpty())
                .map(finding -> finding.subject() + " will not start")
                .findFirst();
    }

    /** A job that fails before any loader is asked, or else what was not followed. */
    private Optional<String> unfinished() {
        boolean jobFails =
                analysis.jobs().stream().anyMatch(job -> !job.faults().isEmpty());
        return errors().filter(finding -> jobFails && ENDING_A_JOB.contains(finding.cause()))
                .findFirst()
                .map(this::failedJob)
                .or(() -> gap.map(this::notFollowed));
    }

    private String failedJob(Finding finding) {
        OptionalInt line = finding.setup().line();
        if (line.isPresent() && script().isPresent()) {
            return script().orElseThrow() + " fails at line " + line.getAsInt();
        }
        return finding.cause() == Cause.ABSENT_INTERPRETER && !finding.files().isEmpty()
                ? PosixPath.name(finding.files().get(0)) + " will not start"
                : "The job will fail";
    }

    private String notFollowed(Finding finding) {
        return switch (finding.cause()) {
            case NEEDS_MODULES, NOT_VERIFIED -> finding.message();
            case AWAITS_HOST -> "No verdict without " + finding.subject();
            case NOTHING_EXAMINED -> NOTHING_FOUND;
            case UNEXPLAINED_FAILURE -> "The command failed, and no fault of loading was found";
            default ->
                script().orElse(analysis.source().run().isPresent() ? "The run" : "The job")
                        + " could not be followed in full";
        };
    }

    private Stream<Finding> errors() {
        return analysis.findings().stream().filter(finding -> finding.severity() == Severity.ERROR);
    }

    private Optional<String> script() {
        return analysis.jobs().stream()
                .flatMap(job -> job.script().stream())
                .map(listing -> PosixPath.name(listing.path()))
                .findFirst();
    }

    /** Such as "2 of 9 programs". */
    private static String some(List<Program> some, List<Program> all, boolean namesOne) {
        return some.size() == 1 && namesOne
                ? name(some.get(0))
                : some.size() + " of " + Words.count(all.size(), noun(all));
    }

    private static String noun(List<Program> programs) {
        long executables = programs.stream()
                .filter(program -> program.image().isExecutable())
                .count();
        return executables == programs.size() ? "program" : executables > 0 ? "file" : "library";
    }

    private static String name(Program program) {
        String started = PosixPath.name(program.image().startedAs());
        return program.language().isEmpty() && program.imports().subject().isPresent()
                ? program.file().name() + " in " + started
                : started;
    }
}
