package ldscope.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;

/** hwloc's back ends. A build that links them in has no plugin folder among its strings, and opens nothing. */
final class Hwloc implements PluginSystem {
    @Override
    public boolean isHost(String stem) {
        return stem.equals("libhwloc");
    }

    @Override
    public Discovery discover(Host host) {
        Optional<String> compiledIn = host.compiledIn("*/lib*/hwloc");
        if (compiledIn.isEmpty()) {
            return Discovery.NOTHING;
        }
        String blacklist = host.variable("HWLOC_PLUGINS_BLACKLIST").orElse("");
        Map<String, String> first = new HashMap<>();
        List<Offer> offers = new ArrayList<>();
        for (String folder : Host.split(host.variable("HWLOC_PLUGINS_PATH").orElse(compiledIn.get()), ":")) {
            for (String path : host.find(folder, "hwloc_*.so")) {
                String stem = Soname.stem(path);
                Component component = new Component("hwloc", "hwloc", stem.substring("hwloc_".length()), "");
                Offer offer =
                        Offer.of(component, List.of(path), Manner.silent(DlopenFlags.NOW_LOCAL), stem + "_component");
                String earlier = first.putIfAbsent(stem, path);
                if (blacklist.contains(stem)) {
                    offer = offer.as(Plugin.State.EXCLUDED, "HWLOC_PLUGINS_BLACKLIST=" + blacklist);
                } else if (earlier != null) {
                    offer = offer.as(Plugin.State.OUTRANKED, earlier + " comes first");
                }
                offers.add(offer);
            }
        }
        return Discovery.of(offers);
    }
}
