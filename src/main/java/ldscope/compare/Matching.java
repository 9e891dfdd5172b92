package ldscope.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.elf.ElfFile;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.plugin.Languages;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Pairs each node with the one that plays its role on the other side. */
public final class Matching {
    private static final Pattern HASH =
            Pattern.compile("-[a-z0-9]{32}(?=/|$)|(?<=/)[a-z0-9]{32}-|-(?=[a-z]*[0-9])[a-z2-7]{7}(?=/|$)");
    private static final Pattern VERSION =
            Pattern.compile("((?<=[-_/v])[0-9]+|[0-9]+\\.[0-9]+)(\\.[0-9]+)*[a-z]?(?=[-_/]|$)");

    /** What makes two nodes the same, surest first. An empty key matches nothing. */
    private static final List<BiFunction<Side, Node, String>> ROLES = List.of(
            (side, node) ->
                    node.file().flatMap(file -> side.withinExamined(node.id())).orElse(""),
            (side, node) -> node.id(),
            (side, node) -> side.withinExamined(node.id())
                    .map(path -> unversioned(PosixPath.parent(path)) + " " + role(node))
                    .orElse(""),
            (side, node) -> Languages.importedAs(node.id()).orElse(""),
            (side, node) -> withoutHash(node.install()) + " " + role(node),
            (side, node) -> unversioned(node.install()) + " " + role(node),
            (side, node) -> node.id().substring(node.install().length()),
            (side, node) -> node.role() == Node.Role.PROGRAM ? "" : node.label(),
            (side, node) -> role(node));

    private final Side left;
    private final Side right;
    private final Map<Node, Node> counterparts = new HashMap<>();
    private final List<String> ambiguities = new ArrayList<>();
    private final Set<List<String>> sameInstalls = new HashSet<>();
    private final Set<Node> otherFiles = new HashSet<>();

    /** Two nodes in one role. */
    record Pair(Node left, Node right) {}

    Matching(Side left, Side right) {
        this.left = left;
        this.right = right;
        ROLES.forEach(role -> match(role, false));
        match((side, node) -> role(node), true);
        // Where a program stands, its install stands: that is what makes another prefix no difference.
        pairs().stream()
                .filter(pair -> left.program(pair.left).isPresent()
                        && right.program(pair.right).isPresent())
                .forEach(pair -> sameInstalls.add(List.of(pair.left.install(), pair.right.install())));
        pairs().stream().filter(Matching::differ).forEach(pair -> otherFiles.addAll(List.of(pair.left, pair.right)));
    }

    /** The node on the other side, whichever side this one is of. */
    public Optional<Node> counterpart(Node node) {
        return Optional.ofNullable(counterparts.get(node));
    }

    /** Whether the other side has a file of its name and size in its role. */
    boolean hasTwin(Node node) {
        return counterpart(node)
                .filter(other -> PosixPath.name(other.id()).equals(PosixPath.name(node.id()))
                        && other.file().map(RootFile::size).equals(node.file().map(RootFile::size)))
                .isPresent();
    }

    /** Whether its counterpart is another version or build of it. */
    boolean isOtherFile(Node node) {
        return otherFiles.contains(node);
    }

    /** Moving an install rewrites the paths in its files, and may change their size, but leaves their code and their exports. */
    private static boolean differ(Pair pair) {
        RootFile before = pair.left.file().orElseThrow();
        RootFile after = pair.right.file().orElseThrow();
        if (before.equals(after) || before.elf().isEmpty() || after.elf().isEmpty()) {
            return false;
        }
        ElfFile old = before.elf().get();
        ElfFile now = after.elf().get();
        boolean sameSearchPath =
                old.rpath().equals(now.rpath()) && old.runpath().equals(now.runpath());
        return !before.name().equals(after.name())
                || old.codeSize() != now.codeSize()
                || (before.size() != after.size()
                        && sameSearchPath
                        && before.path().equals(after.path()))
                || (old.linkChecksum() != now.linkChecksum()
                        && !Exports.between(pair.left, pair.right).isEmpty());
    }

    /** Each match that is a guess, as a sentence. */
    public List<String> ambiguities() {
        return List.copyOf(ambiguities);
    }

    /** Whether a finding of the left side cannot be had on the right, since none of its programs is there. */
    boolean lacksProgramsOf(Finding finding) {
        Set<String> programs = Set.copyOf(finding.programs());
        return !programs.isEmpty()
                && pairs().stream()
                        .noneMatch(pair -> left().program(pair.left())
                                        .filter(program ->
                                                programs.contains(program.path()) || programs.contains(program.id()))
                                        .isPresent()
                                && right().program(pair.right()).isPresent());
    }

