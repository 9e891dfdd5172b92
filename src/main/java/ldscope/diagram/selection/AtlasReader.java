package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Atlas.Traits;
import ldscope.diagram.Atlas.Trouble;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.elf.Reading;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.loader.Outcome;
import ldscope.loader.Rule;
import ldscope.packages.Manager;
import ldscope.packages.Prefixes;
import ldscope.plugin.Languages;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;

/** Makes a card of each node of an analysis, and a link of each edge. */
public final class AtlasReader {
    private static final int MAX_GHOSTS = 2;
    /** The id of the card for the variable. */
    static final String PRELOAD = LoaderVariables.PRELOAD;

    /** The middle of a longer chain is folded. */
    private static final int MAX_CHAIN = 14;

    private final Analysis analysis;
    private final Map<String, Alarm> alarms = new HashMap<>();
    private final Map<String, Set<String>> rivals = new HashMap<>();
    private final Map<String, Card> outsiders = new LinkedHashMap<>();
    private final Faults faults;

    private AtlasReader(Analysis analysis, Optional<String> program) {
        this.analysis = analysis;
        this.faults = new Faults(analysis, program);
    }

    /** Of all processes at once, or of one. */
    public static Atlas read(Analysis analysis, Optional<String> program) {
        AtlasReader reader = new AtlasReader(analysis, program);
        analysis.findings().stream()
                .filter(finding -> program.isEmpty() || finding.programs().contains(program.get()))
                .forEach(reader::note);
        Set<Node> nodes = new LinkedHashSet<>();
        program.map(Stream::of)
                .orElseGet(() -> analysis.programs().stream().map(Program::path))
                .forEach(path -> analysis.graph().node(path).ifPresent(nodes::add));
        List<Edge> edges = analysis.graph().edges().stream()
                .filter(edge -> program.map(edge::holdsIn).orElse(true) && !reader.isNoise(edge))
                .toList();
        edges.forEach(edge -> nodes.addAll(List.of(edge.from(), edge.to())));
        return reader.atlas(nodes, edges, program);
    }

    /** The nodes that a finding points at. */
    public static List<String> culprits(Finding finding) {
        return finding.edges().isEmpty()
                ? finding.files()
                : finding.edges().stream()
                        .map(edge -> edge.to().id())
                        .distinct()
                        .toList();
    }

    public static Trouble trouble(Finding finding) {
        List<String> chain = new ArrayList<>(ends(finding.chain().stream()).toList());
        List<String> others = new ArrayList<>(Stream.concat(ends(finding.edges().stream()), culprits(finding).stream())
                .distinct()
                .toList());
        if (chain.size() > MAX_CHAIN) {
            List<String> middle = chain.subList(2, chain.size() - 3);
            others.addAll(middle);
            middle.clear();
        }
        return new Trouble(alarm(finding.severity()), chain, others);
    }

    private static Stream<String> ends(Stream<Edge> edges) {
        return edges.flatMap(edge -> edge.kind() == Edge.Kind.PRELOAD
                        ? Stream.of(PRELOAD, edge.to().id())
                        : Stream.of(edge.from().id(), edge.to().id()))
                .distinct();
    }

    /** A library that some file might open, that is absent, and that no finding cares about. */
    private boolean isNoise(Edge edge) {
        return edge.kind() == Edge.Kind.INFERRED
                && edge.to().file().isEmpty()
                && analysis.findings(edge).isEmpty();
    }

    private void note(Finding finding) {
        finding.rivals().stream()
                .filter(rival -> tells(finding, rival.node()))
                .forEach(rival -> rivals.computeIfAbsent(rival.node(), node -> new LinkedHashSet<>())
                        .add(rival.path()));
        if (finding.chain().isEmpty()
                && culprits(finding).stream()
                        .noneMatch(id -> analysis.graph().node(id).isPresent())) {
            finding.files().forEach(path -> addOutsider(path, finding));
        }
        if (finding.severity() != Severity.NOTE) {
            faults.add(finding);
            culprits(finding).forEach(node -> alarms.merge(node, alarm(finding.severity()), Alarm::worse));
        }
    }

    /** On a file that is at fault, a harmless copy would be taken for the cause. Findings come worst first. */
    private boolean tells(Finding finding, String node) {
        return finding.severity() != Severity.NOTE || !alarms.containsKey(node);
    }

