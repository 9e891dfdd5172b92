package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.diagram.Link;
import ldscope.diagram.Slot;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.graph.ElkConnectableShape;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Merges the ordinary links of one box into one line where they pass a layer. That hides nothing, since they have one source.
 * ELK is given each trunk as a box with no height.
 */
final class Trunks {
    /** All that decides how a line is drawn up to its head. */
    private record Trunk(String from, boolean dashed, boolean observed, int layer) {}

    private final ElkNode graph;
    private final Layering layering;
    private final NavigableMap<Integer, Double> depths = new TreeMap<>();
    private final Map<Trunk, Long> sharers;
    private final Map<Trunk, ElkEdge> entries = new LinkedHashMap<>();

    Trunks(ElkNode graph, List<Slot> slots, List<ElkLayout.Wire> wires, Layering layering) {
        this.graph = graph;
        this.layering = layering;
        slots.forEach(slot -> depths.merge(layering.of(slot.id()), slot.width(), Math::max));
        sharers = wires.stream()
                .flatMap(wire -> passed(wire).stream())
                .collect(Collectors.groupingBy(trunk -> trunk, Collectors.counting()));
    }

    private List<Trunk> passed(ElkLayout.Wire wire) {
        Link link = wire.link();
        if (link.remarkable() || link.onChain() || layering.of(wire.from()) >= layering.of(wire.to())) {
            return List.of();
        }
        return depths.subMap(layering.of(wire.from()), false, layering.of(wire.to()), false).keySet().stream()
                .map(layer -> new Trunk(link.from(), link.kind() == Link.Kind.INFERRED, link.observed(), layer))
                .toList();
    }

    /** The edges that the wire is made of, in order. */
    List<ElkEdge> join(ElkLayout.Wire wire, ElkConnectableShape start, ElkConnectableShape end) {
        List<ElkEdge> pieces = new ArrayList<>();
        for (Trunk trunk : passed(wire)) {
            if (sharers.getOrDefault(trunk, 0L) > 1) {
                ElkConnectableShape last = start;
                pieces.add(entries.computeIfAbsent(trunk, unused -> entry(last, trunk.layer())));
                start = pieces.get(pieces.size() - 1).getTargets().get(0);
            }
        }
        pieces.add(ElkGraphUtil.createSimpleEdge(start, end));
        return pieces;
    }

    private ElkEdge entry(ElkConnectableShape from, int layer) {
        ElkNode node = ElkGraphUtil.createNode(graph);
        node.setDimensions(depths.getOrDefault(layer, 0.0), 0);
        node.setX(ElkLayout.LAYER * layer);
        ElkEdge edge = ElkGraphUtil.createSimpleEdge(from, node);
        edge.setProperty(LayeredOptions.PRIORITY_STRAIGHTNESS, 4);
        return edge;
    }

    /** Moves each to the middle of its layer, where ELK leaves it unless that makes lines cross. */
    void centre() {
        for (ElkEdge entry : entries.values()) {
            ElkNode trunk = (ElkNode) entry.getTargets().get(0);
            List<ElkNode> layer = graph.getChildren().stream()
                    .filter(node -> node.getX() == trunk.getX() && node.getHeight() > 0)
                    .toList();
            graph.getChildren().move(graph.getChildren().indexOf(layer.get(layer.size() / 2)), trunk);
        }
    }
}
