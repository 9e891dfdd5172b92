package ldscope.packages.managers;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** What one manager has in one place: its packages, and which of them someone asked for. */
public record DatabaseContents(String prefix, List<ListedPackage> packages, Set<String> requested) {
    /** More than anyone types: a lock file or a bootstrap has asked for everything. */
    private static final int MOST_REQUESTED = 20;

    /** Those of the names that are few enough to mean something, or else those that no other package needs. */
    static Set<String> meant(Set<String> names, Supplier<Set<String>> needed) {
        if (names.size() <= MOST_REQUESTED) {
            return names;
        }
        Set<String> leaves = new HashSet<>(names);
        leaves.removeAll(needed.get());
        return leaves;
    }

    static DatabaseContents ofOne(String prefix, ListedPackage listed, boolean requested) {
        return new DatabaseContents(prefix, List.of(listed), requested ? Set.of(listed.name) : Set.of());
    }
}
