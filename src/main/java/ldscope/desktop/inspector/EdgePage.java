package ldscope.desktop.inspector;

import static java.util.Comparator.comparing;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.Side;
import ldscope.diagnosis.Words;
import ldscope.elf.Reference;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.sysroot.PosixPath;

/** The inspector's page on an arrow: its edges, why each file won, and the symbols that cross it. */
final class EdgePage {
    private EdgePage() {}

    /** Of all that an arrow stands for, if this side has any. */
    static Optional<Page> of(Selection.OfEdges selection, Session session) {
        Set<String> from = new HashSet<>(selection.from());
        Set<String> to = new HashSet<>(selection.to());
        List<Edge> edges = session.side().analysis().graph().edges().stream()
                .filter(edge -> from.contains(edge.from().id())
                        && to.contains(edge.to().id())
                        && session.side().holds(edge))
                .toList();
        if (edges.isEmpty()) {
            return Optional.empty();
        } else if (edges.size() == 1 || from.size() + to.size() == 2) {
            Page page = new Page();
            edges.forEach(edge -> page.add(of(edge, session)));
            return Optional.of(page);
        }
        List<Edge> worstFirst = edges.stream()
                .sorted(comparing((Edge edge) -> session.overview().health(edge))
                        .reversed())
                .toList();
        Page page = new Page()
                .text("an arrow for several edges", "aside")
                .text(ends(edges, Edge::from, session) + " → " + ends(edges, Edge::to, session), "headline");
        Pages.problems(
                page,
                edges.stream()
                        .flatMap(edge -> session.side().analysis().findings(edge).stream())
                        .distinct()
                        .toList(),
                session);
        return Optional.of(page.list(
                "Edges",
                worstFirst,
                (list, edge) -> list.link(
                        edge.from().label() + " → " + edge.to().label(),
                        edge.to().file().isPresent() ? "" : edge.describeAnswer(),
                        () -> session.side().select(Selection.of(edge)))));
    }

    /** The packages at one end of these edges, or the names that are in none. */
    private static String ends(List<Edge> edges, Function<Edge, Node> end, Session session) {
        return Words.list(edges.stream()
                .map(end)
                .map(node -> session.overview()
                        .ownerOf(node.id())
                        .map(owner -> owner.project().title())
                        .orElse(node.label()))
                .toList());
    }

    private static Page of(Edge edge, Session session) {
        Side side = session.side();
        Optional<String> program = side.program()
                .or(() -> side.analysis().findings(edge).stream()
                        .flatMap(finding -> finding.chain().stream().limit(1))
                        .map(first -> first.from().id())
                        .findFirst());
        Use use = program.flatMap(edge::useIn).orElseGet(edge::example);
        Request request = use.request();

        Page page = Pages.blank(session)
                .text(kind(edge), "aside")
                .text(edge.from().label() + " → " + edge.to().label(), "headline")
                .text(edge.name() + " => " + edge.describeAnswer(), "mono");
        page.buttons(
                Controls.button(
                        "Requester",
                        () -> side.reveal(new Selection.OfNode(edge.from().id()))),
                Controls.button(
                        "Provider",
                        () -> side.reveal(new Selection.OfNode(edge.to().id()))));
        Pages.problems(page, side.analysis().findings(edge), session);
        Pages.notes(page, side.analysis().findings(edge), session);

        page.heading("The search, in " + PosixPath.name(use.program().path()))
                .add(TraceView.of(request, Pages.blank(session)));
        // A file that was already loaded was chosen by an earlier search, which is the real answer to "why this one".
        request.provider()
                .flatMap(LoadedObject::firstRequest)
                .filter(first -> !first.equals(request) && first.kind() != Request.Kind.INTERPRETER)
                .ifPresent(first -> page.heading(
                                "The earlier search, for " + first.by().name())
                        .add(TraceView.of(first, Pages.blank(session))));

        List<String> symbols =
                request.symbols().stream().map(Reference::readable).sorted().toList();
        if (symbols.isEmpty() && request.provider().isPresent() && edge.kind() == Edge.Kind.NEEDED) {
            page.heading("Symbols used").text("None.");
        }
        page.list("Symbols used", symbols, (list, symbol) -> list.text(symbol, "mono"));
        return page.heading("Holds in " + Words.count(edge.programs().size(), "program"))
                .text(Words.list(edge.programs().stream().map(PosixPath::name).toList()));
    }

    private static String kind(Edge edge) {
        return switch (edge.kind()) {
            case NEEDED -> "needs (DT_NEEDED)";
            case INTERPRETER -> "interpreter";
            case PRELOAD -> "preload";
            case FILTER -> "filter";
            case DLOPEN -> "dlopen";
            case PLUGIN -> "opens as a plugin";
            case INFERRED -> "inferred: the file names this library, and may dlopen it";
        };
    }
}
