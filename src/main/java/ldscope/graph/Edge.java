package ldscope.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ldscope.Internal;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;

/** One file asking for one name and getting one answer, in every process where that is so. */
public final class Edge {
    public enum Kind {
        NEEDED,
        INTERPRETER,
        PRELOAD,
        FILTER,
        /** A {@code dlopen} that the user named. */
        DLOPEN,
        /** From a host to its plugin. */
        PLUGIN,
        /** A {@code dlopen} that strings or notes suggest. */
        INFERRED
    }

    /** How the request ends, which is the same in every process that shares the edge. */
    @Internal
    public enum Answer {
        PROVIDED,
        REJECTED,
        NOT_FOUND,
        UNKNOWN;

        static Answer of(Outcome outcome) {
            if (outcome instanceof Outcome.Provided) {
                return PROVIDED;
            } else if (outcome instanceof Outcome.Rejected) {
                return REJECTED;
            }
            return outcome instanceof Outcome.NotFound ? NOT_FOUND : UNKNOWN;
        }
    }

    private final Node from;
    private final Node to;
    private final Kind kind;
    private final String name;
    private final Answer answer;
    final List<Use> uses = new Uses();

    Edge(Node from, Node to, Kind kind, String name, Answer answer) {
        this.from = from;
        this.to = to;
        this.kind = kind;
        this.name = name;
        this.answer = answer;
    }

    public Node from() {
        return from;
    }

    public Node to() {
        return to;
    }

    public Kind kind() {
        return kind;
    }

    /** The name as it was asked for. */
    public String name() {
        return name;
    }

    @Internal
    public Answer answer() {
        return answer;
    }

    public List<Use> uses() {
        return Collections.unmodifiableList(uses);
    }

    @Internal
    public static List<Use> usesOf(Collection<Edge> edges) {
        List<Use> all = new ArrayList<>();
        edges.forEach(edge -> all.addAll(edge.uses));
        return all;
    }

    /** Whether a real run was seen to make this request. */
    @Internal
    public boolean isObserved() {
        return uses.stream().anyMatch(use -> use.opening().isObserved());
    }

    /** The real paths of the programs in which it holds. */
    public List<String> programs() {
        return uses.stream().map(use -> use.program().path()).distinct().toList();
    }

    public boolean holdsIn(String program) {
        return useIn(program).isPresent();
    }

    /** The request in the process that answers to this id or path, if it holds there. */
    @Internal
    public Optional<Use> useIn(String program) {
        return uses.stream().filter(use -> use.program().answersTo(program)).findFirst();
    }

    /** One use to show where no process is chosen: in a program rather than a lone library, and a search rather than a reuse. */
    @Internal
    public Use example() {
        return Collections.min(
                uses,
                Comparator.comparing((Use use) -> use.program().isStray())
                        .thenComparing(use -> use.request().outcome() instanceof Outcome.Provided provided
                                && provided.step().rule() == Rule.ALREADY_LOADED));
    }

    /** Where the searches of its processes end, such as "RUNPATH of libmpi.so.40", each once. */
    @Internal
    public List<String> sources() {
        List<Step> steps = new ArrayList<>(1);
        for (Use use : uses) {
            if (use.request().outcome() instanceof Outcome.Provided provided
                    && steps.stream()
                            .noneMatch(step -> step.rule() == provided.step().rule()
                                    && step.owner().equals(provided.step().owner()))) {
                steps.add(provided.step());
            }
        }
        return steps.stream().map(Step::source).distinct().toList();
    }

    /** @deprecated speaks for one process only; ask {@link #uses} for the one that you mean */
    @Deprecated
    public Request request() {
        return uses.get(0).request();
    }

    @Override
    public String toString() {
        return from + " -> " + to;
    }

    /** The file and the rules that found it, or why there is none. */
    @Internal
    public String describeAnswer() {
        return switch (answer) {
            case PROVIDED -> {
                List<String> ways = sources();
                yield to.id() + " [" + (ways.size() <= 2 ? String.join(", or ", ways) : "by " + ways.size() + " ways")
                        + "]";
            }
            case REJECTED -> to.id() + " [rejected]";
            case NOT_FOUND -> "not found";
            case UNKNOWN -> "unknown";
        };
    }
}
