package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.PackageTree;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.packages.Project;
import ldscope.plugin.Program;
import org.jgrapht.Graph;
import org.jgrapht.graph.MaskSubgraph;

/** What the errors and warnings of an analysis stop, and the way that shows each best. */
final class Faults {
    /** How a request fails although a file answers it, such as "missing version" and "version GLIBC_2.38 not found". */
    record Failure(String kind, String words) {}

    private final Analysis analysis;
    private final Optional<String> program;
    private final Map<Program, Integer> numbers = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Set<Edge> onChain = new HashSet<>();
    private final Map<String, Alarm> alarms = new HashMap<>();

    /** In all processes, or in one. */
    Faults(Analysis analysis, Optional<String> program) {
        this.analysis = analysis;
        this.program = program;
        analysis.graph().programs().forEach(one -> numbers.put(one, numbers.size()));
    }

    /** The worst first. */
    void add(Finding finding) {
        findings.add(finding);
        onChain.addAll(finding.chain());
        Troubles.culprits(finding).forEach(node -> alarms.merge(node, Alarm.of(finding.severity()), Alarm::worse));
    }

    Alarm alarmOf(String node) {
        return alarms.getOrDefault(node, Alarm.NONE);
    }

    /** Whether to draw the copies that a finding names. On a file that is at fault, a harmless one would be taken for the cause. */
    boolean tells(Finding finding, String node) {
        return finding.severity() != Severity.NOTE || !alarms.containsKey(node);
    }

    boolean isOnChain(Edge edge) {
        return onChain.contains(edge);
    }

    ProcessSet processes(List<Use> uses) {
        BitSet processes = new BitSet();
        uses.forEach(use -> processes.set(numbers.getOrDefault(use.program(), 0)));
        return new ProcessSet(processes);
    }

    static Optional<Failure> failure(Edge edge) {
        if (edge.answer() == Edge.Answer.REJECTED) {
            return Optional.of(new Failure("rejected", "rejected by the loader"));
        }
        return edge.uses().stream()
                .map(Use::load)
                .filter(load -> edge.answer() == Edge.Answer.PROVIDED && fails(load.status()))
                .flatMap(load -> failure(edge, load).stream())
                .findFirst();
    }

    private static Optional<Failure> failure(Edge edge, Load load) {
        for (var missing : load.missingVersions()) {
            if (missing.provider().file().path().equals(edge.to().id())) {
                return Optional.of(new Failure("missing version", "lacks version " + missing.version()));
            }
        }
        for (var undefined : load.undefinedSymbols()) {
            String in = undefined.in().file().path();
            if (in.equals(edge.to().id()) || in.equals(edge.from().id())) {
                String verb = in.equals(edge.to().id()) ? "needs" : "lacks";
                return Optional.of(new Failure(
                        "missing symbol", verb + " symbol " + undefined.symbol().name()));
            }
        }
        return Optional.empty();
    }

    /** What is wrong with a file that is there, in a few words; or nothing. */
    String lack(Node node) {
        return analysis.findings(node).stream()
                .filter(findings::contains)
                .flatMap(finding -> finding.edges().stream())
                .filter(edge -> edge.to() == node)
                .flatMap(edge -> failure(edge).stream())
                .findFirst()
                .map(Failure::words)
                .orElse("");
    }

    private static boolean fails(ldscope.loader.Status status) {
        return status == ldscope.loader.Status.FAILS || status == ldscope.loader.Status.FAILS_LATER;
    }

    /** With each stopped file marked, and a way to each fault. */
    Atlas atlas(List<Card> cards, Collection<Link> links, Map<String, Atlas.Traits> traits) {
        Atlas plain = new Atlas(cards, links, List.of(), traits);
        Map<String, Alarm> stopped = stopped(plain);
        if (findings.isEmpty() && stopped.isEmpty()) {
            return plain;
        }
        List<Atlas.Trouble> troubles = findings.stream()
                .map(finding -> fromSubject(Troubles.of(finding), plain, stopped))
                .sorted(Comparator.comparing(Atlas.Trouble::alarm)
                        .reversed()
                        .thenComparingInt(trouble -> trouble.chain().isEmpty()
                                ? Integer.MAX_VALUE
                                : rank(plain, trouble.chain().get(0))))
                .toList();
        Set<String> ways = new HashSet<>();
        for (Atlas.Trouble trouble : troubles) {
            for (int i = 1; i < trouble.chain().size(); i++) {
                ways.add(Link.id(trouble.chain().get(i - 1), trouble.chain().get(i)));
            }
        }
        return new Atlas(
                cards.stream()
                        .map(card -> card.with(Card.Standing.stoppedBy(stopped.getOrDefault(card.id(), Alarm.NONE))))
                        .toList(),
                links.stream()
                        .map(link -> link.withChain(ways.contains(link.id())))
                        .toList(),
                troubles,
                traits);
    }

