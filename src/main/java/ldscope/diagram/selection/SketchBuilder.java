package ldscope.diagram.selection;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import ldscope.diagnosis.Words;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Layout;
import ldscope.diagram.Link;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.Status;
import ldscope.diagram.View;
import ldscope.drawing.Legible;
import ldscope.packages.Prefixes;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;

/** From an atlas and a view to a sketch: filter, choose, cut, thin, and say what was left out. */
public final class SketchBuilder {
    /** No view opens with more boxes than this, however much room there is. */
    public static final int MOST_BOXES = 28;

    private static final Pattern ARROWS = Pattern.compile("(^Not shown: |, and )(\\d+) arrows?(.*)");
    private static final int CAPTION_LENGTH = 18;
    private static final int BESIDE_A_CHAIN = 8;
    private static final int AROUND_A_NODE = 20;

    /** With more files than this, "everything" is sorted into its packages. */
    private static final int MOST_UNFRAMED = 40;

    private final View view;
    private final ScopeFiles selection;
    private final List<Card> cut;

    private SketchBuilder(Atlas atlas, View view, int boxes) {

        this.view = view;
        this.selection = new ScopeFiles(atlas, view, boxes);
        this.cut = selection.cards(
                view.scope() instanceof Scope.Installs ? Cut.Level.INSTALL : Cut.Level.PACKAGE, room(boxes));
    }

    /** Cut to about so many boxes. The atlas is that of the view's program, if it names one. */
    public static Sketch sketch(Atlas whole, View view, int boxes) {
        boxes = boxes == 0 ? MOST_BOXES : boxes;
        if (isMap(view)) {
            return maps(List.of(whole), view, boxes, Set.of()).get(0);
        }
        Atlas atlas = narrowed(whole, view);
        Sketch sketch = new SketchBuilder(atlas, view, boxes).sketch(whole);
        return view.showsAll()
                        && view.layout() == Layout.LAYERED
                        && sketch.cards().size() > MOST_UNFRAMED
                ? PackageMap.framed(atlas, sketch)
                : sketch;
    }

    /** A map of each side, all by one cut, in which the {@code forced} boxes are shown too. */
    public static List<Sketch> maps(List<Atlas> wholes, View view, int boxes, Set<String> forced) {
        List<Atlas> sides = wholes.stream().map(whole -> narrowed(whole, view)).toList();
        MapPlan plan = MapPlan.of(sides, view, boxes == 0 ? MOST_BOXES : boxes, forced);
        return IntStream.range(0, sides.size())
                .mapToObj(i -> PackageMap.sketch(
                        sides.get(i),
                        plan,
                        view.unfolded(),
                        tinted(wholes.get(i), Set.copyOf(sides.get(i).prefixes()))))
                .toList();
    }

    public static boolean isMap(View view) {
        return view.isMap() && !view.showsAll();
    }

    private static Atlas narrowed(Atlas whole, View view) {
        Atlas narrowed = whole.narrowed(view.filter());
        boolean everyMark = (view.showsAll() && narrowed.cards().size() <= MOST_UNFRAMED)
                || view.filter().marks().contains(Status.DUPLICATED);
        Atlas atlas = everyMark ? narrowed : narrowed.withQuietCopies(subjects(view.scope()));
        return view.scope() instanceof Scope.OfPackage asked ? Answers.to(asked, atlas) : atlas;
    }

    /** A chain is the point of its view, and one step around a node reads best as single columns. */
    private int room(int boxes) {
        return Math.min(
                boxes,
                view.scope() instanceof Scope.Nodes nodes
                        ? nodes.chain().size() + BESIDE_A_CHAIN
                        : isStar() || view.scope() instanceof Scope.UsersOf ? AROUND_A_NODE : boxes);
    }

    private static List<String> subjects(Scope scope) {
        return scope instanceof Scope.Around around
                ? List.of(around.node())
                : scope instanceof Scope.UsersOf users
                        ? List.of(users.node())
                        : scope instanceof Scope.Nodes nodes ? nodes.subjects() : List.of();
    }

