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
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Omission;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.View;
import ldscope.drawing.Legible;
import ldscope.sysroot.PosixPath;

/** Sketches a view whose boxes are files: it folds them to fit, thins their arrows, captions them, and says what is left out. */
final class FileSketch {
    private static final int FOLDER_LENGTH = 28;
    private static final int BESIDE_A_CHAIN = 8;
    private static final int AROUND_A_NODE = 20;

    private final View view;
    private final ScopeFiles selection;
    private final List<Card> cut;

    FileSketch(Atlas atlas, View view, int boxes) {

        this.view = view;
        this.selection = new ScopeFiles(atlas, view, boxes);
        this.cut = selection.cards(
                view.scope() instanceof Scope.Installs ? Cut.Level.INSTALL : Cut.Level.PACKAGE, room(boxes));
    }

    /** A chain is the point of its view, and one step around a node reads best as single columns. */
    private int room(int boxes) {
        if (view.scope() instanceof Scope.Nodes nodes) {
            return Math.min(boxes, nodes.chain().size() + BESIDE_A_CHAIN);
        }
        return isStar() || view.scope() instanceof Scope.UsersOf ? Math.min(boxes, AROUND_A_NODE) : boxes;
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

    Sketch sketch(Atlas whole) {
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
                whole.tinted(prefixes),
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
            return Legible.shortened(PosixPath.parent(card.id()), FOLDER_LENGTH);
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

    private Omission omitted(Atlas whole, int arrows) {
        int files = whole.cards().size() - selection.size();
        int problems = unseenProblems(whole).size();
        String ofFiles = files + " of " + whole.cards().size() + " files"
                + (problems > 0 ? " (" + problems + " with a problem)" : "");
        return new Omission.Counted(
                files > 0 ? ofFiles : "", arrows, isStar() ? "between neighbours" : "that others imply");
    }
}
