package ldscope.compare;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Difference.Direction;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.loader.Outcome;
import ldscope.loader.Rule;
import ldscope.plugin.Languages;
import ldscope.sysroot.PosixPath;

/** Holds what each file asks for, and gets, against its counterpart's. These are the causes that consequences have. */
final class Requests {
    private static final int MOST_LINES = 2;
    /** One file's request for one stem, on both sides. An empty list means that it does not ask. */
    private record Request(Node by, List<Edge> left, List<Edge> right) {}

    private enum Fate {
        GAINED,
        DROPPED,
        LOST,
        FOUND,
        MOVED
    }

    /** Requests that share one of these share a cause. */
    private record Cause(Fate fate, List<String> what) {}

    private final Matching matching;
    private final Map<Cause, List<Request>> causes = new LinkedHashMap<>();

    private Requests(Matching matching) {
        this.matching = matching;
    }

    static List<Difference> of(Matching matching) {
        Requests requests = new Requests(matching);
        for (Matching.Pair pair : matching.pairs()) {
            Map<String, List<Edge>> left = matching.left().requests(pair.left());
            Map<String, List<Edge>> right = matching.right().requests(pair.right());
            // A file that the loader rejects asks for nothing, which is no change of its needs.
            if (!left.isEmpty() && !right.isEmpty()) {
                Stream.concat(left.keySet().stream(), right.keySet().stream())
                        .distinct()
                        .forEach(stem -> requests.judge(
                                stem,
                                new Request(
                                        pair.right(),
                                        left.getOrDefault(stem, List.of()),
                                        right.getOrDefault(stem, List.of()))));
            }
        }
        List<Difference> differences = new ArrayList<>();
        requests.causes.forEach((cause, alike) -> differences.add(describe(cause.fate, alike)));
        return differences;
    }

    /** Those of the causes that only gain or lose a dependency, summed up if they are many. */
    static List<Difference> dependencies(List<Difference> causes) {
        List<Difference> lines = new ArrayList<>();
        for (Direction direction : List.of(Direction.ADDED, Direction.REMOVED)) {
            List<Difference> each = causes.stream()
                    .filter(cause -> cause.topic() == Topic.DEPENDENCY && cause.direction() == direction)
                    .toList();
            String fate = direction == Direction.ADDED ? "gained" : "lost";
            lines.addAll(
                    Difference.fold(each, MOST_LINES, names -> each.size() + " dependencies " + fate + ": " + names));
        }
        return lines;
    }

    private void judge(String stem, Request request) {
        if (request.left.isEmpty() || request.right.isEmpty()) {
            Edge edge = request.left.isEmpty() ? request.right.get(0) : request.left.get(0);
            boolean routine = isFound(edge)
                    && (matching.left().analysis().scenario().knowledge().isRuntime(edge.name())
                            || Stack.Holding.of(edge.to()) == Stack.Holding.MODULE);
            if (!routine && edge.kind() != Edge.Kind.PLUGIN && edge.kind() != Edge.Kind.INFERRED) {
                add(request.left.isEmpty() ? Fate.GAINED : Fate.DROPPED, List.of(stem), request);
            }
            return;
        }
        List<Edge> gone = request.left.stream()
                .filter(before -> request.right.stream().noneMatch(after -> alike(before, after)))
                .toList();
        List<Edge> come = request.right.stream()
                .filter(after -> request.left.stream().noneMatch(before -> alike(before, after)))
                .toList();
        if (gone.isEmpty() && come.isEmpty()) {
            return;
        }
        Edge before = (gone.isEmpty() ? request.left : gone).get(0);
        Edge after = (come.isEmpty() ? request.right : come).get(0);
        Request differing = new Request(request.by, List.of(before), List.of(after));
        if (isFound(before) && isFound(after)) {
            add(Fate.MOVED, List.of(before.to().install(), after.to().install()), differing);
        } else if (isFound(before) != isFound(after)) {
            add(isFound(after) ? Fate.FOUND : Fate.LOST, List.of(stem), differing);
        }
    }

    private boolean alike(Edge before, Edge after) {
        return isFound(before) == isFound(after) && (!isFound(before) || matching.samePlace(before.to(), after.to()));
    }

    private void add(Fate fate, List<String> what, Request request) {
        causes.computeIfAbsent(new Cause(fate, what), cause -> new ArrayList<>())
                .add(request);
    }

