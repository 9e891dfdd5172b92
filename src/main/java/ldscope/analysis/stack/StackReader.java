package ldscope.analysis.stack;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack.Member;
import ldscope.analysis.stack.Stack.Part;
import ldscope.analysis.stack.Stack.Presence;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Groups;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Project;
import ldscope.source.Source;

/** Sorts the files of a graph into their packages, and those into a {@link Stack}. */
public final class StackReader {
    private static final Comparator<Member> ORDER = Comparator.comparing(Member::isOutside)
            .thenComparing(member -> !member.isNotable())
            .thenComparing(member -> member.project().role())
            .thenComparing(member -> member.project().label(), String.CASE_INSENSITIVE_ORDER)
            .thenComparing(member -> member.project().prefix());

    private final Analysis analysis;
    private final Map<Node, InstalledPackage> owners = new LinkedHashMap<>();

    public StackReader(Analysis analysis) {
        this.analysis = analysis;
        for (Node node : analysis.graph().nodes()) {
            node.file().ifPresent(file -> owners.put(node, analysis.owners().of(file)));
        }
    }

    public Stack read() {
        PackageTree tree = PackageTree.of(analysis);
        Map<Project, List<Stack.Entry>> projects =
                Groups.by(entries(), entry -> entry.installed().project());
        List<Member> members = new ArrayList<>();
        projects.forEach((project, entries) -> members.add(new Member(
                project,
                entries.stream()
                        .flatMap(entry -> entry.files().stream())
                        .noneMatch(file -> analysis.owners().isExamined(file.id())),
                tree.subjects().contains(project),
                entries)));
        members.sort(Comparator.comparingInt((Member member) -> tree.leading().contains(member.project())
                        ? tree.leading().indexOf(member.project())
                        : Integer.MAX_VALUE)
                .thenComparing(ORDER));
        List<Stack.Row> card = List.of(
                row(Project.Role.MPI, "MPI", members),
                row(Project.Role.TRANSPORT, "Transports", members),
                row(Project.Role.GPU, "GPU", members),
                row(Project.Role.BLAS, "BLAS", members),
                row(Project.Role.OPENMP, "OpenMP", members),
                row(Project.Role.CXX_RUNTIME, "C++ runtime", members));
        Source source = analysis.source();
        return new Stack(
                card, List.copyOf(members), source.machine().host(), source.kind() == Source.Kind.SNAPSHOT, tree);
    }

