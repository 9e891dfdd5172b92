package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.diagnosis.Words;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Omission;
import ldscope.diagram.Sketch;
import ldscope.drawing.Legible;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;

/** Draws up the map of one atlas: its boxes, what is counted in each, what the open ones hold, and the line for the rest. */
final class PackageMap {
    private final Atlas atlas;
    private final PackageGraph graph;
    private final MapPlan plan;
    private final Set<String> open;
    private final List<Card> cards = new ArrayList<>();
    private final List<Card> frames = new ArrayList<>();
    private final List<Link> inner = new ArrayList<>();

    /** For each file of a package with a box, the id of that box or frame. */
    private final Map<String, String> boxOf = new HashMap<>();

    /** For each box, the packages that are counted in it. Those of the line for the rest are under the empty id. */
    private final Map<String, List<String>> counted = new HashMap<>();

    private int ranked;

    private PackageMap(Atlas atlas, MapPlan plan, Set<String> open) {
        this.atlas = atlas;
        this.graph = atlas.packages();
        this.plan = plan;
        this.open = open;
        graph.files().keySet().stream()
                .filter(box -> !plan.boxes().contains(box))
                .sorted(Comparator.comparing(graph::concern)
                        .thenComparingLong(graph::weight)
                        .reversed())
                .forEach(box -> counted.computeIfAbsent(
                                boxCounting(box, graph, plan.boxes()).orElse(""), host -> new ArrayList<>())
                        .add(box));
    }

    static Sketch sketch(Atlas atlas, MapPlan plan, Set<String> open, List<String> tinted) {
        PackageMap map = new PackageMap(atlas, plan, open);
        plan.boxes().stream().filter(map.graph::has).forEach(map::add);
        PackageLinks links = new PackageLinks(atlas, plan, map.boxOf);
        Map<String, Link> drawn = new LinkedHashMap<>();
        Stream.concat(links.drawn().stream(), map.inner.stream()).forEach(link -> drawn.putIfAbsent(link.id(), link));
        List<Link> latent = Stream.concat(links.all().stream(), map.ofOpenFiles().stream())
                .filter(link -> !drawn.containsKey(link.id()))
                .toList();
        map.addRest();
        return new Sketch(map.cards, List.copyOf(drawn.values()), tinted, Omission.NONE, map.frames, latent);
    }

    static Fold.More rest(Set<String> open) {
        return Fold.More.next("map", open);
    }

    /** The box that a package without one is counted in: the nearest that alone brings it, or else the nearest on the way to it. */
    static Optional<String> boxCounting(String box, PackageGraph graph, Set<String> shown) {
        if (shown.contains(box)) {
            return Optional.of(box);
        } else if (graph.isMissing(box)) {
            return graph.askers(box).stream()
                    .flatMap(asker -> boxCounting(asker, graph, shown).stream())
                    .findFirst();
        }
        return graph.isRuntime(box)
                ? Optional.empty()
                : Stream.concat(graph.bringers(box).stream(), graph.above(box).stream())
                        .filter(shown::contains)
                        .findFirst();
    }

    /** Every file in its package's frame, with every link. */
    static Sketch framed(Atlas atlas, Sketch files) {
        List<Card> frames = new ArrayList<>();
        List<Card> cards = new ArrayList<>();
        Set<String> shown = files.cards().stream().map(Card::id).collect(Collectors.toSet());
        atlas.packages().files().forEach((box, all) -> {
            List<Card> held = all.stream()
                    .filter(file -> shown.contains(file.id()))
                    .sorted(Comparator.comparing(Card::form).thenComparing(Card::label, String.CASE_INSENSITIVE_ORDER))
                    .toList();
            if (!held.isEmpty() && !atlas.packages().isMissing(box)) {
                Card frame = FoldedCards.ofPackage(box, atlas.packages().project(box), held, "", true);
                frames.add(frame.with(new Card.Standing(false, frame.stopped(), "", true, 0)));
            }
            held.forEach(file -> cards.add(file.withGhosts(List.of()).in(file.form() == Card.Form.MISSING ? "" : box)));
        });
        return new Sketch(cards, files.links(), files.prefixes(), files.omission(), frames, List.of());
    }

