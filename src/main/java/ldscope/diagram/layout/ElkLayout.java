package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import ldscope.diagram.Layout;
import ldscope.diagram.Link;
import ldscope.diagram.Placement;
import ldscope.diagram.Slot;
import ldscope.drawing.Box;
import ldscope.drawing.Point;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.CycleBreakingStrategy;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.LayeringStrategy;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.alg.layered.options.OrderingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Alignment;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.options.NodeLabelPlacement;
import org.eclipse.elk.core.options.PortConstraints;
import org.eclipse.elk.core.options.PortSide;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkConnectableShape;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkPort;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Layers from left to right, by ELK, with links routed around the boxes. */
public final class ElkLayout {
    /**
     * A link as ELK is to see it: between two boxes that lie in no frame.
     *
     * @param start how far across its box the link leaves, if that is fixed
     */
    record Wire(Link link, String from, String to, OptionalDouble start, OptionalDouble end) {
        static Wire of(Link link) {
            return new Wire(link, link.from(), link.to(), OptionalDouble.empty(), OptionalDouble.empty());
        }

        Wire reversed() {
            return new Wire(link, to, from, end, start);
        }
    }

    /** ELK reads the layers from x, this far apart. */
    static final double LAYER = 10_000;

    static {
        LayoutMetaDataService.getInstance();
    }

    private ElkLayout() {}

    static synchronized Placement place(
            List<Slot> slots, List<Wire> wires, Layering layering, double gap, boolean compact) {
        ElkNode graph = graph(gap);
        // Straight links cost breadth, so a compact placement lets them bend.
        graph.setProperty(
                LayeredOptions.NODE_PLACEMENT_STRATEGY,
                compact ? NodePlacementStrategy.SIMPLE : NodePlacementStrategy.NETWORK_SIMPLEX);
        Map<String, ElkNode> nodes = new LinkedHashMap<>();
        slots.forEach(slot -> nodes.put(slot.id(), node(slot, graph)));

        nodes.forEach((id, node) -> node.setX(LAYER * layering.of(id)));
        Trunks trunks = new Trunks(graph, slots, wires, layering);
        Map<Wire, List<ElkEdge>> edges = new LinkedHashMap<>();
        for (Wire given : wires) {
            Wire wire = layering.of(given.from()) > layering.of(given.to()) ? given.reversed() : given;
            List<ElkEdge> pieces = trunks.join(
                    given,
                    end(nodes, wire.from(), wire.start(), PortSide.EAST),
                    end(nodes, wire.to(), wire.end(), PortSide.WEST));
            if (wire.link().onChain()) {
                pieces.get(0).setProperty(LayeredOptions.PRIORITY_STRAIGHTNESS, 5);
            }
            edges.put(given, pieces);
        }
        trunks.centre();
        new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor() {
            @Override
            public boolean isCanceled() {
                return Thread.currentThread().isInterrupted();
            }
        });
        Layout.stopIfCancelled();

        Map<String, Box> boxes = new HashMap<>();
        nodes.forEach(
                (id, node) -> boxes.put(id, new Box(node.getX(), node.getY(), node.getWidth(), node.getHeight())));
        Map<String, List<Point>> routes = new HashMap<>();
        edges.forEach((wire, pieces) -> {
            List<Point> route = new ArrayList<>();
            pieces.forEach(piece -> route.addAll(route(piece.getSections().get(0))));
            if (layering.of(wire.from()) > layering.of(wire.to())) {
                Collections.reverse(route);
            }
            routes.put(wire.link().id(), route);
        });
        return new Placement(boxes, routes, true);
    }

    /** The area that these boxes, their ghosts and all routes cover. */
    static Box extent(Placement placement, List<Slot> slots) {
        return Stream.concat(
                        slots.stream().map(slot -> {
                            Box box = placement.box(slot.id());
                            return new Box(box.x(), box.y(), box.width(), slot.fullHeight());
                        }),
                        placement.routes().values().stream()
                                .flatMap(List::stream)
                                .map(point -> Box.centredOn(point, 0, 0)))
                .reduce(Box::union)
                .orElse(Box.EMPTY);
    }

    private static ElkNode graph(double layerGap) {
        ElkNode graph = ElkGraphUtil.createGraph();
        graph.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
        graph.setProperty(LayeredOptions.CYCLE_BREAKING_STRATEGY, CycleBreakingStrategy.INTERACTIVE);
        graph.setProperty(LayeredOptions.LAYERING_STRATEGY, LayeringStrategy.INTERACTIVE);
        graph.setProperty(LayeredOptions.CONSIDER_MODEL_ORDER_STRATEGY, OrderingStrategy.PREFER_NODES);
        // Merged orthogonal edges would hide who needs whom.
        graph.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.POLYLINE);

        graph.setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
        graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, layerGap);
        graph.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 1.0);
        graph.setProperty(LayeredOptions.SPACING_NODE_NODE, Layering.SPACING);
        graph.setProperty(LayeredOptions.SPACING_EDGE_NODE, 10.0);
        graph.setProperty(LayeredOptions.SPACING_EDGE_EDGE, 9.0);
        graph.setProperty(LayeredOptions.SPACING_LABEL_NODE, 0.0);
        return graph;
    }

    private static ElkNode node(Slot slot, ElkNode graph) {
        ElkNode node = ElkGraphUtil.createNode(graph);
        node.setDimensions(slot.width(), slot.height());
        node.setProperty(LayeredOptions.ALIGNMENT, Alignment.LEFT);
        if (slot.below() > 0) {
            // An outside label keeps room free without drawing links to it.
            node.setProperty(LayeredOptions.NODE_LABELS_PLACEMENT, NodeLabelPlacement.outsideBottomCenter());
            ElkGraphUtil.createLabel("ghosts", node).setDimensions(slot.width(), slot.below());
        }
        return node;
    }

    private static List<Point> route(ElkEdgeSection section) {
        List<Point> points = new ArrayList<>();
        points.add(new Point(section.getStartX(), section.getStartY()));
        section.getBendPoints().forEach(bend -> points.add(new Point(bend.getX(), bend.getY())));
        points.add(new Point(section.getEndX(), section.getEndY()));
        return points;
    }

    private static ElkConnectableShape end(
            Map<String, ElkNode> nodes, String id, OptionalDouble across, PortSide side) {
        ElkNode node = Objects.requireNonNull(nodes.get(id));
        if (across.isEmpty()) {
            return node;
        }
        node.setProperty(LayeredOptions.PORT_CONSTRAINTS, PortConstraints.FIXED_POS);
        ElkPort port = ElkGraphUtil.createPort(node);
        port.setProperty(LayeredOptions.PORT_SIDE, side);
        port.setLocation(side == PortSide.EAST ? node.getWidth() : 0, across.getAsDouble());
        return port;
    }
}
