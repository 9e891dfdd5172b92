package ldscope.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.elf.Soname;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.packages.Prefixes;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import org.jgrapht.Graph;
import org.jgrapht.graph.AsUnmodifiableGraph;
import org.jgrapht.graph.DirectedPseudograph;
import org.jgrapht.graph.MaskSubgraph;
import org.jspecify.annotations.Nullable;

/** Many processes merged into one graph. Nodes and edges come in load order, with the programs taken by path. */
public final class LinkGraph {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final List<Edge> edges = new ArrayList<>();
    /** Only those that a {@code dlopen} makes itself, whose edge depends on its cause. A store has millions of the others. */
    private final Map<Request, Edge> byDlopen = new HashMap<>();

    private final List<Opening> openings = new ArrayList<>();
    private final List<Program> programs;
    private final UnaryOperator<String> installs;
    private @Nullable Graph<Node, Edge> graph;

    /** Its nodes know their installs by their paths alone. */
    public LinkGraph(List<Program> inAnyOrder) {
        this(inAnyOrder, Prefixes::of);
    }

    @Internal
    public LinkGraph(List<Program> inAnyOrder, UnaryOperator<String> installs) {
        this.installs = installs;
        programs = inAnyOrder.stream()
                .sorted(Comparator.comparing(Program::isStray).thenComparing(Program::path))
                .toList();
        for (Program program : programs) {
            node(
                    program.image().program().file(),
                    program.image().isExecutable() ? Node.Role.PROGRAM : Node.Role.LIBRARY);
            node(program.file(), Node.Role.LIBRARY);
        }
        for (Program program : programs) {
            openings.addAll(Opening.of(program));
        }
        openings.forEach(this::add);
    }

    /** By path, with the libraries that nothing loads last. */
    @Internal
    public List<Program> programs() {
        return programs;
    }

    /** Every start-up and {@code dlopen}, program by program. */
    public List<Opening> openings() {
        return Collections.unmodifiableList(openings);
    }

    public Collection<Node> nodes() {
        return Collections.unmodifiableCollection(nodes.values());
    }

    public List<Edge> edges() {
        return Collections.unmodifiableList(edges);
    }

    public Optional<Node> node(String id) {
        return Optional.ofNullable(nodes.get(id));
    }

    /** The nodes that a user may mean by this path, file name, SONAME or needed name; failing those, by this stem. */
    public List<Node> named(String name) {
        Set<Node> found = new LinkedHashSet<>();
        nodes.values().stream()
                .filter(node -> node.id().equals(name)
                        || PosixPath.name(node.id()).equals(name)
                        || node.label().equals(name))
                .forEach(found::add);
        edges.stream().filter(edge -> edge.name().equals(name)).forEach(edge -> found.add(edge.to()));
        if (found.isEmpty()) {
            Set<String> stems = Set.of(name, "lib" + name);
            nodes.values().stream()
                    .filter(node -> stems.contains(Soname.stem(node.label()))
                            || node.label().startsWith(name + "."))
                    .forEach(found::add);
        }
        return List.copyOf(found);
    }

    /** None for an interpreter that is there: it is drawn where libc asks for it. None for an absent auxiliary either. */
    public Optional<Edge> edgeOf(Request request) {
        Node from = nodes.get(request.by().path());
        if (from == null || request.kind() == Request.Kind.DLOPEN || isUndrawn(request)) {
            return Optional.ofNullable(byDlopen.get(request));
        }
        RootFile file = answering(request);
        return Optional.ofNullable(known(
                from,
                nodes.get(file == null ? request.name() : file.path()),
                kind(request, Use.Reach.STARTUP),
                request.name(),
                Edge.Answer.of(request.outcome())));
    }

    /** All processes at once. A path through it may mix processes: ask {@link #seenBy} for paths. */
    public synchronized Graph<Node, Edge> whole() {
        if (graph == null) {
            Graph<Node, Edge> built = new DirectedPseudograph<>(null, null, false);
            nodes.values().forEach(built::addVertex);
            edges.forEach(edge -> built.addEdge(edge.from(), edge.to(), edge));
            graph = new AsUnmodifiableGraph<>(built);
        }
        return graph;
    }

