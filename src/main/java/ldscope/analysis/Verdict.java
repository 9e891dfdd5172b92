package ldscope.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
                headline(analysis), counts.isEmpty() ? "no findings" : String.join(", ", counts), notChecked(analysis));
    }

    private static String headline(Analysis analysis) {
        List<Program> judged = analysis.programs().stream()
                .filter(program -> !program.isStray()
                        && !(program.imports().subject().isPresent() && program.statusButForImports() == Status.OK))
                .toList();
        Optional<String> imports = ImportVerdict.failure(analysis);
        Optional<String> modules = ImportVerdict.loadable(analysis.programs());
        String unwell = analysis.reaches(Severity.ERROR) ? ", but not all is well" : "";
        if (judged.isEmpty() && (imports.isPresent() || modules.isPresent())) {
            return imports.orElseGet(() ->
                    modules.orElseThrow() + (modules.get().startsWith("1 ") ? " is" : " are") + " loadable" + unwell);
        }
        if (judged.isEmpty()) {
            judged = analysis.programs();
        }
        if (judged.isEmpty()) {
            return analysis.findings().isEmpty() ? "No programs or libraries were found" : "Nothing here can be loaded";
        }
        if (judged.get(0).isStray() && !analysis.reaches(Severity.WARNING)) {
            return Words.count(judged.size(), "library") + " and no program; nothing is at fault";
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
                                || TypedJob.in(analysis.scenario()).isPresent());
                return (named ? name(affected) : affected.size() + " of " + Words.count(judged.size(), noun))
                        + fate
                        + imports.map(sentence -> ", and " + sentence).orElse("");
            }
        }
        String subject = judged.size() == 1 ? name(judged) : "All " + Words.count(judged.size(), noun);
        return imports.orElse(subject
                + modules.map(" and "::concat).orElse("")
                + (judged.size() == 1 && modules.isEmpty() ? " is" : " are")
                + (linking ? " linkable" : " loadable")
                + unwell);
    }

    private static String name(List<Program> one) {
        return PosixPath.name(one.get(0).image().startedAs());
    }

    private static List<String> notChecked(Analysis analysis) {
        boolean observed = analysis.programs().stream()
                .anyMatch(program -> program.observation().isPresent());
        List<String> limits = new ArrayList<>(
                observed
                        ? List.of("the GPU's kernel driver", "what another input or another node would load")
                        : List.of(
                                "the GPU's kernel driver",
                                "static TLS",
                                "what a scheduler adds",
                                "other dlopen calls"));
        if (analysis.programs().stream()
                .anyMatch(program -> !program.imports().opened().isEmpty())) {
            limits.add("what " + Words.list(ImportVerdict.languages(analysis.programs()))
                    + " code loads itself (ldscope run shows it)");
        }
        if (!observed
                && !analysis.source().machine().cpu().isKnown()
                && analysis.scenario().hwcaps().isEmpty()) {
            limits.add("glibc-hwcaps (no CPU given)");
        }
        TypedJob.in(analysis.scenario()).ifPresent(job -> limits.addAll(job.notChecked()));
        return limits;
    }

    @Override
    public String toString() {
        return headline + ": " + tally;
    }
}
