package ldscope.cli;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.catalogue.Knowledge;
import ldscope.compare.Nodes;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.sysroot.Progress;

/** The window, as far as the command line knows it. */
public interface WindowOpener {
    /**
     * What the window is to show.
     *
     * @param sides what to examine: nothing for the start page, or two to open side by side
     * @param view the options' view of an analysis
     * @param catalogue for whatever is opened or pasted in the window
     * @param nodes to show in place of any sides
     */
    record Request(
            List<Function<Progress, Analysis>> sides,
            Function<Pictures, View> view,
            Optional<Theme> theme,
            @Internal Knowledge catalogue,
            @Internal Optional<Nodes> nodes) {
        @Internal
        public Request {}

        public Request(List<Function<Progress, Analysis>> sides, Function<Pictures, View> view, Optional<Theme> theme) {
            this(sides, view, theme, Knowledge.BUILT_IN, Optional.empty());
        }
    }

    /** Returns when the window closes, or at once with the reason why there can be none. */
    Optional<String> open(Request request);
}
