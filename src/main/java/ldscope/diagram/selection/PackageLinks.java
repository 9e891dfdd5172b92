package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.drawing.Legible;
import org.jgrapht.Graph;
import org.jgrapht.graph.MaskSubgraph;

/** The arrows of a map: one for each two boxes, passing through the packages that have none. */
final class PackageLinks {
    private static final int PARTS_IN_HINT = 4;

    private final Atlas atlas;
    private final PackageGraph graph;
    private final MapPlan plan;
    private final Map<String, String> boxOf;
    private final List<Link> ways;
    private final Map<String, Link> direct = new LinkedHashMap<>();

    /** Those that pass through hidden packages, each with the number of them. */
    private final Map<Link, Integer> indirect = new LinkedHashMap<>();

    /** {@code boxOf} has the card or frame of each file whose package has a box. */
    PackageLinks(Atlas atlas, MapPlan plan, Map<String, String> boxOf) {
        this.atlas = atlas;
        this.graph = atlas.packages();
        this.plan = plan;
        this.boxOf = boxOf;
        List<String> files = plan.files().stream().filter(atlas::has).toList();
        ways = ImpliedLinks.thin(
                files,
                files.stream()
                        .flatMap(file -> atlas.graph().outgoingEdgesOf(file).stream())
                        .filter(link -> plan.files().contains(link.to())
                                && (!atlas.traits(link.to()).runtime() || link.onChain() || link.remarkable())
                                && atlas.card(link.to()).form() != Card.Form.SETTING)
                        .map(link -> atlas.card(link.from()).form() == Card.Form.SETTING ? link.withChain(true) : link)
                        .toList(),
                link -> false);
        plan.boxes().stream().filter(graph::has).sorted().forEach(this::addFrom);
    }

    private void addFrom(String box) {
        // Through a package with no box, only needs are followed, and a plugin only if that is why its package is here.
        Graph<String, Link> onward = new MaskSubgraph<>(
                graph.arrows(),
                other -> false,
                arrow -> plan.boxes().contains(arrow.from())
                        ? !arrow.from().equals(box)
                        : arrow.kind() != Link.Kind.NEEDED
                                && !isBroken(arrow)
                                && graph.above(arrow.to()).indexOf(arrow.from()) != 0);
        Reach reach = Reach.from(onward, box);
        Set<String> reached = new HashSet<>();
        reach.steps().forEach((passed, steps) -> {
            for (Link arrow : onward.outgoingEdgesOf(passed)) {
                if (!plan.boxes().contains(arrow.to())
                        || arrow.to().equals(box)
                        || reach.in(passed).and(arrow.processes()).isEmpty()) {
                    continue;
                }
                if (steps == 0) {
                    reached.add(arrow.to());
                    split(box, arrow).forEach(link -> direct.put(link.id(), link));
                } else if (reached.add(arrow.to())) {
                    List<String> back = reach.wayBack(passed::equals).orElseThrow();
                    String via = Link.VIA
                            + Legible.shortened(
                                    graph.project(back.get(back.size() - 2)).title(), 18);
                    split(box, arrow).forEach(link -> indirect.put(link.with(link.processes(), via), steps));
                }
            }
        });
    }

    /** A broken arrow ends at the very file, if that is drawn, and any other at its box. */
    private List<Link> split(String box, Link arrow) {
        String from = boxOf.getOrDefault(graph.files(box).get(0).id(), box);
        Map<String, List<Link>> byEnd = arrow.parts().stream()
                .filter(part -> !isBroken(part) || !ways.contains(part))
                .collect(Collectors.groupingBy(
                        part -> isBroken(part) && plan.files().contains(part.to())
                                ? part.to()
                                : boxOf.getOrDefault(part.to(), arrow.to()),
                        TreeMap::new,
                        Collectors.toList()));
        return byEnd.entrySet().stream()
                .map(end -> Link.bundling(from, end.getKey(), end.getValue()).withHint(hint(end.getValue())))
                .toList();
    }

    private List<String> hint(List<Link> parts) {
        List<String> hint = new ArrayList<>(parts.stream()
                .sorted(Comparator.comparing(Link::status).reversed())
                .limit(PARTS_IN_HINT)
                .map(part -> part.kind() == Link.Kind.REQUIRED
                        ? "Its package manager installs "
                                + atlas.traits(part.to()).project().title() + " for "
                                + atlas.traits(part.from()).project().title()
                        : atlas.card(part.from()).label() + " → "
                                + atlas.card(part.to()).label())
                .toList());
        if (parts.size() > hint.size()) {
            hint.add("and " + (parts.size() - hint.size()) + " more");
        }
        return hint;
    }

    private boolean isBroken(Link link) {
        if (link.status() == Status.NOT_FOUND || link.status() == Status.RESOLVED) {
            return link.status() == Status.NOT_FOUND;
        }
        return link.parts().isEmpty()
                ? atlas.card(link.to()).alarm() != Alarm.NONE
                : link.parts().stream().anyMatch(this::isBroken);
    }

    /** With the implied ones, which a selected box shows. */
    List<Link> all() {
        return List.copyOf(direct.values());
    }

