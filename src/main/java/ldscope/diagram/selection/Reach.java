package ldscope.diagram.selection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.diagram.Link;
import org.jgrapht.Graph;
import org.jspecify.annotations.Nullable;

/** What some cards lead to, step by step. A way counts only if one process has all of its links. */
public final class Reach {
    private record Arrival(
            String card,
            int steps,
            ProcessSet processes,
            @Nullable Arrival before) {}

    private final Map<String, Arrival> first = new LinkedHashMap<>();
    private final Map<String, ProcessSet> processes = new HashMap<>();

    private Reach() {}

    public static Reach from(Graph<String, Link> graph, String start) {
        return within(graph, start, Integer.MAX_VALUE);
    }

    static Reach within(Graph<String, Link> graph, String start, int steps) {
        return of(graph, Map.of(start, ProcessSet.ALL), steps);
    }

    /** Each start counts only in these processes. */
    static Reach from(Graph<String, Link> graph, Map<String, ProcessSet> starts) {
        return of(graph, starts, Integer.MAX_VALUE);
    }

    private static Reach of(Graph<String, Link> graph, Map<String, ProcessSet> starts, int limit) {
        Reach reach = new Reach();
        Deque<Arrival> pending = new ArrayDeque<>();
        starts.forEach((start, processes) -> {
            if (graph.containsVertex(start)) {
                reach.arrive(new Arrival(start, 0, processes, null), pending);
            }
        });
        while (!pending.isEmpty() && pending.element().steps() < limit) {
            Arrival at = pending.remove();
            for (Link link : graph.outgoingEdgesOf(at.card())) {
                reach.arrive(
                        new Arrival(
                                graph.getEdgeTarget(link),
                                at.steps() + 1,
                                at.processes().and(link.processes()),
                                at),
                        pending);
            }
        }
        return reach;
    }

    /** A card is visited again for each process that comes by another way. */
    private void arrive(Arrival arrival, Deque<Arrival> pending) {
        ProcessSet known = processes.get(arrival.card());
        if (!arrival.processes().isEmpty() && (known == null || !known.covers(arrival.processes()))) {
            first.putIfAbsent(arrival.card(), arrival);
            processes.merge(arrival.card(), arrival.processes(), ProcessSet::or);
            pending.add(arrival);
        }
    }

    /** The steps to each card, nearest first. */
    Map<String, Integer> steps() {
        Map<String, Integer> steps = new LinkedHashMap<>();
        first.forEach((card, arrival) -> steps.put(card, arrival.steps()));
        return steps;
    }

    /** The processes in which it is reached; it must be. */
    ProcessSet in(String card) {
        return Objects.requireNonNull(processes.get(card));
    }

    /** From the nearest card that passes the test back to a start. */
    public Optional<List<String>> wayBack(Predicate<String> test) {
        return first.values().stream()
                .filter(arrival -> test.test(arrival.card()))
                .findFirst()
                .map(end -> Stream.iterate(end, Objects::nonNull, Arrival::before)
                        .map(Arrival::card)
                        .toList());
    }
}
