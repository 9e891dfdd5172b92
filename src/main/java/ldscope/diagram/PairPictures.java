package ldscope.diagram;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.graph.Node;

/**
 * The pictures of a comparison: two diagrams from one layout. Cards and links have the same id in both.
 *
 * @deprecated {@link Pictures#of(Comparison)} draws comparisons, and ldscope itself does not use this. It keeps working.
 */
@Deprecated
public final class PairPictures {
    /** Each side has half the room of a single picture. */
    private static final int ROOM = 12;

    private static final int LARGE_GRAPH = 12;
    private static final int MOST_LEADING = 10;
    private static final double HALF_A_WINDOW = 760;

    /** Two diagrams that cover the same area. */
    public record Pair(Diagram left, Diagram right) {}

    private final Comparison comparison;
    private final Pictures pictures;

    public PairPictures(Comparison comparison) {
        this.comparison = comparison;
        this.pictures = Pictures.of(comparison);
    }

    public Comparison comparison() {
        return comparison;
    }

    /** Whether it is best opened on the differences alone. */
    public boolean isLarge() {
        return pictures.atlas().cards().size() > LARGE_GRAPH;
    }

    /** The most consequential differences, as many as there is room for. */
    public List<Difference> leading() {
        List<Difference> leading = new ArrayList<>();
        for (Difference difference :
                comparison.differences().stream().limit(MOST_LEADING).toList()) {
            leading.add(difference);
            if (leading.size() > 1
                    && pictures.sketch(view(leading, false, Set.of())).cards().size() > ROOM) {
                leading.remove(leading.size() - 1);
            }
        }
        return leading;
    }

    /**
     * These differences, each with a way to it from a program.
     *
     * @param context whether what the opening view of either side shows is drawn around them
     * @param unfolded the ids of folded cards that were opened
     */
    public Pair pair(List<Difference> differences, boolean context, Set<String> unfolded) {
        return pair(view(differences, context, unfolded));
    }

    /** The leading differences stay in one picture if it is narrow, so that going from one to the next moves nothing. */
    public Pair showing(Optional<Difference> chosen, boolean context, Set<String> unfolded) {
        List<Difference> leading = leading();
        if (chosen.map(leading::contains).orElse(true)) {
            Pair together = pair(leading, context, unfolded);
            if (context
                    || leading.size() <= 1
                    || together.right().drawing().bounds().width() <= HALF_A_WINDOW) {
                return together;
            }
        }
        return pair(chosen.stream().toList(), context, unfolded);
    }

    /** A view that names nodes of the right side. */
    public Pair pair(View view) {
        DiagramPair pair = pictures.pair(view, Fitting.HALF_A_PAGE);
        return new Pair(pair.left(), pair.right());
    }

    /** The ids of the cards and links that show a difference. */
    public Set<String> figures(Difference difference, Pair pair) {
        Set<String> ids = new LinkedHashSet<>();
        for (Sketch sketch : List.of(pair.right().sketch(), pair.left().sketch())) {
            Function<Node, String> card =
                    node -> sketch.cardOf(pictures.ids().of(node)).map(Card::id).orElse("");
            ends(difference)
                    .flatMap(end -> end.nodes().stream())
                    .map(card)
                    .filter(id -> !id.isEmpty())
                    .forEach(ids::add);
            ends(difference)
                    .flatMap(end -> end.edges().stream())
                    .map(edge -> Link.id(card.apply(edge.from()), card.apply(edge.to())))
                    .filter(id -> sketch.link(id).isPresent())
                    .forEach(ids::add);
        }
        return ids;
    }

    public Optional<Node> leftNode(String id) {
        return pictures.ids().left(id);
    }

    public Optional<Node> rightNode(String id) {
        return comparison.right().graph().node(id);
    }

    /** Both sides under one title and legend. Stacked, the left is above the right, for a narrow page. */
    public Poster poster(Pair pair, boolean stacked) {
        return PairPoster.apart(comparison, new DiagramPair(pair.left(), pair.right()), stacked);
    }

    private View view(List<Difference> differences, boolean context, Set<String> unfolded) {
        Scope.Nodes nodes = pictures.shownOf(differences);
        Set<String> ways = new LinkedHashSet<>(nodes.chain());
        Set<String> others = new LinkedHashSet<>(nodes.others());

        if (context || (ways.isEmpty() && others.isEmpty())) {
            pictures.sketch(View.of(Scope.SUMMARY))
                    .cards()
                    .forEach(card -> (card.folded() ? others : ways).addAll(card.members()));
        }
        View view = View.of(new Scope.Nodes("", List.copyOf(ways), List.copyOf(others)));
        for (String card : unfolded) {
            view = view.unfolding(card, true);
        }
        return view;
    }

    private static Stream<Difference.End> ends(Difference difference) {
        return Stream.of(difference.right(), difference.left());
    }
}
