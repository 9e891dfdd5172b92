package ldscope.desktop;

import java.util.function.Function;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.source.Source;
import ldscope.sysroot.Progress;

/**
 * Something for the window to examine, as often as it is reloaded.
 *
 * @param view the view to open on, which may depend on what was found
 */
record Examination(Function<Progress, Analysis> run, Function<Pictures, View> view) {
    static Examination of(Target target) {
        return of(target::open);
    }

    static Examination of(Function<Progress, Source> opening) {
        return new Examination(
                progress -> Analysis.run(opening.apply(progress), Scenario.AS_IS, progress), pictures -> View.OPENING);
    }
}
