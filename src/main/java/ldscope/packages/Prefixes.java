package ldscope.packages;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.sysroot.PosixPath;

/** What a path alone tells of its install. Where the files are at hand, ask {@link Owners#installOf}. */
public final class Prefixes {
    /** The distribution's own files, whether or not {@code /usr} is merged. */
    public static final String SYSTEM = "/usr";

    private static final Set<String> STANDARD = Set.of("lib", "lib64", "lib32", "libx32", "libexec", "bin", "sbin");

    private static final Pattern IN_ENVIRONMENT = Pattern.compile("(.+)/lib(?:64)?/python[^/]*/[^/]+");

    private Prefixes() {}

    /** {@code /opt/ucx} for {@code /opt/ucx/lib/ucx/libuct_ib.so}; a Python package is an install of its own. */
    public static String of(String path) {
        Optional<String> site = SitePackages.of(path);
        if (site.isPresent()) {
            int end = path.indexOf('/', site.get().length() + 1);
            return end < 0 ? site.get() : path.substring(0, end);
        }
        String folder = PosixPath.parent(path);
        if (isInSystemFolders(folder)) {
            return innermost(folder)
                    .filter(prefix -> !isSystemPrefix(prefix) && !isMultiarch(folder))
                    .orElse(SYSTEM);
        }
        // /var/lib holds whole installs.
        return innermost(folder).filter(prefix -> !prefix.equals("/var")).orElse(folder);
    }

    /** What lies above the last {@code lib} or {@code bin} in a path. CUDA keeps its libraries in {@code targets/ARCH/lib}. */
    static Optional<String> innermost(String folder) {
        List<String> parts = Arrays.asList(folder.split("/"));
        int end = parts.size() - 1;
        while (end > 1 && !isStandard(parts.get(end))) {
            end--;
        }
        return end <= 1
                ? Optional.empty()
                : Optional.of(String.join(
                        "/", parts.subList(0, end > 3 && parts.get(end - 2).equals("targets") ? end - 2 : end)));
    }

    /** In or below {@code /lib}, {@code /usr/bin} and their like. */
    static boolean isInSystemFolders(String folder) {
        int start = folder.startsWith("/usr/") ? "/usr/".length() : Math.min(1, folder.length());
        int end = folder.indexOf('/', start);
        return STANDARD.contains(folder.substring(start, end < 0 ? folder.length() : end));
    }

    static boolean isSystemLibraryFolder(String folder) {
        return folder.matches("(/usr)?/lib(32|64)?(/[^/]+-linux-[^/]+)?");
    }

    /** {@code /usr}, or a mere {@code /usr/lib}, as that of {@code /usr/lib/bin}. */
    public static boolean isSystemPrefix(String prefix) {
        return prefix.equals(SYSTEM) || isSystemLibraryFolder(prefix);
    }

    /** Only a distribution puts a prefix below a folder such as {@code x86_64-linux-gnu}. */
    static boolean isMultiarch(String folder) {
        return folder.contains("-linux-");
    }

    /** The top folders that a distribution's packages put programs and libraries in. */
    public static boolean mayBePackaged(String path) {
        return isInSystemFolders(PosixPath.parent(path)) || path.startsWith("/usr/") || path.startsWith("/opt/");
    }

    /** The environment around a Python package or a {@code site-packages}; any other prefix is its own. */
    public static String environment(String prefix) {
        return SitePackages.of(prefix + "/")
                .map(IN_ENVIRONMENT::matcher)
                .filter(Matcher::matches)
                .map(parts -> parts.group(1))
                .orElse(prefix);
    }

    /** The install that a folder is or lies in. */
    static String around(String folder) {
        String install = of(PosixPath.join(folder, "file"));
        return install.equals(SYSTEM) || PosixPath.isWithin(folder, install) ? install : folder;
    }

    /** GROMACS keeps a build for each CPU, in {@code bin.AVX2_256} and the like. */
    private static boolean isStandard(String folder) {
        return STANDARD.contains(folder) || folder.startsWith("bin.") || folder.startsWith("lib.");
    }
}
