package ldscope.desktop.state;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Words;
import ldscope.diagram.Card;
import ldscope.diagram.Pictures;
import ldscope.elf.Reference;
import ldscope.graph.Node;
import ldscope.plugin.Component;
import ldscope.plugin.Plugin;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** Finds packages, files, links, SONAMEs, plugins and symbols by any part of their names. For one thread at a time. */
public final class SearchIndex {
    private static final String PACKAGE = "package";
    private static final int MAX_HITS = 100;

    /** Fewer letters than this occur in most symbols. */
    private static final int SYMBOL_LETTERS = 3;

    public record Hit(String kind, String name, String detail, Consumer<Navigator> go) {
        private boolean isIn(List<Hit> others) {
            return others.stream().anyMatch(other -> other.name.equals(name) && other.kind.equals(kind));
        }

        private Hit on(String side) {
            return new Hit(kind, name, detail.isEmpty() ? side : side + " · " + detail, go);
        }
    }

    private record Symbol(String name, String lowerCase, List<Node> users) {}

    private final Pictures pictures;
    private final Overview overview;
    private final Analysis analysis;
    private final UnaryOperator<String> shared;
    private final Optional<SearchIndex> left;
    private @Nullable List<Symbol> symbols;

    /** Of both sides, if the pictures have two. */
    public SearchIndex(Pictures pictures, Overview overview) {
        this(
                pictures,
                overview,
                id -> id,
                pictures.comparison()
                        .map(both -> new SearchIndex(
                                pictures, new Overview(both.left()), pictures.ids()::ofLeft, Optional.empty())));
    }

    private SearchIndex(
            Pictures pictures, Overview overview, UnaryOperator<String> shared, Optional<SearchIndex> left) {
        this.pictures = pictures;
        this.overview = overview;
        this.analysis = overview.analysis();
        this.shared = shared;
        this.left = left;
    }

    /** All but symbols, best first. */
    public List<Hit> files(String text) {
        return onBothSides(side -> side.ownFiles(text), text);
    }

    /** The first call reads every symbol table. */
    public List<Hit> symbols(String text) {
        return onBothSides(side -> side.ownSymbols(text), text);
    }

    /** What both sides have is one hit, and any other says which side has it, unless the search was cut short there. */
    private List<Hit> onBothSides(Function<SearchIndex, List<Hit>> search, String text) {
        List<Hit> ofRight = search.apply(this);
        if (left.isEmpty()) {
            return ofRight;
        }
        List<Hit> ofLeft = search.apply(left.get());
        boolean whatIf = pictures.isWhatIf();
        return Stream.concat(
                        ofRight.stream()
                                .map(hit -> hit.isIn(ofLeft) || ofLeft.size() == MAX_HITS
                                        ? hit
                                        : hit.on(whatIf ? "only after" : "only on the right")),
                        ofLeft.stream()
                                .filter(hit -> !hit.isIn(ofRight))
                                .map(hit -> hit.on((ofRight.size() == MAX_HITS ? "" : "only ")
                                        + (whatIf ? "before" : "on the left"))))
                .sorted(comparingInt(hit -> distance(lower(withoutVersion(hit)), lower(text))))
                .limit(MAX_HITS)
                .toList();
    }

    private List<Hit> ownFiles(String text) {
        String query = lower(text);
        Stream<Hit> nodes = analysis.graph().nodes().stream()
                .filter(node -> pictures.atlas().has(shared.apply(node.id())))
                .filter(node -> matches(node, query))
                .sorted(comparing(node -> pictures.atlas().card(shared.apply(node.id())), Card.WORST_FIRST))
                .map(node -> new Hit(
                        Overview.role(node), node.label(), node.file().isPresent() ? node.id() : "", focus(node.id())));
        Stream<Hit> builtIn = PluginRows.of(analysis).stream()
                .filter(plugin -> plugin.state() == Plugin.State.BUILT_IN
                        && lower(component(plugin.component())).contains(query))
                .map(plugin -> new Hit(
                        "built-in plugin",
                        plugin.component().label(),
                        plugin.host().path(),
                        focus(plugin.host().path())));
        return Stream.of(nodes, packages(query), links(query), builtIn)
                .flatMap(hits -> hits)
                .sorted(comparingInt((Hit hit) -> distance(lower(withoutVersion(hit)), query))
                        .thenComparing(hit -> !hit.name().contains(text)))
                .limit(MAX_HITS)
                .toList();
    }

