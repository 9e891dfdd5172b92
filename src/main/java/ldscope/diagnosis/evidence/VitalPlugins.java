package ldscope.diagnosis.evidence;

import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.graph.Use;
import ldscope.plugin.Dlopen;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Plugin;

/** A host carries on without a plugin, whatever the fault, unless a parameter insists on it. */
public final class VitalPlugins {
    private VitalPlugins() {}

    /** The finding, as an error if it costs such a plugin. */
    public static Finding weigh(Finding finding, Evidence evidence) {
        if (finding.kind() != Kind.PLUGIN_UNLOADABLE
                && finding.kind() != Kind.OPTIONAL_GPU
                && finding.kind() != Kind.NOT_FOUND) {
            return finding;
        }
        return finding.uses().stream()
                .filter(use -> !use.program().isStray())
                .flatMap(use -> finding.kind() == Kind.NOT_FOUND ? lackingItsLibrary(use, evidence) : unopened(use))
                .filter(Plugin::isVital)
                .findFirst()
                .map(plugin -> finding.ledBy(
                                plugin.component().system() + " stops at the start, since it is told to use "
                                        + plugin.component().label() + ".")
                        .as(Severity.ERROR))
                .orElse(finding);
    }

    /** Unless another file of the same offer opens. */
    private static Stream<Plugin> unopened(Use use) {
        return use.plugin().stream()
                .filter(plugin -> plugin.state() == Plugin.State.FAILS
                        && use.program().plugins().stream()
                                .noneMatch(other -> other.offer().equals(plugin.offer())
                                        && other.state() == Plugin.State.LOADABLE));
    }

    /** The plugin that opens the library which it is named after, and does not find it. */
    private static Stream<Plugin> lackingItsLibrary(Use use, Evidence evidence) {
        if (!use.opening().is(Dlopen.Cause.INFERRED) || evidence.bondOf(use.request()) != OwnLibrary.Bond.NAMESAKE) {
            return Stream.empty();
        }
        return use.program().plugins().stream()
                .filter(plugin -> plugin.file().orElse(null) == use.asker().file());
    }
}
