package ldscope.diagram.layout;

import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.drawing.Box;
import ldscope.drawing.Point;
import org.jspecify.annotations.Nullable;

/** The shortest way between two boxes that keeps clear of others: an A* search over their corners. */
public final class Detour {
    /** Less than half the gap that a layout leaves between boxes. */
    private static final double CLEARANCE = 7;

    /** Only boxes this near to the straight way are gone round. */
    private static final double NEAR = 220;

    private record Step(
            Point at, double length, double hope, @Nullable Step before) {}

    private Detour() {}

    /** From the rim of one to that of the other; straight if it is walled in. */
    public static List<Point> between(Box source, Box target, List<Box> others) {
        if (source.overlaps(target)) {
            return List.of(source.centre(), target.centre());
        }
        Box area = source.union(target).grown(NEAR);
        List<Box> near = others.stream().filter(area::overlaps).toList();
        List<Rectangle2D> walls = near.stream()
                .map(box -> Occupancy.rectangle(box.grown(CLEARANCE - 3)))
                .toList();
        Point goal = target.centre();
        Set<Point> unreached = new LinkedHashSet<>(List.of(goal));
        near.stream()
                .map(box -> box.grown(CLEARANCE))
                .flatMap(box -> Stream.of(
                        new Point(box.x(), box.y()),
                        new Point(box.right(), box.y()),
                        new Point(box.x(), box.bottom()),
                        new Point(box.right(), box.bottom())))
                .filter(corner -> !source.contains(corner) && !target.contains(corner))
                .forEach(unreached::add);
        Queue<Step> pending = new PriorityQueue<>(Comparator.comparingDouble(Step::hope));
        Step step = new Step(source.centre(), 0, 0, null);
        while (step != null && !step.at().equals(goal)) {
            Step last = step;
            for (Point corner : unreached) {
                double length = last.length() + last.at().distanceTo(corner);
                pending.add(new Step(corner, length, length + corner.distanceTo(goal), last));
            }
            do {
                step = pending.poll();
            } while (step != null
                    && !(unreached.contains(step.at()) && isClear(step, walls) && unreached.remove(step.at())));
        }
        List<Point> way = new ArrayList<>(
                step == null
                        ? List.of(goal, source.centre())
                        : Stream.iterate(step, Objects::nonNull, Step::before)
                                .map(Step::at)
                                .toList());
        Collections.reverse(way);
        Point start = rim(source, way.get(1));
        way.set(way.size() - 1, rim(target, way.get(way.size() - 2)));
        way.set(0, start);
        return way;
    }

    private static boolean isClear(Step step, List<Rectangle2D> walls) {
        Point from = Objects.requireNonNull(step.before()).at();
        return walls.stream()
                .noneMatch(wall -> wall.intersectsLine(
                        from.x(), from.y(), step.at().x(), step.at().y()));
    }

    private static Point rim(Box box, Point towards) {
        Point centre = box.centre();
        double across = 2 * Math.abs(towards.x() - centre.x()) / box.width();
        double down = 2 * Math.abs(towards.y() - centre.y()) / box.height();
        return centre.towards(towards, 1 / Math.max(1, Math.max(across, down)));
    }
}
