package ldscope.diagram.selection;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.packages.Project;
import org.jgrapht.Graphs;

/**
 * Where a map cuts the tree. One plan serves both sides of a comparison, so that they show the same.
 *
 * @param boxes the packages that get a box
 * @param files the files that are drawn one by one, inside their packages
 * @param asked the package that the map is about, if that is not the whole install
 */
record MapPlan(Set<String> boxes, Set<String> files, Optional<Project> asked) {
    /** Beside an error, whatever else is drawn competes with it. */
    private static final int MOST_BESIDE_AN_ERROR = 9;

    /** Once a map has so many boxes, a light package gets none. */
    private static final int ENOUGH = 13;

    /** With fewer boxes than this, even stray packages get one. */
    private static final int TOO_FEW = 6;

    private static final int FEW_FILES = 10;
    private static final int MOST_CULPRITS = 3;

    /**
     * The sides are one atlas, or the two of a comparison under shared ids.
     *
     * @param most boxes that there is room for; those on the way to the worst fault, and those that the user asked for, get one anyway
     */
    static MapPlan of(List<Atlas> sides, View view, int most, Set<String> forced) {
        Set<String> files = view.scope() instanceof Scope.OfPackage ? Set.of() : files(sides, most / 2);
        Map<String, Ranking.Rank> ranks = new LinkedHashMap<>();
        sides.forEach(side -> Ranking.of(side, view.scope())
                .forEach((box, rank) -> ranks.merge(box, rank, BinaryOperator.minBy(Ranking.Rank.ORDER))));
        List<Map.Entry<String, Ranking.Rank>> ranked = ranks.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Ranking.Rank.ORDER))
                .toList();
        Set<String> boxes = new LinkedHashSet<>();
        sides.forEach(side -> files.stream()
                .filter(side::has)
                .forEach(file -> boxes.add(side.traits(file).box())));
        boolean error = !(view.scope() instanceof Scope.OfPackage)
                && (ranks.values().stream().anyMatch(rank -> rank.reason() == Ranking.Reason.ERROR)
                        || sides.stream().anyMatch(MapPlan::lacksWhatASubjectNeeds));
        int others = error ? Math.min(most, MOST_BESIDE_AN_ERROR) : most;
        for (Map.Entry<String, Ranking.Rank> entry : ranked) {
            Ranking.Rank rank = entry.getValue();
            int room =
                    switch (rank.reason()) {
                        case ASKED_ABOUT -> Integer.MAX_VALUE;
                        // However many faults there are, what they stop gets half the room.
                        case ERROR -> Math.max(2, most / 2);
                        case STOPPED, SUBJECT -> most;
                        case WARNING -> error ? Math.min(most, others + 3) : most;
                        case STACK -> others;
                        case WEIGHT ->
                            rank.share() >= rank.least() * boxes.size()
                                    ? others
                                    : Math.min(others, rank.least() > Ranking.LEAST_SHARE ? TOO_FEW : ENOUGH);
                        case STRAY -> Math.min(others, TOO_FEW);
                        case NONE -> 1;
                    };
            if (boxes.size() < room) {
                add(entry.getKey(), boxes, sides);
            }
        }
        Stream.concat(forced.stream(), view.unfolded().stream())
                .filter(ranks::containsKey)
                .forEach(box -> add(box, boxes, sides));
        int wanted = boxes.size() + Cut.PAGE * PackageMap.rest(view.unfolded()).page();
        for (Map.Entry<String, Ranking.Rank> entry : ranked) {
            if (boxes.size() < wanted
                    && sides.stream()
                            .map(Atlas::packages)
                            .anyMatch(side -> side.has(entry.getKey())
                                    && PackageMap.boxCounting(entry.getKey(), side, boxes)
                                            .isEmpty())) {
                add(entry.getKey(), boxes, sides);
            }
        }
        return new MapPlan(
                boxes,
                files,
                view.scope() instanceof Scope.OfPackage question ? Optional.of(question.project()) : Optional.empty());
    }

    /** A module that cannot be imported is only a warning, but it is what the user came for. */
    private static boolean lacksWhatASubjectNeeds(Atlas side) {
        return side.cards().stream()
                .anyMatch(card -> card.form() == Card.Form.MODULE
                        && card.concern() != Alarm.NONE
                        && side.packages().isSubject(side.traits(card.id()).box()));
    }

    /** Adds a box. If no arrow would lead to it, a package that asks for it gets one too, or else the top of its way. */
    private static void add(String box, Set<String> boxes, List<Atlas> sides) {
        boxes.add(box);
        for (Atlas side : sides) {
            PackageGraph graph = side.packages();
            if (graph.has(box)) {
                List<String> above = graph.isMissing(box) ? graph.askers(box) : graph.above(box);
                if (!above.isEmpty() && above.stream().noneMatch(boxes::contains)) {
                    add(above.get(graph.isMissing(box) ? 0 : above.size() - 1), boxes, sides);
                }
            }
        }
    }

    /** The way to the worst problem always, and to further ones while there is room. A handful of files is drawn whole. */
    private static Set<String> files(List<Atlas> sides, int most) {
        Set<String> files = new LinkedHashSet<>();
        List<Atlas.Trouble> troubles = sides.stream()
                .flatMap(side -> side.troubles().stream())
                .filter(trouble -> unfolds(trouble, sides))
                .sorted(Comparator.comparing(Atlas.Trouble::alarm).reversed())
                .toList();
        for (Atlas.Trouble trouble : troubles) {
            Set<String> more = new LinkedHashSet<>(files);
            more.addAll(trouble.chain());
            trouble.others().stream()
                    .filter(node -> sides.stream()
                            .anyMatch(side -> side.has(node) && side.card(node).alarm() != Alarm.NONE))
                    .limit(trouble.chain().isEmpty() ? MOST_CULPRITS : 1)
                    .forEach(more::add);
            if (files.isEmpty()
                    || (more.size() <= most
                            && trouble.alarm() == troubles.get(0).alarm()
                            && !startsBeside(trouble, files, sides))) {
                files = more;
            }
        }
        for (Atlas side : sides) {
            files.addAll(preloads(side, files));
            files.addAll(replacements(side, sides, files));
        }
        List<String> all = sides.stream()
                .flatMap(side -> side.cards().stream().map(Card::id).filter(node -> !side.isHub(node)))
                .distinct()
                .toList();
        if (all.size() <= Math.min(FEW_FILES, most + 2)) {
            // Beside a fault, a file with no arrow would only be in the way.
            all.stream()
                    .filter(node -> troubles.isEmpty()
                            || sides.stream()
                                    .anyMatch(side -> side.has(node)
                                            && Graphs.neighborListOf(side.graph(), node).stream()
                                                    .anyMatch(other -> !side.isHub(other))))
                    .forEach(files::add);
        }
        return files;
    }

    /** Whether its way starts at another file of a package that has one already. The package's own arrow tells as much. */
    private static boolean startsBeside(Atlas.Trouble trouble, Set<String> files, List<Atlas> sides) {
        return trouble.chain().stream()
                .limit(1)
                .filter(start -> !files.contains(start))
                .anyMatch(start -> sides.stream()
                        .filter(side -> side.has(start))
                        .anyMatch(
                                side -> side.packages().files(side.traits(start).box()).stream()
                                        .map(Card::id)
                                        .anyMatch(files::contains)));
    }

    /** The files that this side loads in place of namesakes which are at fault on the other. */
    private static List<String> replacements(Atlas atlas, List<Atlas> sides, Set<String> files) {
        Set<String> atFault = sides.stream()
                .filter(other -> other != atlas)
                .flatMap(other -> files.stream().filter(other::has).map(other::card))
                .filter(card -> card.alarm() != Alarm.NONE)
                .map(Card::label)
                .collect(Collectors.toSet());
        return files.stream()
                .filter(atlas::has)
                .flatMap(file -> atlas.needs(file).stream())
                .filter(need -> atFault.contains(atlas.card(need).label()))
                .toList();
    }

    /** The variable, and what it brings of the packages that are at fault. */
    private static List<String> preloads(Atlas atlas, Set<String> files) {
        Set<String> titles = files.stream()
                .filter(atlas::has)
                .map(file -> atlas.traits(file).project().title())
                .collect(Collectors.toSet());
        return Stream.of(AtlasReader.PRELOAD)
                .filter(atlas::has)
                .flatMap(cause -> atlas.needs(cause).stream())
                .filter(file -> titles.contains(atlas.traits(file).project().title())
                        || atlas.card(file).delta() != Delta.SAME)
                .flatMap(file -> Stream.of(AtlasReader.PRELOAD, file))
                .toList();
    }

    /** A warning is only a badge on a large map, unless it is what two sides differ by. */
    private static boolean unfolds(Atlas.Trouble trouble, List<Atlas> sides) {
        return trouble.alarm() == Alarm.ERROR
                || (sides.size() == 1
                        ? sides.get(0).isSmall()
                        : sides.get(0).home().equals(sides.get(1).home())
                                && sides.stream()
                                        .anyMatch(side -> !side.troubles().contains(trouble)));
    }
}
