package ldscope.diagram.layout;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import ldscope.diagram.Flow;
import ldscope.diagram.Layout;
import ldscope.diagram.Link;
import ldscope.diagram.Placement;
import ldscope.diagram.Sketch;
import ldscope.diagram.Slot;
import ldscope.diagram.Status;
import ldscope.drawing.Box;

/**
 * Places a sketch, frames and all, in the direction and the number of layers that suit the room. Packages are placed
 * closed and then opened, so that their neighbours keep their places.
 */
public final class Arrangement {
    /** ELK routes every link through every layer that it crosses, which takes minutes on a whole system. */
    private static final int ELK_MAX_LINKS = 500;

    private static final double DOWNWARD_GAP = 35;
    private static final double MARGIN = 2 * 14;
    /** Past this, a larger picture reads no better, and the plainest wins. */
    private static final double AMPLE = 1.15;

    private static final double WORTH_A_CHANGE = 0.04;
    private static final double AREA_OF_A_LANE = 40_000;
    private static final double COST_OF_A_LANE = 0.02;
    private static final int MOST_TRIED = 3;

    /** The sideways runs of all lines together may be this many times the breadth of the room. */
    private static final double MOST_SIDEWAYS = 3.8;

    /**
     * Where things lie.
     *
     * @param scale at which the picture, with its packages closed, fills the room
     */
    public record Placed(Placement placement, double scale) {}

    private record Candidate(Flow flow, List<Slot> turned, Layering layering, double scale) {}

    private record Tried(Placement placement, Flow flow, double scale, double merit) {
        Tried unlessBeatenBy(Tried other) {
            return other.merit > merit + WORTH_A_CHANGE ? other : this;
        }
    }

    private final List<Sketch> sketches;
    private final Nesting nesting;
    private final Box room;
    private final Flow preferred;
    private final List<Candidate> candidates = new ArrayList<>();

    /**
     * Several sketches share one placement.
     *
     * @param preferred the direction that wins where both will do
     */
    public Arrangement(List<Sketch> sketches, Box room, Flow preferred) {
        this.preferred = preferred;
        double width = Math.max(200, room.width() - MARGIN);
        this.sketches = sketches;
        this.nesting = new Nesting(sketches, width - 30, true);
        this.room = new Box(0, 0, width, Math.max(150, room.height() - MARGIN - (nesting.hasRest() ? 42 : 0)));
    }

    /** From left to right, however large that comes out. */
    public static Placement rightwards(List<Slot> slots, List<Link> links) {
        return Math.max(slots.size(), links.size()) > ELK_MAX_LINKS
                ? ColumnLayout.place(slots, links)
                : ElkLayout.place(
                        slots,
                        links.stream().map(ElkLayout.Wire::of).toList(),
                        Layering.of(slots, links, Layering.GAP).apply(Double.MAX_VALUE),
                        Layering.GAP,
                        false);
    }

    /** Quickly, and a little too hopefully, the scale that {@link #place} will give. */
    public double estimate() {
        if (isLarge()) {
            return 0;
        }
        Candidate best = candidates().get(0);
        // A tangle needs room to be followed, as labels need room to be read.
        return Math.min(
                best.scale(),
                Math.sqrt(room.width()
                        * room.height()
                        / AREA_OF_A_LANE
                        / Math.max(1, best.layering().lanes())));
    }

    public Placed place(Layout layout) {
        if (layout != Layout.LAYERED || isLarge()) {
            Map<String, Interior> open = nesting.interiors(Flow.RIGHT, true);
            Placement outer = layout.place(
                    nesting.outer().stream().map(id -> nesting.size(id, open)).toList(), nesting.betweenOuter());
            return new Placed(
                    nesting.filled(
                            nesting.hasFrames() ? new Placement(outer.boxes(), Map.of(), outer.flow()) : outer, open),
                    0);
        }
        Tried best = tried(candidates().get(0));
        for (Candidate candidate :
                candidates().stream().limit(MOST_TRIED).skip(1).toList()) {
            if (merit(candidate.flow(), candidate.scale())
                    > best.merit() + (best.scale() >= 1 ? AMPLE - 1 : WORTH_A_CHANGE)) {
                best = best.unlessBeatenBy(tried(candidate));
            }
        }
        return new Placed(nesting.opened(best.placement(), best.flow()), best.scale());
    }

    /** With straight links if they fit, and else with the boxes packed closely. */
    private Tried tried(Candidate candidate) {
        Tried straight = tried(candidate, false);
        return straight.scale() >= 1 ? straight : straight.unlessBeatenBy(tried(candidate, true));
    }

