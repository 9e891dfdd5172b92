package ldscope.sysroot;

import java.util.ArrayDeque;
import java.util.Deque;

/** Paths on the examined machine, as text. They are never host paths, and nothing here touches a file. */
public final class PosixPath {
    private PosixPath() {}

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static String parent(String path) {
        int slash = path.lastIndexOf('/');
        return slash < 0 ? "." : slash == 0 ? "/" : path.substring(0, slash);
    }

    public static String join(String folder, String name) {
        return name.isEmpty() ? folder : folder.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    public static String absolute(String path, String workingDirectory) {
        return path.startsWith("/") ? path : join(workingDirectory, path);
    }

    /** Whether {@code path} is {@code folder} or lies below it. */
    public static boolean isWithin(String path, String folder) {
        return path.startsWith(folder)
                && (path.length() == folder.length() || folder.endsWith("/") || path.charAt(folder.length()) == '/');
    }

    /** Drops {@code .}, {@code ..} and doubled slashes from an absolute path, with no regard to symlinks. */
    public static String normalize(String path) {
        Deque<String> kept = new ArrayDeque<>();
        for (String component : path.split("/")) {
            if (component.equals("..")) {
                kept.pollLast();
            } else if (!component.isEmpty() && !component.equals(".")) {
                kept.add(component);
            }
        }
        return "/" + String.join("/", kept);
    }
}
