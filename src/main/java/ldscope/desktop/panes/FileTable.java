package ldscope.desktop.panes;

import static java.util.Comparator.comparing;

import java.util.List;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Session;
import ldscope.diagram.Card;
import ldscope.diagram.Pictures;
import ldscope.graph.Node;
import ldscope.sysroot.RootFile;

/** Every file and missing name of the graph, worst first. */
public final class FileTable {
    record Row(Node node, Card card, int needs, int users) {}

    private FileTable() {}

    public static Table<Row> of(Session session, Runnable open) {
        Navigator navigator = session.navigator();
        return new Table<>(
                        "Files", navigator, FileTable::rows, row -> row.node().id(), open)
                .column("Name", 220, row -> row.node().label())
                .column("Kind", 85, row -> Overview.role(row.node()))
                .column(
                        "Package",
                        150,
                        row -> session.overview()
                                .ownerOf(row.node().id())
                                .map(owner -> owner.project().label())
                                .orElse(""))
                .column("Mark", 160, row -> row.card().trouble())
                .column("Needs", 70, Row::needs)
                .column("Users", 70, Row::users)
                .column("kB", 75, row -> (row.node().file().map(RootFile::size).orElse(0L) + 999) / 1000)
                .column(
                        "Path",
                        520,
                        row -> row.node()
                                .file()
                                .map(RootFile::path)
                                .map(session.overview().install()::relative)
                                .orElse(""));
    }

    private static List<Row> rows(Pictures pictures) {
        var graph = pictures.analysis().graph().whole();
        return graph.vertexSet().stream()
                .filter(node -> pictures.atlas().has(node.id()))
                .map(node -> new Row(
                        node, pictures.atlas().card(node.id()), graph.outDegreeOf(node), graph.inDegreeOf(node)))
                .sorted(comparing(Row::card, Card.WORST_FIRST))
                .toList();
    }
}
