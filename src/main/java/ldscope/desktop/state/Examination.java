package ldscope.desktop.state;

import java.util.Optional;
import java.util.function.Function;
import ldscope.analysis.Analysis;
import ldscope.analysis.Pending;
import ldscope.analysis.Scenario;
import ldscope.catalogue.Knowledge;
import ldscope.compare.Comparison;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.source.Source;
import ldscope.sysroot.Progress;

/**
 * Something for the window to examine, as often as it is reloaded.
 *
 * @param view the view to open on, which may depend on what was found
 * @param left what it is compared with
 */
public record Examination(Function<Progress, Analysis> run, Function<Pictures, View> view, Optional<Examination> left) {
    public Examination(Function<Progress, Analysis> run, Function<Pictures, View> view) {
        this(run, view, Optional.empty());
    }

    public static Examination of(Analysis done) {
        return new Examination(progress -> done, pictures -> View.OPENING);
    }

    /** As the right side of a comparison. */
    public Examination against(Examination other) {
        return new Examination(run, view, Optional.of(other));
    }

    public Optional<Examination> swapped() {
        return left.map(other -> new Examination(other.run, view, Optional.of(new Examination(run, view))));
    }

    public Pictures pictures(Progress progress) {
        return left.map(other ->
                        Pictures.of(Comparison.withModules(other.run.apply(progress), run.apply(progress), progress)))
                .orElseGet(() -> Pictures.of(run.apply(progress)));
    }

    public static Examination of(Function<Progress, Source> opening, Knowledge catalogue) {
        return new Examination(new Pending(opening, source -> Scenario.under(catalogue)), pictures -> View.OPENING);
    }
}