    /** The graph of one process. */
    public Graph<Node, Edge> seenBy(String program) {
        Set<Edge> held = edges.stream().filter(edge -> edge.holdsIn(program)).collect(Collectors.toSet());
        Set<Node> reached = held.stream().map(Edge::to).collect(Collectors.toCollection(HashSet::new));
        programs.stream()
                .filter(process -> process.answersTo(program))
                .forEach(process -> reached.add(nodes.get(process.path())));
        return new MaskSubgraph<>(
                whole(), node -> !reached.contains(node) && !node.id().equals(program), edge -> !held.contains(edge));
    }

    private void add(Opening opening) {
        opening.plugin().ifPresent(plugin -> {
            Node node = node(plugin.file().orElseThrow(), Node.Role.LIBRARY);
            if (node.plugins.stream().noneMatch(known -> known.state() == plugin.state())) {
                node.plugins.add(plugin);
            }
        });
        for (Request request : opening.load().requests()) {
            if (isUndrawn(request)) {
                continue;
            }
            Edge edge = edge(
                    node(request.by().file(), Node.Role.LIBRARY),
                    target(request),
                    kind(request, opening.reach()),
                    request.name(),
                    Edge.Answer.of(request.outcome()));
            edge.uses.add(new Use(opening, request));
            if (request.kind() == Request.Kind.DLOPEN) {
                byDlopen.put(request, edge);
            }
        }
    }

    /** An auxiliary library is there to be done without. */
    private static boolean isUndrawn(Request request) {
        return (request.kind() == Request.Kind.INTERPRETER && request.status() == Status.OK)
                || (request.kind() == Request.Kind.AUXILIARY && request.outcome() instanceof Outcome.NotFound);
    }

    private Edge edge(Node from, Node to, Edge.Kind kind, String name, Edge.Answer answer) {
        Edge edge = known(from, to, kind, name, answer);
        if (edge == null) {
            edge = new Edge(from, to, kind, name, answer);
            from.outgoing.add(edge);
            edges.add(edge);
        }
        return edge;
    }

    private static @Nullable Edge known(Node from, @Nullable Node to, Edge.Kind kind, String name, Edge.Answer answer) {
        for (Edge edge : from.outgoing) {
            if (edge.to() == to
                    && edge.kind() == kind
                    && edge.answer() == answer
                    && edge.name().equals(name)) {
                return edge;
            }
        }
        return null;
    }

    private Node target(Request request) {
        RootFile file = answering(request);
        if (file != null) {
            return node(file, Node.Role.LIBRARY);
        }
        Node name = nodes.computeIfAbsent(request.name(), id -> new Node(id, Node.Role.UNKNOWN, null, installs));
        if (name.file().isEmpty() && !(request.outcome() instanceof Outcome.Unknown)) {
            name.role = Node.Role.MISSING;
        }
        return name;
    }

    private static @Nullable RootFile answering(Request request) {
        return request.outcome() instanceof Outcome.Provided provided
                ? provided.object().file()
                : request.outcome() instanceof Outcome.Rejected rejected
                        ? rejected.step().file()
                        : null;
    }

    private Node node(RootFile file, Node.Role role) {
        Node node = nodes.get(file.path());
        if (node == null) {
            node = new Node(file.path(), role, file, installs);
            nodes.put(file.path(), node);
        }
        return node;
    }

    private static Edge.Kind kind(Request request, Use.Reach reach) {
        return switch (request.kind()) {
            case NEEDED -> Edge.Kind.NEEDED;
            case INTERPRETER -> Edge.Kind.INTERPRETER;
            case PRELOAD -> Edge.Kind.PRELOAD;
            case FILTER, AUXILIARY -> Edge.Kind.FILTER;
            case DLOPEN ->
                reach == Use.Reach.PLUGIN
                        ? Edge.Kind.PLUGIN
                        : reach == Use.Reach.INFERRED ? Edge.Kind.INFERRED : Edge.Kind.DLOPEN;
        };
    }
}