    /** Files are thinned before they are folded, since a way through a folded card may be no way at all. */
    private List<Link> thinned(List<Link> betweenFiles, List<Link> betweenCards) {
        if (view.showsAll()) {
            return betweenCards;
        } else if (view.scope() instanceof Scope.Installs) {
            return ImpliedLinks.reduce(
                    cut.stream().map(Card::id).toList(),
                    betweenCards.stream()
                            .sorted(Comparator.comparingInt(
                                    link -> -link.parts().size()))
                            .toList(),
                    Link::remarkable);
        }
        return Cut.links(
                cut,
                isStar()
                        ? betweenFiles.stream()
                                .filter(link -> touchesFocus(link) || link.remarkable() || link.onChain())
                                .toList()
                        : ImpliedLinks.thin(
                                cut.stream()
                                        .flatMap(card -> card.members().stream())
                                        .toList(),
                                betweenFiles,
                                this::touchesFocus));
    }

    private Sketch sketch(Atlas whole) {
        List<Link> betweenFiles = selection.links().stream()
                .filter(link -> !(view.scope() instanceof Scope.UsersOf)
                        || link.kind() == Link.Kind.NEEDED
                        || touchesFocus(link))
                .toList();
        List<Link> all = Cut.links(cut, betweenFiles);
        List<Link> links = thinned(betweenFiles, all);
        Set<String> drawn = links.stream().map(Link::id).collect(toSet());
        Set<String> prefixes = cut.stream()
                .map(Card::prefix)
                .filter(prefix -> !prefix.isEmpty())
                .collect(toSet());
        Map<String, Alarm> below = alarmsOutOfSight(whole);
        Map<List<String>, Long> namesakes =
                cut.stream().collect(groupingBy(card -> List.of(card.label(), card.prefix()), counting()));
        Map<String, Long> perPrefix =
                cut.stream().filter(card -> !card.prefix().isEmpty()).collect(groupingBy(Card::prefix, counting()));
        List<Card> cards = new ArrayList<>();
        for (Card card : cut) {
            Alarm worst = card.members().stream()
                    .map(node -> below.getOrDefault(node, Alarm.NONE))
                    .reduce(card.alarm(), Alarm::worse);
            cards.add(card.withAlarm(worst)
                    .withCaption(caption(
                            whole,
                            card,
                            !isUsual(card.prefix(), perPrefix),
                            namesakes.getOrDefault(List.of(card.label(), card.prefix()), 0L) > 1)));
        }
        return new Sketch(
                cards,
                links,
                tinted(whole, prefixes),
                omitted(whole, all.size() - links.size()),
                List.of(),
                all.stream().filter(link -> !drawn.contains(link.id())).toList());
    }

    /** Where nearly all is from one install, captioning only the rest makes them stand out. */
    private static boolean isUsual(String prefix, Map<String, Long> cardsPerPrefix) {
        long all = cardsPerPrefix.values().stream().mapToLong(Long::longValue).sum();
        return cardsPerPrefix.getOrDefault(prefix, 0L) >= (all < 10 ? all : 0.8 * all);
    }

    /** A card's install where that is worth telling, or its folder where even that does not tell it from another. */
    private static String caption(Atlas atlas, Card card, boolean unusualInstall, boolean hasNamesake) {
        if (!card.caption().isEmpty()) {
            // Of a file that lacks a symbol, whose copy it is matters as much.
            return unusualInstall
                            && !card.folded()
                            && card.alarm() != Alarm.NONE
                            && !card.prefix().isEmpty()
                    ? atlas.place(card.prefix()) + ": " + card.caption()
                    : card.caption();
        } else if (hasNamesake) {
            return Legible.shortened(PosixPath.parent(card.id()), CAPTION_LENGTH + 10);
        }
        return unusualInstall ? atlas.place(card.prefix()) : "";
    }

    /** One step around a node reads best as three columns, without the links between its neighbours. */
    private boolean isStar() {
        return view.scope() instanceof Scope.Around around && around.depth() == 1;
    }

