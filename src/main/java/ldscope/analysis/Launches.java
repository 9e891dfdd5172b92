package ldscope.analysis;

import java.util.List;
import java.util.function.UnaryOperator;
import ldscope.Internal;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.Modules;

/** Something that starts processes of its own, as a job does. It is asked again under each what-if and each fix. */
@Internal
public interface Launches {
    Launches NONE = (shell, modules, steps) -> List.of();

    /**
     * In the order in which they start.
     *
     * @param shell the one that it is started from, with the scenario's changes
     * @param steps what the user says that the program opens
     */
    List<Launch> in(Environment shell, Modules modules, List<Dlopen> steps);

    /** With every name and path rewritten, as for a redaction. */
    default Launches map(UnaryOperator<String> text) {
        return this;
    }
}
