package ldscope.diagram.selection;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.analysis.stack.PackageTree;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Scope;
import ldscope.diagram.Status;
import ldscope.packages.Project;
import org.jgrapht.graph.AsUndirectedGraph;
import org.jgrapht.traverse.BreadthFirstIterator;

/** The order in which the packages of one atlas get boxes: faults, subjects, the parts of an HPC stack, and then the heaviest. */
final class Ranking {
    /** With more subjects than this, as a whole system has, each competes by its weight. */
    static final int FEW_SUBJECTS = 12;

    /** What a package counts for with each step from the subject, since the top of a chain tells more than its end. */
    private static final double PER_STEP = 0.55;

    /** The steps that it counts for to lie below a package that nothing links to. */
    private static final int STEPS_PER_COMPANION = 4;

    /** Size is one sign of what matters. Each package also counts as this share of an average one. */
    private static final double PER_PACKAGE = 0.15;

    static final double LEAST_SHARE = 0.001;
    private static final double IF_KNOWN = 2;
    private static final double LEAST_OF_A_STACK = 0.15;

    /** Why a package should have a box, strongest first. */
    enum Reason {
        ASKED_ABOUT,
        ERROR,
        STOPPED,
        SUBJECT,
        WARNING,
        STACK,
        WEIGHT,
        /** No subject leads to it. */
        STRAY,
        /** The C runtime and its like. */
        NONE
    }

    /**
     * What speaks for a box.
     *
     * @param share about the part of the whole install that it stands for
     * @param least the share that it must have for each box before it, once a map has enough
     */
    record Rank(Reason reason, double share, double least) {
        static final Comparator<Rank> ORDER =
                Comparator.comparing(Rank::reason).thenComparingDouble(rank -> -rank.share());

        /** Of a dozen builds of one package, as in a Spack store, each after the second tells less. */
        Rank ofBuild(int nth) {
            if (nth <= 2 || reason.compareTo(Reason.STACK) < 0) {
                return this;
            }
            return new Rank(reason == Reason.STACK ? Reason.WEIGHT : reason, Math.min(1, share) / (nth * nth), least);
        }
    }

    private final Atlas atlas;
    private final PackageGraph graph;
    private final double total;
    private final int subjects;
    private final boolean error;
    private final boolean hpc;
    private final Set<String> askedAbout = new HashSet<>();
    private final Map<String, Integer> steps = new HashMap<>();

    private Ranking(Atlas atlas, Scope scope) {
        this.atlas = atlas;
        this.graph = atlas.packages();
        Set<String> boxes = graph.files().keySet();
        total = 1 + boxes.stream().mapToLong(graph::size).sum();
        subjects = boxes.stream()
                .limit(1)
                .mapToInt(box -> graph.tree(box).subjects().size())
                .sum();
        error = atlas.troubles().stream().anyMatch(trouble -> trouble.alarm() == Alarm.ERROR);
        hpc = !(scope instanceof Scope.OfPackage)
                && isStack(boxes.stream().filter(this::isInStack).toList());
        if (scope instanceof Scope.OfPackage asked) {
            for (String box : graph.boxes(Stream.of(asked.project()))) {
                askedAbout.add(box);
                askedAbout.addAll(asked.question() == Scope.Question.WHY ? graph.above(box) : List.of());
                BreadthFirstIterator<String, Link> around =
                        new BreadthFirstIterator<>(new AsUndirectedGraph<>(graph.arrows()), box);
                around.forEachRemaining(other -> steps.put(other, 3 * around.getDepth(other)));
            }
        }
    }

