package ldscope.analysis.stack;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.Manager;
import ldscope.packages.Project;
import ldscope.plugin.Program;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** The link graph by package: how large each is, which it needs or opens, and which are the subject. */
final class PackageNeeds {
    static final Comparator<Project> BY_NAME =
            Comparator.comparing(Project::label, String.CASE_INSENSITIVE_ORDER).thenComparing(Project::prefix);

    /** With more asked for than this, as by pip, being asked for tells little. */
    private static final int FEW_REQUESTED = 12;

    /** What nothing needs is a subject only if it stands on this share of what the greatest such package stands on. */
    private static final double LEAST_SHARE = 0.2;

    private final Map<Node, Project> owners = new HashMap<>();
    private final Map<Project, Long> sizes = new HashMap<>();
    private final Map<Project, Set<Project>> needs = new HashMap<>();
    private final Map<Project, Set<Project>> users = new HashMap<>();
    private final Map<Project, Set<Project>> opens = new HashMap<>();
    private final Map<Project, Long> closures = new HashMap<>();
    private final Set<Project> runtimes = new HashSet<>();
    private final Map<Project, Set<Project>> imports = new HashMap<>();
    private final List<Project> subjects;
    private final Function<Project, List<Project>> dependencies;

    PackageNeeds() {
        subjects = List.of();
        dependencies = project -> List.of();
    }

    PackageNeeds(Analysis analysis, Optional<String> program) {
        List<Program> programs = analysis.programs().stream()
                .filter(one -> program.map(one::answersTo).orElse(true))
                .toList();
        programs.forEach(one -> analysis.graph().node(one.path()).ifPresent(node -> owner(node, analysis)));
        for (Edge edge : analysis.graph().edges()) {
            if (program.map(edge::holdsIn).orElse(true)) {
                add(edge, owner(edge.from(), analysis), owner(edge.to(), analysis));
            }
        }
        List<Project> named = programs.stream()
                .filter(one -> one.named() || program.isPresent())
                .flatMap(one -> analysis.graph().node(one.path()).stream())
                .flatMap(node -> Stream.ofNullable(owners.get(node)))
                .distinct()
                .sorted(BY_NAME)
                .toList();
        subjects = named.isEmpty() ? ofFolders(analysis) : named;
        // Of one process or job, all that counts is what it loads.
        dependencies = named.isEmpty() ? analysis.owners()::dependenciesOf : project -> List.of();
    }

    private @Nullable Project owner(Node node, Analysis analysis) {
        if (!owners.containsKey(node) && node.file().isPresent()) {
            Project project = analysis.owners().of(node.file().get()).project();
            owners.put(node, project);
            sizes.merge(project, node.file().get().size(), Long::sum);
            if (project.role() == Project.Role.CXX_RUNTIME
                    || (analysis.scenario().knowledge().isRuntime(node.label())
                            && analysis.owners()
                                    .titleOf(node.label())
                                    .map(project.title()::equals)
                                    .orElse(true))) {
                runtimes.add(project);
            }
        }
        return owners.get(node);
    }

    private void add(Edge edge, @Nullable Project from, @Nullable Project to) {
        if (from == null || to == null || from.equals(to)) {
            return;
        }
        if (edge.kind() == Edge.Kind.NEEDED
                || edge.kind() == Edge.Kind.INTERPRETER
                || edge.kind() == Edge.Kind.FILTER) {
            join(needs, from, to);
            join(users, to, from);
        } else if (Stack.Holding.of(edge.to()) == Stack.Holding.MODULE) {
            join(imports, from, to);
            join(needs, to, from);
            join(users, from, to);
        } else {
            join(opens, from, to);
        }
    }

    private static void join(Map<Project, Set<Project>> lists, Project from, Project to) {
        lists.computeIfAbsent(from, unused -> new HashSet<>()).add(to);
    }