    private List<Stack.Entry> entries() {
        Map<InstalledPackage, List<Node>> files = new LinkedHashMap<>();
        owners.forEach((node, owner) ->
                files.computeIfAbsent(owner, unused -> new ArrayList<>()).add(node));
        Map<InstalledPackage, Set<InstalledPackage>> needs = new HashMap<>();
        for (Edge edge : analysis.graph().edges()) {
            InstalledPackage from = owners.get(edge.from());
            InstalledPackage to = owners.get(edge.to());
            // A host does not need its plugins, and a preloaded library is nobody's need.
            if (from != null
                    && to != null
                    && !from.equals(to)
                    && edge.kind() != Edge.Kind.PLUGIN
                    && edge.kind() != Edge.Kind.PRELOAD) {
                needs.computeIfAbsent(from, unused -> new LinkedHashSet<>()).add(to);
            }
        }
        Comparator<InstalledPackage> byName = Comparator.comparing(InstalledPackage::name);
        return files.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(byName))
                .map(its -> new Stack.Entry(
                        its.getKey(),
                        its.getValue().stream()
                                .sorted(Comparator.comparing(Node::id))
                                .toList(),
                        needs.getOrDefault(its.getKey(), Set.of()).stream()
                                .sorted(byName)
                                .toList()))
                .toList();
    }

    private Stack.Row row(Project.Role role, String label, List<Member> members) {
        List<Part> parts = new ArrayList<>();
        for (Member member : members) {
            if (member.project().role() == role) {
                String place =
                        hasTwin(member, members) ? ", in " + member.project().prefix() : "";
                String remark = member.origin() + place + (onlyStubs(member) ? "; only stubs" : "");
                Presence presence = member.isOutside() ? Presence.OUTSIDE : Presence.INSIDE;
                parts.add(new Part(member.project().label(), presence, remark, member.files()));
            }
        }
        parts.addAll(bundled(role, members));
        if (role == Project.Role.GPU) {
            parts.addAll(absentGpuLibraries());
        }
        return new Stack.Row(role, label, List.copyOf(parts));
    }

    /** Wheels and compilers bring their own BLAS, OpenMP and CUDA. A distribution never does. */
    private List<Part> bundled(Project.Role role, List<Member> members) {
        Map<String, Map<Member, List<Node>>> holders = new TreeMap<>();
        for (Member member : members) {
            if (member.project().role() != role
                    && !member.packages().get(0).installed().manager().isOfSystem()) {
                member.files().stream()
                        .filter(file -> file.role() == Node.Role.LIBRARY
                                && analysis.owners().roleOf(file.label()) == role)
                        .forEach(file -> holders.computeIfAbsent(
                                        analysis.owners().titleOf(file.label()).orElseThrow(),
                                        title -> new LinkedHashMap<>())
                                .computeIfAbsent(member, unused -> new ArrayList<>())
                                .add(file));
            }
        }
        List<Part> parts = new ArrayList<>();
        holders.forEach((title, files) -> parts.add(new Part(
                title,
                files.keySet().stream().allMatch(Member::isOutside) ? Presence.OUTSIDE : Presence.INSIDE,
                "bundled with "
                        + Words.list(files.keySet(), member -> member.project().label()),
                files.values().stream().flatMap(List::stream).toList())));
        return parts;
    }

    private boolean onlyStubs(Member member) {
        return member.files().stream()
                .allMatch(file -> analysis.scenario().knowledge().liesAmongStubs(file.id(), file.label()));
    }

    /** Where the install has a project twice, only the place tells them apart. */
    private static boolean hasTwin(Member member, List<Member> members) {
        String title = member.project().title();
        return !member.isOutside()
                && members.stream()
                        .anyMatch(other -> !other.equals(member)
                                && !other.isOutside()
                                && other.project().title().equals(title));
    }

    private List<Part> absentGpuLibraries() {
        Map<String, List<Edge>> wanted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> present =
                owners.keySet().stream().map(file -> Soname.stem(file.label())).collect(Collectors.toSet());
        for (Edge edge : analysis.graph().edges()) {
            // A library that is tried under several names is not absent for those that fail.
            if (edge.answer() == Edge.Answer.NOT_FOUND
                    && !(edge.kind() == Edge.Kind.INFERRED && present.contains(Soname.stem(edge.name())))) {
                Optional<String> title = analysis.scenario()
                        .knowledge()
                        .gpu(edge.name())
                        .map(gpu -> analysis.owners().titleOf(edge.name()).orElse(gpu.name()));
                title.ifPresent(known -> wanted.computeIfAbsent(known, first -> new ArrayList<>())
                        .add(edge));
            }
        }
        List<Part> parts = new ArrayList<>();
        wanted.forEach((title, edges) -> parts.add(absent(title, edges)));
        return parts;
    }

    private Part absent(String title, List<Edge> edges) {
        List<Edge> needed = edges.stream()
                .filter(edge ->
                        analysis.findings(edge).stream().anyMatch(finding -> finding.severity() == Severity.ERROR))
                .toList();
        List<Edge> telling = needed.isEmpty() ? edges : needed;
        String names = Words.list(telling.stream().map(Edge::name).sorted().toList());
        List<String> users = telling.stream()
                .map(edge -> Objects.requireNonNull(owners.get(edge.from()))
                        .project()
                        .title())
                .sorted()
                .toList();
        // Another release of it may be there, or this one off the search path.
        boolean isAbout = owners.values().stream()
                        .anyMatch(owner -> owner.project().title().equals(title))
                || telling.stream()
                        .flatMap(edge -> analysis.findings(edge).stream())
                        .anyMatch(finding -> !finding.rivals().isEmpty());
        String lacking = isAbout ? "not found" : "absent";
        List<Node> files = edges.stream().map(Edge::to).distinct().toList();
        return needed.isEmpty()
                ? new Part(
                        title,
                        Presence.ABSENT_OPTIONAL,
                        lacking + ", optional: " + Words.list(users) + " can use " + names,
                        files)
                : new Part(
                        title,
                        Presence.ABSENT_NEEDED,
                        lacking + ": " + Words.subjects(users, "need") + " " + names,
                        files);
    }
}
