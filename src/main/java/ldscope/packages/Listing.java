package ldscope.packages;

import java.util.Set;
import ldscope.sysroot.PosixPath;

/** A path that an installed package lists. */
public record Listing(InstalledPackage owner, String path) {
    /** Most listed files are headers, scripts and manuals. */
    private static final Set<String> NEVER_LOADED = Set.of(
            "h", "hpp", "cuh", "c", "py", "pyc", "pyi", "gz", "html", "txt", "json", "png", "svg", "mo", "pm", "js",
            "rst", "md", "cmake", "a", "1", "3");

    public String name() {
        return PosixPath.name(path);
    }

    public boolean isLibrary() {
        return isLibrary(path);
    }

    /** {@code libx.so} or {@code libx.so.1.2}, but not {@code libx.so.hmac}. */
    public static boolean isLibrary(String path) {
        int end = path.length();
        while (end > 0 && (Character.isDigit(path.charAt(end - 1)) || path.charAt(end - 1) == '.')) {
            end--;
        }
        return path.startsWith(".so", end - ".so".length()) && (end == path.length() || path.charAt(end) == '.');
    }

    public static boolean isProgram(String path) {
        int slash = path.lastIndexOf('/');
        return path.startsWith("/bin/", slash - "/bin".length()) || path.startsWith("/sbin/", slash - "/sbin".length());
    }

    /** Whether its name allows it to be a program or a library, or a link to one. */
    public static boolean couldBeLoaded(String path) {
        return !NEVER_LOADED.contains(path.substring(path.lastIndexOf('.') + 1))
                || path.contains(".so.")
                || path.contains("bin/");
    }
}
