package ldscope.plugin;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;

/** libfabric's external providers. It opens every one that it finds, and only then compares their versions. */
final class Libfabric implements PluginSystem {
    private static final List<String> KNOWN = List.of(
            "efa", "psm2", "opx", "psm3", "verbs", "cxi", "ucx", "usnic", "shm", "sm2", "rxm", "rxd", "tcp", "udp",
            "sockets", "mlx");

    @Override
    public boolean isHost(String stem) {
        return stem.equals("libfabric");
    }

    @Override
    public Discovery discover(Host host) {
        Optional<String> path =
                host.variable("FI_PROVIDER_PATH").map(list -> list.startsWith("@") ? list.substring(1) : list);
        Set<String> names = new LinkedHashSet<>();
        if (path.isEmpty()) {
            KNOWN.forEach(provider -> names.add("lib" + provider + "-fi.so"));
        }
        for (String element :
                Host.split(path.or(() -> host.compiledIn("*/lib*/libfabric")).orElse(""), ":")) {
            names.addAll(element.startsWith("+") ? List.of(element.substring(1)) : host.find(element, "*fi.so"));
        }
        return Discovery.of(names.stream().map(Libfabric::offer).toList());
    }

    private static Offer offer(String name) {
        String provider = Soname.stem(name).replace("-fi", "");
        Component component = new Component(
                "libfabric", "provider", provider.substring(provider.startsWith("lib") ? "lib".length() : 0), "");
        return Offer.of(component, List.of(name), Manner.silent(DlopenFlags.NOW_LOCAL), "fi_prov_ini");
    }
}