    private static Difference describe(Fate fate, List<Request> alike) {
        List<Edge> left =
                alike.stream().flatMap(request -> request.left.stream()).toList();
        List<Edge> right =
                alike.stream().flatMap(request -> request.right.stream()).toList();
        List<Edge> edges = right.isEmpty() ? left : right;
        Edge edge = edges.get(0);
        List<String> askers = alike.stream()
                .map(request -> Languages.shortName(request.by.label()))
                .distinct()
                .toList();
        String who = askers.size() <= 2 ? Words.list(askers) : askers.size() + " files";
        String needs = askers.size() == 1 ? " needs " : " need ";
        if (edge.kind() == Edge.Kind.PRELOAD) {
            who = "the environment";
            needs = " preloads ";
        } else if (edge.kind() == Edge.Kind.DLOPEN) {
            needs = " opens ";
        }
        String message =
                switch (fate) {
                    case GAINED ->
                        who + " now" + needs + name(edge) + (isFound(edge) ? "" : ", which is " + provider(edge));
                    case DROPPED ->
                        who + " no longer" + needs + name(edge)
                                + (isFound(edge) ? "" : ", which was " + provider(edge));
                    case LOST, FOUND ->
                        name(left.get(0)).equals(name(edge))
                                ? name(edge) + (edge.kind() == Edge.Kind.INFERRED ? ", opened by " : ", needed by ")
                                        + who + ", is now " + answer(left.get(0), edge)
                                : who + " now" + needs + withProvider(edge) + " instead of "
                                        + withProvider(left.get(0));
                    case MOVED -> moved(left.get(0), right);
                };
        Topic topic = fate == Fate.GAINED || fate == Fate.DROPPED ? Topic.DEPENDENCY : Topic.PROVIDER;
        return Difference.of(
                        topic, Words.list(edges.stream().map(Requests::name).toList()), message, end(left), end(right))
                .detailed(
                        askers.size() <= 2 || fate == Fate.MOVED
                                ? List.of()
                                : List.of("Asked for by " + String.join(", ", askers)));
    }

    private static String name(Edge edge) {
        return PosixPath.name(edge.name());
    }

    private static String withProvider(Edge edge) {
        return name(edge) + " (" + provider(edge) + ")";
    }

    private static String answer(Edge before, Edge now) {
        if (isFound(now)) {
            return "found at " + provider(now) + through(now);
        } else if (now.to().id().equals(before.to().id())
                && now.example().request().outcome() instanceof Outcome.Rejected rejected) {
            return "rejected (" + rejected.step().reason() + ")";
        }
        return provider(now) + " (it was " + provider(before) + ")";
    }

    private static String moved(Edge before, List<Edge> right) {
        Node now = right.get(0).to();
        List<String> names =
                right.stream().map(edge -> edge.to().label()).distinct().toList();
        String subject = Words.list(names) + (names.size() == 1 ? " comes from " : " come from ");
        if (now.id().equals(before.to().id())) {
            return subject + now.install() + " on both sides, so the right one does not use its own";
        }
        Function<Node, String> place =
                now.install().equals(before.to().install()) ? node -> PosixPath.parent(node.id()) : Node::install;
        return subject + place.apply(now) + through(right.get(0)) + " instead of " + place.apply(before.to());
    }

    private static String through(Edge edge) {
        List<String> sources = edge.uses().stream()
                .flatMap(use -> use.request().outcome() instanceof Outcome.Provided provided
                                && provided.step().rule() != Rule.ALREADY_LOADED
                                && provided.step().rule() != Rule.PATH
                        ? Stream.of(provided.step().source())
                        : Stream.empty())
                .distinct()
                .limit(2)
                .toList();
        return sources.size() == 1 ? " (through " + sources.get(0) + ")" : "";
    }

    private static End end(List<Edge> edges) {
        return End.along(edges.stream().map(Requests::provider).distinct().collect(joining(", ")), edges);
    }

    private static boolean isFound(Edge edge) {
        return edge.answer() == Edge.Answer.PROVIDED;
    }

    private static String provider(Edge edge) {
        return switch (edge.answer()) {
            case PROVIDED -> edge.to().id();
            case REJECTED -> "rejected at " + edge.to().id();
            case NOT_FOUND -> "not found";
            case UNKNOWN -> "unknown";
        };
    }
}
