package ldscope.desktop.state;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Change;
import ldscope.diagram.Pictures;
import ldscope.shell.Quoting;
import ldscope.source.Source;
import ldscope.source.container.Container;
import ldscope.sysroot.Progress;

/** What is pretended about the open source, with undo. Each step resolves again in the background. Needs no toolkit. */
public final class WhatIf {
    /** Every login has these, and they would only clutter a list. They can still be set by name. */
    public static final Set<String> INCIDENTAL = Set.of("PATH", "HOME", "USER", "LOADEDMODULES", "MODULEPATH");

    /** What differs from the source as it was opened, in the order in which a shell would be told. */
    public record Assumptions(List<Change> changes, boolean togglesGpu, Optional<Source> root) {
        static final Assumptions NONE = new Assumptions(List.of(), false, Optional.empty());
    }

    private final ObjectProperty<History<Assumptions>> history =
            new SimpleObjectProperty<>(History.of(Assumptions.NONE));
    private final Navigator navigator;
    private final Job job;

    private final Consumer<Throwable> onFailure;
    private Pictures baseline;

    /** The history as of the analysis that is shown. */
    private History<Assumptions> resolved = history.get();

    WhatIf(Navigator navigator, Job job, Consumer<Throwable> onFailure) {
        this.navigator = navigator;
        this.job = job;
        this.onFailure = onFailure;
        this.baseline = navigator.pictures().getValue();
        job.running().addListener((property, before, running) -> {
            if (!running) {
                history.set(resolved);
            }
        });
    }

    public ObservableValue<History<Assumptions>> history() {
        return history;
    }

    public ObservableValue<Boolean> active() {
        return history.map(steps -> !steps.current().equals(Assumptions.NONE));
    }

    public Analysis baseline() {
        return baseline.analysis();
    }

    private Assumptions current() {
        return history.get().current();
    }

    /** The variables with the assumptions applied. What modules do to them is known only once it has been resolved. */
    public Map<String, String> environment() {
        List<Change> changes = current().changes();
        int settled = afterLastCommand(changes);
        Map<String, String> env = new TreeMap<>((settled == 0 ? baseline() : navigator.analysis()).environment());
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

    /** Takes some changes back and makes others, as one step. A variable that is set again is set only once. */
    public void replace(Predicate<Change> old, List<? extends Change> more) {
        List<Change> changes = new ArrayList<>(current().changes());
        changes.removeIf(old);
        for (Change change : more) {
            int settled = afterLastCommand(changes);
            // What a runtime is told may be taken back, and told again.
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
        job.start(
                "Opening " + name,
                progress -> name.isEmpty()
                        ? Optional.<Source>empty()
                        : Optional.of(OtherRoot.under(asOpened, name, progress)),
                root -> pretend(new Assumptions(current().changes(), current().togglesGpu(), root)),
                onFailure);
    }

    /** The root or snapshot that binds and GPU libraries come from; "/" is this machine. */
    public void setHost(String name) {
        job.start(
                "Opening " + name,
                progress -> Container.host(name, progress),
                host -> add(List.of(new Change.ToRuntime(host))),
                onFailure);
    }

    public void undo() {
        resolve(history.get().back());
    }

    public void redo() {
        resolve(history.get().forward());
    }

    public void reset() {
        pretend(Assumptions.NONE);
    }

    /** Keeps the assumptions over a source that was read again. */
    public void rebase(Pictures reloaded) {
        baseline = reloaded;
        resolve(history.get());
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
        return navigator.pictures().getValue().comparison();
    }

    /** Whether the window was opened on two sides. */
    public boolean isInComparison() {
        return baseline.comparison().isPresent();
    }

    private void pretend(Assumptions next) {
        if (!next.equals(current())) {
            resolve(history.get().then(next));
        }
    }

    private void resolve(History<Assumptions> next) {
        Assumptions assumptions = next.current();
        Pictures before = baseline;
        // Another root has no module tool, and starts with the variables that the modules gave.
        Scenario asOpened = assumptions.root().isPresent()
                ? Loads.with(before.analysis().scenario(), List.of())
                : before.analysis().scenario();
        Scenario scenario =
                asOpened.plus(assumptions.changes()).withoutGpu(asOpened.withoutGpu() != assumptions.togglesGpu());
        job.start(
                "Resolving again",
                progress -> assumptions.equals(Assumptions.NONE)
                        ? before
                        : before.changedTo(resolved(before.analysis(), assumptions, scenario, progress)),
                pictures -> {
                    resolved = next;

                    navigator.replace(pictures);
                },
                onFailure);
        history.set(next);
    }

    /** Only what may bring in other files is scanned again. */
    private static Analysis resolved(Analysis before, Assumptions assumptions, Scenario scenario, Progress progress) {
        boolean sameFiles = assumptions.root().isEmpty()
                && assumptions.changes().stream()
                        .noneMatch(change -> change instanceof Change.ToRuntime || change instanceof Change.Typed);
        return sameFiles
                ? before.rerun(scenario, progress)
                : Analysis.run(assumptions.root().orElse(before.source()), scenario, progress);
    }
}
