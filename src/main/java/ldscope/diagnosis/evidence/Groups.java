package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Grouping that keeps the order of first appearance, so that findings come out alike in every run. */
public final class Groups {
    private Groups() {}

    public static <T, K> Map<K, List<T>> by(Collection<T> items, Function<? super T, K> key) {
        Map<K, List<T>> groups = new LinkedHashMap<>();
        for (T item : items) {
            groups.computeIfAbsent(key.apply(item), first -> new ArrayList<>()).add(item);
        }
        return groups;
    }
}
