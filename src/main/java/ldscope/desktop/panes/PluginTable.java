package ldscope.desktop.panes;

import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.PluginRows;
import ldscope.plugin.Plugin;

/** Every plugin, built in or a file, and whether it is loadable. */
public final class PluginTable {
    private PluginTable() {}

    public static Table<Plugin> of(Navigator navigator, Runnable open) {
        return new Table<>("Plugins", navigator, pictures -> PluginRows.of(pictures.analysis()), PluginRows::path, open)
                .column("Host", 95, plugin -> plugin.component().system())
                .column("Framework", 115, plugin -> plugin.component().framework())
                .column("Component", 140, plugin -> plugin.component().name())
                .column("Form", 75, plugin -> plugin.state() == Plugin.State.BUILT_IN ? "built in" : "file")
                .column(
                        "State",
                        100,
                        plugin -> (plugin.state() == Plugin.State.BUILT_IN ? Plugin.State.LOADABLE : plugin.state())
                                .label())
                .column("Why not", 520, Plugin::reason)
                .column("In", 560, PluginRows::path);
    }
}
