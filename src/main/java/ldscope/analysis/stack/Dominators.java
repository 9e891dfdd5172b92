package ldscope.analysis.stack;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** For each vertex, the nearest one that every way to it passes, by the iteration of Cooper, Harvey and Kennedy. */
final class Dominators {
    private static final int TOP = -1;

    private Dominators() {}

    /**
     * Those that have one. The roots have none, and nor has what two roots share.
     *
     * @param order every vertex but a root comes after one of its predecessors
     */
    static <T> Map<T, T> of(List<T> order, Set<T> roots, Function<T, List<T>> predecessors) {
        Map<T, Integer> numbers = new HashMap<>();
        order.forEach(vertex -> numbers.put(vertex, numbers.size()));
        List<int[]> before = order.stream()
                .map(vertex -> predecessors.apply(vertex).stream()
                        .mapToInt(numbers::get)
                        .sorted()
                        .toArray())
                .toList();
        int[] above = new int[order.size()];
        Arrays.setAll(above, i -> roots.contains(order.get(i)) ? TOP : before.get(i)[0]);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = 0; i < above.length; i++) {
                int was = above[i];
                for (int other : before.get(i)) {
                    above[i] = common(above, above[i], other);
                }
                changed |= above[i] != was;
            }
        }
        Map<T, T> dominators = new HashMap<>();
        IntStream.range(0, above.length)
                .filter(i -> above[i] != TOP)
                .forEach(i -> dominators.put(order.get(i), order.get(above[i])));
        return dominators;
    }

    private static int common(int[] above, int one, int other) {
        while (one != other) {
            if (one > other) {
                one = above[one];
            } else {
                other = above[other];
            }
        }
        return one;
    }
}
