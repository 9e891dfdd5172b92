package ldscope.diagram;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * One arrow in a picture, between the cards with these ids. It may stand for several edges, and then shows the worst.
 *
 * @param onChain whether it lies on the way to an error or a warning
 */
public record Link(String from, String to, Kind kind, Status status, boolean onChain, Delta delta, List<String> hint) {

    /** Surest first. */
    public enum Kind {
        NEEDED,
        PLUGIN,
        INFERRED
    }

    public static Link plain(String from, String to) {
        return new Link(from, to, Kind.NEEDED, Status.RESOLVED, false, Delta.SAME, List.of());
    }

    /** No path holds a NUL, so this differs from the id of every card and every other link. */
    public static String id(String from, String to) {
        return from + '\0' + to;
    }

    public String id() {
        return id(from, to);
    }

    /** What its line and badge say, for formats that have neither; nothing for an ordinary link. */
    String words() {
        return Stream.of(
                        status == Status.RESOLVED ? "" : status.words(),
                        kind == Kind.INFERRED ? "inferred" : "",
                        delta.words())
                .filter(word -> !word.isEmpty())
                .collect(joining(", "));
    }

    public boolean touches(String card) {
        return from.equals(card) || to.equals(card);
    }

    public Link between(String from, String to) {
        return new Link(from, to, kind, status, onChain, delta, hint);
    }

    public Link withDelta(Delta delta) {
        return new Link(from, to, kind, status, onChain, delta, hint);
    }
}
