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
import ldscope.diagnosis.Severity;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Atlas.Traits;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.elf.Reading;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.Manager;
import ldscope.packages.Prefixes;
import ldscope.plugin.Languages;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;

/** Reads the atlas of an analysis: a card for each node, and through {@link LinkReader} a link for each edge. */
public final class AtlasReader {
    private static final int MAX_GHOSTS = 2;
    /** The id of the card for the variable. */
    static final String PRELOAD = LoaderVariables.PRELOAD;

    private final Analysis analysis;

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

    /** A library that some file might open, that is absent, and that no finding cares about. */
    private boolean isNoise(Edge edge) {
        return edge.kind() == Edge.Kind.INFERRED
                && edge.to().file().isEmpty()
                && analysis.findings(edge).isEmpty();
    }

    private void note(Finding finding) {
        finding.rivals().stream()
                .filter(rival -> faults.tells(finding, rival.node()))
                .forEach(rival -> rivals.computeIfAbsent(rival.node(), node -> new LinkedHashSet<>())
                        .add(rival.path()));
        if (finding.chain().isEmpty()
                && Troubles.culprits(finding).stream()
                        .noneMatch(id -> analysis.graph().node(id).isPresent())) {
            finding.files().forEach(path -> outsiders.putIfAbsent(path, outsider(path, finding)));
        }
        if (finding.severity() != Severity.NOTE) {
            faults.add(finding);
        }
    }

    private Atlas atlas(Set<Node> nodes, List<Edge> edges, Optional<String> program) {
        Map<String, Link> links = new LinkedHashMap<>();
        Map<Node, Status> statuses = new HashMap<>();
        LinkReader linkReader = new LinkReader(analysis, faults, edges);
        for (Edge edge : edges) {
            Link link = linkReader.of(edge);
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

            outsiders.put(PRELOAD, preloadCard());
        }
        for (Card card : outsiders.values()) {
            cards.add(card);
            traits.put(card.id(), reader.ofOutsider(card));
        }
        return faults.atlas(cards, links.values(), traits);
    }

    private Card preloadCard() {
        String value = analysis.environment().getOrDefault(PRELOAD, "");
        return Card.plain(PRELOAD, Card.Form.SETTING, value.isEmpty() ? "ld.so.preload" : PRELOAD)
                .edited(card -> {
                    card.caption = "in every program";
                    card.hint = value.isEmpty() ? List.of() : List.of(PRELOAD + "=" + value);
                });
    }

    /** A file that no process got to, such as a damaged program, is no node; its finding still needs a card. */
    private Card outsider(String path, Finding finding) {
        boolean isText = !path.contains(".so")
                && analysis.sysroot()
                        .file(path)
                        .filter(file -> file.reading() instanceof Reading.NotElf)
                        .isPresent();
        return Card.plain(path, isText ? Card.Form.SETTING : Card.Form.LIBRARY, PosixPath.name(path))
                .edited(card -> {
                    card.caption = finding.kind().words();
                    card.prefix = analysis.owners().installOf(path);
                    card.status =
                            finding.marks().stream().findFirst().map(Status::of).orElse(Status.RESOLVED);
                    card.alarm = Alarm.of(finding.severity());
                    card.hint = List.of(path, finding.message());
                });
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
        String label = hasNamesake ? PosixPath.name(node.id()) : Languages.shortName(node.label());
        Optional<String> hostPath = node.file().flatMap(Mount::hostPath);
        return Card.plain(node.id(), form, label).edited(card -> {
            card.caption = switch (node.role()) {
                case UNKNOWN -> "could not be seen";
                case MISSING ->
                    status == Status.OPTIONAL_GPU || status == Status.RESOLVED ? "not found, optional" : "not found";
                case PROGRAM, LIBRARY, PLUGIN -> faults.lack(node);
            };
            card.prefix = hostPath.isPresent() ? Mount.HOST : node.install();
            card.status = status;
            card.alarm = faults.alarmOf(node.id());
            card.ghosts = ghosts(node);
            card.hint = Stream.concat(
                            Stream.of(hostPath.map(path -> path + ", from the host")
                                    .orElse(node.id())),
                            analysis.findings(node).stream().limit(3).map(Finding::message))
                    .toList();
        });
    }

    private List<Card.Ghost> ghosts(Node winner) {
        String fate = winner.file().isPresent() ? "not loaded: " : "off the path: ";
        return rivals.getOrDefault(winner.id(), Set.of()).stream()
                .filter(path -> !isNextDoor(path))
                .limit(MAX_GHOSTS)
                .map(path -> {
                    String install = analysis.owners().installOf(path);
                    String place = Card.place(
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
}
