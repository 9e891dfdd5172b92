package ldscope.diagram.selection;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import ldscope.diagram.Link;
import ldscope.diagram.layout.CardGraph;
import org.jgrapht.Graph;
import org.jgrapht.alg.TransitiveReduction;
import org.jgrapht.graph.DirectedAcyclicGraph;
import org.jgrapht.graph.GraphCycleProhibitedException;

/** Leaves out the links that say nothing new: those implied by a longer way, and those from a plugin to what its host has. */
final class ImpliedLinks {
    /** The reduction takes cubic time, and a picture this large is past helping. */
    private static final int MOST_CARDS = 1500;

    private ImpliedLinks() {}

    /** Among files. A link that is marked, changed, on a chain or {@code wanted} always stays. */
    static List<Link> thin(Collection<String> cards, List<Link> links, Predicate<Link> wanted) {
        if (cards.size() > MOST_CARDS) {
            return links;
        }
        Graph<String, Link> all = CardGraph.of(cards, links);
        Map<String, ProcessSet> having = new HashMap<>();
        links.forEach(link -> having.merge(link.from(), link.processes(), ProcessSet::or));
        // Only a link that its file has in every process can be a step of a way that implies another.
        List<Link> firm = links.stream()
                .filter(link ->
                        link.kind() == Link.Kind.NEEDED && Objects.equals(link.processes(), having.get(link.from())))
                .toList();
        Graph<String, Link> needs = CardGraph.of(cards, firm);
        Set<Link> implied = implied(acyclic(cards, firm));
        Map<String, Set<String>> loaded = new HashMap<>();
        for (Link opening : links) {
            if (opening.kind() == Link.Kind.PLUGIN) {
                Set<String> hostHas = loaded.computeIfAbsent(
                        opening.from(), host -> Reach.from(needs, host).steps().keySet());
                for (Link link : needs.outgoingEdgesOf(opening.to())) {
                    if (hostHas.contains(link.to()) || all.containsEdge(link.to(), opening.from())) {
                        implied.add(link);
                    }
                }
            }
        }
        return links.stream()
                .filter(link -> !implied.contains(link) || wanted.test(link) || link.onChain() || link.remarkable())
                .toList();
    }

    /** Among packages, where a cycle is usual: its last link in this order goes too, unless {@code wanted}. */
    static List<Link> reduce(Collection<String> cards, List<Link> links, Predicate<Link> wanted) {
        Graph<String, Link> graph = acyclic(cards, links);
        TransitiveReduction.INSTANCE.reduce(graph);
        return links.stream()
                .filter(link -> graph.containsEdge(link) || wanted.test(link))
                .toList();
    }

    private static Set<Link> implied(Graph<String, Link> graph) {
        Set<Link> implied = new HashSet<>(graph.edgeSet());
        TransitiveReduction.INSTANCE.reduce(graph);
        implied.removeAll(graph.edgeSet());
        return implied;
    }

    private static Graph<String, Link> acyclic(Collection<String> cards, List<Link> links) {
        Graph<String, Link> graph = new DirectedAcyclicGraph<>(Link.class);
        cards.forEach(graph::addVertex);
        for (Link link : links) {
            try {
                graph.addEdge(link.from(), link.to(), link);
            } catch (GraphCycleProhibitedException closesACycle) {
                // It implies nothing, and nothing implies it.
            }
        }
        return CardGraph.of(cards, graph.edgeSet());
    }
}
