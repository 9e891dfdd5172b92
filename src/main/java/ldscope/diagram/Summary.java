package ldscope.diagram;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import ldscope.diagram.Atlas.Trouble;
import ldscope.diagram.Choice.Kin;

/** Chooses the opening picture: every problem, and then as much else as can be read without zooming. */
final class Summary {
    private static final int MAX_CARDS = 40;
    private static final int MAX_CARDS_IN_LAYER = 13;
    private static final double MAX_WIDTH = 1080;
    private static final int MAX_TRIES = 60;

    private static final Kin FURTHER_PROBLEMS = new Kin("further problems", 2);
    private static final Kin CHANGED = new Kin("changed", 5);
    private static final Kin GPU = new Kin("gpu", 10);

    private final Atlas atlas;
    private Choice choice;

    private Summary(Atlas atlas) {
        this.atlas = atlas;
        this.choice = new Choice(atlas);
    }

    static Choice of(Atlas atlas) {
        Summary summary = new Summary(atlas);
        summary.addProblems();
        summary.addChanges();
        // Beside an error, whatever else is drawn only competes with its cause.
        if (atlas.cards().stream().noneMatch(card -> card.alarm() == Alarm.ERROR)) {
            summary.addOptionalGpu();
            summary.addMostUsed();
        }
        summary.addPrograms(List.copyOf(summary.choice.nodes()));
        summary.addRestOfSmallGraph();
        return summary.choice;
    }

    static Choice ofProblems(Atlas atlas) {
        Summary summary = new Summary(atlas);
        summary.addProblems();
        return summary.choice.nodes().isEmpty() ? of(atlas) : summary.choice;
    }

    /** The worst is always drawn in full. Those that find no room are folded together, never left out. */
    private void addProblems() {
        List<Trouble> troubles = atlas.troubles();
        for (int i = 0; i < troubles.size(); i++) {
            Trouble trouble = troubles.get(i);
            Kin kin = new Kin("problem " + i, 5);
            UnaryOperator<Choice> inFull =
                    more -> more.addAlone(trouble.chain()).add(trouble.others(), kin);
            if (i == 0) {
                choice = inFull.apply(choice);
            } else if (i < MAX_TRIES) {
                tryAdding(inFull);
            }
        }
        choice.add(
                atlas.cards().stream()
                        .filter(card -> card.alarm() != Alarm.NONE)
                        .map(Card::id)
                        .toList(),
                FURTHER_PROBLEMS);
        troubles.forEach(trouble -> choice.add(trouble.others(), FURTHER_PROBLEMS));
    }

    /** Where a change starts: a link that differs, from a file that was there before and still is. */
    private void addChanges() {
        for (Link link : atlas.graph().edgeSet()) {
            Delta source = atlas.card(link.from()).delta();
            if (link.delta() != Delta.SAME && source != Delta.ADDED && source != Delta.REMOVED) {
                choice.add(List.of(link.from(), link.to()), CHANGED);
            }
        }
    }

    private void addOptionalGpu() {
        List<Link> links = atlas.graph().edgeSet().stream()
                .filter(link -> link.status() == Status.OPTIONAL_GPU)
                .sorted(comparing(Link::kind)
                        .thenComparing(
                                link -> atlas.traits(link.from()).framework().isEmpty()))
                .limit(MAX_TRIES)
                .toList();
        for (Link link : links) {
            List<String> way = atlas.wayTo(
                    link.from(),
                    node -> atlas.traits(node).framework().isEmpty() && (choice.has(node) || atlas.isProgram(node)));
            tryAdding(more -> more.add(way, GPU).add(List.of(link.to()), GPU));
        }
    }

    private void addMostUsed() {
        List<String> libraries = atlas.cards().stream()
                .filter(card -> card.form() == Card.Form.LIBRARY)
                .map(Card::id)
                .filter(node -> atlas.traits(node).examined() && !atlas.isHub(node))
                .sorted(comparing((String node) -> !atlas.traits(node).notable())
                        .thenComparingInt(node -> -atlas.users(node).size()))
                .limit(MAX_TRIES / 3)
                .toList();
        for (String library : libraries) {
            tryAdding(more -> withPrograms(more.add(List.of(library), Kin.ALONE), library));
        }
    }

    private void addPrograms(List<String> libraries) {
        libraries.stream().limit(MAX_TRIES).forEach(library -> tryAdding(more -> withPrograms(more, library)));
    }

    private Choice withPrograms(Choice more, String library) {
        return more.add(atlas.users(library).stream().filter(atlas::isProgram).toList(), Kin.SAME_NEEDS);
    }

    /** One program, or a small install, is shown as far as there is room, nearest to what was asked about first. */
    private void addRestOfSmallGraph() {
        List<String> asked = atlas.cards().stream()
                .map(Card::id)
                .filter(node -> atlas.traits(node).examined())
                .toList();
        if (asked.size() <= MAX_CARDS / 2 || choice.nodes().isEmpty()) {
            Wiring.distances(atlas.graph(), asked, Integer.MAX_VALUE).keySet().stream()
                    .filter(node -> !atlas.isHub(node) || asked.equals(List.of(node)))
                    .limit(MAX_TRIES)
                    .forEach(node -> {
                        if (atlas.traits(node).examined()
                                || atlas.users(node).stream().anyMatch(choice::has)) {
                            tryAdding(more -> more.add(List.of(node), new Kin("rest", MAX_CARDS)));
                        }
                    });
        }
    }

    private void tryAdding(UnaryOperator<Choice> addition) {
        Layout.stopIfCancelled();
        Choice more = addition.apply(choice.copy());
        if (fits(more)) {
            choice = more;
        }
    }

    private boolean fits(Choice candidate) {
        Folding folding = new Folding(
                atlas, candidate, Thinning.thin(candidate.nodes(), candidate.links(), link -> false), Set.of());
        if (folding.cards().size() > MAX_CARDS) {
            return false;
        }
        List<String> ids = folding.cards().stream().map(Card::id).toList();
        Map<String, Integer> layerOf = Wiring.layers(Wiring.of(ids, folding.links()));
        Collection<List<Slot>> layers = folding.cards().stream()
                .map(Slot::of)
                .collect(groupingBy(slot -> layerOf.getOrDefault(slot.id(), 0)))
                .values();
        double width = layers.stream()
                .mapToDouble(
                        layer -> layer.stream().mapToDouble(Slot::width).max().orElse(0) + ElkLayout.LAYER_GAP)
                .sum();
        return width <= MAX_WIDTH && layers.stream().allMatch(layer -> layer.size() <= MAX_CARDS_IN_LAYER);
    }
}
