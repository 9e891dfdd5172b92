package ldscope.desktop;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.StackPane;
import ldscope.compare.Comparison;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.commands.GraphCommands;
import ldscope.desktop.commands.Pictured;
import ldscope.desktop.commands.Questions;
import ldscope.desktop.commands.Sharing;
import ldscope.desktop.commands.Surroundings;
import ldscope.desktop.commands.WhatIfCommands;
import ldscope.desktop.compare.SidesPane;
import ldscope.desktop.controls.Columns;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.controls.Halves;
import ldscope.desktop.controls.ProgressCard;
import ldscope.desktop.inspector.Inspector;
import ldscope.desktop.panes.DependencyTree;
import ldscope.desktop.panes.FilesPane;
import ldscope.desktop.panes.GraphBar;
import ldscope.desktop.panes.GraphPane;
import ldscope.desktop.panes.PluginsPane;
import ldscope.desktop.panes.RunPane;
import ldscope.desktop.panes.ScriptPane;
import ldscope.desktop.panes.Sidebar;
import ldscope.desktop.panes.SidesTable;
import ldscope.desktop.panes.VerdictBar;
import ldscope.desktop.panes.WhatIfPane;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagram.Pictures;
import ldscope.drawing.Theme;

/** Arranges the panes of an open source: lists on the left, the graph in the middle, the inspector on the right. */
final class Workbench extends StackPane {
    final Session session;
    final GraphCommands graphCommands;
    final WhatIfCommands whatIfCommands;
    final Sharing sharing;

    /** What a package or a file can be asked. */
    final List<Command> questions;

    final Sidebar sidebar;
    final GraphPane graph;
    final DiagramPane canvas;

    /** Bound to the window's, which holds it weakly, so that a closed source can be collected. */
    private final ObjectProperty<Theme> theme = new SimpleObjectProperty<>();

    final Columns columns;
    final VerdictBar verdict;
    private final Deck views = new Deck();
    private final Deck.Tab graphTab;
    private final Deck.Tab inspectorTab;
    private final List<Deck.Tab> numbered;

    Workbench(Session session, Surroundings window, Command compare, Optional<SiteBench> modules) {
        this.session = session;
        Navigator navigator = session.navigator();
        theme.bind(window.theme());
        boolean comparing = session.whatIf().isInComparison();
        graph = new GraphPane(navigator, theme);
        canvas = graph.canvas;
        graphCommands = new GraphCommands(navigator, window.notices()::confirm);
        whatIfCommands = new WhatIfCommands(session, window);
        questions = new Questions(session, this::showAnswer).all();
        sharing = new Sharing(
                navigator,
                graph.sides,
                () -> views.inFront() instanceof Pictured pane ? Optional.of(pane) : Optional.empty(),
                window);

        Runnable open = () -> {
            navigator.reveal(navigator.selection());
            showGraph();
        };

        graphTab = views.add(
                "Graph",
                () -> new GraphTab(
                        new SidesPane(ScriptPane.above(graph, session), session),
                        new GraphBar(navigator, graphCommands, canvas)));
        Deck.Tab programs = views.add("Programs", () -> new DependencyTree(session, this::showGraph));
        Deck.Tab files =
                views.add("Files", () -> comparing ? SidesTable.of(navigator, open) : new FilesPane(session, open));
        if (!comparing) {
            Deck.Tab table = views.add("Changes", () -> SidesTable.of(navigator, open));
            session.followSides(() -> table.offer(session.bothSides().isPresent()));
        }
        Deck.Tab plugins = views.add("Plugins", () -> new PluginsPane(navigator, theme, open));
        Controls.shownWhile(navigator.pictures().map(Workbench::hasPlugins), plugins);
        Deck details = new Deck();
        inspectorTab = details.add("Inspector", () -> new Inspector(session, graphCommands, questions));
        Deck.Tab whatIfTab = details.add("What if", () -> {
            Function<Session, Node> pane =
                    side -> new WhatIfPane(side, new WhatIfCommands(side, window), modules.map(bench -> bench.site));
            return comparing ? Halves.oneAtATime(session, pane) : pane.apply(session);
        });
        numbered = new ArrayList<>(List.of(graphTab, programs, files, plugins, inspectorTab, whatIfTab));
        if (navigator.analysis().source().run().isPresent()) {
            numbered.add(views.add("Run", () -> new RunPane(session, open)));
        }
        sidebar = new Sidebar(session, this::showGraph, modules.map(bench -> bench.list));
        columns = new Columns(sidebar, views, details, window.stage().getScene().getWidth());

        session.whatIf().history().addListener((property, before, after) -> whatIfTab.fire());
        navigator.selected().addListener((property, before, after) -> {
            if (!details.isFocusWithin()
                    && !session.resolving().running().getValue()
                    && !(after instanceof Selection.Nothing)) {
                inspectorTab.fire();
            }
        });
        session.followSides(() -> columns.right.giveWay(session.bothSides().isPresent()));
        canvas.addEventHandler(MouseEvent.MOUSE_CLICKED, event -> {
            if (event.isStillSincePress() && !(navigator.selection() instanceof Selection.Nothing)) {
                inspectorTab.fire();
            }
        });

        ContextMenu menu = new ContextMenu(Menus.onSelection(this));
        menu.getItems()
                .forEach(item ->
                        item.visibleProperty().bind(item.disableProperty().not()));
        menu.getItems().removeIf(SeparatorMenuItem.class::isInstance);
        for (Node pane : List.of(views, sidebar)) {
            pane.setOnContextMenuRequested(
                    event -> menu.show(getScene().getWindow(), event.getScreenX(), event.getScreenY()));
        }
        verdict = new VerdictBar(session, whatIfCommands.reset, List.of(compare, sharing.export));
        verdict.getChildren().addAll(columns.left.button(), columns.right.button());
        getChildren().addAll(columns, ProgressCard.cancellable(session.resolving()));
    }

    private static boolean hasPlugins(Pictures pictures) {
        return Stream.concat(Stream.of(pictures.analysis()), pictures.comparison().map(Comparison::left).stream())
                .flatMap(side -> side.programs().stream())
                .anyMatch(program -> !program.plugins().isEmpty());
    }

    /** The focus stays in a list that is still in sight. */
    private void showAnswer() {
        if (!graphTab.isSelected()) {
            showGraph();
        }
    }

    void showGraph() {
        graphTab.fire();
        canvas.requestFocus();
    }

    /** A command for each tab, on Ctrl+1 and onwards. */
    List<Command> tabCommands() {
        return numbered.stream()
                .map(tab -> Command.of(tab.getText(), () -> show(tab))
                        .on("Shortcut+" + (numbered.indexOf(tab) + 1))
                        .when(tab.visibleProperty()))
                .toList();
    }

    /** The side list, brought back if it was put away. */
    Sidebar showSidebar() {
        columns.left.show();
        return sidebar;
    }

    private void show(Deck.Tab tab) {
        if (tab.getToggleGroup() == inspectorTab.getToggleGroup()) {
            columns.right.show();
        }
        tab.fire();
        applyCss();
        tab.pane().requestFocus();
    }

    private final class GraphTab extends StackPane implements Deck.Tooled {
        private final Node bar;

        GraphTab(Node graph, Node bar) {
            super(graph);
            this.bar = bar;
        }

        @Override
        public Node tools() {
            return bar;
        }

        @Override
        public void requestFocus() {
            canvas.requestFocus();
        }
    }
}