    private Atlas atlas(Set<Node> nodes, List<Edge> edges, Optional<String> program) {
        Map<String, Link> links = new LinkedHashMap<>();
        Map<Node, Status> statuses = new HashMap<>();
        record Asking(Node from, String name) {}
        Map<Asking, Long> forks = edges.stream()
                .collect(Collectors.groupingBy(edge -> new Asking(edge.from(), edge.name()), Collectors.counting()));
        for (Edge edge : edges) {
            Link link = link(edge, forks.getOrDefault(new Asking(edge.from(), edge.name()), 0L) > 1);
            if (edge.kind() == Edge.Kind.PRELOAD) {
                // One arrow from the cause says more than one from each program.
                Link toCause = Link.plain(link.from(), PRELOAD).with(link.processes(), "");
                links.merge(toCause.id(), toCause, Link::merged);
                link = link.between(PRELOAD, link.to());
            }
            if (!link.from().equals(link.to())) {
                links.merge(link.id(), link, Link::merged);
            }
            statuses.merge(edge.to(), link.status(), Status::worse);
        }
        TraitsReader reader = new TraitsReader(analysis, program);
        Map<String, Traits> traits = new HashMap<>();
        List<Card> cards = new ArrayList<>();
        Map<String, Long> namesakes =
                nodes.stream().collect(Collectors.groupingBy(AtlasReader::placeAndName, Collectors.counting()));
        for (Node node : nodes) {
            Card card = card(
                    node,
                    statuses.getOrDefault(node, Status.RESOLVED),
                    namesakes.getOrDefault(placeAndName(node), 0L) > 1);
            cards.add(card);
            traits.put(node.id(), reader.of(node, card));
        }
        if (edges.stream().anyMatch(edge -> edge.kind() == Edge.Kind.PRELOAD)) {
            String value = analysis.environment().getOrDefault(PRELOAD, "");
            outsiders.put(
                    PRELOAD,
                    new Card(
                            PRELOAD,
                            Card.Form.SETTING,
                            List.of(PRELOAD),
                            value.isEmpty() ? "ld.so.preload" : PRELOAD,
                            "in every program",
                            "",
                            Status.RESOLVED,
                            Alarm.NONE,
                            Delta.SAME,
                            List.of(),
                            value.isEmpty() ? List.of() : List.of(PRELOAD + "=" + value)));
        }
        for (Card card : outsiders.values()) {
            cards.add(card);
            traits.put(card.id(), reader.ofOutsider(card));
        }
        return faults.atlas(cards, links.values(), traits);
    }

    /** A file that no process got to, such as a damaged program, is no node; its finding still needs a card. */
    private void addOutsider(String path, Finding finding) {
        Status status =
                finding.marks().stream().findFirst().map(AtlasReader::status).orElse(Status.RESOLVED);
        outsiders.putIfAbsent(
                path,
                new Card(
                        path,
                        analysis.sysroot()
                                        .file(path)
                                        .filter(file ->
                                                file.reading() instanceof Reading.NotElf && !path.contains(".so"))
                                        .isPresent()
                                ? Card.Form.SETTING
                                : Card.Form.LIBRARY,
                        List.of(path),
                        PosixPath.name(path),
                        finding.kind().words(),
                        analysis.owners().installOf(path),
                        status,
                        alarm(finding.severity()),
                        Delta.SAME,
                        List.of(),
                        List.of(path, finding.message())));
    }

    private static String placeAndName(Node node) {
        return PosixPath.parent(node.id()) + "/" + node.label();
    }

    /** Two copies in one folder have one SONAME, and go by their files' names. */
    private Card card(Node node, Status status, boolean hasNamesake) {
        Card.Form form =
                switch (node.role()) {
                    case PROGRAM -> Card.Form.PROGRAM;
                    case LIBRARY ->
                        Stack.Holding.of(node) == Stack.Holding.MODULE ? Card.Form.MODULE : Card.Form.LIBRARY;
                    case PLUGIN -> Card.Form.PLUGIN;
                    case MISSING, UNKNOWN -> Card.Form.MISSING;
                };
        String caption = node.role() == Node.Role.UNKNOWN
                ? "could not be seen"
                : node.role() != Node.Role.MISSING
                        ? faults.lack(node)
                        : status == Status.OPTIONAL_GPU || status == Status.RESOLVED
                                ? "not found, optional"
                                : "not found";
        Optional<String> hostPath = node.file().flatMap(Mount::hostPath);
        List<String> hint = Stream.concat(
                        Stream.of(hostPath.map(path -> path + ", from the host").orElse(node.id())),
                        analysis.findings(node).stream().limit(3).map(Finding::message))
                .toList();
        Alarm alarm = alarms.getOrDefault(node.id(), Alarm.NONE);
        return new Card(
                node.id(),
                form,
                List.of(node.id()),
                hasNamesake ? PosixPath.name(node.id()) : Languages.shortName(node.label()),
                caption,
                hostPath.isPresent() ? Mount.HOST : node.install(),
                status,
                alarm,
                Delta.SAME,
                ghosts(node),
                hint);
    }

