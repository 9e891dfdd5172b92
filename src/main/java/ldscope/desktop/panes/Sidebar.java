package ldscope.desktop.panes;

import java.util.Optional;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import ldscope.analysis.Analysis;
import ldscope.desktop.compare.DifferenceList;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Severity;

/** On the left: the packages and the findings, which give way to the hits while something is being searched for. */
public final class Sidebar extends BorderPane {

    private final Navigator navigator;
    private final SearchBox search;
    private final FindingList findings;

    private final Optional<DifferenceList> differences;
    private final Deck.Tab findingsTab;
    private final boolean ofSite;

    public Sidebar(Session session, Runnable showGraph, Optional<ModuleList> modules) {
        ofSite = modules.isPresent();

        navigator = session.navigator();
        findings = new FindingList(session);

        search = new SearchBox(session, showGraph);
        Deck tabs = new Deck();
        modules.ifPresent(list -> tabs.add("Modules", () -> new StackPane(list)));
        differences = session.whatIf().isInComparison() ? Optional.of(new DifferenceList(navigator)) : Optional.empty();
        differences.ifPresentOrElse(
                list -> tabs.add("Differences", () -> list.rows),
                () -> tabs.add("Packages", () -> new PackageList(session)));
        findingsTab = tabs.add("Findings", () -> findings.rows);

        getStyleClass().add("sidebar");
        setTop(search);
        centerProperty().bind(search.searching().map(searching -> searching ? search.hits() : tabs));

        navigator.pictures().addListener((property, before, after) -> fill());

        fill();
    }

    public void focusSearch() {
        search.focus();
    }

    public void stepFinding(int places) {
        search.clear();
        if (differences.isPresent() && !findingsTab.isSelected()) {
            differences.get().step(places);
            return;
        }
        findingsTab.fire();
        findings.step(places);
    }

    private void fill() {
        Analysis analysis = navigator.analysis();
        // Notes are not counted, and do not bring the findings to the front.
        long problems = analysis.count(Severity.ERROR) + analysis.count(Severity.WARNING);
        findingsTab.setGraphic(
                problems == 0
                        ? null
                        : Controls.text(
                                String.valueOf(problems),
                                "count",
                                analysis.findings().get(0).severity().id()));
        if (problems > 0 && differences.isEmpty() && !ofSite) {
            findingsTab.fire();
        }
    }
}
