package ldscope.shell;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.sysroot.PosixPath;

/** What the commands of a script do to files before its later lines run. Paths are absolute, and may hold unknown values. */
public final class MadeFiles {
    /** With its text, if the script holds that. */
    private final Map<String, Optional<String>> written = new HashMap<>();

    private final Map<String, String> originals = new HashMap<>();
    private final Set<String> folders = new HashSet<>();
    private final Set<String> mentioned = new HashSet<>();
    private final Set<String> removed = new HashSet<>();

    /** Where the script's programs run, and so may leave any file. */
    private final Set<String> workplaces = new HashSet<>();

    public void write(String path, Optional<String> text) {
        written.put(key(path), text);
    }

    /** The target may be the copy, or its folder. */
    public void copy(String original, String target) {
        originals.put(key(target), original);
        originals.put(key(target + "/" + PosixPath.name(original)), original);
    }

    /** A command may make this path, the folders above it, anything below it, or a file of its name elsewhere. */
    public void mention(String path) {
        mentioned.addAll(List.of(key(path), PosixPath.name(key(path))));
    }

    /** A command may make any file below this folder. */
    public void fill(String folder) {
        folders.add(key(folder));
    }

    public void runIn(String folder) {
        workplaces.add(key(folder));
    }

    /** Whether a test of this path may come out otherwise by then. */
    boolean mayDiffer(String path, boolean isAbsent) {
        String key = key(path);
        return isAbsent
                ? mayHold(path) || workplaces.stream().anyMatch(folder -> PosixPath.isWithin(key, folder))
                : isWritten(path) || removed.stream().anyMatch(gone -> PosixPath.isWithin(key, gone));
    }

    public void remove(String path) {
        removed.add(key(path));
    }

    public boolean isWritten(String path) {
        return written.containsKey(key(path));
    }

    public Optional<String> text(String path) {
        return written.getOrDefault(key(path), Optional.empty());
    }

    public Optional<String> original(String path) {
        return Optional.ofNullable(originals.get(key(path)));
    }

    /** Whether something that is not there now may be by then. */
    public boolean mayHold(String path) {
        String key = key(path);
        return isWritten(path)
                || mentioned.contains(PosixPath.name(key))
                || folders.stream().anyMatch(folder -> PosixPath.isWithin(key, folder))
                || mentioned.stream()
                        .anyMatch(made -> made.startsWith("/")
                                && (PosixPath.isWithin(key, made) || PosixPath.isWithin(made, key)));
    }

    /** One unknown value is the same on whichever line it is used. */
    private static String key(String path) {
        return PosixPath.normalize(Unknown.shown(path));
    }
}
