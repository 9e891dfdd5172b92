package ldscope.analysis;

import java.util.function.Function;
import ldscope.Internal;
import ldscope.source.Source;
import ldscope.sysroot.Progress;

/** An analysis that has not run, and whose source can be looked at first. */
@Internal
public record Pending(Function<Progress, Source> opening, Function<Source, Scenario> scenario)
        implements Function<Progress, Analysis> {
    @Override
    public Analysis apply(Progress progress) {
        Source source = opening.apply(progress);
        return Analysis.run(source, scenario.apply(source), progress);
    }
}
