package ldscope.desktop.panes;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import ldscope.desktop.compare.DifferenceList;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;

/** On the left: the packages and the findings, which give way to the hits while something is being searched for. */
public final class Sidebar extends BorderPane {

    private final SearchBox search;
    private final FindingList findings;

    private final DifferenceList differences;
    private final Deck.Tab differencesTab;
    private final Session session;
    private final Deck.Tab findingsTab;
    private final boolean ofSite;

    public Sidebar(Session session, Runnable showGraph, Optional<ModuleList> modules) {
        ofSite = modules.isPresent();

        this.session = session;

        findings = new FindingList(session);

        search = new SearchBox(session, showGraph);
        Deck tabs = new Deck();
        modules.ifPresent(list -> tabs.add("Modules", () -> new StackPane(list)));
        differences = new DifferenceList(session.navigator());
        differencesTab = tabs.add("Differences", () -> differences.rows);
        Deck.Tab packagesTab = tabs.add("Packages", () -> new PackageList(session));
        findingsTab = tabs.add("Findings", () -> findings.rows);

        getStyleClass().add("sidebar");
        setTop(search);
        centerProperty().bind(search.searching().map(searching -> searching ? search.hits() : tabs));

        session.followSides(() -> {
            boolean apart = session.bothSides().isPresent();
            if (apart && !differencesTab.isVisible()) {
                differencesTab.fire();
            }
            differencesTab.offer(true);
            packagesTab.offer(true);
            (apart ? packagesTab : differencesTab).offer(false);
            fill();
        });
    }

    public void focusSearch() {
        search.focus();
    }

    public void stepFinding(int places) {
        search.clear();
        if (differencesTab.isSelected()) {
            differences.step(places);
            return;
        }
        findingsTab.fire();
        findings.step(places);
    }

    private void fill() {

        // Notes are not counted, and do not bring the findings to the front.
        List<Severity> problems = Stream.concat(
                        session.bothSides().map(both -> session.other().side()).stream(), Stream.of(session.side()))
                .flatMap(side -> side.analysis().findings().stream())
                .map(Finding::severity)
                .filter(severity -> severity != Severity.NOTE)
                .sorted()
                .toList();
        findingsTab.setGraphic(
                problems.isEmpty()
                        ? null
                        : Controls.text(
                                String.valueOf(problems.size()),
                                "count",
                                problems.get(0).id()));
        if (!problems.isEmpty() && session.bothSides().isEmpty() && !ofSite) {
            findingsTab.fire();
        }
    }
}