    private void add(String box) {
        List<Card> all = graph.files(box);
        Project project = graph.project(box);
        List<Card> drawn = all.stream()
                .filter(file -> plan.files().contains(file.id()))
                // The other side of a comparison may need a name that is only optional here.
                .filter(file -> all.size() == 1 || !graph.isMissing(box))
                .map(PackageMap::plain)
                .toList();
        if (graph.isMissing(box) && all.size() > 1 && drawn.isEmpty() && !open.contains(box)) {
            addBox(FoldedCards.ofAbsentGpu(box, all), all, cards);
        } else if (graph.isMissing(box)
                || all.get(0).form() == Card.Form.SETTING
                || (all.size() == 1
                        && project.role() == Project.Role.OTHER
                        && project.version().isEmpty()
                        && !counted.containsKey(box))) {
            // There is no package worth a frame around it.
            all.forEach(file -> addBare(drawn.isEmpty() ? plain(file).withGhosts(List.of()) : plain(file)));
        } else {
            addBox(box(box, !drawn.isEmpty()), all, drawn.isEmpty() && !open.contains(box) ? cards : frames);
            drawn.forEach(file -> cards.add(file.in(box)));
            if (open.contains(box)) {
                addContents(box, drawn);
            }
        }
    }

    /** On a fault's way, only the copy that matters most is worth its room. */
    private static Card plain(Card file) {
        return file.hasQuietCopy()
                ? file.unmarked()
                : file.withGhosts(file.ghosts().stream().limit(1).toList());
    }

    private void addBare(Card file) {
        long askers = atlas.graph().inDegreeOf(file.id());
        String caption = file.form() == Card.Form.MISSING && file.alarm() != Alarm.NONE && askers > 1
                ? file.caption() + ", for " + askers + " files"
                : file.caption().isEmpty() && isForeign(file.prefix()) ? atlas.place(file.prefix()) : file.caption();
        addBox(file.withCaption(caption), List.of(file), cards);
    }

    private void addBox(Card card, List<Card> own, List<Card> list) {
        list.add(card.with(card.standing().at(ranked++)));
        own.forEach(file -> boxOf.put(file.id(), card.id()));
    }

    private Card box(String box, boolean onTheWay) {
        Project project = graph.project(box);
        List<String> brought = counted.getOrDefault(box, List.of());
        List<String> names = titles(brought);
        Card card = FoldedCards.ofPackage(
                box, project, filesOf(Stream.concat(Stream.of(box), brought.stream())), caption(box, onTheWay), true);
        PackageTree tree = graph.tree(box);
        List<String> hint = new ArrayList<>(List.of(
                project.label() + ", in " + project.prefix(),
                FoldedCards.holdings(graph.files(box), 4) + "; " + Stack.size(tree.size(project))
                        + (tree.brings(project).isEmpty()
                                ? ""
                                : ", and " + Stack.size(tree.weight(project)) + " with what it brings")));
        if (!names.isEmpty()) {
            hint.add("Counted in it: " + Legible.shortened(String.join(", ", names), 400));
        }
        return card.edited(copy -> copy.hint = hint)
                .with(new Card.Standing(
                        plan.asked()
                                .map(project::equals)
                                .orElse(tree.leading().contains(project)
                                        && tree.leading().size() <= Ranking.FEW_SUBJECTS),
                        FoldedCards.worst(graph.files(box), Card::stopped),
                        names.isEmpty() ? "" : "+" + names.size() + ": " + FoldedCards.examples(names),
                        open.contains(box),
                        0))
                .withAlarm(card.concern());
    }

    /** What fails in it, or else its size; and where it lies, if that is not where the most does. */
    private String caption(String box, boolean onTheWay) {
        String failures = FoldedCards.failuresOr(graph.files(box), "");
        String place = place(box, onTheWay);
        String first = failures.isEmpty() ? Stack.size(graph.size(box)) : failures;
        if (place.isEmpty()) {
            return failures.isEmpty() ? first + " · " + FoldedCards.holdings(graph.files(box), 1) : first;
        }
        return onTheWay && failures.isEmpty() ? place : first + " · " + place;
    }