    private boolean touchesFocus(Link link) {
        return (view.scope() instanceof Scope.Around around && link.touches(around.node()))
                || (view.scope() instanceof Scope.UsersOf users && link.to().equals(users.node()))
                || view.expanded().stream().anyMatch(link::touches);
    }

    /** For each node, the worst problem that it reaches through nodes that are not shown. */
    private Map<String, Alarm> alarmsOutOfSight(Atlas whole) {
        Map<String, Alarm> below = new HashMap<>();
        for (Alarm alarm : List.of(Alarm.ERROR, Alarm.WARNING)) {
            Deque<String> pending = new ArrayDeque<>(unseenProblems(whole).stream()
                    .filter(card -> card.alarm() == alarm)
                    .map(Card::id)
                    .toList());
            while (!pending.isEmpty()) {
                for (Link link : whole.graph().incomingEdgesOf(pending.pop())) {
                    // A library does not fail because one of its plugins does.
                    boolean passesUp = link.kind() == Link.Kind.NEEDED || selection.has(link.from());
                    if (passesUp && below.putIfAbsent(link.from(), alarm) == null && !selection.has(link.from())) {
                        pending.push(link.from());
                    }
                }
            }
        }
        return below;
    }

    private List<Card> unseenProblems(Atlas whole) {
        return whole.cards().stream()
                .filter(card -> card.alarm() != Alarm.NONE && !selection.has(card.id()))
                .toList();
    }

    /** An install keeps its tint from view to view, as long as there are tints enough for all. */
    private static List<String> tinted(Atlas whole, Set<String> shown) {
        List<String> all = whole.environments().stream()
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM))
                .toList();
        if (all.contains(Mount.HOST)) {
            // In a container there are only two kinds of file to tell apart.
            return List.of(
                    all.stream()
                            .filter(prefix -> !prefix.equals(Mount.HOST))
                            .findFirst()
                            .orElse(Prefixes.SYSTEM),
                    Mount.HOST);
        }
        return all.size() <= Sketch.MAX_TINTS
                ? all
                : all.stream()
                        .filter(shown.stream().map(Prefixes::environment).collect(toSet())::contains)
                        .toList();
    }

    /** An install, in few enough characters for a caption. */
    public static String place(String prefix, boolean besideHost) {
        if (prefix.equals(Mount.HOST)) {
            return "from the host";
        } else if (prefix.equals(Prefixes.SYSTEM)) {
            return besideHost ? "in the image" : "system";
        }
        // A folder that is named by a version alone says nothing without the one above.
        String name = PosixPath.name(prefix).matches("v?\\d.*|lib(64)?")
                ? PosixPath.name(PosixPath.parent(prefix)) + "/" + PosixPath.name(prefix)
                : PosixPath.name(prefix);
        return prefix.length() <= CAPTION_LENGTH ? prefix : "…/" + Legible.shortened(name, CAPTION_LENGTH);
    }

    private String omitted(Atlas whole, int impliedLinks) {
        int files = whole.cards().size() - selection.size();
        int problems = unseenProblems(whole).size();
        List<String> parts = new ArrayList<>();
        if (files > 0) {
            parts.add(files + " of " + whole.cards().size() + " files"
                    + (problems > 0 ? " (" + problems + " with a problem)" : ""));
        }
        if (impliedLinks > 0) {
            parts.add(Words.count(impliedLinks, "arrow") + (isStar() ? " between neighbours" : " that others imply"));
        }
        return parts.isEmpty() ? "" : "Not shown: " + String.join(", and ", parts) + ".";
    }

    /** A sketch's footer, once this many of the arrows that it counts are drawn after all. */
    static String omittedBut(String omitted, long drawn) {
        return ARROWS.matcher(omitted).replaceFirst(found -> {
            long left = Long.parseLong(found.group(2)) - drawn;
            return left > 0
                    ? found.group(1) + Words.count(left, "arrow") + found.group(3)
                    : found.group(1).startsWith(",") ? "." : "";
        });
    }
}