    private List<Card.Ghost> ghosts(Node winner) {
        String fate = winner.file().isPresent() ? "not loaded: " : "off the path: ";
        return rivals.getOrDefault(winner.id(), Set.of()).stream()
                .filter(path -> !isNextDoor(path))
                .limit(MAX_GHOSTS)
                .map(path -> {
                    String install = analysis.owners().installOf(path);
                    String place = SketchBuilder.place(
                            install.equals(winner.install()) ? PosixPath.parent(path) : install,
                            winner.file().flatMap(Mount::hostPath).isPresent());
                    return new Card.Ghost(path, PosixPath.name(path), fate + place);
                })
                .toList();
    }

    /** Whether a copy lies in a conda or Python environment that nothing here uses, and so says nothing of this install. */
    private boolean isNextDoor(String path) {
        return analysis.owners()
                .of(path)
                .filter(owner -> owner.manager() == Manager.CONDA || owner.manager() == Manager.WHEEL)
                .map(owner -> Prefixes.environment(owner.prefix()))
                .filter(place ->
                        analysis.graph().nodes().stream().noneMatch(node -> PosixPath.isWithin(node.id(), place)))
                .isPresent();
    }

    /** Whose answer it is, where processes differ; or the variable that brought a file which is at fault. */
    private String note(Edge edge, boolean fork) {
        if (fork) {
            List<String> programs = edge.programs();
            List<String> pids = edge.uses().stream()
                    .flatMap(use -> use.program().observation().stream())
                    .flatMap(seen -> seen.member().pids().stream())
                    .distinct()
                    .toList();
            return "for " + PosixPath.name(programs.get(0))
                    + (programs.size() > 1
                            ? " +" + (programs.size() - 1)
                            : pids.size() > 1 ? " × " + pids.size() : pids.isEmpty() ? "" : ", pid " + pids.get(0));
        }
        boolean blamed = faults.isOnChain(edge)
                && edge.uses().stream()
                        .allMatch(use -> use.request().outcome() instanceof Outcome.Provided provided
                                && provided.step().rule() == Rule.LD_LIBRARY_PATH);
        return blamed && !edge.from().install().equals(edge.to().install()) ? Rule.LD_LIBRARY_PATH.label() : "";
    }

    private Link link(Edge edge, boolean fork) {

        Link.Kind kind =
                switch (edge.kind()) {
                    case NEEDED, INTERPRETER, PRELOAD, FILTER -> Link.Kind.NEEDED;
                    case DLOPEN, PLUGIN -> Link.Kind.PLUGIN;
                    case INFERRED -> Link.Kind.INFERRED;
                };
        List<Status> marks = analysis.findings(edge).stream()
                .flatMap(finding -> finding.marks().stream()
                        .filter(mark -> mark != Mark.DUPLICATED
                                || tells(finding, edge.to().id())))
                .distinct()
                .map(AtlasReader::status)
                .toList();
        Status status = marks.isEmpty() ? unmarked(edge) : marks.get(0);
        List<String> hint = List.of(edge.from().label() + ": " + edge.name() + " => " + edge.describeAnswer());
        return new Link(edge.from().id(), edge.to().id(), kind, status, Set.copyOf(marks), false, Delta.SAME, hint)
                .with(
                        faults.processes(edge.uses()),
                        status == Status.NOT_FOUND
                                ? Faults.failure(edge).map(Faults.Failure::kind).orElse("")
                                : note(edge, fork))
                .seen(kind == Link.Kind.PLUGIN && edge.isObserved());
    }

    /** An edge that no finding covers, as from a plugin that is switched off, is still never drawn as resolved. */
    private static Status unmarked(Edge edge) {
        return switch (edge.answer()) {
            case PROVIDED -> Status.RESOLVED;
            case UNKNOWN -> Status.UNKNOWN;
            case REJECTED, NOT_FOUND -> Status.NOT_FOUND;
        };
    }

    private static Status status(Mark mark) {
        return switch (mark) {
            case NOT_FOUND -> Status.NOT_FOUND;
            case DUPLICATED -> Status.DUPLICATED;
            case OPTIONAL_GPU -> Status.OPTIONAL_GPU;
            case UNKNOWN -> Status.UNKNOWN;
        };
    }

    static Alarm alarm(Severity severity) {
        return switch (severity) {
            case ERROR -> Alarm.ERROR;
            case WARNING -> Alarm.WARNING;
            case NOTE -> Alarm.NONE;
        };
    }
}
