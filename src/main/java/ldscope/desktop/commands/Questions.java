package ldscope.desktop.commands;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.analysis.Stack;
import ldscope.desktop.controls.Command;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Change;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.graph.LinkGraph;
import ldscope.graph.Node;
import ldscope.graph.Use;

/** What the selected package or file can be asked: from its box, its row, its page or the keyboard. */
public final class Questions {
    private final Session session;
    private final Navigator navigator;
    private final Runnable showGraph;
    private final List<Command> all;

    public Questions(Session session, Runnable showGraph) {
        this.session = session;
        this.showGraph = showGraph;
        navigator = session.navigator();
        all = List.of(
                question("Why is it here?", Scope.Question.WHY, this::showWayTo).on("Shortcut+Y"),
                question("Who needs it?", Scope.Question.USERS, navigator::showUsersOf)
                        .on("Shortcut+U"),
                question("What comes with it?", Scope.Question.BRINGS, file -> {})
                        .on("Shortcut+I")
                        .when(navigator.selected().map(Selection.OfPackage.class::isInstance)),
                question("Focus on it", Scope.Question.FOCUS, navigator::focus).on("Shortcut+Enter"),
                Command.of(
                                "What would break without it?",
                                () -> session.whatIf().add(List.of(removal())))
                        .on("Delete")
                        .when(navigator.history().map(history -> removable())));
    }

    public List<Command> all() {
        return all;
    }

    private Command question(String name, Scope.Question ofPackage, Consumer<String> ofFile) {
        return Command.of(name, () -> {
                    if (navigator.selection() instanceof Selection.OfPackage selected) {
                        navigator.show(new Scope.OfPackage(selected.project(), ofPackage));
                    } else {
                        navigator.selectedNode().ifPresent(ofFile);
                    }
                    showGraph.run();
                })
                .when(navigator
                        .selected()
                        .map(selection ->
                                selection instanceof Selection.OfPackage || selection instanceof Selection.OfNode));
    }

    /** The shortest way by which a program loads it: one of the subject's, if any does. */
    private void showWayTo(String file) {
        Overview overview = session.overview();
        LinkGraph graph = navigator.analysis().graph();
        Predicate<Use> ofSubject = use -> overview.ownerOf(use.program().path())
                .filter(overview::isSubject)
                .isPresent();
        Optional<Use> best = graph.node(file).stream()
                .flatMap(node -> graph.whole().incomingEdgesOf(node).stream())
                .flatMap(edge -> edge.uses().stream())
                .min(comparing((Use use) -> use.program().isStray())
                        .thenComparing(use -> !ofSubject.test(use))
                        .thenComparing(use -> use.request().chain().size()));
        if (best.isEmpty()) {
            overview.ownerOf(file)
                    .ifPresent(owner -> navigator.show(new Scope.OfPackage(owner.project(), Scope.Question.WHY)));
            return;
        }
        List<String> way = Stream.concat(
                        Stream.of(best.get().program().path()),
                        best.get().request().chain().stream()
                                .flatMap(request -> graph.edgeOf(request).stream())
                                .map(edge -> edge.to().id()))
                .distinct()
                .toList();
        String name = graph.node(file).orElseThrow().label();
        navigator.change(view ->
                view.filtered(View.Filter.NONE).showing(new Scope.Nodes("Why " + name + " is here", way, List.of())));
    }

    private boolean removable() {
        return selectedPackage().isPresent()
                || navigator
                        .selectedNode()
                        .flatMap(navigator.analysis().graph()::node)
                        .flatMap(Node::file)
                        .isPresent();
    }

    private Change removal() {
        return selectedPackage()
                .map(session.overview()::removalOf)
                .orElseGet(() -> new Change.Hide(navigator.selectedNode().orElseThrow()));
    }

    private Optional<Stack.Member> selectedPackage() {
        return navigator.selection() instanceof Selection.OfPackage selected
                ? session.overview().member(selected.project())
                : Optional.empty();
    }
}
