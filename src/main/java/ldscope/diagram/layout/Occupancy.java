package ldscope.diagram.layout;

import java.awt.geom.Rectangle2D;
import java.util.Set;
import java.util.TreeSet;
import ldscope.drawing.Box;
import org.jungrapht.visualization.spatial.rtree.QuadraticLeafSplitter;
import org.jungrapht.visualization.spatial.rtree.QuadraticSplitter;
import org.jungrapht.visualization.spatial.rtree.RTree;
import org.jungrapht.visualization.spatial.rtree.SplitterContext;

/** The parts of a picture that are taken, in an R-tree, so that placing or picking among thousands of things is not quadratic. */
public final class Occupancy {
    private final SplitterContext<Integer> splitter =
            SplitterContext.of(new QuadraticLeafSplitter<>(), new QuadraticSplitter<>());
    private RTree<Integer> taken = RTree.create();
    private int count;

    public void take(Box box) {
        taken = RTree.add(taken, splitter, count++, rectangle(box));
    }

    /** Takes the box if all of it is free. */
    public boolean claim(Box box) {
        boolean free = meeting(box).isEmpty();
        if (free) {
            take(box);
        }
        return free;
    }

    /** The boxes that meet this area, numbered in the order in which they were taken. */
    public Set<Integer> meeting(Box area) {
        Set<Integer> found = new TreeSet<>();
        taken.getRoot().ifPresent(root -> root.getVisibleElements(found, rectangle(area)));
        return found;
    }

    static Rectangle2D rectangle(Box box) {
        return new Rectangle2D.Double(box.x(), box.y(), box.width(), box.height());
    }
}
