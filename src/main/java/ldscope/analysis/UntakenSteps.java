package ldscope.analysis;

import java.util.List;
import ldscope.diagnosis.Facts;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Imports;
import ldscope.plugin.Program;
import ldscope.sysroot.Refusal;

/** Refuses an import or a {@code dlopen} that no process takes, since the answer would pass over it in silence. */
final class UntakenSteps {
    private UntakenSteps() {}

    static void refuse(Scenario scenario, Facts facts) {
        // A job that fails, or cannot be followed, has a finding that says so.
        boolean endsEarly = facts.jobs().stream()
                .anyMatch(job -> !job.faults().isEmpty() || !job.gaps().isEmpty());
        for (Dlopen step : scenario.workload().steps()) {
            if (step.cause() == Dlopen.Cause.IMPORT) {
                requireImport(step.name(), facts, endsEarly);
            } else if (!endsEarly
                    && !scenario.linkTime()
                    && !facts.programs().isEmpty()
                    && facts.programs().stream().noneMatch(UntakenSteps::takesSteps)) {
                throw new Refusal(
                        "--dlopen " + step.name() + ": nothing examined would open it. Name the program that does");
            }
        }
    }

    private static boolean takesSteps(Program program) {
        return !program.isStray() && !program.isScannedModule();
    }

    private static void requireImport(String name, Facts facts, boolean endsEarly) {
        List<Program> interpreters = facts.programs().stream()
                .filter(program -> takesSteps(program) && program.language().isPresent())
                .toList();
        if (interpreters.isEmpty() && !endsEarly) {
            throw new Refusal("--import " + name
                    + ": no Python or R is examined. Name an interpreter, its environment or a script");
        }
        List<Imports.Absent> absent = interpreters.stream()
                .flatMap(program -> program.imports().absent().stream()
                        .filter(missed -> missed.name().equals(name)
                                && missed.reason() == Imports.Reason.NOT_INSTALLED
                                && missed.lostFile(facts.owners(), facts.sysroot())
                                        .isEmpty())
                        .limit(1))
                .toList();
        if (!absent.isEmpty() && absent.size() == interpreters.size()) {
            throw new Refusal(
                    "--import " + name + ": " + absent.get(0).interpreter().path() + " has no such package or module");
        }
    }
}
