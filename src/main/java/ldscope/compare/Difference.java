package ldscope.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.graph.Node;

/**
 * One cause by which two analyses differ, with what follows from it.
 *
 * @param subject the library, plugin or variable that it is about
 * @param message the cause and its consequence, in one line
 * @param details what the message sums up, a line each
 */
public record Difference(
        Topic topic, Direction direction, String subject, String message, List<String> details, End left, End right) {
    /** Most consequential first. */
    static final Comparator<Difference> ORDER = Comparator.comparing(Difference::isOnlyNotes)
            .thenComparing(Difference::topic)
            .thenComparing(Difference::gravity);

    /** Most consequential first. */
    public enum Topic {
        @Internal
        MODULE("Modules"),
        LOADING("What loads"),
        FINDING("Findings"),
        VERSION("Packages and versions"),
        PROVIDER("Providers"),
        DEPENDENCY("Dependencies"),
        PLUGIN("Plugins"),
        FILE("Programs and libraries"),
        SEARCH_PATH("Search paths"),

        VARIABLE("Variables");

        private final String heading;

        Topic(String heading) {
            this.heading = heading;
        }

        public String heading() {
            return heading;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** From left to right. */
    public enum Direction {
        ADDED("+"),
        REMOVED("−"),
        CHANGED("≠");

        private final String glyph;

        Direction(String glyph) {
            this.glyph = glyph;
        }

        /** Of two values that differ, where an empty one stands for nothing. */
        static Direction between(String left, String right) {
            return left.isEmpty() ? ADDED : right.isEmpty() ? REMOVED : CHANGED;
        }

        public String glyph() {
            return glyph;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A difference as it shows on one side.
     *
     * @param value a path, a version or a state; empty where there is nothing
     * @param nodes the nodes that differ
     * @param edges the edges that differ
     * @param findings those that come with it, and that the other side does not have
     */
    public record End(String value, List<Node> nodes, List<Edge> edges, List<Finding> findings) {
        static final End NOTHING = of("");

        static End of(String value) {
            return of(value, List.of());
        }

        static End of(String value, List<Node> nodes) {
            return new End(value, nodes, List.of(), List.of());
        }

        static End along(String value, List<Edge> edges) {
            return new End(value, edges.stream().map(Edge::to).distinct().toList(), edges, List.of());
        }

        End with(List<Finding> more) {
            return new End(value, nodes, edges, union(findings, more));
        }

        End plus(End other) {
            String both = value.isEmpty() || value.equals(other.value)
                    ? other.value
                    : other.value.isEmpty() ? value : value + ", " + other.value;
            return new End(both, union(nodes, other.nodes), union(edges, other.edges), union(findings, other.findings));
        }

        private static <T> List<T> union(List<T> some, List<T> more) {
            return Stream.concat(some.stream(), more.stream()).distinct().toList();
        }
    }

    static Difference of(Topic topic, String subject, String message, End left, End right) {
        return new Difference(
                topic, Direction.between(left.value, right.value), subject, message, List.of(), left, right);
    }

    Difference between(End otherLeft, End otherRight) {
        return new Difference(topic, direction, subject, message, details, otherLeft, otherRight);
    }

    Difference detailed(List<String> details) {
        return new Difference(topic, direction, subject, message, details, left, right);
    }

    /** Several of one topic as a single line, which keeps theirs as its details. */
    static Difference sum(List<Difference> parts, String message) {
        Difference first = parts.get(0);
        boolean oneWay = parts.stream().allMatch(part -> part.direction == first.direction);
        return new Difference(
                first.topic,
                oneWay ? first.direction : Direction.CHANGED,
                Words.list(parts.stream().map(Difference::subject).toList()),
                message,
                parts.stream().map(Difference::message).toList(),
                parts.stream().map(Difference::left).reduce(End.NOTHING, End::plus),
                parts.stream().map(Difference::right).reduce(End.NOTHING, End::plus));
    }

    /** Up to {@code most} as they are, or else their sum. */
    static List<Difference> fold(List<Difference> parts, int most, UnaryOperator<String> aboutSubjects) {
        List<String> subjects = parts.stream().map(Difference::subject).toList();
        return parts.size() <= most ? parts : List.of(sum(parts, aboutSubjects.apply(Words.list(subjects))));
    }

    /** Those that go with it, and those that appear. */
    Stream<Finding> findings() {
        return Stream.concat(left.findings.stream(), right.findings.stream());
    }

    /** That of the worst of its findings. */
    Optional<Severity> severity() {
        return findings().map(Finding::severity).min(Comparator.naturalOrder());
    }

    /** Whether an error or a warning appears or goes with it. */
    @Internal
    public boolean isSerious() {
        return harm().isPresent() || cures();
    }

    /** The worst error or warning that appears with it. */
    public Optional<Severity> harm() {
        return right.findings.stream()
                .map(Finding::severity)
                .filter(it -> it != Severity.NOTE)
                .min(Comparator.naturalOrder());
    }

    /** Whether a process is any different for it: a variable or a note alone is no effect. */
    @Internal
    public boolean isEffect() {
        return topic != Topic.VARIABLE && !isOnlyNotes();
    }

    /** Whether an error or a warning goes with it. */
    public boolean cures() {
        return left.findings.stream().anyMatch(finding -> finding.severity() != Severity.NOTE);
    }

    /** What it stands under: its topic's heading, except that notes come last under their own. */
    @Internal
    public String heading() {
        return isOnlyNotes() ? "Notes" : topic.heading();
    }

    boolean isOnlyNotes() {
        return topic == Topic.FINDING && !isSerious();
    }

    private int gravity() {
        return severity().map(Severity::ordinal).orElse(Severity.values().length);
    }
}
