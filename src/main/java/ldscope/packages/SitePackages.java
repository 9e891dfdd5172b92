package ldscope.packages;

import java.util.List;
import java.util.Optional;
import ldscope.catalogue.DlopenStrings;

/** The folders that Python packages are installed in, by their names alone. Debian calls them {@code dist-packages}. */
public final class SitePackages {
    private SitePackages() {}

    public static boolean is(String folder) {
        return folder.endsWith("/site-packages") || folder.endsWith("/dist-packages");
    }

    /** The innermost one that a path lies in. */
    public static Optional<String> of(String path) {
        int at = Math.max(path.lastIndexOf("/site-packages/"), path.lastIndexOf("/dist-packages/"));
        return at < 0 ? Optional.empty() : Optional.of(path.substring(0, at + "/site-packages".length()));
    }

    /** The rest of the path, from there. */
    public static Optional<String> below(String path) {
        return of(path).map(site -> path.substring(site.length() + 1));
    }

    /** {@code numpy} for a file in {@code numpy/} or {@code numpy.libs/}, or for {@code numpy.abi3.so}. */
    public static Optional<String> topPackage(String path) {
        return below(path).map(rest -> rest.split("[/.]", 2)[0]);
    }

    /** Whether a wheel's builder copied this library in. */
    public static boolean isVendored(String path) {
        return below(path).filter(rest -> rest.matches(".*[.]libs/[^/]*")).isPresent();
    }

    /** Patterns of the folders in which the other wheels of a file's environment keep libraries; none if it is of no wheel. */
    public static List<String> wheelFolders(String path) {
        return of(path).stream()
                .flatMap(site -> DlopenStrings.WHEEL_FOLDERS.stream().map(below -> site + "/" + below))
                .toList();
    }
}