    /** The programs that fail, and every file that needs a faulty request in a load that fails. A host outlives its plugins. */
    private Map<String, Alarm> stopped(Atlas atlas) {
        Map<String, Alarm> stopped = new HashMap<>();
        Graph<String, Link> upwards =
                new MaskSubgraph<>(atlas.reversed(), node -> false, link -> link.kind() != Link.Kind.NEEDED);
        for (Severity severity : List.of(Severity.WARNING, Severity.ERROR)) {
            Map<String, ProcessSet> starts = new HashMap<>();
            findings.stream()
                    .filter(finding -> finding.severity() == severity)
                    .flatMap(finding -> finding.edges().stream())
                    .forEach(edge -> starts.merge(
                            edge.kind() == Edge.Kind.NEEDED
                                            || edge.kind() == Edge.Kind.FILTER
                                            || edge.kind() == Edge.Kind.INTERPRETER
                                    ? edge.from().id()
                                    : edge.to().id(),
                            processes(edge.uses().stream()
                                    .filter(use -> use.opening().happens()
                                            && fails(use.load().status()))
                                    .toList()),
                            ProcessSet::or));
            Reach.from(upwards, starts).steps().keySet().stream()
                    .filter(node -> atlas.card(node).form() != Card.Form.MISSING && !isSoundPlugin(node))
                    .forEach(node -> stopped.put(node, Alarm.of(severity)));
        }
        // The verdict does not count the programs of another machine either.
        Set<String> foreign = analysis.findings().stream()
                .filter(finding -> finding.cause() == Cause.OTHER_ARCHITECTURE)
                .flatMap(finding -> finding.programs().stream())
                .collect(Collectors.toSet());
        analysis.programs().stream()
                .filter(one -> !one.isStray()
                        && !one.isScannedModule()
                        && !foreign.contains(one.path())
                        && fails(one.status())
                        && program.map(one::answersTo).orElse(true))
                .forEach(one -> stopped.put(one.path(), Alarm.ERROR));
        return stopped;
    }

    /** It needs only what its host has loaded already, so it is the host that fails. */
    private boolean isSoundPlugin(String id) {
        return analysis.graph()
                .node(id)
                .filter(node -> node.role() == Node.Role.PLUGIN)
                .filter(node -> node.plugins().stream()
                        .flatMap(plugin -> plugin.load().stream())
                        .noneMatch(load -> fails(load.status())))
                .isPresent();
    }

    /** A finding's way starts at any program that it stops. This one starts in the first subject that it stops. */
    private static Atlas.Trouble fromSubject(Atlas.Trouble trouble, Atlas atlas, Map<String, Alarm> stopped) {
        List<String> chain = trouble.chain();
        if (chain.size() < 2 || !chain.stream().allMatch(atlas::has) || rank(atlas, chain.get(0)) == 0) {
            return trouble;
        }
        String end = chain.get(chain.size() - 1);
        Set<String> askers = Set.copyOf(trouble.others());
        Reach up = Reach.from(
                new MaskSubgraph<>(
                        atlas.reversed(),
                        node -> false,
                        link -> link.kind() != Link.Kind.NEEDED
                                || (link.to().equals(end) && !askers.contains(link.from()))),
                end);
        return up.steps().keySet().stream()
                .filter(node ->
                        stopped.containsKey(node) && !node.equals(end) && rank(atlas, node) < rank(atlas, chain.get(0)))
                .min(Comparator.comparingInt((String node) -> rank(atlas, node))
                        .thenComparing(node -> !atlas.traits(node).launcher())
                        .thenComparing(node -> !atlas.card(node)
                                .label()
                                .equalsIgnoreCase(atlas.traits(node).project().title()))
                        .thenComparing(node ->
                                !atlas.isProgram(node) && atlas.card(node).form() != Card.Form.MODULE))
                .flatMap(start -> up.wayBack(start::equals))
                .map(way -> new Atlas.Trouble(trouble.alarm(), way, trouble.others()))
                .orElse(trouble);
    }

    /** The subjects in their order, then what serves them, nearest first, and last all else. */
    private static int rank(Atlas atlas, String node) {
        if (!atlas.has(node)) {
            return Integer.MAX_VALUE;
        }
        PackageTree tree = atlas.traits(node).tree();
        Project project = atlas.traits(node).project();
        return tree.subjects().contains(project)
                ? tree.subjects().indexOf(project)
                : tree.servesSubject(project)
                        ? tree.subjects().size() + tree.wayTo(project).size()
                        : Integer.MAX_VALUE;
    }
}