    Side left() {
        return left;
    }

    Side right() {
        return right;
    }

    /** The pairs in which both are files. */
    List<Pair> pairs() {
        return left.nodes().stream()
                .flatMap(node -> counterpart(node).map(other -> new Pair(node, other)).stream())
                .filter(pair ->
                        pair.left.file().isPresent() && pair.right.file().isPresent())
                .toList();
    }

    /** Of both sides. */
    Set<String> pluginRoles() {
        Set<String> roles = new TreeSet<>(left.plugins().keySet());
        roles.addAll(right.plugins().keySet());
        return roles;
    }

    /** What these nodes bring with them that the other side has no counterpart of. */
    Set<Node> broughtBy(List<Node> nodes) {
        Set<Node> brought = new HashSet<>();
        Deque<Node> pending = new ArrayDeque<>(nodes);
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            Stream.of(left, right)
                    .flatMap(side -> side.requests(node).values().stream())
                    .flatMap(List::stream)
                    .map(Edge::to)
                    .filter(next -> counterpart(next).isEmpty() && brought.add(next))
                    .forEach(pending::push);
        }
        return brought;
    }

    /** Whether the file on the right is the one on the left, perhaps upgraded or moved along with its install. */
    boolean samePlace(Node before, Node after) {
        Optional<String> within = left.withinExamined(PosixPath.parent(before.id()));
        if (within.isPresent() && left.isRelocated()) {
            return right.withinExamined(after.id()).isPresent()
                    || (before.id().equals(after.id())
                            && right.withinExamined(before.id()).isPresent());
        } else if (PosixPath.parent(before.id()).equals(PosixPath.parent(after.id()))) {
            return true;
        } else if (sameInstalls.contains(List.of(before.install(), after.install()))
                && !before.install().equals(after.install())) {
            return true;
        }
        // With both files at hand, the loader chose. Otherwise only a folder's name may have changed.
        boolean chosen = !left.isRelocated() && (right.hasFile(before.id()) || left.hasFile(after.id()));
        return !chosen && unversioned(before.install()).equals(unversioned(after.install()));
    }

    /** Whether two lists of folders differ only in where their installs stand, and in hashes and versions. */
    boolean sameFolders(List<String> before, List<String> after) {
        return before.size() == after.size()
                && IntStream.range(0, before.size()).allMatch(i -> sameFolder(before.get(i), after.get(i)));
    }

    private boolean sameFolder(String before, String after) {
        return unversioned(before).equals(unversioned(after))
                || sameInstalls.stream()
                        .anyMatch(installs -> PosixPath.isWithin(before, installs.get(0))
                                && after.equals(installs.get(1)
                                        + before.substring(installs.get(0).length())));
    }

    /** A path without the hash that Spack, Nix or Guix put in it. */
    private static String withoutHash(String path) {
        return HASH.matcher(path).replaceAll("");
    }

    private static String unversioned(String path) {
        return VERSION.matcher(withoutHash(path)).replaceAll("");
    }

    private static String role(Node node) {
        return node.component()
                .map(Side::role)
                .orElse((node.role() == Node.Role.PROGRAM ? "program " : "") + Side.stem(node.label()));
    }

    /** Pairs the nodes that are alone in their role on both sides; when guessing, the others too, in order of path. */
    private void match(BiFunction<Side, Node, String> role, boolean guessing) {
        Map<String, List<Node>> candidates = unmatched(right, role);
        unmatched(left, role).forEach((key, these) -> {
            List<Node> those = candidates.getOrDefault(key, List.of());
            if (key.isEmpty() || those.isEmpty() || (!guessing && these.size() + those.size() > 2)) {
                return;
            }
            for (int i = 0; i < Math.min(these.size(), those.size()); i++) {
                counterparts.put(these.get(i), those.get(i));
                counterparts.put(those.get(i), these.get(i));
            }
            if (these.size() + those.size() > 2) {
                ambiguities.add("The match for " + these.get(0).label() + " is ambiguous (" + these.size()
                        + " on the left, " + those.size() + " on the right): " + these.get(0) + " is compared with "
                        + those.get(0));
            }
        });
    }

    private Map<String, List<Node>> unmatched(Side side, BiFunction<Side, Node, String> role) {
        return side.nodes().stream()
                .filter(node -> !counterparts.containsKey(node))
                .sorted(Comparator.comparing(Node::id))
                .collect(groupingBy(node -> role.apply(side, node), TreeMap::new, toList()));
    }
}
