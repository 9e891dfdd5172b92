package ldscope.desktop.state;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.analysis.Analysis;
import ldscope.plugin.Plugin;
import ldscope.sysroot.RootFile;

/** The plugins of an analysis, as the table and the search list them. */
public final class PluginRows {
    private PluginRows() {}

    /** Each once for every way that it fares, however many programs load it. Those with a reason come first. */
    public static List<Plugin> of(Analysis analysis) {
        Map<List<Object>, Plugin> distinct = new LinkedHashMap<>();
        analysis.programs()
                .forEach(program -> program.plugins()
                        .forEach(plugin -> distinct.putIfAbsent(
                                List.of(plugin.component(), path(plugin), plugin.state()), plugin)));
        return distinct.values().stream()
                .sorted(Comparator.comparing((Plugin plugin) -> plugin.reason().isEmpty())
                        .thenComparing(plugin -> plugin.component().system())
                        .thenComparing(plugin -> plugin.component().label()))
                .toList();
    }

    public static String path(Plugin plugin) {
        return plugin.file().map(RootFile::path).orElse(plugin.host().path());
    }
}
