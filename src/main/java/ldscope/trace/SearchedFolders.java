package ldscope.trace;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import ldscope.elf.Tokens;
import ldscope.sysroot.LoaderVariables;

/**
 * What the {@code search path} lines of one process tell of its {@code LD_LIBRARY_PATH}. The loader names a folder by the
 * first list in which it met it, so a default folder on the variable is still called the system's.
 */
final class SearchedFolders {
    static final String SYSTEM = "system search path";

    private static final Set<String> VARIABLE = Set.of(LoaderVariables.LIBRARY_PATH, "--library-path");
    private static final Pattern SUBDIRECTORY = Pattern.compile(
            "(/(glibc-hwcaps/[^/]+|tls|x86_64|haswell|xeon_phi|avx512_1|i[56]86|sse2|aarch64|atomics|altivec|dfp|power\\d+)){1,6}");

    /** Each folder that was searched ahead of the cache, and the name of its list. */
    private final Map<String, String> early = new LinkedHashMap<>();

    private final Set<String> lines = new HashSet<>();
    private int longest;
    boolean reachedCache;

    void add(String line, String list) {
        if (!lines.add(line)) {
            return;
        }
        List<String> folders = withoutSubdirectories(line);
        if (VARIABLE.contains(list) && folders.size() > longest) {
            // An RPATH that shares a folder with the variable may have shown it out of order.
            longest = folders.size();
            folders.forEach(early::remove);
        }
        folders.forEach(folder -> early.putIfAbsent(folder, list));
    }

    /** Each folder comes after its own hwcaps subdirectories. */
    private static List<String> withoutSubdirectories(String line) {
        Deque<String> folders = new ArrayDeque<>();
        String[] all = line.split(":", -1);
        for (int at = all.length - 1; at >= 0; at--) {
            String parent = Objects.requireNonNullElse(folders.peek(), "\0");
            String below = parent.isEmpty()
                    ? "/" + all[at]
                    : all[at].startsWith(parent) ? all[at].substring(parent.length()) : "";
            if (!SUBDIRECTORY.matcher(below).matches()) {
                folders.push(all[at]);
            }
        }
        return List.copyOf(folders);
    }

    /** Whether a process with this value could have written these lines. */
    boolean allows(String libraryPath, Predicate<String> belongs) {
        List<String> given = LoaderVariables.folders(libraryPath).stream()
                .map(Tokens::withoutTrailingSlashes)
                .distinct()
                .toList();
        List<String> named = libraryPath(folder -> false);
        return libraryPath.contains("$")
                || (given.stream().filter(named::contains).toList().equals(named)
                        && given.containsAll(libraryPath(belongs))
                        && (!reachedCache || early.keySet().containsAll(given)));
    }

    /** Whether any search came as far as the variable. */
    boolean showsVariable() {
        return reachedCache || longest > 0;
    }

    /**
     * The folders of the variable, in order.
     *
     * @param belongs decides for a default folder that was searched early, which an RPATH may also name
     */
    List<String> libraryPath(Predicate<String> belongs) {
        return early.entrySet().stream()
                .filter(folder -> VARIABLE.contains(folder.getValue())
                        || (folder.getValue().equals(SYSTEM) && belongs.test(folder.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Every folder that was searched ahead of the cache. */
    Set<String> folders() {
        return Collections.unmodifiableSet(early.keySet());
    }
}
