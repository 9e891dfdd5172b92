package ldscope.modules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;

/** Which of some modules a file belongs to, by real paths. */
public final class ModuleFolders {
    private static final Map<Site, ModuleFolders> OF_ALL = new WeakHashMap<>();

    private final Map<String, List<Modulefile>> byFolder = new HashMap<>();

    public ModuleFolders(List<Modulefile> modules, Sysroot root) {
        for (Modulefile module : modules) {
            module.prefixes().stream()
                    .flatMap(prefix -> root.folder(prefix).stream())
                    .map(Folder::path)
                    .distinct()
                    .forEach(folder -> byFolder.computeIfAbsent(folder, unknown -> new ArrayList<>())
                            .add(module));
        }
    }

    /** Of all the modules of a site. */
    public static ModuleFolders of(Site site, Sysroot root) {
        synchronized (OF_ALL) {
            return OF_ALL.computeIfAbsent(site, unknown -> new ModuleFolders(site.all(Progress.NONE), root));
        }
    }

    /** Those of the innermost prefix that holds it. */
    public List<Modulefile> serving(String path) {
        for (String folder = path; folder.length() > 1; folder = PosixPath.parent(folder)) {
            List<Modulefile> modules = byFolder.get(folder);
            if (modules != null) {
                return modules;
            }
        }
        return List.of();
    }
}
