package ldscope.diagram;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagram.selection.SketchPair;
import ldscope.drawing.Box;
import ldscope.drawing.Figure;

/** The two sides of a comparison, as diagrams that cover the same area. */
@Internal
public record DiagramPair(Diagram left, Diagram right) {
    /** A cut at which the sides show whether they are alike. */
    private static final int USUAL_BOXES = 11;

    private record Sized(SketchPair sketches, int boxes) {}

    /** Sides that are alike share a layout, so that a box has one place on both. Others are each laid out alone, in one direction if both fit so. */
    static DiagramPair fitted(View view, Box room, BiFunction<View, Integer, SketchPair> sketching) {
        if (sketching.apply(view, USUAL_BOXES).areAlike()) {
            Fitting.Fitted<SketchPair> shared =
                    Fitting.of(view, room, sketching, both -> List.of(both.right(), both.left()));
            if (shared.sketched().areAlike()) {
                return covering(shared.sketched(), shared.placement(), shared.placement());
            }
        }
        // One cut for both, so that a box which one side lacks is not merely out of its sight.
        BiFunction<View, Integer, Sized> sizing = (cut, boxes) -> new Sized(sketching.apply(cut, boxes), boxes);
        Fitting.Fitted<Sized> right =
                Fitting.of(view, room, sizing, sized -> List.of(sized.sketches().right()));
        int most = right.sketched().boxes();
        Fitting.Fitted<Sized> left = Fitting.of(
                view,
                room,
                right.placement().flow(),
                (cut, boxes) -> sizing.apply(cut, Math.min(boxes, most)),
                sized -> List.of(sized.sketches().left()));
        SketchPair both = left.sketched().sketches();
        Placement placed = left.sketched().boxes() == most
                ? right.placement()
                : Fitting.of(view, room, left.placement().flow(), (cut, boxes) -> both.right(), List::of)
                        .placement();
        Box from = left.placement().bounds();
        Box to = placed.bounds();
        return covering(
                both, left.placement().shifted(to.centre().x() - from.centre().x(), to.y() - from.y()), placed);
    }

    /** Each placement gets the area of both, as a box that no card has. */
    private static DiagramPair covering(SketchPair both, Placement left, Placement right) {
        Box area = Stream.of(new Diagram(both.left(), left), new Diagram(both.right(), right))
                .flatMap(diagram -> diagram.drawing().figures().stream())
                .map(Figure::bounds)
                .reduce(Box::union)
                .orElse(Box.EMPTY);
        BiFunction<Sketch, Placement, Diagram> diagram = (sketch, placement) -> {
            Map<String, Box> boxes = new HashMap<>(placement.boxes());
            boxes.put("", area);
            return new Diagram(sketch, new Placement(boxes, placement.routes(), placement.flow()));
        };
        return new DiagramPair(diagram.apply(both.left(), left), diagram.apply(both.right(), right));
    }
}
