package ldscope.analysis.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.trial.FixChecker;
import ldscope.analysis.world.Survey;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Diagnosis;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.fixes.Costs;
import ldscope.modules.Sites;
import ldscope.sysroot.Progress;
import org.jspecify.annotations.Nullable;

/** Takes a rule's finding to the one that is shown: in the terms of what made its process, with its fixes ranked and tried. */
public final class Advice {
    private final Costs costs;
    private final List<Retelling> retellings = new ArrayList<>();
    private @Nullable FixChecker checker;

    public Advice(World world, Survey survey, Facts facts, Diagnosis.Result diagnosis, Progress progress) {
        costs = new Costs(facts);
        List<Finding> all = diagnosis.all().stream().sorted(Finding.ORDER).toList();
        if (world.scenario().checksFixes()) {
            checker = new FixChecker(world, survey, facts, all, progress);
        }
        if (!all.isEmpty()) {
            for (Change change : world.scenario().changes()) {
                if (change instanceof Change.RemovePackage removed) {
                    retellings.add(new RemovalAdvice(removed));
                }
            }
            world.containers()
                    .first()
                    .ifPresent(container -> retellings.add(new ContainerAdvice(world, facts, container)));
            Sites.of(world.source()).ifPresent(site -> retellings.add(new ModuleAdvice(world, facts, site)));
        }
    }

    public Finding on(Finding finding) {
        for (Retelling retelling : retellings) {
            Optional<Finding> retold = retelling.of(finding, this::tried);
            if (retold.isPresent()) {
                return retold.get();
            }
        }
        return tried(finding);
    }

    public Finding untried(Finding finding) {
        return costs.weigh(finding);
    }

    private Finding tried(Finding finding) {
        Finding weighed = costs.weigh(finding);
        try {
            return checker == null ? weighed : checker.check(weighed);
        } catch (OutOfMemoryError e) {
            // All that the checker built is garbage now. The findings stand, and the rest of their fixes stay untried.
            checker = null;
            return weighed;
        }
    }
}
