package ldscope.desktop.state;

import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;

/** The state of one open source, which every pane reads and acts on. Needs no toolkit. */
public record Session(Navigator navigator, WhatIf whatIf, Job resolving, Side side, Optional<Side> left) {
    public static Session of(Pictures pictures, View view, Executor ui, Consumer<Throwable> onFailure) {
        Navigator navigator = new Navigator(pictures, view, ui, onFailure);
        Job resolving = new Job("what-if", ui);
        return new Session(
                navigator,
                new WhatIf(new WhatIfSteps(navigator, resolving, onFailure), false),
                resolving,
                new Side(navigator, false),
                pictures.comparison().map(both -> new Side(navigator, true)));
    }

    /** For a pane that is to show the left side of a comparison. */
    public Optional<Session> ofLeft() {
        return left.map(unused -> other());
    }

    /** Of the other side of a comparison, or of what this one was before a what-if. */
    public Session other() {
        return new Session(navigator, whatIf.other(), resolving, left.orElseGet(side::other), Optional.empty());
    }

    /** Of the side that has this finding. */
    public Session having(Finding finding) {
        return side.has(finding) || navigator.comparison().isEmpty() ? this : other();
    }

    /** While the two sides are shown apart from each other, which those of a what-if are only on request. */
    public Optional<Comparison> bothSides() {
        return navigator.sideBySide().getValue()
                ? navigator.comparison()
                : navigator.pictures().getValue().twoSources();
    }

    /** Runs it now, and whenever {@link #bothSides} may have changed. */
    public void followSides(Runnable refresh) {
        navigator.pictures().addListener((property, before, after) -> refresh.run());
        navigator.sideBySide().subscribe(apart -> refresh.run());
    }

    public boolean busy() {
        return resolving.running().getValue() || navigator.busy().getValue();
    }

    public Overview overview() {
        return side.overview();
    }
}
