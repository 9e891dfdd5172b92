package ldscope.desktop.commands;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack;
import ldscope.desktop.controls.Command;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Change;
import ldscope.diagram.Atlas;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.graph.Node;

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
        Atlas atlas = navigator.atlas();
        Predicate<String> ofSubject = node -> atlas.isProgram(node)
                && atlas.traits(node)
                        .tree()
                        .subjects()
                        .contains(atlas.traits(node).project());
        Scope scope = Stream.of(ofSubject, atlas::isProgram)
                .map(start -> atlas.wayTo(file, start))
                .filter(way -> way.size() > 1)
                .findFirst()
                .<Scope>map(way -> new Scope.Nodes("Why " + atlas.card(file).label() + " is here", way, List.of()))
                .orElse(new Scope.OfPackage(atlas.traits(file).project(), Scope.Question.WHY));
        navigator.change(view -> view.filtered(View.Filter.NONE).showing(scope));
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
