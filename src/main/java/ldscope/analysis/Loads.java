package ldscope.analysis;

import java.util.ArrayList;
import java.util.List;
import ldscope.Internal;
import ldscope.diagnosis.Change;
import ldscope.modules.History;

/** The modules that a scenario loads and unloads, as {@code --module} and a what-if name them. */
@Internal
public final class Loads {
    private Loads() {}

    /** As typed, in order. */
    public static List<String> in(Scenario scenario) {
        return history(scenario).names();
    }

    /** With these loaded after what the source's shell has, in place of the scenario's own. */
    public static Scenario with(Scenario scenario, List<String> names) {
        return running(scenario, History.NONE.loadingEach(names));
    }

    public static Scenario running(Scenario scenario, History history) {
        List<Change> changes = new ArrayList<>(scenario.changes());
        changes.removeIf(Change.RunModules.class::isInstance);
        if (!history.isEmpty()) {
            changes.add(new Change.RunModules(List.of(), history.commands()));
        }
        return scenario.withChanges(changes);
    }

    private static History history(Scenario scenario) {
        History history = History.NONE;
        for (Change change : scenario.changes()) {
            if (change instanceof Change.RunModules run && run.was().equals(history.commands())) {
                history = new History(run.now());
            }
        }
        return history;
    }
}
