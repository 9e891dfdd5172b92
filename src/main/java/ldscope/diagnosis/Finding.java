package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.sysroot.RootFile;

/**
 * One cause, however many programs it affects.
 *
 * @param subject the library name, symbol or parameter at the heart of it
 * @param message what is wrong, in one line
 * @param details the evidence, a sentence each
 * @param quote what the loader, the linker or the plugin's host prints
 * @param chain the way from one affected program to the fault
 * @param files real paths of the files involved
 * @param programs real paths of the programs affected
 * @param edges the edges at fault, which get the {@code marks}; the first mark is the one to draw
 * @param rivals other copies that matter, such as the one that would have worked
 */
public record Finding(
        Kind kind,
        Severity severity,
        String subject,
        String message,
        List<String> details,
        Optional<String> quote,
        List<Edge> chain,
        List<String> files,
        List<String> programs,
        List<Edge> edges,
        List<Mark> marks,
        List<Rival> rivals,
        List<Fix> fixes,
        @Internal Cause cause,
        @Internal Setup setup) {
    @Internal
    public static final int BEST_FIXES = 3;

    @Internal
    public Finding {}

    public Finding(
            Kind kind,
            Severity severity,
            String subject,
            String message,
            List<String> details,
            Optional<String> quote,
            List<Edge> chain,
            List<String> files,
            List<String> programs,
            List<Edge> edges,
            List<Mark> marks,
            List<Rival> rivals,
            List<Fix> fixes) {
        this(
                kind,
                severity,
                subject,
                message,
                details,
                quote,
                chain,
                files,
                programs,
                edges,
                marks,
                rivals,
                fixes,
                Cause.UNSTATED,
                Setup.NONE);
    }

    /** Worst first, then those that affect most. */
    public static final Comparator<Finding> ORDER = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::kind)
            .thenComparingInt(finding -> -finding.programs.size())
            .thenComparing(Finding::subject)
            .thenComparing(Finding::message);

    /**
     * What in the making of its process a finding concerns.
     *
     * @param line that of the script which causes it, from 1
     * @param way the labels of its chain, once that has been dropped
     */
    @Internal
    public record Setup(List<String> modules, OptionalInt line, List<String> way) {
        public Setup(List<String> modules, OptionalInt line) {
            this(modules, line, List.of());
        }

        public static final Setup NONE = new Setup(List.of(), OptionalInt.empty());
    }

    /** A file that is not loaded, and the id of the node that it could stand in for. */
    public record Rival(String node, String path) {}

    public static Builder of(Kind kind, Severity severity, String subject, String message) {
        return new Builder(kind, severity, subject, message);
    }

    /** What identifies it across two analyses of one tree. */
    public String key() {
        return kind.id() + ":" + subject;
    }

    /** Such as {@code mpirun, libpmix.so.2, libhwloc.so.15, libcudart.so.12}. */
    public List<String> chainLabels() {
        return chain.isEmpty()
                ? setup.way()
                : Stream.concat(Stream.of(chain.get(0).from()), chain.stream().map(Edge::to))
                        .map(Node::label)
                        .toList();
    }

    /** As many as text has room for. */
    @Internal
    public List<Fix> bestFixes() {
        return fixes.subList(0, Math.min(fixes.size(), BEST_FIXES));
    }

    /** The requests of its edges. */
    @Internal
    public List<Use> uses() {
        return Edge.usesOf(edges);
    }

    public Finding withFixes(List<Fix> checked) {
        return with(severity, message, details, rivals, checked, cause, setup);
    }

    @Internal
    public Finding as(Severity other) {
        return with(other, message, details, rivals, fixes, cause, setup);
    }

    @Internal
    public Finding as(Cause finer) {
        return with(severity, message, details, rivals, fixes, finer, setup);
    }

    @Internal
    public Finding withSetup(Setup other) {
        return with(severity, message, details, rivals, fixes, cause, other);
    }

    @Internal
    public Finding withRivals(List<Rival> others) {
        return with(severity, message, details, others, fixes, cause, setup);
    }

    /** In other words. It is still the same finding to {@link #key}. */
    @Internal
    public Finding retold(String otherMessage, List<String> otherDetails) {
        return with(severity, otherMessage, otherDetails, rivals, fixes, cause, setup);
    }

    /** With a sentence ahead of its details. */
    @Internal
    public Finding ledBy(String sentence) {
        return retold(
                message, Stream.concat(Stream.of(sentence), details.stream()).toList());
    }

    /** To be kept without the processes that its edges lead to. */
    @Internal
    public Finding withoutGraph() {
        Setup kept = new Setup(setup.modules(), setup.line(), chainLabels());
        List<Edge> none = List.of();
        return new Finding(
                kind, severity, subject, message, details, quote, none, files, programs, none, marks, rivals, fixes,
                cause, kept);
    }

    private Finding with(
            Severity severity,
            String message,
            List<String> details,
            List<Rival> rivals,
            List<Fix> fixes,
            Cause cause,
            Setup setup) {
        return new Finding(
                kind, severity, subject, message, details, quote, chain, files, programs, edges, marks, rivals, fixes,
                cause, setup);
    }

    /** Gathers a finding's parts, each once and in order. */
    public static final class Builder {
        private final Kind kind;
        private final Severity severity;
        private final String subject;
        private final String message;
        private final Set<String> details = new LinkedHashSet<>();
        private final Set<String> files = new LinkedHashSet<>();
        private final Set<String> programs = new TreeSet<>();
        private final Set<Edge> edges = new LinkedHashSet<>();
        private final Set<Mark> marks;
        private final List<Rival> rivals = new ArrayList<>();
        private final List<Fix> fixes = new ArrayList<>();
        private Optional<String> quote = Optional.empty();
        private List<Edge> chain = List.of();
        private Cause cause = Cause.UNSTATED;
        private Setup setup = Setup.NONE;

        private Builder(Kind kind, Severity severity, String subject, String message) {
            this.kind = kind;
            this.severity = severity;
            this.subject = subject;
            this.message = message;
            this.marks = new LinkedHashSet<>(kind.marks());
        }

        public Builder detail(String sentence) {
            details.add(sentence);
            return this;
        }

        public Builder quote(String error) {
            quote = Optional.of(error);
            return this;
        }

        public Builder file(String path) {
            files.add(path);
            return this;
        }

        public Builder program(String path) {
            programs.add(path);
            return this;
        }

        public Builder fix(Fix fix) {
            if (fixes.stream()
                    .noneMatch(known -> known.text().equals(fix.text())
                            || (!fix.command().isEmpty() && known.command().equals(fix.command())))) {
                fixes.add(fix);
            }
            return this;
        }

        /** Where it is finer than that of the claim. */
        @Internal
        public Builder cause(Cause finer) {
            cause = finer;
            return this;
        }

        @Internal
        public Builder setup(Setup known) {
            setup = known;
            return this;
        }

        @Internal
        public Builder edge(Edge edge) {
            edges.add(edge);
            return this;
        }

        @Internal
        public Builder mark(Mark mark) {
            marks.add(mark);
            return this;
        }

        @Internal
        public Builder chain(List<Edge> way) {
            chain = way;
            return this;
        }

        @Internal
        public Builder rival(String node, RootFile copy) {
            if (rivals.stream().noneMatch(rival -> rival.path().equals(copy.path()))) {
                rivals.add(new Rival(node, copy.path()));
            }
            return file(copy.path());
        }

        public Finding build() {
            return new Finding(
                    kind,
                    severity,
                    subject,
                    message,
                    List.copyOf(details),
                    quote,
                    chain,
                    List.copyOf(files),
                    List.copyOf(programs),
                    List.copyOf(edges),
                    List.copyOf(marks),
                    List.copyOf(rivals),
                    fixes.stream().sorted(Comparator.comparing(Fix::harm)).toList(),
                    cause,
                    setup);
        }
    }
}
