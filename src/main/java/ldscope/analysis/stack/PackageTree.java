package ldscope.analysis.stack;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.packages.Project;

/**
 * The packages of an install as one tree. Its subjects are at the top, and every other package hangs below the one that alone
 * brings it. Lists are heaviest first, and a package that the tree lacks has no size and no neighbours.
 */
public final class PackageTree {
    public static final PackageTree EMPTY = new PackageTree(new PackageNeeds());

    private final PackageNeeds graph;
    private final List<Project> subjects;
    private final List<Project> leading;

    /** In the order in which they were reached, each with the round that reached it. */
    private final Map<Project, Integer> rounds = new LinkedHashMap<>();

    private final Map<Project, Project> cameFrom = new HashMap<>();
    private final Map<Project, List<Project>> requirers = new HashMap<>();
    private final Set<Project> related = new HashSet<>();
    private final Map<Project, Project> bringers;
    private final Map<Project, List<Project>> brought = new HashMap<>();
    private final Map<Project, Long> weights = new HashMap<>();
    private final Comparator<Project> heaviestFirst =
            Comparator.comparingLong((Project project) -> -weight(project)).thenComparing(PackageNeeds.BY_NAME);

    private PackageTree(PackageNeeds graph) {
        this.graph = graph;
        Set<Project> roots = new LinkedHashSet<>(graph.subjects());
        reach(roots);
        related.addAll(rounds.keySet());
        for (Project top : graph.topsFirst()) {
            if (!rounds.containsKey(top)) {
                roots.add(top);
                reach(List.of(top));
            }
        }
        // Every program has the C runtime, so no package is the reason for it.
        roots.addAll(graph.runtimes());
        List<Project> order = List.copyOf(rounds.keySet());
        bringers = Dominators.of(order, roots, this::reasonsFor);
        for (int i = order.size() - 1; i >= 0; i--) {
            Project project = order.get(i);
            long weight = weights.merge(project, size(project), Long::sum);
            bringer(project).ifPresent(above -> {
                weights.merge(above, weight, Long::sum);
                List<Project> below = brought.computeIfAbsent(above, unused -> new ArrayList<>());
                below.add(project);
                below.addAll(brought.getOrDefault(project, List.of()));
            });
        }
        leading = graph.tops(Set.copyOf(graph.subjects()));
        subjects = Stream.concat(leading.stream(), graph.subjects().stream().sorted(heaviestFirst))
                .distinct()
                .toList();
    }

    /** Of all processes. {@link Stack#tree} keeps it. */
    static PackageTree of(Analysis analysis) {
        return new PackageTree(new PackageNeeds(analysis, Optional.empty()));
    }

    /** Of one process, whose program is the subject. */
    public static PackageTree of(Analysis analysis, String program) {
        return new PackageTree(new PackageNeeds(analysis, Optional.of(program)));
    }

    /** One round for all that these need, and then one for each generation of what is opened, required or imported, in that order. */
    private void reach(Collection<Project> starts) {
        List<Project> reached = new ArrayList<>();
        List<Function<Project, List<Project>>> ways = List.of(graph::opens, this::required, graph::imports);
        int[] followed = new int[ways.size()];
        while (!starts.isEmpty()) {
            int round = rounds.size();
            int first = reached.size();
            reached.addAll(starts);
            starts.forEach(start -> rounds.put(start, round));
            for (int i = first; i < reached.size(); i++) {
                for (Project need : graph.needs(reached.get(i))) {
                    if (rounds.putIfAbsent(need, round) == null) {
                        cameFrom.put(need, reached.get(i));
                        reached.add(need);
                    }
                }
            }
            starts = new LinkedHashSet<>();
            for (int way = 0; way < ways.size() && starts.isEmpty(); way++) {
                for (Project host : reached.subList(followed[way], reached.size())) {
                    for (Project guest : ways.get(way).apply(host)) {
                        if (!rounds.containsKey(guest) && starts.add(guest)) {
                            cameFrom.put(guest, host);
                        }
                    }
                }
                followed[way] = reached.size();
            }
        }
    }

    /** What its manager installs for it, where no link tells why that is here. */
    private List<Project> required(Project project) {
        List<Project> required = graph.requires(project).stream()
                .filter(other -> !rounds.containsKey(other) || requirers.containsKey(other))
                .toList();
        required.forEach(other ->
                requirers.computeIfAbsent(other, unused -> new ArrayList<>()).add(project));
        return required;
    }

    /** A user that came in a later round, as a stray tool does, is not why a package is there. */
    private List<Project> reasonsFor(Project project) {
        return Stream.concat(
                        Stream.concat(
                                Stream.ofNullable(cameFrom.get(project)),
                                requirers(project).stream()
                                        .filter(user -> servesSubject(user) == servesSubject(project))),
                        graph.users(project).stream()
                                .filter(user -> Objects.equals(rounds.get(user), rounds.get(project))))
                .toList();
    }

    /** What the install is: what owns what was named, or was asked for; failing that, what nothing else needs. */
    public List<Project> subjects() {
        return subjects;
    }

    /** The first of the subjects: those that no other of them needs. */
    public List<Project> leading() {
        return leading;
    }

    /** The bytes of its ELF files. */
    public long size(Project project) {
        return graph.size(project);
    }

    /** Its size, and that of all that it {@link #brings}. */
    public long weight(Project project) {
        return weights.getOrDefault(project, 0L);
    }

    /** Why it is here: a shortest way to it, from a subject if {@link #servesSubject}, and else from a package that nothing needs. */
    public List<Project> wayTo(Project project) {
        List<Project> way = new ArrayList<>(
                Stream.iterate(project, Objects::nonNull, cameFrom::get).toList());
        Collections.reverse(way);
        return way;
    }

    /** Whether it is a subject, or one leads to it. */
    public boolean servesSubject(Project project) {
        return related.contains(project);
    }

    /** Whether it is the C or C++ runtime, or of their kind. */
    public boolean isRuntime(Project project) {
        return graph.runtimes().contains(project);
    }

    /** Those that need it directly. A host does not need its plugins, and a module needs its interpreter. */
    public List<Project> users(Project project) {
        return sorted(Stream.concat(graph.users(project).stream(), requirers(project).stream())
                .distinct()
                .toList());
    }

    /** If it is here only because its manager installs it for some packages, those. */
    public List<Project> requirers(Project project) {
        return requirers.getOrDefault(project, List.of());
    }

    public List<Project> needs(Project project) {
        return sorted(Stream.concat(
                        graph.needs(project).stream(),
                        requirers.keySet().stream()
                                .filter(other -> requirers(other).contains(project)))
                .distinct()
                .toList());
    }

    /** What comes with it: all that is here only because of it. */
    public List<Project> brings(Project project) {
        return sorted(brought.getOrDefault(project, List.of()));
    }

    /** The nearest package that alone brings it. */
    public Optional<Project> bringer(Project project) {
        return Optional.ofNullable(bringers.get(project));
    }

    private List<Project> sorted(Collection<Project> projects) {
        return projects.stream().sorted(heaviestFirst).toList();
    }
}
