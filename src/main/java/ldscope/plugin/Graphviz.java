package ldscope.plugin;

import java.util.List;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;
import ldscope.sysroot.PosixPath;

/** Graphviz's renderers and layouts. At its start it opens each that {@code dot -c} has listed, even to print its version. */
final class Graphviz implements PluginSystem {
    @Override
    public boolean isHost(String stem) {
        return stem.equals("libgvc");
    }

    @Override
    public Discovery discover(Host host) {
        String folder = host.variable("GVBINDIR").orElse(PosixPath.join(host.folderOf(host.object()), "graphviz"));
        if (host.find(folder, "config*").isEmpty()) {
            return Discovery.NOTHING;
        }
        return Discovery.of(host.find(folder, "libgvplugin_*.so.*").stream()
                .filter(path -> path.matches(".*\\.so\\.\\d+"))
                .map(path -> Offer.of(
                        new Component("Graphviz", "plugin", Soname.stem(path).substring("libgvplugin_".length()), ""),
                        List.of(path),
                        Manner.silent(DlopenFlags.LAZY_LOCAL),
                        ""))
                .toList());
    }
}