    static Map<String, Rank> of(Atlas atlas, Scope scope) {
        Ranking ranking = new Ranking(atlas, scope);
        Map<String, Rank> ranks = new LinkedHashMap<>();
        for (String box : atlas.packages().files().keySet()) {
            ranks.put(box, new Rank(ranking.reason(box), ranking.share(box), ranking.least()));
        }

        Map<String, Integer> builds = new HashMap<>();
        for (String box : ranks.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Rank.ORDER))
                .map(Map.Entry::getKey)
                .toList()) {
            int nth = builds.merge(ranking.graph.project(box).title(), 1, Integer::sum);
            ranks.computeIfPresent(box, (unused, rank) -> rank.ofBuild(nth));
        }
        return ranks;
    }

    /** The bar for a light package: higher beside an HPC stack, and none in a whole system, which has no main part. */
    private double least() {
        return hpc ? 3 * LEAST_SHARE : steps.isEmpty() && subjects <= FEW_SUBJECTS ? LEAST_SHARE : 0;
    }

    private Reason reason(String box) {
        List<Card> files = graph.files(box);
        Alarm concern = graph.concern(box);
        if (askedAbout.contains(box)) {
            return Reason.ASKED_ABOUT;
        } else if (concern == Alarm.ERROR) {
            return FoldedCards.worst(files, Card::alarm) == Alarm.ERROR ? Reason.ERROR : Reason.STOPPED;
        } else if (graph.isSubject(box) && subjects <= FEW_SUBJECTS) {
            return Reason.SUBJECT;
        } else if (concern == Alarm.WARNING) {
            return Reason.WARNING;
        } else if (graph.isMissing(box)) {
            return files.get(0).status() == Status.OPTIONAL_GPU
                            && graph.askers(box).stream().anyMatch(asker -> hpc || graph.isSubject(asker))
                    ? Reason.STACK
                    : Reason.NONE;
        } else if (files.get(0).form() == Card.Form.SETTING || graph.isRuntime(box)) {
            return Reason.NONE;
        } else if (hpc && isInStack(box)) {
            return Reason.STACK;
        } else if (graph.tree(box).servesSubject(graph.project(box)) || !steps.isEmpty() || subjects > FEW_SUBJECTS) {
            return Reason.WEIGHT;
        }
        return error ? Reason.NONE : Reason.STRAY;
    }

    /** Whether these parts make the install an HPC stack. An MPI among the hundreds of packages of a whole system does not. */
    private boolean isStack(List<String> parts) {
        long size = parts.stream().mapToLong(graph::size).sum();
        return parts.stream()
                .anyMatch(box -> switch (graph.project(box).role()) {
                            case MPI -> true;
                            case TRANSPORT, GPU -> graph.isSubject(box);
                            default -> false;
                        }
                        && (subjects <= FEW_SUBJECTS || size >= LEAST_OF_A_STACK * total));
    }

    private boolean isInStack(String box) {
        Project project = graph.project(box);
        return project.role() != Project.Role.OTHER
                && (graph.tree(box).servesSubject(project)
                        || (!error && atlas.traits(graph.files(box).get(0).id()).examined()));
    }

    private double share(String box) {
        PackageTree tree = graph.tree(box);
        Project project = graph.project(box);
        if (graph.isMissing(box)) {
            return (double) graph.arrows().inDegreeOf(box) / graph.files().size();
        }
        double share = tree.weight(project) / total
                + PER_PACKAGE
                        * (1 + tree.brings(project).size())
                        / graph.files().size();
        // What only comes along, as a compiler does with R, may be worth a box. All that it brings in turn tells far
        // less.
        int unlinked = (int) tree.wayTo(project).stream()
                .filter(step -> !step.equals(project) && !tree.requirers(step).isEmpty())
                .count();
        int depth = steps.isEmpty()
                ? graph.above(box).size() + STEPS_PER_COMPANION * unlinked
                : steps.getOrDefault(box, graph.files().size());
        // A share is at most about 1, so an MPI comes first, and then its transports.
        double lead =
                switch (hpc && isInStack(box) ? project.role() : Project.Role.OTHER) {
                    case MPI -> 2;
                    case TRANSPORT -> 1;
                    default -> 0;
                };
        return lead
                + share
                        * Math.pow(PER_STEP, Math.max(0, depth - 1))
                        * (project.role() == Project.Role.OTHER ? 1 : IF_KNOWN);
    }
}
