package ldscope.sysroot;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import ldscope.Internal;

/** Wording that every layer shares. */
@Internal
public final class Prose {
    private Prose() {}

    /** "a", "a and b", "a, b, c and 4 more": each item once. */
    public static String list(Collection<String> items) {
        List<String> all = List.copyOf(new LinkedHashSet<>(items));
        if (all.size() <= 1) {
            return String.join("", all);
        }
        int shown = all.size() <= 4 ? all.size() - 1 : 3;
        return String.join(", ", all.subList(0, shown)) + " and "
                + (all.size() <= 4 ? all.get(shown) : (all.size() - shown) + " more");
    }

    /** The first so many, and then "and 4 more" for the rest. */
    public static List<String> atMost(int most, List<String> items) {
        return items.size() <= most
                ? items
                : Stream.concat(items.stream().limit(most), Stream.of("and " + (items.size() - most) + " more"))
                        .toList();
    }
}
