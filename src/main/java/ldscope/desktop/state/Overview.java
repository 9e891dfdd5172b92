package ldscope.desktop.state;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import ldscope.analysis.Analysis;
import ldscope.analysis.Removals;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Member;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagram.Atlas;
import ldscope.diagram.selection.AtlasReader;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.Project;

/** An analysis by package, and how each part fares: what the lists and the inspector share. */
public final class Overview {
    private final Analysis analysis;
    private final Install install;
    private final Stack stack;
    private final Map<String, Health> health;
    private final Map<Project, Member> members = new HashMap<>();
    private final Map<String, Member> owners = new HashMap<>();

    public Overview(Analysis analysis) {
        this(analysis, () -> AtlasReader.read(analysis, Optional.empty()));
    }

    /** Given the atlas that is drawn, it need not read one. */
    public Overview(Analysis analysis, Supplier<Atlas> atlas) {
        this.analysis = analysis;
        install = Install.of(analysis);
        stack = Stack.of(analysis);
        health = Health.byNode(analysis, atlas);
        for (Member member : stack.members()) {
            members.put(member.project(), member);
            member.files().forEach(file -> owners.put(file.id(), member));
        }
    }

    /** True of nearly every install, and harmless: such a note is shown only on request. */
    public static boolean isRoutine(Finding finding) {
        return finding.severity() == Severity.NOTE
                && (finding.kind() == Kind.UNUSED_DEPENDENCY || finding.kind() == Kind.SHADOWED);
    }

    public Analysis analysis() {
        return analysis;
    }

    public Install install() {
        return install;
    }

    public Stack stack() {
        return stack;
    }

    public Optional<Member> member(Project project) {
        return Optional.ofNullable(members.get(project));
    }

    public boolean isSubject(Member member) {
        return stack.tree().subjects().contains(member.project());
    }

    /** Whether it has an MPI. The parts of a parallel stack then say most about it, and else little. */
    public boolean isParallel() {
        return stack.members().stream().anyMatch(member -> member.project().role() == Project.Role.MPI);
    }

    public Change removalOf(Member member) {
        return Removals.of(
                member.project().title(),
                member.packages().stream().map(Stack.Entry::installed).toList(),
                analysis);
    }

    /** Its place among the subjects, from 0. Every other package comes after them. */
    public int rank(Member member) {
        List<Project> subjects = stack.tree().subjects();
        return isSubject(member) ? subjects.indexOf(member.project()) : subjects.size();
    }

    public long size(Member member) {
        return stack.tree().size(member.project());
    }

    /** Such as "57 packages, 412 MB", of those that are not taken from outside. */
    public String extent() {
        List<Member> own =
                stack.members().stream().filter(member -> !member.isOutside()).toList();
        return Words.count(own.size(), "package") + ", "
                + Stack.size(own.stream().mapToLong(this::size).sum());
    }

    public Optional<Member> ownerOf(String node) {
        return Optional.ofNullable(owners.get(node));
    }

    public List<Member> ownersOf(Finding finding) {
        return Health.involved(finding)
                .flatMap(node -> ownerOf(node).stream())
                .map(Member::project)
                .distinct()
                .flatMap(project -> member(project).stream())
                .toList();
    }

    public Health health(String node) {
        return health.getOrDefault(node, Health.FINE);
    }

    public Health health(Edge edge) {
        Health worst = analysis.findings(edge).stream()
                .map(finding -> Health.of(finding.severity()))
                .reduce(Health.FINE, Health::worse);
        return edge.answer() == Edge.Answer.NOT_FOUND && analysis.marks(edge).contains(Mark.OPTIONAL_GPU)
                ? worst.worse(Health.LACKS_GPU)
                : worst;
    }

    public Health health(Member member) {
        return member.files().stream().map(file -> health(file.id())).reduce(Health.FINE, Health::worse);
    }

    /** Those about its files, and the errors and warnings that reach its programs. */
    public List<Finding> findings(Member member) {
        Set<String> files = member.files().stream().map(Node::id).collect(toSet());
        return analysis.findings().stream()
                .filter(finding -> Health.involved(finding).anyMatch(files::contains)
                        || (finding.severity() != Severity.NOTE
                                && finding.programs().stream().anyMatch(files::contains)))
                .toList();
    }

    /** The names that its files ask for and do not get. */
    public List<Node> lacks(Member member) {
        return member.files().stream()
                .flatMap(file -> analysis.graph().whole().outgoingEdgesOf(file).stream())
                .map(Edge::to)
                .filter(node -> node.role() == Node.Role.MISSING)
                .distinct()
                .toList();
    }

    public static String role(Node node) {
        return node.role() == Node.Role.MISSING
                ? "not found"
                : node.role().name().toLowerCase(Locale.ROOT);
    }
}