    /** Every broken arrow and every one to a GPU, and of the others those that no longer way implies. */
    List<Link> drawn() {
        // Two packages that a fault's way joins need no second arrow, though the way still implies others.
        Map<String, Link> betweenBoxes = new LinkedHashMap<>();
        for (Link way : ways.stream()
                .sorted(Comparator.comparing(link -> !link.onChain()))
                .toList()) {
            Link joined = Link.plain(outer(way.from()), outer(way.to()));
            if (!joined.from().equals(joined.to())) {
                betweenBoxes.putIfAbsent(joined.id(), joined);
            }
        }
        List<Link> arrows = directArrows(betweenBoxes.keySet());
        addIndirect(arrows);
        for (Link arrow : arrows) {
            Link toBox = arrow.between(arrow.from(), outer(arrow.to()));
            betweenBoxes.putIfAbsent(toBox.id(), toBox);
        }
        Map<String, List<Link>> needed =
                unimplied(List.copyOf(betweenBoxes.values())).stream().collect(Collectors.toMap(Link::id, Link::parts));
        Set<String> marked = new HashSet<>();
        arrows.removeIf(link -> !(isBroken(link)
                || link.status() == Status.OPTIONAL_GPU
                || (link.status() != Status.RESOLVED && marked.add(link.to()))
                || link.parts().equals(needed.get(link.id()))));
        return Stream.concat(ways.stream(), arrows.stream()).toList();
    }

    /** The strongest first, without those between boxes that are {@code joined} already. */
    private List<Link> directArrows(Set<String> joined) {
        List<Link> arrows = new ArrayList<>(direct.values().stream()
                .filter(link -> isBroken(link) || !(joined.contains(link.id()) || isToRuntime(link)))
                .map(this::fromSubject)
                .sorted(Comparator.comparingLong(link -> -strength(link)))
                .toList());
        // Every module needs its interpreter, so the subjects' arrows to that are enough.
        Set<String> ofSubject =
                arrows.stream().filter(this::leavesSubject).map(Link::to).collect(Collectors.toSet());
        arrows.removeIf(link ->
                !link.remarkable() && !leavesSubject(link) && ofSubject.contains(link.to()) && isToInterpreter(link));
        return arrows;
    }

    /** An arrow through hidden packages is drawn where a box would otherwise stand apart. */
    private void addIndirect(List<Link> arrows) {
        Set<String> entered = new HashSet<>();
        Set<String> touched = new HashSet<>();
        Consumer<Link> note = link -> {
            entered.add(outer(link.to()));
            touched.addAll(List.of(outer(link.from()), outer(link.to())));
        };
        ways.forEach(note);
        arrows.forEach(note);
        for (Link link : indirect.keySet().stream()
                .sorted(Comparator.comparing(indirect::get))
                .toList()) {
            if (isBroken(link)
                    ? startsInItsBox(link)
                    : !entered.contains(link.to()) || !touched.contains(link.from())) {
                note.accept(link);
                arrows.add(link);
            }
        }
    }

    /** That one package needs another is never implied by what merely comes with it. */
    private List<Link> unimplied(List<Link> links) {
        Set<String> ends = new TreeSet<>(boxOf.values());
        List<Link> linking =
                links.stream().filter(link -> link.kind() != Link.Kind.REQUIRED).toList();
        return ImpliedLinks.reduce(
                ends, links, Set.copyOf(ImpliedLinks.reduce(ends, linking, link -> false))::contains);
    }

    private boolean leavesSubject(Link arrow) {
        return graph.has(arrow.from()) && graph.isSubject(arrow.from());
    }

    private boolean isToInterpreter(Link arrow) {
        Link back = graph.arrows().getEdge(arrow.to(), arrow.from());
        return back != null
                && back.kind() == Link.Kind.PLUGIN
                && atlas.card(back.parts().get(0).to()).form() == Card.Form.MODULE;
    }

    /** All need the C runtime, which has a box only where it is at fault, differs or is asked about. */
    private boolean isToRuntime(Link arrow) {
        Atlas.Traits end = atlas.traits(arrow.parts().get(0).to());
        return end.tree().isRuntime(end.project())
                && plan.asked().isEmpty()
                && ways.stream().anyMatch(way -> outer(way.to()).equals(end.box()));
    }

    private String outer(String end) {
        return boxOf.getOrDefault(end, end);
    }

    /** Whether the package that asks is counted in the box that the arrow leaves. */
    private boolean startsInItsBox(Link arrow) {
        return PackageMap.boxCounting(graph.boxOf(arrow.parts().get(0).from()), graph, plan.boxes())
                .equals(Optional.of(arrow.from()));
    }

    /** A module needs its interpreter as much as that opens it, and of the two it is the subject that belongs on top. */
    private Link fromSubject(Link arrow) {
        Link part = arrow.parts().get(0);
        boolean turned = arrow.kind() == Link.Kind.PLUGIN
                && !arrow.remarkable()
                && atlas.card(part.to()).form() == Card.Form.MODULE
                && graph.above(graph.boxOf(part.to())).stream().noneMatch(graph.boxOf(part.from())::equals)
                && !atlas.traits(part.from())
                        .tree()
                        .leading()
                        .contains(atlas.traits(part.from()).project())
                && !direct.containsKey(Link.id(arrow.to(), arrow.from()));
        return turned ? arrow.between(arrow.to(), arrow.from()).as(Link.Kind.NEEDED) : arrow;
    }

    /** Where two packages need each other, a subject lies above, or else the one whose libraries need the other. */
    private long strength(Link arrow) {
        if (graph.has(arrow.to()) && graph.isSubject(arrow.to()) && arrow.kind() != Link.Kind.NEEDED) {
            return 0;
        }
        return arrow.parts().stream()
                .mapToLong(part -> part.kind() != Link.Kind.NEEDED
                        ? 1
                        : atlas.card(part.from()).form() == Card.Form.LIBRARY ? 1000 : 10)
                .sum();
    }
}
