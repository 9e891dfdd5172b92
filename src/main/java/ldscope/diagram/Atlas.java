package ldscope.diagram;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import ldscope.Internal;
import ldscope.analysis.stack.PackageTree;
import ldscope.diagram.layout.CardGraph;
import ldscope.diagram.selection.PackageGraph;
import ldscope.diagram.selection.Reach;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.sysroot.Mount;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.graph.EdgeReversedGraph;
import org.jspecify.annotations.Nullable;

/** All that could be drawn of an analysis: a card for every node and a link for every edge. Views choose from it. */
public final class Atlas {
    private static final int FEW_COPIES = 3;

    /**
     * An error or a warning.
     *
     * @param chain one way from a program to it
     * @param others the other nodes that it is about
     */
    @Internal
    public record Trouble(Alarm alarm, List<String> chain, List<String> others) {}

    /**
     * What bears on whether a node is shown, and with which others.
     *
     * @param framework empty for what is no plugin
     * @param examined whether it was asked about, as opposed to being brought in
     * @param runtime whether it is the C library or one of its class
     * @param notable whether it is a leading plugin, or a library of a known family
     * @param project its package; a name that no file has stands for the package that would have it
     * @param box the id of that package's card
     * @param variants how its package differs from other builds of that version, or nothing
     * @param tree the one that its package is in
     */
    @Internal
    public record Traits(
            String framework,
            boolean examined,
            boolean runtime,
            boolean notable,
            boolean launcher,
            Project project,
            String box,
            String variants,
            PackageTree tree) {
        public Traits in(String box) {
            return new Traits(framework, examined, runtime, notable, launcher, project, box, variants, tree);
        }
    }

    private final Map<String, Card> cards = new LinkedHashMap<>();
    private final Graph<String, Link> graph;
    private final List<Trouble> troubles;
    private @Nullable String home;
    private @Nullable PackageGraph packages;
    private @Nullable Atlas quiet;
    private final Map<String, Traits> traits;

    /** The troubles are worst first. */
    @Internal
    public Atlas(Collection<Card> cards, Collection<Link> links, List<Trouble> troubles, Map<String, Traits> traits) {
        cards.forEach(card -> this.cards.put(card.id(), card));
        this.graph = CardGraph.of(
                this.cards.keySet(),
                links.stream()
                        .filter(link -> has(link.from()) && has(link.to()))
                        .toList());
        this.troubles = troubles;
        this.traits = traits;
    }

    public boolean has(String node) {
        return cards.containsKey(node);
    }

    public Card card(String node) {
        return Objects.requireNonNull(cards.get(node), node);
    }

    public Collection<Card> cards() {
        return cards.values();
    }