    /** A prefix that is named after its package tells nothing more, unless the package is there twice. */
    private String place(String box, boolean onTheWay) {
        Card file = graph.files(box).get(0);
        Project project = graph.project(box);
        if (file.prefix().equals(Mount.HOST)) {
            return atlas.place(Mount.HOST);
        } else if (!atlas.traits(file.id()).variants().isEmpty()) {
            return Legible.shortened(atlas.traits(file.id()).variants(), 24);
        }
        boolean twice = plan.boxes().stream()
                        .filter(graph::has)
                        .filter(other -> graph.project(other).label().equals(project.label()))
                        .count()
                > 1;
        boolean namedSo = !project.version().isEmpty() && project.prefix().contains(project.version());
        boolean amongOthers = onTheWay
                && atlas.environments().stream()
                                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM) && !prefix.equals(Mount.HOST))
                                .count()
                        > 1;
        return twice || (!namedSo && (amongOthers || isForeign(project.prefix())))
                ? atlas.place(Prefixes.environment(project.prefix()))
                : "";
    }

    private boolean isForeign(String prefix) {
        return !prefix.isEmpty() && !PosixPath.isWithin(prefix, atlas.home());
    }

    private List<Card> filesOf(Stream<String> boxes) {
        return boxes.flatMap(box -> graph.files(box).stream()).toList();
    }

    private List<String> titles(List<String> boxes) {
        return boxes.stream()
                .filter(box -> !graph.isMissing(box))
                .map(box -> graph.project(box).title())
                .toList();
    }

    /** Its programs, libraries and plugins, the most telling of each, with the arrows between them. */
    private void addContents(String box, List<Card> drawn) {
        List<Card> shown = new Cut(atlas, open)
                .of(
                        graph.files(box).stream()
                                .filter(file -> !plan.files().contains(file.id()))
                                .map(file -> file.withGhosts(List.of()))
                                .collect(Collectors.groupingBy(
                                        file -> box + file.form(), TreeMap::new, Collectors.toList())),
                        Cut.Level.FRAMEWORK,
                        Cut.PAGE + 4);
        shown.forEach(card -> cards.add(card.in(box)));
        List<Card> all = Stream.concat(drawn.stream(), shown.stream()).toList();
        List<Link> links = Cut.links(
                all,
                graph.files(box).stream()
                        .flatMap(file -> atlas.graph().outgoingEdgesOf(file.id()).stream())
                        .toList());
        inner.addAll(ImpliedLinks.thin(all.stream().map(Card::id).toList(), links, link -> false));
    }

    /** What each card in a frame needs, and what needs it. */
    private List<Link> ofOpenFiles() {
        List<Card> inside =
                cards.stream().filter(card -> !card.frame().isEmpty()).toList();
        if (inside.isEmpty()) {
            return List.of();
        }
        Set<String> held =
                inside.stream().flatMap(card -> card.members().stream()).collect(Collectors.toSet());
        List<Card> ends = Stream.of(
                        frames.stream(),
                        cards.stream().filter(card -> card.frame().isEmpty()),
                        inside.stream())
                .flatMap(some -> some)
                .toList();
        return Cut.links(
                ends,
                held.stream()
                        .sorted()
                        .flatMap(file -> atlas.graph().edgesOf(file).stream())
                        .distinct()
                        .filter(link -> boxOf.containsKey(link.from()) && boxOf.containsKey(link.to()))
                        .filter(link -> !Objects.equals(boxOf.get(link.from()), boxOf.get(link.to()))
                                || (held.contains(link.from()) && held.contains(link.to())))
                        .toList());
    }

    private void addRest() {
        List<String> rest = counted.getOrDefault("", List.of());
        List<String> names = titles(rest);
        if (!names.isEmpty()) {
            List<Card> files = filesOf(rest.stream());
            Card line = FoldedCards.of(
                    rest(open).id(),
                    Card.Form.REST,
                    files,
                    Words.count(names.size(), "more package"),
                    FoldedCards.failuresOr(files, FoldedCards.examples(names, 40)));
            cards.add(line.withAlarm(line.concern()));
        }
    }
}
