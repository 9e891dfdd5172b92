package ldscope.desktop.state;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.compare.Difference;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Pictures;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.graph.Edge;
import ldscope.packages.Project;

/** What the inspector is about, and every view lights. */
public sealed interface Selection {
    record Nothing() implements Selection {}

    record OfNode(String id) implements Selection {}

    /** The anchor is the member to follow when the card is unfolded. */
    record OfFold(Card card, String anchor) implements Selection {}

    /** The edges from any of these nodes to any of those. */
    record OfEdges(List<String> from, List<String> to) implements Selection {}

    record OfFinding(Finding finding) implements Selection {}

    record OfPackage(Project project) implements Selection {}

    /** With the nodes that show it, by the ids that both sides share. */
    record OfDifference(Difference difference, Scope.Nodes nodes) implements Selection {}

    static Selection of(Edge edge) {
        return new OfEdges(List.of(edge.from().id()), List.of(edge.to().id()));
    }

    /** What the card or link with this id stands for; for a node that is folded away, its card. */
    static Selection picked(String id, Sketch sketch) {
        return sketch.link(id)
                .map(link -> link.kind() == Link.Kind.REQUIRED
                        ? picked(link.to(), sketch)
                        : new OfEdges(
                                ends(link.from(), link, Link::from, sketch), ends(link.to(), link, Link::to, sketch)))
                .or(() -> sketch.cardOf(id).map(card -> of(card, id)))
                .orElse(new Nothing());
    }

    private static Selection of(Card card, String member) {
        if (card.project().isPresent()) {
            return new OfPackage(card.project().get());
        }
        return card.folded()
                ? new OfFold(
                        card,
                        card.members().contains(member)
                                ? member
                                : card.members().get(0))
                : new OfNode(card.id());
    }

    /** An arrow of a map may start in a package that it passes through. */
    private static List<String> ends(String card, Link link, Function<Link, String> end, Sketch sketch) {
        List<String> members = sketch.cardOf(card).orElseThrow().members();

        return link.parts().isEmpty()
                ? members
                : Stream.concat(
                                link.parts().stream()
                                        .map(end)
                                        .filter(members::contains)
                                        .findFirst()
                                        .or(() -> members.stream().findFirst())
                                        .stream(),
                                link.parts().stream().map(end))
                        .distinct()
                        .toList();
    }

    /** The node that stays put when the picture changes, or nothing. */
    default String anchor() {
        if (this instanceof OfNode node) {
            return node.id();
        }
        return this instanceof OfEdges edges ? edges.from().get(0) : "";
    }

    /** The ids of the cards and links that show it. */
    default List<String> figuresIn(Sketch sketch) {
        if (this instanceof OfEdges edges) {
            List<String> from = boxesOf(edges.from().get(0), sketch);
            List<String> to = boxesOf(edges.to().get(0), sketch);
            return List.of(from.stream()
                    .flatMap(one -> to.stream().map(other -> Link.id(one, other)))
                    .filter(id -> sketch.link(id).isPresent())
                    .findFirst()
                    .orElse(Link.id(from.get(0), to.get(0))));
        } else if (this instanceof OfDifference selected) {
            return selected.nodes().subjects().stream()
                    .flatMap(node -> sketch.cardOf(node).stream())
                    .map(Card::id)
                    .distinct()
                    .toList();
        } else if (this instanceof OfPackage selected) {
            return sketch.boxes()
                    .filter(card -> card.project().equals(Optional.of(selected.project())))
                    .map(Card::id)
                    .toList();
        } else if (this instanceof OfFold fold
                && sketch.cardOf(fold.card().id()).isPresent()) {
            return List.of(fold.card().id());
        } else if (this instanceof OfFinding finding) {
            List<String> culprits = Pictures.culprits(finding.finding()).stream()
                    .map(node -> cardOf(node, sketch))
                    .toList();
            // The map has a way of its own, from the subject, and a second one would only puzzle.
            List<String> way = wayTo(culprits, sketch);
            Stream<String> chain = way.isEmpty()
                    ? finding.finding().chain().stream().flatMap(edge -> of(edge).figuresIn(sketch).stream())
                    : way.stream();
            return Stream.concat(culprits.stream(), chain).distinct().toList();
        }
        return sketch.cardOf(anchor()).map(Card::id).stream().toList();
    }

    /** The links that are drawn as leading to these cards. */
    private static List<String> wayTo(List<String> cards, Sketch sketch) {
        List<Link> ways = sketch.links().stream().filter(Link::onChain).toList();
        Set<String> reached = new HashSet<>(cards);
        ways.forEach(step ->
                ways.stream().filter(link -> reached.contains(link.to())).forEach(link -> reached.add(link.from())));
        return ways.stream()
                .filter(link -> reached.contains(link.to()))
                .map(Link::id)
                .toList();
    }

    private static String cardOf(String node, Sketch sketch) {
        return sketch.cardOf(node).map(Card::id).orElse(node);
    }

    /** Its card, and the frame around that. */
    private static List<String> boxesOf(String node, Sketch sketch) {
        return sketch.cardOf(node).map(card -> List.of(card.id(), card.frame())).orElse(List.of(node));
    }
}
