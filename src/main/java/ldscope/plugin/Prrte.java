package ldscope.plugin;

import java.util.List;

/** PRRTE, which gives its own plugin folder to PMIx's loader. */
final class Prrte implements PluginSystem {
    @Override
    public boolean isHost(String stem) {
        return stem.equals("libprrte");
    }

    @Override
    public Discovery discover(Host host) {
        InstallDirs dirs = InstallDirs.of(host, host.object(), "PRTE_", "prte");
        return Pmix.discover(
                host,
                "PRRTE",
                "prte",
                dirs,
                List.of(dirs.get("pkglibdir")),
                McaParameters.of(host, dirs, "PRTE_MCA_", "prte"));
    }
}