    /** By title, with or without its blanks, or by the name that a manager knows. */
    private Stream<Hit> packages(String query) {
        return overview.stack().members().stream()
                .filter(member -> Stream.concat(
                                Stream.of(
                                        member.project().label(),
                                        member.project().title().replace(" ", "")),
                                member.packages().stream()
                                        .map(entry -> entry.installed().name()))
                        .anyMatch(name -> lower(name).contains(query)))
                .map(member -> new Hit(
                        PACKAGE, member.project().label(), member.origin(), go -> go.showPackage(member.project())));
    }

    /** Those that lie beside the graph's files or in the install's {@code bin}, and lead to a file that goes by another name. */
    private Stream<Hit> links(String query) {
        Sysroot sysroot = analysis.source().sysroot();
        Stream<String> folders = Stream.concat(
                analysis.graph().nodes().stream()
                        .filter(node -> node.file().isPresent())
                        .map(node -> PosixPath.parent(node.id())),
                sysroot.folder(PosixPath.join(overview.install().root(), "bin")).map(Folder::path).stream());
        return folders.distinct()
                .flatMap(folder ->
                        sysroot.names(folder, Sysroot.PASSING_OVER).stream().map(name -> PosixPath.join(folder, name)))
                .filter(path ->
                        lower(query.contains("/") ? path : PosixPath.name(path)).contains(query))
                .flatMap(path -> sysroot
                        .file(path)
                        .flatMap(file -> analysis.graph().node(file.path()))
                        .filter(node -> pictures.atlas().has(shared.apply(node.id())) && !matches(node, query))
                        .map(node -> new Hit(
                                "link",
                                PosixPath.name(path),
                                path + " → " + PosixPath.name(node.id()),
                                focus(node.id())))
                        .stream());
    }

    private Consumer<Navigator> focus(String node) {
        return navigator -> navigator.focus(shared.apply(node));
    }

    private static boolean matches(Node node, String query) {
        return lower(node.label() + "\n" + (query.contains("/") ? node.id() : PosixPath.name(node.id())) + "\n"
                        + component(node))
                .contains(query);
    }

    private List<Hit> ownSymbols(String text) {
        String query = lower(text);
        if (query.length() < SYMBOL_LETTERS) {
            return List.of();
        }
        if (symbols == null) {
            symbols = index();
        }
        return symbols.stream()
                .filter(symbol -> symbol.lowerCase().contains(query))
                .sorted(comparingInt((Symbol symbol) -> distance(symbol.lowerCase(), query))
                        .thenComparing(Symbol::name))
                .limit(MAX_HITS)
                .map(this::hit)
                .toList();
    }

    private List<Symbol> index() {
        Map<String, Symbol> byName = new HashMap<>();
        for (Node node : analysis.graph().nodes()) {
            node.elf().ifPresent(elf -> {
                elf.symbols().allExports().forEach(export -> entry(byName, export.name()));
                elf.symbols()
                        .imports()
                        .forEach(reference ->
                                entry(byName, reference.name()).users().add(node));
            });
        }
        return List.copyOf(byName.values());
    }

    private static Symbol entry(Map<String, Symbol> byName, String name) {
        return byName.computeIfAbsent(name, key -> new Symbol(name, lower(name), new ArrayList<>(0)));
    }

    private Hit hit(Symbol symbol) {
        Reference name = Reference.to(symbol.name());
        List<Node> definers = analysis.graph().nodes().stream()
                .filter(node ->
                        node.elf().filter(elf -> elf.symbols().exports(name)).isPresent())
                .toList();
        String where = definers.isEmpty()
                ? "defined in nothing that is loaded"
                : "in " + Words.list(definers.stream().map(Node::label).toList());
        String detail = where + "; used by " + Words.count(symbol.users().size(), "file");
        return new Hit(
                "symbol",
                symbol.name(),
                detail,
                go -> go.showSymbol(symbol.name(), ids(definers), ids(symbol.users())));
    }

    private List<String> ids(List<Node> nodes) {
        return nodes.stream().map(Node::id).map(shared).toList();
    }

    /** Names that start with the query come first, and then the shorter. */
    private static int distance(String name, String query) {
        boolean starts = name.startsWith(query) || name.startsWith("lib" + query);
        return name.length() + (starts ? 0 : 1000);
    }

    private static String component(Node node) {
        return node.component().map(SearchIndex::component).orElse("");
    }

    private static String component(Component component) {
        return component.label() + "\n" + component.framework() + "_" + component.name();
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private static String withoutVersion(Hit hit) {
        return hit.kind().equals(PACKAGE) ? hit.name().replaceFirst(" \\d\\S*$", "") : hit.name();
    }
}
