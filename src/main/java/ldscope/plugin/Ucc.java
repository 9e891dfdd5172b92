package ldscope.plugin;

import java.util.ArrayList;
import java.util.List;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;
import ldscope.sysroot.PosixPath;

/** UCC components, found only in {@code ucc/} beside the library. */
final class Ucc implements PluginSystem {
    @Override
    public boolean isHost(String stem) {
        return stem.equals("libucc");
    }

    @Override
    public Discovery discover(Host host) {
        List<Offer> offers = new ArrayList<>();
        for (String path : host.find(PosixPath.join(host.folderOf(host.object()), "ucc"), "libucc_*_*.so")) {
            String entry = Soname.stem(path).substring("lib".length());
            String[] parts = entry.split("_", 3);
            offers.add(Offer.of(
                    new Component("UCC", parts[1], parts[parts.length - 1], ""),
                    List.of(path),
                    Manner.silent(DlopenFlags.LAZY_LOCAL),
                    entry));
        }
        return Discovery.of(offers);
    }
}
