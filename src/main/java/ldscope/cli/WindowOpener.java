package ldscope.cli;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.analysis.Scenario;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.source.Source;

/** The window, as far as the command line knows it. */
public interface WindowOpener {
    /**
     * @param root {@code --root}
     * @param paths none for the start page; two without a root open side by side
     * @param scenario the options' scenario for a source once it is open
     * @param view the options' view of it
     */
    record Request(
            Optional<String> root,
            List<String> paths,
            Function<Source, Scenario> scenario,
            Function<Pictures, View> view,
            Optional<Theme> theme) {}

    /** Returns when the window closes, or at once with the reason why there can be none. */
    Optional<String> open(Request request);
}
