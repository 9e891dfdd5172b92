package ldscope.plugin.job;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.sysroot.Refusal;

/**
 * What a job's line starts on one machine.
 *
 * @param launches the launcher, its helpers, then the programs
 * @param unexpanded the variables in it that matter, and whose values are not known
 */
public record JobPlan(List<Launch> launches, Set<Launch.Fault> faults, Set<String> unexpanded) {
    /** The programs also take the steps that the user says they do. */
    public static JobPlan of(JobLine line, Environment shell, List<Dlopen> steps) {
        JobPlan plan = new JobPlan(new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        line.commands().forEach(command -> new Planner(plan, shell).follow(command, steps));
        if (!plan.launches.isEmpty()) {
            plan.launches.set(0, plan.launches.get(0).with(List.copyOf(plan.faults)));
        }
        return plan;
    }

    /** Refuses what is more likely a slip in the line than a fault of the machine, and what leaves nothing to examine. */
    public void requireSense() {
        if (!unexpanded.isEmpty()) {
            throw new Refusal("the value of " + unexpanded.iterator().next()
                    + " in the job's line is not known: write it out, or set it with --env");
        }
        for (Launch.Fault fault : faults) {
            if (fault instanceof Launch.CannotStart cannot
                    && (launches.isEmpty() || cannot.failure().script().isEmpty())) {
                throw new Refusal("in the job's line, " + cannot.failure().message()
                        + (cannot.failure().reason() == Exec.Reason.UNSEEN
                                ? "; a snapshot must be taken with the same --job"
                                : ""));
            }
        }
    }
}
