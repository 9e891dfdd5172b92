package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagram.Link;
import ldscope.diagram.Slot;
import ldscope.drawing.Box;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.graph.EdgeReversedGraph;

/**
 * Which layer each box is in, for a flow to the right. ELK's own layering knows nothing of the room that there is.
 *
 * @param size about how large the picture will be
 * @param lanes how often a link passes through a layer: a measure of the tangle
 */
public record Layering(Map<String, Integer> layers, Box size, int lanes) {
    /** Wide enough for a link's badge and arrowhead. */
    public static final double GAP = 48;

    static final double SPACING = 16;
    private static final double LANE = 12;

    /** For a breadth, as few layers as there can be, and none broader: a box with no room moves on to the next. The first slots matter most. */
    static DoubleFunction<Layering> of(List<Slot> slots, List<Link> links, double gap) {
        Graph<String, Link> graph = CardGraph.of(slots.stream().map(Slot::id).toList(), links);
        Map<String, Integer> least = CardGraph.layers(graph);
        Map<String, Integer> below = CardGraph.layers(new EdgeReversedGraph<>(graph));
        Map<String, List<String>> above = new HashMap<>();
        least.forEach((box, own) -> above.put(
                box,
                Graphs.predecessorListOf(graph, box).stream()
                        .filter(user -> least.getOrDefault(user, 0) < own)
                        .toList()));
        Set<String> onChain = links.stream()
                .filter(Link::onChain)
                .flatMap(link -> Stream.of(link.from(), link.to()))
                .collect(Collectors.toSet());
        // A box stays near its user, and it is the leaves of a wide fan that move on.
        List<Slot> ordered = new ArrayList<>(slots);
        ordered.sort(Comparator.comparing((Slot one) -> graph.degreeOf(one.id()) == 0)
                .thenComparing(one -> !onChain.contains(one.id()))
                .thenComparingInt(one -> -least.getOrDefault(one.id(), 0) - below.getOrDefault(one.id(), 0))
                .thenComparingInt(one -> -least.getOrDefault(one.id(), 0)));
        return breadth -> {
            List<Slot> waiting = new ArrayList<>(ordered);
            Map<String, Integer> layers = new HashMap<>();
            Box size = new Box(0, 0, -gap, 1);
            int lanes = 0;
            for (int layer = 0; !waiting.isEmpty(); layer++) {
                Set<String> earlier = Set.copyOf(layers.keySet());
                double used = -SPACING;
                double depth = 0;
                for (Slot slot : List.copyOf(waiting)) {
                    boolean ready = least.getOrDefault(slot.id(), 0) <= layer
                            && earlier.containsAll(above.getOrDefault(slot.id(), List.of()));
                    if (ready
                            && (depth == 0
                                    || used + SPACING + slot.fullHeight()
                                            <= (onChain.contains(slot.id()) ? 1.15 : 1) * breadth)) {
                        waiting.remove(slot);
                        layers.put(slot.id(), layer);
                        used += SPACING + slot.fullHeight();
                        depth = Math.max(depth, slot.width() + gap);
                    }
                }
                int passing = (int) links.stream()
                        .filter(link -> earlier.contains(link.from()) && !layers.containsKey(link.to()))
                        .map(link -> link.remarkable() ? link.id() : link.from())
                        .distinct()
                        .count();
                lanes += passing;
                size = new Box(0, 0, size.width() + depth, Math.max(size.height(), used + passing * LANE));
            }
            return new Layering(layers, size, lanes);
        };
    }

    int of(String box) {
        return layers.getOrDefault(box, 0);
    }

    int count() {
        return (int) layers.values().stream().distinct().count();
    }
}
