package ldscope.desktop.state;

import java.util.List;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.compare.Comparison;
import ldscope.desktop.state.WhatIf.Assumptions;
import ldscope.diagnosis.Change;
import ldscope.diagram.Pictures;
import ldscope.sysroot.Progress;

/** The history of a what-if. Each step resolves again in the background. */
final class WhatIfSteps {
    /** A single source is the right side. */
    record Step(Assumptions left, Assumptions right) {
        static final Step NONE = new Step(Assumptions.NONE, Assumptions.NONE);

        Assumptions of(boolean isLeft) {
            return isLeft ? left : right;
        }
    }

    final ObjectProperty<History<Step>> history = new SimpleObjectProperty<>(History.of(Step.NONE));
    final Job job;
    final Consumer<Throwable> onFailure;
    Pictures baseline;
    private final Navigator navigator;

    /** The history as of the pictures that are shown. */
    private History<Step> resolved = history.get();

    WhatIfSteps(Navigator navigator, Job job, Consumer<Throwable> onFailure) {
        this.navigator = navigator;
        this.job = job;
        this.onFailure = onFailure;
        this.baseline = shown();
        job.running().addListener((property, before, running) -> {
            if (!running) {
                history.set(resolved);
            }
        });
    }

    Pictures shown() {
        return navigator.pictures().getValue();
    }

    static Analysis side(Pictures pictures, boolean isLeft) {
        return isLeft ? pictures.comparison().orElseThrow().left() : pictures.analysis();
    }

    void take(Step next) {
        if (!next.equals(history.get().current())) {
            resolve(history.get().then(next));
        }
    }

    void rebase(Pictures reloaded) {
        baseline = reloaded;
        resolve(history.get());
    }

    void resolve(History<Step> next) {
        Pictures before = baseline;
        job.start(
                "Resolving again",
                progress -> pictures(before, next.current(), progress),
                pictures -> {
                    resolved = next;
                    navigator.replace(pictures);
                },
                onFailure);
        history.set(next);
    }

    private static Pictures pictures(Pictures before, Step step, Progress progress) {
        if (step.equals(Step.NONE)) {
            return before;
        }
        Analysis right = under(step.right, before.analysis(), progress);
        return before.comparison()
                .map(both ->
                        Pictures.of(Comparison.withModules(under(step.left, both.left(), progress), right, progress)))
                .orElseGet(() -> before.changedTo(right));
    }

    /** Only what may bring in other files is scanned again. */
    private static Analysis under(Assumptions assumptions, Analysis before, Progress progress) {
        if (assumptions.equals(Assumptions.NONE)) {
            return before;
        }
        // Another root has no module tool, and starts with the variables that the modules gave.
        Scenario asOpened =
                assumptions.root().isPresent() ? Loads.with(before.scenario(), List.of()) : before.scenario();
        Scenario scenario =
                asOpened.plus(assumptions.changes()).withoutGpu(asOpened.withoutGpu() != assumptions.togglesGpu());
        boolean sameFiles = assumptions.root().isEmpty()
                && assumptions.changes().stream()
                        .noneMatch(change -> change instanceof Change.ToRuntime || change instanceof Change.Typed);
        return sameFiles
                ? before.rerun(scenario, progress)
                : Analysis.run(assumptions.root().orElse(before.source()), scenario, progress);
    }
}
