package ldscope.desktop.state;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import ldscope.analysis.Analysis;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Change;
import ldscope.diagram.Pictures;
import ldscope.shell.Quoting;
import ldscope.source.Source;
import ldscope.source.container.Container;

/** What is pretended about the open source, or about one side of a comparison. Needs no toolkit. */
public final class WhatIf {
    /** Every login has these, and they would only clutter a list. They can still be set by name. */
    public static final Set<String> INCIDENTAL = Set.of("PATH", "HOME", "USER", "LOADEDMODULES", "MODULEPATH");

    /** What differs from the source as it was opened, in the order in which a shell would be told. */
    public record Assumptions(List<Change> changes, boolean togglesGpu, Optional<Source> root) {
        static final Assumptions NONE = new Assumptions(List.of(), false, Optional.empty());
    }

    private final WhatIfSteps steps;
    private final boolean isLeft;
    private final ObservableValue<Assumptions> assumptions;

    WhatIf(WhatIfSteps steps, boolean isLeft) {
        this.steps = steps;
        this.isLeft = isLeft;
        this.assumptions = steps.history.map(history -> history.current().of(isLeft));
    }

    /** That of the other side of a comparison, which shares its undo. A single source has only the one. */
    WhatIf other() {
        return isInComparison() ? new WhatIf(steps, !isLeft) : this;
    }

    public ObservableValue<? extends History<?>> history() {
        return steps.history;
    }

    /** Of this side. */
    public ObservableValue<Assumptions> assumptions() {
        return assumptions;
    }

    /** Whether anything is pretended of this side. */
    public boolean isActive() {
        return !current().equals(Assumptions.NONE);
    }

    /** Whether anything is pretended of either side. */
    public ObservableValue<Boolean> active() {
        return steps.history.map(history -> !history.current().equals(WhatIfSteps.Step.NONE));
    }

    public Analysis baseline() {
        return WhatIfSteps.side(steps.baseline, isLeft);
    }

    private Assumptions current() {
        return steps.history.get().current().of(isLeft);
    }

    /** The variables with the assumptions applied. What modules do to them is known only once it has been resolved. */
    public Map<String, String> environment() {
        List<Change> changes = current().changes();
        int settled = afterLastCommand(changes);
        Map<String, String> env =
                new TreeMap<>((settled == 0 ? baseline() : WhatIfSteps.side(steps.shown(), isLeft)).environment());
        for (Change change : changes.subList(settled, changes.size())) {
            if (change instanceof Change.SetVariable set) {
                env.compute(set.name(), (name, old) -> set.value().isEmpty() ? null : set.value());
            }
        }
        return env;
    }

    /** The index after the last change that may set any variable; 0 if there is none. */
    private static int afterLastCommand(List<Change> changes) {
        int at = changes.size();
        while (at > 0
                && !(changes.get(at - 1) instanceof Change.RunModules || changes.get(at - 1) instanceof Change.Typed)) {
            at--;
        }
        return at;
    }

    public List<Change> changes() {
        return current().changes();
    }

    public boolean withoutGpu() {
        return baseline().scenario().withoutGpu() != current().togglesGpu();
    }

    public void setWithoutGpu(boolean without) {
        pretend(new Assumptions(
                current().changes(),
                without != baseline().scenario().withoutGpu(),
                current().root()));
    }

    public void add(List<? extends Change> more) {
        replace(change -> false, more);
    }

    /** An empty value unsets one. */
    public void setVariables(Map<String, String> values) {
        add(values.entrySet().stream()
                .map(variable -> new Change.SetVariable(variable.getKey(), variable.getValue()))
                .toList());
    }

    /** Takes some changes back and makes others, as one step. A variable that is set again is set only once. */
    public void replace(Predicate<Change> old, List<? extends Change> more) {
        List<Change> changes = new ArrayList<>(current().changes());
        changes.removeIf(old);
        for (Change change : more) {
            int settled = afterLastCommand(changes);
            // A runtime option may undo an earlier one, so the same one can be needed twice.
            boolean needed = change instanceof Change.ToRuntime || !changes.contains(change);
            if (change instanceof Change.SetVariable set) {
                changes.subList(settled, changes.size())
                        .removeIf(earlier -> earlier instanceof Change.SetVariable same
                                && same.name().equals(set.name()));
                needed = settled > 0
                        || !set.value().equals(baseline().environment().getOrDefault(set.name(), ""));
            }
            if (needed) {
                changes.add(change);
            }
        }
        pretend(new Assumptions(
                List.copyOf(changes), current().togglesGpu(), current().root()));
    }

    /** The one that stands in for the source's own. */
    public Optional<Source> root() {
        return current().root();
    }

    /** Pretends that the system is this root, image or snapshot. With no name it is its own again. */
    public void setRoot(String name) {
        Analysis asOpened = baseline();
        steps.job.start(
                "Opening " + name,
                progress -> name.isEmpty()
                        ? Optional.<Source>empty()
                        : Optional.of(OtherRoot.under(asOpened, name, progress)),
                root -> pretend(new Assumptions(current().changes(), current().togglesGpu(), root)),
                steps.onFailure);
    }

    /** The root or snapshot that binds and GPU libraries come from; "/" is this machine. */
    public void setHost(String name) {
        steps.job.start(
                "Opening " + name,
                progress -> Container.host(name, progress),
                host -> add(List.of(new Change.ToRuntime(host))),
                steps.onFailure);
    }

    public void undo() {
        steps.resolve(steps.history.get().back());
    }

    public void redo() {
        steps.resolve(steps.history.get().forward());
    }

    public void reset() {
        steps.take(WhatIfSteps.Step.NONE);
    }

    /** Keeps the assumptions over a source that was read again. */
    public void rebase(Pictures reloaded) {
        steps.rebase(reloaded);
    }

    /** The commands that would make it real. */
    public String asShell() {
        Stream<String> gpu = current().togglesGpu() && withoutGpu()
                ? Stream.of("# on a node with no GPU driver or toolkit")
                : Stream.empty();
        return Stream.of(
                        root().map(other -> "# in the root " + Quoting.quote(other.name())).stream(),
                        gpu,
                        current().changes().stream().map(Change::shell))
                .flatMap(lines -> lines)
                .collect(joining("\n", "", "\n"));
    }

    /** The analysis that is shown, against the one without the assumptions or the other side of a comparison. */
    public Optional<Comparison> outcome() {
        return steps.shown().comparison();
    }

    /** Whether the window was opened on two sides. */
    public boolean isInComparison() {
        return steps.baseline.comparison().isPresent();
    }

    private void pretend(Assumptions next) {
        WhatIfSteps.Step now = steps.history.get().current();
        steps.take(isLeft ? new WhatIfSteps.Step(next, now.right()) : new WhatIfSteps.Step(now.left(), next));
    }
}
