package ldscope.diagram;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import ldscope.diagram.layout.Arrangement;
import ldscope.diagram.selection.SketchBuilder;
import ldscope.drawing.Box;

/** Cuts a view shorter until its labels can have their full size in the room that there is. */
final class Fitting {
    /** What a picture in a file is laid out for: a tracker shows it about this wide. */
    static final Box PAGE = new Box(0, 0, 1000, 760);

    static final Box HALF_A_PAGE = new Box(0, 0, 490, 700);

    /** The cuts that are tried, by their number of boxes. */
    private static final List<Integer> BOXES = List.of(SketchBuilder.MOST_BOXES, 24, 21, 19, 17, 15, 13, 11, 9, 7, 4);

    /** A cut that does not fit either must be this much more legible than a fuller one. */
    private static final double WORTH_FEWER_BOXES = 1.1;

    /** The sketches of the cut that was settled on, and the placement that they share. */
    record Fitted<T>(T sketched, Placement placement) {}

    private Fitting() {}

    /** Downwards, which is how people draw a stack, if that will do. */
    static <T> Fitted<T> of(
            View view, Box room, BiFunction<View, Integer, T> sketching, Function<T, List<Sketch>> sketches) {
        return of(view, room, Flow.DOWN, sketching, sketches);
    }

    /** The cut with the most boxes that fits, or else the one that comes nearest. It is chosen with every box closed, so that opening one drops no other. */
    static <T> Fitted<T> of(
            View view,
            Box room,
            Flow preferred,
            BiFunction<View, Integer, T> sketching,
            Function<T, List<Sketch>> sketches) {
        Function<T, Arrangement> arranging = sketched -> new Arrangement(sketches.apply(sketched), room, preferred);
        if (view.showsAll() || view.layout() != Layout.LAYERED) {
            T all = sketching.apply(view, SketchBuilder.MOST_BOXES);
            boolean framed =
                    view.showsAll() && !sketches.apply(all).get(0).frames().isEmpty();
            return new Fitted<>(
                    all,
                    framed
                            ? arranging.apply(all).shelved()
                            : arranging.apply(all).place(view.layout()).placement());
        }
        Fitted<T> best = null;
        int bestBoxes = 0;
        double bestScale = 0;
        List<Sketch> last = List.of();
        for (int i = 0; i < BOXES.size() && bestScale < 1; i++) {
            Layout.stopIfCancelled();
            T sketched = sketching.apply(view.closed(), BOXES.get(i));
            if (last.equals(sketches.apply(sketched))) {
                continue;
            }
            last = sketches.apply(sketched);
            // Placing is slow, so a cut that has no hope is only estimated, and the estimate is hopeful.
            Arrangement arrangement = arranging.apply(sketched);
            Arrangement.Placed placed = arrangement.estimate() >= 1 ? arrangement.place(view.layout()) : null;
            double scale = placed == null ? 0.9 * arrangement.estimate() : placed.scale();
            if (scale >= 1 || scale > WORTH_FEWER_BOXES * bestScale || bestBoxes == 0) {
                best = placed == null ? null : new Fitted<>(sketched, placed.placement());
                bestBoxes = BOXES.get(i);
                bestScale = scale;
            }
        }
        if (best != null && view.unfolded().isEmpty()) {
            return best;
        }
        T sketched = sketching.apply(view, bestBoxes);
        return new Fitted<>(
                sketched, arranging.apply(sketched).place(view.layout()).placement());
    }
}
