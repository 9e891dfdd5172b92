package ldscope.compare;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import ldscope.analysis.Analysis;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.plugin.Component;
import ldscope.plugin.Languages;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** One analysis, indexed by the roles that its files play. */
final class Side {
    private static final Pattern VERSION =
            Pattern.compile("(?<=[^0-9.])((-r?)?[0-9]+\\.[0-9.]+|(?<=-rdmav)[0-9]+)$|(?<=[0-9])-r?[0-9]+\\.[0-9.]+$");

    private final Analysis analysis;
    private final List<String> examined;
    private final boolean isRelocated;
    private final Map<String, String> variables;
    private final Map<Node, Map<String, List<Edge>>> requests = new HashMap<>();
    private final Map<String, Program> programs = new LinkedHashMap<>();
    private final Map<String, Plugin> plugins = new TreeMap<>();

    /** @param isRelocated whether the other side examines other paths, which stand for these in their order */
    Side(Analysis analysis, boolean isRelocated) {
        this.isRelocated = isRelocated;
        this.analysis = analysis;
        this.examined = realPaths(analysis);
        this.variables = analysis.programs().stream()
                .filter(program -> program.observation().isPresent())
                .max(Comparator.comparingInt(program -> program.objects().size()))
                .map(program -> program.image().conditions().env())
                .orElse(analysis.environment());
        for (Edge edge : analysis.graph().edges()) {
            boolean opened = edge.kind() != Edge.Kind.PLUGIN
                    || edge.uses().stream()
                            .anyMatch(use -> use.plugin().orElseThrow().state().isTried());
            if (opened) {
                requests.computeIfAbsent(edge.from(), from -> new LinkedHashMap<>())
                        .computeIfAbsent(
                                (edge.kind() == Edge.Kind.INFERRED ? "inferred " : "") + stem(edge.name()),
                                stem -> new ArrayList<>())
                        .add(edge);
            }
        }
        for (Program program : analysis.programs()) {
            // Of one program's several processes, the one that fares worst.
            programs.merge(
                    program.path(), program, (one, other) -> one.status().compareTo(other.status()) > 0 ? one : other);
            program.plugins().forEach(plugin -> plugins.merge(role(plugin), plugin, Side::moreTelling));
        }
    }

    /**
     * A file's name across versions and builds: {@code libevent} for {@code libevent-2.1.so.7}, {@code libpython} for {@code
     * libpython3.12.so.1.0}, and without a module's ABI tag or a wheel's hash.
     */
    static String stem(String name) {
        String stem = Soname.stem(Soname.withoutHash(Languages.shortName(name)));
        return stem.indexOf('-') < 0 && stem.indexOf('.') < 0
                ? stem
                : VERSION.matcher(stem).replaceFirst("");
    }

    /** Those that were examined. The programs of two runs do not stand for each other by their place in the list. */
    static List<String> realPaths(Analysis analysis) {
        if (analysis.source().run().isPresent()) {
            return List.of("/");
        }
        Sysroot sysroot = analysis.source().sysroot();
        return analysis.source().paths().stream()
                .map(path -> sysroot.folder(path)
                        .map(Folder::path)
                        .or(() -> sysroot.file(path).map(RootFile::path))
                        .orElse(path))
                .toList();
    }

    static String role(Plugin plugin) {
        return role(plugin.component());
    }

    /** A plugin's system, framework and name, whether it is a file or built in. */
    static String role(Component component) {
        return component.system() + " " + component.label();
    }

    /** Of two copies of a plugin, or its fates in two processes, the one that says what a user gets. */
    private static Plugin moreTelling(Plugin one, Plugin other) {
        return other.state().compareTo(one.state()) < 0 ? other : one;
    }

    Analysis analysis() {
        return analysis;
    }

    Collection<Node> nodes() {
        return analysis.graph().nodes();
    }

    /** What this file asks for, by stem. A name has several edges where processes resolve it differently. */
    Map<String, List<Edge>> requests(Node node) {
        return requests.getOrDefault(node, Map.of());
    }

    Optional<Program> program(Node node) {
        return Optional.ofNullable(programs.get(node.id()));
    }

    /** By {@link #role}. */
    Map<String, Plugin> plugins() {
        return plugins;
    }

    Optional<Plugin> plugin(String role) {
        return Optional.ofNullable(plugins.get(role));
    }

    /** Of a run, those that its main process had, after every wrapper and launcher. */
    Map<String, String> variables() {
        return variables;
    }

    List<Node> nodesOf(Plugin plugin) {
        return plugin.file().flatMap(file -> analysis.graph().node(file.path())).stream()
                .toList();
    }

    boolean isRelocated() {
        return isRelocated;
    }

    /** If it lies under an examined path, what it has in common with its counterpart: which of those, and where below it. */
    Optional<String> withinExamined(String path) {
        return IntStream.range(0, examined.size())
                .filter(i -> PosixPath.isWithin(path, examined.get(i)))
                .mapToObj(i -> isRelocated
                        ? i + "/" + path.substring(examined.get(i).length()).replaceFirst("^/", "")
                        : path)
                .findFirst();
    }

    /** Whether a file from outside is in the graph only on the guess that something opens it. An older snapshot has no such guesses. */
    boolean isGuessed(Node node) {
        Set<Edge> incoming = analysis.graph().whole().incomingEdgesOf(node);
        return withinExamined(node.id()).isEmpty()
                && !incoming.isEmpty()
                && incoming.stream()
                        .flatMap(edge -> edge.uses().stream())
                        .allMatch(use -> use.reach() == Use.Reach.INFERRED);
    }

    boolean hasFile(String path) {
        return analysis.source()
                .sysroot()
                .file(path)
                .filter(file -> file.path().equals(path))
                .isPresent();
    }
}
