package ldscope.desktop.inspector;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.Set;
import ldscope.analysis.Analysis;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.Side;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.elf.ElfFile;
import ldscope.graph.Edge;
import ldscope.graph.Node;

/** The inspector's page on a node: its link facts, its findings, what it needs and who uses it. */
public final class NodePage {
    private NodePage() {}

    static Page of(Node node, Session session, List<Command> questions) {
        Side side = session.side();
        Analysis analysis = side.analysis();
        Page page = Pages.blank(session).text(Overview.role(node), "aside").text(node.label(), "headline");
        node.file()
                .ifPresent(file ->
                        page.path(file.path(), session.overview().install().relative(file.path())));
        Pages.questions(page, questions);
        Pages.packageField(page, session.overview().ownerOf(node.id()).stream().toList(), session);
        node.component().ifPresent(component -> page.field("Component", component.system() + " " + component.label()));
        node.plugins()
                .forEach(plugin -> page.field(
                        "State", plugin.state().label() + (plugin.reason().isEmpty() ? "" : ": " + plugin.reason())));
        node.elf().ifPresent(elf -> linkFacts(elf, page));

        List<Finding> findings = analysis.findings().stream()
                .filter(finding -> analysis.findings(node).contains(finding)
                        || finding.programs().contains(node.id()))
                .toList();
        Pages.problems(page, findings, session);
        Pages.notes(page, findings, session);

        List<Edge> outgoing = held(analysis.graph().whole().outgoingEdgesOf(node), side);
        List<Edge> incoming = held(analysis.graph().whole().incomingEdgesOf(node), side).stream()
                .sorted(comparing(edge -> edge.from().label()))
                .toList();
        List<Edge> plugins = outgoing.stream()
                .filter(edge -> edge.kind() == Edge.Kind.PLUGIN)
                .toList();
        List<Edge> needs = outgoing.stream()
                .filter(edge -> edge.kind() != Edge.Kind.PLUGIN)
                .toList();
        page.list(
                "Needs",
                needs,
                (list, edge) -> list.link(edge.name(), edge.describeAnswer(), () -> side.reveal(Selection.of(edge))));
        page.links(
                "Used by",
                incoming,
                edge -> edge.from().label(),
                edge -> "plain",
                edge -> side.reveal(Selection.of(edge)));
        page.links(
                "Plugins",
                plugins.stream().map(Edge::to).distinct().toList(),
                PackagePage::name,
                plugin -> Pages.style(session.overview().health(plugin.id())),
                plugin -> side.reveal(new Selection.OfNode(plugin.id())));
        long processes = incoming.stream()
                .flatMap(edge -> edge.programs().stream())
                .distinct()
                .count();
        return page.text(processes == 0 ? "" : "Asked for in " + Words.count(processes, "program") + ".", "aside");
    }

    private static List<Edge> held(Set<Edge> edges, Side side) {
        return edges.stream().filter(side::holds).toList();
    }

    private static void linkFacts(ElfFile elf, Page page) {
        page.field("Format", elf.ident().describe())
                .field("SONAME", elf.soname().orElse(""))
                .field("Interpreter", elf.interpreter().orElse(""))
                .field("RPATH", elf.rpath().orElse(""))
                .field("RUNPATH", elf.runpath().orElse(""))
                .field("Binding", !elf.isDynamic() ? "static" : elf.bindsNow() ? "at load" : "lazy")
                .field("Versions", Words.list(elf.versionDefinitions()));
    }
}
