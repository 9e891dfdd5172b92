package ldscope.packages;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.packages.managers.Databases;
import ldscope.packages.managers.Records;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Which install each folder belongs to. Databases are read only where a path can be taken in two ways. */
final class InstallFinder {
    /** The loader's own subfolders, whose copies are builds of the same library. */
    private static final Pattern FOR_A_CPU =
            Pattern.compile(".*/(glibc-hwcaps/[^/]+|" + String.join("|", CaptureRules.words("cpu-folders")) + ")");

    private final Records records;
    private final Databases databases;
    private final Map<String, String> byFolder = new HashMap<>();

    InstallFinder(Records records, Databases databases) {
        this.records = records;
        this.databases = databases;
    }

    String of(String path) {
        if (SitePackages.of(path).isPresent()) {
            return Prefixes.of(path);
        }
        String folder = PosixPath.parent(path);
        String install = byFolder.get(folder);
        if (install == null) {
            install = find(folder, Prefixes.of(path));
            byFolder.put(folder, install);
        }
        return install;
    }

    private String find(String folder, String byPath) {
        if (Prefixes.isInSystemFolders(folder)) {
            return inSystemFolders(folder);
        }
        // What a package has put deep inside its prefix, such as R's lib/R/lib, is still of that prefix.
        return databases.isInManagedPrefix(byPath)
                ? owner(folder)
                        .filter(owner -> !owner.manager().isOfSystem())
                        .map(owner -> Prefixes.environment(owner.prefix()))
                        .orElse(byPath)
                : byPath;
    }

    /**
     * A prefix there, such as {@code /usr/lib64/hpcx}, is an install of its own unless the distribution lists its files. A mere subfolder, and
     * a prefix in a multiarch folder, are nearly always the distribution's, so they come in question only if they repeat one of its libraries.
     */
    private String inSystemFolders(String folder) {
        Optional<String> prefix = Prefixes.innermost(folder).filter(inner -> !Prefixes.isSystemPrefix(inner));
        boolean mayBeApart = prefix.map(inner -> !Prefixes.isMultiarch(inner)
                        || repeatsALibrary(inner + "/lib")
                        || repeatsALibrary(inner + "/lib64"))
                .orElseGet(() -> !Prefixes.isSystemLibraryFolder(folder)
                        && !FOR_A_CPU.matcher(folder).matches()
                        && repeatsALibrary(folder));
        return mayBeApart
                        && owner(folder)
                                .filter(owner -> owner.manager().isOfSystem())
                                .isEmpty()
                ? prefix.orElse(folder)
                : Prefixes.SYSTEM;
    }

    /** Whether a folder has another copy of a library that the system's library folder above it has. */
    private boolean repeatsALibrary(String folder) {
        Optional<String> system = Stream.iterate(
                        PosixPath.parent(folder), above -> above.length() > 1, PosixPath::parent)
                .filter(Prefixes::isSystemLibraryFolder)
                .findFirst();
        return system.isPresent()
                && records.names(folder).stream()
                        .anyMatch(name -> name.startsWith("lib")
                                && name.contains(".so.")
                                && records.sysroot.lookup(PosixPath.join(system.get(), name)) instanceof RootFile other
                                && PosixPath.parent(other.path()).equals(system.get())
                                && other != records.sysroot.lookup(PosixPath.join(folder, name)));
    }

    /** Of its first library, or else its first file, so that the answer does not depend on who asks. */
    private Optional<InstalledPackage> owner(String folder) {
        return records.names(folder).stream()
                .sorted(Comparator.comparing(name -> !name.contains(".so")))
                .flatMap(name -> records.sysroot.file(PosixPath.join(folder, name)).stream())
                .filter(file -> PosixPath.parent(file.path()).equals(folder) && Listing.couldBeLoaded(file.path()))
                .findFirst()
                .flatMap(databases::owner);
    }
}
