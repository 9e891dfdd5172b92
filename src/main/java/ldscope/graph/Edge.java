package ldscope.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import ldscope.loader.Request;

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

    private final Node from;
    private final Node to;
    private final Kind kind;
    private final String name;
    final List<Use> uses = new ArrayList<>(2);

    Edge(Node from, Node to, Kind kind, String name) {
        this.from = from;
        this.to = to;
        this.kind = kind;
        this.name = name;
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

    public List<Use> uses() {
        return Collections.unmodifiableList(uses);
    }

    /** The real paths of the programs in which it holds. */
    public List<String> programs() {
        return uses.stream().map(use -> use.program().path()).distinct().toList();
    }

    public boolean holdsIn(String program) {
        return uses.stream().anyMatch(use -> use.program().path().equals(program));
    }

    /** Its request in the first of those programs. */
    public Request request() {
        return uses.get(0).request();
    }

    @Override
    public String toString() {
        return from + " -> " + to;
    }
}