    private Tried tried(Candidate candidate, boolean compact) {
        Placement placement = ElkLayout.place(
                candidate.turned(), nesting.wires(candidate.flow()), candidate.layering(), gap(candidate), compact);
        // Lines that snake across the picture are as hard to follow as small labels are to read.
        double sideways = placement.routes().values().stream()
                .flatMap(route -> IntStream.range(1, route.size()).mapToObj(i -> route.subList(i - 1, i + 1)))
                .distinct()
                .mapToDouble(piece -> Math.abs(piece.get(0).y() - piece.get(1).y()))
                .sum();
        double scale = Math.min(
                scale(candidate.flow(), ElkLayout.extent(placement, candidate.turned())),
                Math.sqrt(MOST_SIDEWAYS * Math.sqrt(room.width() * room.height()) / (1 + sideways)));
        return new Tried(placement, candidate.flow(), scale, merit(candidate.flow(), scale));
    }

    /** Frames in rows, users first, for more files than layers could hold. Links pass behind the cards. */
    public Placement shelved() {
        Nesting loose = new Nesting(sketches, Double.MAX_VALUE, false);
        Map<String, Interior> open = loose.interiors(Flow.RIGHT, true);
        Map<String, Integer> layers = CardGraph.layers(CardGraph.of(loose.outer(), loose.betweenOuter()));
        List<Slot> all = loose.outer().stream()
                .map(id -> loose.size(id, open))
                .sorted(Comparator.comparingInt((Slot slot) -> -(int) (3 * Math.log(slot.height())))
                        .thenComparing(slot -> layers.getOrDefault(slot.id(), 0)))
                .toList();
        Shelves shelves = new Shelves(Shelves.widthFor(all, 26, 1.25 * room.width() / room.height()), 26);
        all.forEach(shelves::add);
        return loose.filled(new Placement(shelves.boxes(), Map.of(), Flow.FREE), open);
    }

    private boolean isLarge() {
        return nesting.bulk() > ELK_MAX_LINKS;
    }

    /** The most promising first. */
    private List<Candidate> candidates() {
        if (!candidates.isEmpty()) {
            return candidates;
        }
        for (Flow flow : List.of(Flow.DOWN, Flow.RIGHT)) {
            List<Slot> turned = nesting.outer().stream()
                    .map(id -> Nesting.turned(nesting.size(id, nesting.interiors(flow, false)), flow))
                    .toList();
            DoubleFunction<Layering> layerings = Layering.of(turned, nesting.betweenOuter(), leastGap(flow));
            for (double share : List.of(Double.MAX_VALUE, 1.6, 1.25, 1.0, 0.87, 0.75, 0.62)) {
                Layering layering = layerings.apply(share * flow.turn(room).height());
                if (candidates.stream()
                        .noneMatch(known -> known.flow() == flow
                                && known.layering().layers().equals(layering.layers()))) {
                    candidates.add(new Candidate(flow, turned, layering, scale(flow, layering.size())));
                }
            }
        }
        candidates.sort(Comparator.comparingDouble(candidate ->
                candidate.layering().lanes() * COST_OF_A_LANE - merit(candidate.flow(), candidate.scale())));
        return candidates;
    }

    private double merit(Flow flow, double scale) {
        return Math.min(scale, AMPLE) + (scale >= 1 ? (flow == preferred ? 0.4 : 0.2) : 0);
    }

    private double scale(Flow flow, Box turned) {
        Box size = flow.turn(turned);
        return Math.min(room.width() / Math.max(1, size.width()), room.height() / Math.max(1, size.height()));
    }

    /** Broken arrows are thick, and each has a badge. */
    private double leastGap(Flow flow) {
        return flow == Flow.DOWN && nesting.betweenOuter().stream().noneMatch(link -> link.status() == Status.NOT_FOUND)
                ? DOWNWARD_GAP
                : Layering.GAP;
    }

    /** Room to spare goes into the gaps, where the lines are then easier to tell apart. */
    private double gap(Candidate candidate) {
        double least = leastGap(candidate.flow());
        double spare = candidate.flow().turn(room).width() / Math.max(1, Math.min(candidate.scale(), AMPLE))
                - candidate.layering().size().width()
                - 8;
        return least
                + Math.max(0, Math.min(spare / Math.max(1, candidate.layering().count() - 1) - 6, least));
    }
}