    /** The installs, the one with the most files first. */
    public List<String> prefixes() {
        return cards().stream()
                .filter(card -> !card.prefix().isEmpty())
                .collect(groupingBy(Card::prefix, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .sorted(comparing(entry -> -entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The same, with each Python package as its environment. */
    @Internal
    public List<String> environments() {
        return prefixes().stream().map(Prefixes::environment).distinct().toList();
    }

    /** An install, in few enough characters for a caption. */
    @Internal
    public String place(String prefix) {
        boolean inImage = prefix.equals(Prefixes.SYSTEM)
                && cards().stream().anyMatch(card -> card.prefix().equals(Mount.HOST));
        return Card.place(prefix, inImage);
    }

    /** The installs that get a tint, in order. Each keeps its tint from view to view, as long as there are enough for all. */
    @Internal
    public List<String> tinted(Collection<String> shown) {
        List<String> all = environments().stream()
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM))
                .toList();
        if (all.contains(Mount.HOST)) {
            // In a container there are only two kinds of file to tell apart.
            String own = all.stream()
                    .filter(prefix -> !prefix.equals(Mount.HOST))
                    .findFirst()
                    .orElse(Prefixes.SYSTEM);
            return List.of(own, Mount.HOST);
        }
        Set<String> inSight = shown.stream().map(Prefixes::environment).collect(toSet());
        return all.size() <= Sketch.MAX_TINTS
                ? all
                : all.stream().filter(inSight::contains).toList();
    }

    /** A job or a sample, as opposed to a whole install. */
    @Internal
    public boolean isSmall() {
        return cards.size() <= 60;
    }

    /** The install that most of what was examined lies in. */
    @Internal
    public String home() {
        if (home == null) {
            home = cards().stream()
                    .filter(card -> traits(card.id()).examined() && !isHub(card.id()))
                    .map(card ->
                            Prefixes.environment(traits(card.id()).project().prefix()))
                    .filter(prefix -> !prefix.isEmpty())
                    .collect(groupingBy(prefix -> prefix, TreeMap::new, counting()))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey)
                    .orElse("/");
        }
        return home;
    }

    @Internal
    public Graph<String, Link> graph() {
        return graph;
    }

    @Internal
    public Graph<String, Link> reversed() {
        return new EdgeReversedGraph<>(graph);
    }

    @Internal
    public List<String> users(String node) {
        return Graphs.predecessorListOf(graph, node);
    }

    @Internal
    public List<String> needs(String node) {
        return Graphs.successorListOf(graph, node);
    }

    @Internal
    public List<Trouble> troubles() {
        return troubles;
    }

    @Internal
    public Map<String, Traits> traits() {
        return traits;
    }

    @Internal
    public Traits traits(String node) {
        return Objects.requireNonNull(traits.get(node), node);
    }

    /** Whether it is a part of the C runtime with nothing wrong. Nearly all need that, so its links only add crossings. */
    @Internal
    public boolean isHub(String node) {
        Card card = card(node);
        return card.alarm() == Alarm.NONE
                && (card.status() == Status.RESOLVED || card.hasQuietCopy())
                && traits(node).runtime();
    }

    /** A shortest way that some process has to the node from one that {@code start} accepts; the node alone if there is none. */
    @Internal
    public List<String> wayTo(String node, Predicate<String> start) {
        return Reach.from(reversed(), node).wayBack(start).orElse(List.of(node));
    }

    @Internal
    public boolean isProgram(String node) {
        return card(node).form() == Card.Form.PROGRAM;
    }

    @Internal
    public Atlas narrowed(View.Filter filter) {
        Atlas installs = filter.prefixes().isEmpty() ? this : within(filter.prefixes());
        return filter.marks().isEmpty() ? installs : installs.marked(filter.marks());
    }

    /** Only the files of these installs, and what they lack. */
    private Atlas within(Set<String> prefixes) {
        Predicate<String> inside = node -> prefixes.contains(card(node).prefix());
        List<Card> kept = cards().stream()
                .filter(card -> card.form() == Card.Form.MISSING
                        ? users(card.id()).stream().anyMatch(inside)
                        : inside.test(card.id()))
                .toList();
        return only(kept);
    }

    /** Only the ends of links with these marks, and a way to each. */
    private Atlas marked(Set<Status> marks) {
        Set<String> kept = new LinkedHashSet<>();
        for (Link link : graph.edgeSet()) {
            if (marks.contains(link.status()) || link.marks().stream().anyMatch(marks::contains)) {
                if (!kept.contains(link.from())) {
                    kept.addAll(wayTo(link.from(), node -> kept.contains(node) || isProgram(node)));
                }
                kept.add(link.to());
            }
        }
        return only(kept.stream().map(this::card).toList());
    }

    /**
     * An install beside the system's own shadows dozens of libraries to no ill effect, and marking every link to them
     * would drown what matters. So where they are many, or there is an error, they are told by a badge on the card.
     */
    @Internal
    public synchronized Atlas withQuietCopies(Collection<String> except) {
        if (except.stream().anyMatch(node -> has(node) && card(node).status() == Status.DUPLICATED)) {
            return quietened(except);
        }
        if (quiet == null) {
            quiet = quietened(List.of());
        }
        return quiet;
    }

    private Atlas quietened(Collection<String> except) {
        Set<String> harmless = cards().stream()
                .filter(card ->
                        card.status() == Status.DUPLICATED && card.alarm() == Alarm.NONE && !except.contains(card.id()))
                .map(Card::id)
                .collect(toSet());
        if (harmless.size() <= FEW_COPIES && cards().stream().noneMatch(card -> card.alarm() == Alarm.ERROR)) {
            return this;
        }
        return new Atlas(
                cards().stream()
                        .map(card -> harmless.contains(card.id()) ? card.withGhosts(List.of()) : card)
                        .toList(),
                graph.edgeSet().stream()
                        .map(link -> link.status() == Status.DUPLICATED && harmless.contains(link.to())
                                ? link.quiet()
                                : link)
                        .toList(),
                troubles,
                traits);
    }

    /** The same files by package. */
    @Internal
    public synchronized PackageGraph packages() {
        if (packages == null) {
            packages = new PackageGraph(this);
        }
        return packages;
    }

    /** Only these files, and no way to a problem. */
    @Internal
    public Atlas part(List<Card> kept) {
        return new Atlas(kept, graph.edgeSet(), List.of(), traits);
    }

    private Atlas only(List<Card> kept) {
        return new Atlas(kept, graph.edgeSet(), troubles, traits);
    }
}