    private List<Project> ofFolders(Analysis analysis) {
        List<String> folders = analysis.source().paths().stream()
                .flatMap(path -> analysis.source().sysroot().folder(path).map(Folder::path).stream())
                .toList();
        Set<Project> inside = owners.entrySet().stream()
                .filter(file -> folders.stream()
                        .anyMatch(folder -> PosixPath.isWithin(file.getKey().id(), folder)))
                .map(Map.Entry::getValue)
                .collect(Collectors.toSet());
        Set<Project> requested = inside.stream().filter(Project::requested).collect(Collectors.toSet());
        if (!requested.isEmpty() && requested.size() <= FEW_REQUESTED) {
            Set<Project> subjects = new HashSet<>(requested);
            boolean isGuess = owners.entrySet().stream()
                    .filter(file -> requested.contains(file.getValue()))
                    .allMatch(file -> analysis.owners()
                                    .of(file.getKey().file().orElseThrow())
                                    .manager()
                            == Manager.INFERRED);
            if (isGuess) {
                // No manager says what was asked for, so packages that are about as large are subjects too.
                long least = closure(greatestFirst(requested).get(0)) / 2;
                tops(inside).stream()
                        .filter(top -> size(top) >= least && !runtimes.contains(top))
                        .limit(2)
                        .forEach(subjects::add);
            }
            return subjects.stream().sorted(BY_NAME).toList();
        }
        List<Project> tops = tops(requested.isEmpty() ? inside : requested);
        return tops.stream()
                .filter(top -> top.requested() || closure(top) >= LEAST_SHARE * closure(tops.get(0)))
                .toList();
    }

    /** Those that no other of them needs, the one that stands on most first. Of a cycle, one is taken. */
    List<Project> tops(Set<Project> among) {
        List<Project> tops = new ArrayList<>();
        Set<Project> covered = new HashSet<>();
        for (Project project : greatestFirst(among)) {
            if (!covered.contains(project)) {
                tops.add(project);
                covered.addAll(below(project));
            }
        }
        return tops;
    }

    /** Every package, ahead of those that it needs. */
    List<Project> topsFirst() {
        return greatestFirst(sizes.keySet());
    }

    private List<Project> greatestFirst(Set<Project> projects) {
        return projects.stream()
                .sorted(Comparator.comparingLong((Project project) -> -closure(project))
                        .thenComparingLong(project -> -size(project))
                        .thenComparing(BY_NAME))
                .toList();
    }

    /** Its size with that of all that it needs, the runtime aside. */
    private long closure(Project project) {
        return closures.computeIfAbsent(
                project,
                unused -> below(project).stream()
                        .filter(need -> !runtimes.contains(need))
                        .mapToLong(this::size)
                        .sum());
    }

    private Set<Project> below(Project project) {
        Set<Project> seen = new HashSet<>(Set.of(project));
        Deque<Project> pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            needs.getOrDefault(pending.remove(), Set.of()).stream()
                    .filter(seen::add)
                    .forEach(pending::add);
        }
        return seen;
    }

    List<Project> subjects() {
        return subjects;
    }

    Set<Project> runtimes() {
        return runtimes;
    }

    long size(Project project) {
        return sizes.getOrDefault(project, 0L);
    }

    List<Project> needs(Project project) {
        return listed(needs.getOrDefault(project, Set.of()));
    }

    List<Project> users(Project project) {
        return listed(users.getOrDefault(project, Set.of()));
    }

    /** Those whose plugins it opens, or whose libraries it may. */
    List<Project> opens(Project project) {
        return listed(opens.getOrDefault(project, Set.of()));
    }

    /** Those whose modules it opens, as an interpreter. */
    List<Project> imports(Project project) {
        return listed(imports.getOrDefault(project, Set.of()));
    }

    /** Those that its manager installs for it, also by way of packages that have no program or library. */
    List<Project> requires(Project project) {
        Set<Project> seen = new HashSet<>(Set.of(project));
        Deque<Project> pending = new ArrayDeque<>(runtimes.contains(project) ? Set.of() : seen);
        while (!pending.isEmpty()) {
            dependencies.apply(pending.remove()).stream()
                    .filter(other -> seen.add(other) && !sizes.containsKey(other))
                    .forEach(pending::add);
        }
        seen.removeIf(other -> other.equals(project) || !sizes.containsKey(other) || runtimes.contains(other));
        return listed(seen);
    }

    /** The largest first, so that a way leads through the packages that people know. */
    private List<Project> listed(Set<Project> projects) {
        return projects.stream()
                .sorted(Comparator.comparingLong((Project other) -> -size(other))
                        .thenComparing(BY_NAME))
                .toList();
    }
}
