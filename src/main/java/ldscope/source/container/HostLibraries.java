package ldscope.source.container;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import ldscope.loader.LdSoCache;
import ldscope.loader.LdSoConf;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What {@code ldconfig -p} lists on a host. */
public final class HostLibraries {
    public static final String DRIVER = "libcuda.so.1";
    private static final String CACHE = "/etc/ld.so.cache";
    /** In a cache entry's flags. It is zero for the 32-bit libraries of a 64-bit host. */
    private static final int ARCHITECTURE = 0xff00;

    private HostLibraries() {}

    /** The path of each name. A root with no cache offers what {@code ldconfig} would find. */
    public static Map<String, String> of(Sysroot host) {
        Map<String, String> paths = new TreeMap<>();
        Optional<RootFile> cache = host.file(CACHE);
        if (cache.isEmpty()) {
            for (String folder : searchedFolders(host)) {
                host.names(folder, Sysroot.PASSING_OVER).stream()
                        .filter(name -> name.matches("lib.*\\.so[.\\d]*"))
                        .forEach(name -> paths.putIfAbsent(name, PosixPath.join(folder, name)));
            }
            return paths;
        }
        try {
            for (LdSoCache.Entry entry : new LdSoCache(cache.get().bytes(), false).entries()) {
                if ((entry.flags() & ARCHITECTURE) != 0 && !host.lacks(entry.path())) {
                    paths.putIfAbsent(entry.name(), entry.path());
                }
            }
            return paths;
        } catch (IOException e) {
            throw new Refusal("the host's " + CACHE, e);
        }
    }

    /** The folders that {@code ldconfig} reads, in its order. */
    static List<String> searchedFolders(Sysroot root) {
        Set<Folder> seen = new HashSet<>();
        return Stream.of(
                        LdSoConf.read(root, LdSoConf.USUAL_PATH).stream()
                                .map(LdSoConf.Line::folder)
                                .toList(),
                        root.glob("/usr/lib/*64*-linux-gnu", Sysroot.PASSING_OVER),
                        List.of("/lib64", "/usr/lib64", "/lib", "/usr/lib"))
                .flatMap(List::stream)
                .filter(path -> root.folder(path).filter(seen::add).isPresent())
                .toList();
    }
}
