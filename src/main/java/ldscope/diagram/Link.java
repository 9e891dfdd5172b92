package ldscope.diagram;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagram.selection.ProcessSet;

/**
 * One arrow in a picture, between the cards with these ids. It may stand for several edges, and then shows the worst.
 *
 * @param status the one that is drawn
 * @param marks all that apply, such as both duplicated and not found
 * @param onChain whether it lies on the way to an error or a warning
 * @param parts the links between files that it stands for; none if it is one itself
 * @param note written beside it, such as the variable that brought its target
 * @param observed whether a real run was seen to open it
 */
public record Link(
        String from,
        String to,
        Kind kind,
        Status status,
        Set<Status> marks,
        boolean onChain,
        Delta delta,
        List<String> hint,
        @Internal ProcessSet processes,
        @Internal List<Link> parts,
        @Internal String note,
        @Internal boolean observed) {
    @Internal
    public static final String VIA = "via ";

    /** Surest first. */
    public enum Kind {
        NEEDED,
        PLUGIN,
        INFERRED,
        /** Between packages: no file loads the other, but their manager installs one for the other. */
        @Internal
        REQUIRED
    }

    @Internal
    public Link {}

    public Link(
            String from,
            String to,
            Kind kind,
            Status status,
            Set<Status> marks,
            boolean onChain,
            Delta delta,
            List<String> hint) {
        this(from, to, kind, status, marks, onChain, delta, hint, ProcessSet.ALL, List.of(), "", false);
    }

    public Link(String from, String to, Kind kind, Status status, boolean onChain, Delta delta, List<String> hint) {
        this(from, to, kind, status, status == Status.RESOLVED ? Set.of() : Set.of(status), onChain, delta, hint);
    }

    public static Link plain(String from, String to) {
        return new Link(from, to, Kind.NEEDED, Status.RESOLVED, false, Delta.SAME, List.of());
    }

    /** No path holds a NUL, so this differs from the id of every card and every other link. */
    public static String id(String from, String to) {
        return from + '\0' + to;
    }

    /** Links are hashed by the million as edges of a graph, where their ends tell them apart. */
    @Override
    public int hashCode() {
        return 31 * from.hashCode() + to.hashCode();
    }

    public String id() {
        return id(from, to);
    }

    /** What its line and badge say, for formats that have neither; nothing for an ordinary link. */
    @Internal
    public String words() {
        return Stream.of(
                        status == Status.RESOLVED ? "" : status.words(),
                        switch (kind) {
                            case INFERRED -> "inferred";
                            case REQUIRED -> "comes with";
                            case NEEDED, PLUGIN -> observed ? "seen" : "";
                        },
                        note,
                        delta.words())
                .filter(word -> !word.isEmpty())
                .collect(joining(", "));
    }

    /** Whether it passes through packages that have no box. */
    @Internal
    public boolean isIndirect() {
        return note.startsWith(VIA);
    }

    /** Whether it is marked or has changed. */
    @Internal
    public boolean remarkable() {
        return status != Status.RESOLVED || delta != Delta.SAME;
    }

    /** One arrow for these links between files, which shows the worst of them. */
    @Internal
    public static Link bundling(String from, String to, List<Link> parts) {
        Link worst = Collections.max(parts, Comparator.comparing(Link::status));
        return new Link(
                from,
                to,
                Collections.min(parts, Comparator.comparing(Link::kind)).kind,
                worst.status,
                parts.stream().flatMap(part -> part.marks.stream()).collect(toUnmodifiableSet()),
                false,
                Delta.SAME,
                worst.hint,
                parts.stream().map(Link::processes).reduce(ProcessSet::or).orElseThrow(),
                parts,
                worst.status == Status.NOT_FOUND ? worst.note : "",
                parts.stream().anyMatch(Link::observed));
    }

    /** One link in place of two that join the same cards. */
    @Internal
    public Link merged(Link other) {
        Link worse = other.status.compareTo(status) > 0 ? other : this;
        return new Link(
                from,
                to,
                kind.compareTo(other.kind) <= 0 ? kind : other.kind,
                worse.status,
                Stream.concat(marks.stream(), other.marks.stream()).collect(toUnmodifiableSet()),
                onChain || other.onChain,
                delta == other.delta ? delta : Delta.CHANGED,
                worse.hint,
                processes.or(other.processes),
                Stream.concat(parts.stream(), other.parts.stream()).toList(),
                note.equals(other.note) ? note : "",
                observed || other.observed);
    }

    @Internal
    public Link with(ProcessSet processes, String note) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    @Internal
    public Link seen(boolean observed) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    @Internal
    public Link withHint(List<String> hint) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    @Internal
    public Link withChain(boolean onChain) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    public boolean touches(String card) {
        return from.equals(card) || to.equals(card);
    }

    public Link between(String from, String to) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    public Link withDelta(Delta delta) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    /** Drawn as resolved, though it keeps its marks. */
    @Internal
    public Link quiet() {
        return new Link(from, to, kind, Status.RESOLVED, marks, onChain, delta, hint, processes, parts, note, observed);
    }

    /** As a trace of what was: its problem has gone with it. */
    @Internal
    public Link removed() {
        return new Link(from, to, kind, Status.RESOLVED, false, Delta.REMOVED, hint);
    }

    @Internal
    public Link as(Kind kind) {
        return new Link(from, to, kind, status, marks, onChain, delta, hint, processes, parts, note, observed);
    }
}
