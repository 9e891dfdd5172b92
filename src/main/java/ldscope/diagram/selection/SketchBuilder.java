package ldscope.diagram.selection;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import ldscope.diagram.Atlas;
import ldscope.diagram.Layout;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.Status;
import ldscope.diagram.View;

/** From an atlas and a view to a sketch. It filters, and leaves the rest to {@link PackageMap} or {@link FileSketch}. */
public final class SketchBuilder {
    /** No view opens with more boxes than this, however much room there is. */
    public static final int MOST_BOXES = 28;

    /** With more files than this, "everything" is sorted into its packages. */
    private static final int MOST_UNFRAMED = 40;

    private SketchBuilder() {}

    /** Cut to about so many boxes. The atlas is that of the view's program, if it names one. */
    public static Sketch sketch(Atlas whole, View view, int boxes) {

        if (isMap(view)) {
            return maps(List.of(whole), view, boxes, Set.of()).get(0);
        }
        Atlas atlas = narrowed(whole, view);
        Sketch sketch = new FileSketch(atlas, view, boxes).sketch(whole);
        return view.showsAll()
                        && view.layout() == Layout.LAYERED
                        && sketch.cards().size() > MOST_UNFRAMED
                ? PackageMap.framed(atlas, sketch)
                : sketch;
    }

    /** A map of each side, all by one cut, in which the {@code forced} boxes are shown too. */
    static List<Sketch> maps(List<Atlas> wholes, View view, int boxes, Set<String> forced) {
        List<Atlas> sides = wholes.stream().map(whole -> narrowed(whole, view)).toList();
        MapPlan plan = MapPlan.of(sides, view, boxes, forced);
        return IntStream.range(0, sides.size())
                .mapToObj(i -> PackageMap.sketch(
                        sides.get(i),
                        plan,
                        view.unfolded(),
                        wholes.get(i).tinted(sides.get(i).prefixes())))
                .toList();
    }

    static boolean isMap(View view) {
        return view.isMap() && !view.showsAll();
    }

    private static Atlas narrowed(Atlas whole, View view) {
        Atlas narrowed = whole.narrowed(view.filter());
        boolean everyMark = (view.showsAll() && narrowed.cards().size() <= MOST_UNFRAMED)
                || view.filter().marks().contains(Status.DUPLICATED);
        List<String> subjects = view.scope() instanceof Scope.Nodes nodes ? nodes.subjects() : view.anchors();
        Atlas atlas = everyMark ? narrowed : narrowed.withQuietCopies(subjects);
        return view.scope() instanceof Scope.OfPackage asked ? Answers.to(asked, atlas) : atlas;
    }
}
