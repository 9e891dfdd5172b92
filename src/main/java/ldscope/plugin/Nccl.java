package ldscope.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;

/** NCCL's plugins, found by the ordinary library search. Having none is normal. */
final class Nccl implements PluginSystem {
    @Override
    public boolean isHost(String stem) {
        return stem.equals("libnccl");
    }

    @Override
    public Discovery discover(Host host) {
        List<Offer> offers = new ArrayList<>();
        for (String kind : List.of("net", "tuner", "profiler")) {
            Optional<String> chosen = host.variable("NCCL_" + kind.toUpperCase(Locale.ROOT) + "_PLUGIN");
            if (!chosen.equals(Optional.of("none"))) {
                List<String> names = chosen.map(name -> List.of(name, "libnccl-" + kind + "-" + name + ".so"))
                        .orElse(List.of("libnccl-" + kind + ".so"));
                Component component =
                        new Component("NCCL", kind, chosen.map(Soname::stem).orElse("default"), "");
                offers.add(Offer.of(component, names, Manner.silent(DlopenFlags.NOW_LOCAL), ""));
            }
        }
        return Discovery.of(offers);
    }
}
