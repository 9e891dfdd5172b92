package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import ldscope.analysis.stack.PackageTree;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.diagram.layout.CardGraph;
import ldscope.packages.Project;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;

/** An atlas by package: the files of each box, and one arrow for each two boxes that have a link. */
public final class PackageGraph {
    private final Atlas atlas;

    /** By title, so that the same install gives the same picture wherever it lies. */
    private final Map<String, List<Card>> files = new TreeMap<>();

    private final Map<Project, String> boxes = new HashMap<>();
    private final Graph<String, Link> arrows;

    public PackageGraph(Atlas atlas) {
        this.atlas = atlas;
        for (Card card : atlas.cards()) {
            Atlas.Traits traits = atlas.traits(card.id());
            files.computeIfAbsent(traits.box(), box -> new ArrayList<>()).add(card);
            boxes.putIfAbsent(traits.project(), traits.box());
        }
        Map<List<String>, List<Link>> bundles = new LinkedHashMap<>();
        for (Link link : atlas.graph().edgeSet()) {
            List<String> ends = List.of(boxOf(link.from()), boxOf(link.to()));
            if (!ends.get(0).equals(ends.get(1)) && !goesWithoutSaying(link)) {
                bundles.computeIfAbsent(ends, unused -> new ArrayList<>()).add(link);
            }
        }
        files.forEach((box, its) -> {
            for (String user : boxes(tree(box).requirers(project(box)).stream())) {
                Link link = Link.plain(files(user).get(0).id(), its.get(0).id()).as(Link.Kind.REQUIRED);
                bundles.putIfAbsent(List.of(user, box), List.of(link));
            }
        });
        arrows = CardGraph.of(
                files.keySet(),
                bundles.entrySet().stream()
                        .map(bundle -> Link.bundling(
                                bundle.getKey().get(0), bundle.getKey().get(1), bundle.getValue()))
                        .toList());
    }

    /** That every program gets a preload, and that a GPU toolkit opens its driver. */
    private boolean goesWithoutSaying(Link link) {
        return atlas.card(link.to()).form() == Card.Form.SETTING
                || (link.kind() == Link.Kind.INFERRED
                        && link.status() == Status.OPTIONAL_GPU
                        && atlas.traits(link.from()).project().role() == Project.Role.GPU);
    }

    Map<String, List<Card>> files() {
        return files;
    }

    List<Card> files(String box) {
        return files.getOrDefault(box, List.of());
    }

    Graph<String, Link> arrows() {
        return arrows;
    }

    String boxOf(String file) {
        return atlas.traits(file).box();
    }

    Project project(String box) {
        return atlas.traits(files(box).get(0).id()).project();
    }

    PackageTree tree(String box) {
        return atlas.traits(files(box).get(0).id()).tree();
    }

    boolean has(String box) {
        return files.containsKey(box);
    }

    long size(String box) {
        return tree(box).size(project(box));
    }

    long weight(String box) {
        return tree(box).weight(project(box));
    }

    /** The worst fault in it, or that stops it. */
    Alarm concern(String box) {
        return FoldedCards.worst(files(box), Card::concern);
    }

    boolean isRuntime(String box) {
        return tree(box).isRuntime(project(box));
    }

    /** Whether it stands for names that no file has. */
    boolean isMissing(String box) {
        return files(box).get(0).form() == Card.Form.MISSING;
    }

    boolean isSubject(String box) {
        return tree(box).subjects().contains(project(box));
    }

    /** The boxes on the way to it, the nearest first. */
    List<String> above(String box) {
        List<String> way = new ArrayList<>(boxes(tree(box).wayTo(project(box)).stream()));
        way.remove(box);
        Collections.reverse(way);
        return way;
    }

    /** The boxes that alone bring it, the nearest first. */
    List<String> bringers(String box) {
        PackageTree tree = tree(box);
        return boxes(
                Stream.iterate(tree.bringer(project(box)), Optional::isPresent, above -> above.flatMap(tree::bringer))
                        .flatMap(Optional::stream));
    }

    List<String> boxes(Stream<Project> projects) {
        return projects.flatMap(project -> Stream.ofNullable(boxes.get(project)))
                .toList();
    }

    /** The boxes that ask for a name in vain, those that a fault stops first. */
    List<String> askers(String missing) {
        return Graphs.predecessorListOf(arrows, missing).stream()
                .sorted(Comparator.comparing(this::concern)
                        .reversed()
                        .thenComparingInt(box -> above(box).size()))
                .toList();
    }
}
