package ldscope.diagram;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes that a picture shows, each with the kin that it may be folded with. */
final class Choice {
    /**
     * Nodes that are in the picture for the same reason.
     *
     * @param foldAt from this many like ones on, they share a card
     * @param pluginsAt the same for plugins of different frameworks; those of one framework always do
     */
    record Kin(String reason, int foldAt, int pluginsAt) {
        /** More frameworks than this make a column too tall to read. */
        private static final int MANY_PLUGINS = 24;

        Kin(String reason, int foldAt) {
            this(reason, foldAt, MANY_PLUGINS);
        }

        /** Folded only with those that need the very same of what is shown. */
        static final Kin SAME_NEEDS = new Kin("same needs", 3);

        static final Kin ALONE = new Kin("", Integer.MAX_VALUE);

        /** Folded by install and folder. */
        static final Kin BY_PLACE = new Kin("place", 2);
    }

    private final Atlas atlas;
    private final Map<String, Kin> nodes = new LinkedHashMap<>();

    Choice(Atlas atlas) {
        this.atlas = atlas;
    }

    Choice copy() {
        Choice copy = new Choice(atlas);
        copy.nodes.putAll(nodes);
        return copy;
    }

    /** A node keeps the kin that it was first chosen with. Those that the atlas lacks are passed over. */
    Choice add(Collection<String> more, Kin kin) {
        more.stream().filter(atlas::has).forEach(node -> nodes.putIfAbsent(node, kin));
        return this;
    }

    /** These nodes are never folded, however they were chosen. */
    Choice addAlone(Collection<String> more) {
        more.stream().filter(atlas::has).forEach(node -> nodes.put(node, Kin.ALONE));
        return this;
    }

    void remove(String node) {
        nodes.remove(node);
    }

    boolean has(String node) {
        return nodes.containsKey(node);
    }

    /** The links among the chosen nodes. */
    List<Link> links() {
        return nodes().stream()
                .flatMap(node -> atlas.graph().outgoingEdgesOf(node).stream())
                .filter(link -> has(link.to()))
                .toList();
    }

    Set<String> nodes() {
        return nodes.keySet();
    }

    Kin kin(String node) {
        return nodes.getOrDefault(node, Kin.ALONE);
    }
}
