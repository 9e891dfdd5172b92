package ldscope.packages;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What is examined: the folders that were named, and the install of each program or {@code bin} or {@code lib} that was. */
public final class Extent {
    private final List<String> folders = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private final Set<String> installs = new LinkedHashSet<>();
    private boolean inSystem;

    Extent(Sysroot sysroot, List<String> examined) {
        for (String path : examined) {
            Lookup found = sysroot.lookup(path);
            if (found instanceof RootFile file) {
                files.add(file.path());
                installs.add(Prefixes.of(file.path()));
            } else if (found instanceof Folder folder) {
                folders.add(folder.path());
                String install = Prefixes.around(folder.path());
                inSystem |= install.equals(Prefixes.SYSTEM);
                // A folder such as /usr/lib/jvm is an install of its own.
                installs.add(
                        install.equals(Prefixes.SYSTEM) && isBelowSystemFolder(folder.path())
                                ? folder.path()
                                : install);
            }
        }
    }

    /** {@code /usr/local} lies in {@code /usr}, but is no part of the system's install. */
    public boolean holds(String path) {
        for (String install : installs) {
            if (install.equals(Prefixes.SYSTEM)
                    ? Prefixes.isInSystemFolders(PosixPath.parent(path))
                            && SitePackages.of(path).isEmpty()
                    : PosixPath.isWithin(path, install)) {
                return true;
            }
        }
        return scans(path);
    }

    /** Whether a path lies in one of the folders themselves. */
    public boolean scans(String path) {
        for (String folder : folders) {
            if (PosixPath.isWithin(path, folder)) {
                return true;
            }
        }
        return false;
    }

    List<String> folders() {
        return folders;
    }

    /** Whether any of it is the system's, so that the system's records bear on it. */
    public boolean holdsSystem() {
        return inSystem || holds("/usr/lib/libc.so");
    }

    private static boolean isBelowSystemFolder(String folder) {
        return Prefixes.isInSystemFolders(PosixPath.parent(folder)) && !Prefixes.isSystemLibraryFolder(folder);
    }

    /** Whether the user pointed at this file or prefix, or at something in it. */
    public boolean pointsInto(String place) {
        return Stream.concat(folders.stream(), files.stream()).anyMatch(path -> PosixPath.isWithin(path, place));
    }
}
