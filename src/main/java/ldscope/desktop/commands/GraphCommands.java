package ldscope.desktop.commands;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import ldscope.desktop.controls.Command;
import ldscope.desktop.state.History;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.diagram.Alarm;
import ldscope.diagram.Scope;

/** What can be done to the view and to the selection. Menus, the tool bar and the inspector all offer these. */
public final class GraphCommands {
    private static final int MAX_DEPTH = 12;

    public final Command back;
    public final Command forward;
    public final Command map;
    public final Command sides;
    public final Command summary;
    public final Command installs;

    public final Command everything;
    public final Command complete;

    public final Command deeper;
    public final Command shallower;

    public final Command seenByProgram;
    public final Command pathFrom;
    public final Command pathTo;
    public final Command expand;
    public final Command fold;
    public final Command hide;

    private final Navigator navigator;
    private final StringProperty pathStart = new SimpleStringProperty("");

    public GraphCommands(Navigator navigator, Consumer<String> say) {
        this.navigator = navigator;
        back = Command.of("Back", navigator::back)
                .on("Alt+Left")
                .when(navigator.history().map(History::canGoBack));
        forward = Command.of("Forward", navigator::forward)
                .on("Alt+Right")
                .when(navigator.history().map(History::canGoForward));
        map = Command.of("Map of packages", () -> navigator.show(Scope.MAP)).on("Alt+Home");
        summary = Command.of("The main files", () -> navigator.show(Scope.SUMMARY));
        sides = Command.of(
                        "Side by side, or overlaid",
                        () -> navigator.showSideBySide(!navigator.sideBySide().getValue()))
                .on("Shortcut+D")
                .when(navigator.pictures().map(pictures -> pictures.comparison().isPresent()));

        installs = Command.of("Map by install", () -> navigator.show(Scope.INSTALLS));
        everything = Command.of("Every file", () -> navigator.show(Scope.EVERYTHING));

        complete = Command.of("Leave nothing out", () -> navigator.change(view -> view.complete(!view.complete())));

        deeper = depth("One step further", 1);
        shallower = depth("One step less", -1);

        seenByProgram = onNode("As this program sees it", navigator::showAsSeenBy)
                .when(whenever(() -> navigator.analysis().programs().stream()
                        .anyMatch(program -> navigator.selectedNode().equals(Optional.of(program.path())))));
        pathFrom = onNode("Start a path here", node -> {
            pathStart.set(node);
            say.accept("Now select the other end, and choose “Path to here”.");
        });
        pathTo = onNode("Path to here", node -> navigator.show(new Scope.Between(pathStart.get(), node)))
                .when(pathStart.flatMap(start -> whenever(() -> !start.isEmpty()
                        && !start.equals(navigator.selectedNode().orElse(start)))));

        expand = Command.of("Open or close", navigator::expand)
                .on("Shift+Enter")
                .when(whenever(() -> navigator.selection() instanceof Selection.OfFold
                        || navigator.selection() instanceof Selection.OfPackage
                        || navigator.selectedNode().isPresent()));
        fold = Command.of("Close what was opened last", navigator::fold)
                .when(whenever(() -> !navigator.view().unfolded().isEmpty()
                        || navigator
                                .selectedNode()
                                .filter(navigator.view().expanded()::contains)
                                .isPresent()));
        hide = onNode("Hide from this view", node -> navigator.change(view -> view.hiding(node)))
                .when(whenever(() -> navigator
                        .selectedNode()
                        .flatMap(navigator.shown().getValue().diagram().sketch()::cardOf)
                        .filter(card -> card.alarm() == Alarm.NONE)
                        .isPresent()));
    }

    public Command onNode(String name, Consumer<String> action) {
        return Command.of(name, () -> navigator.selectedNode().ifPresent(action))
                .when(whenever(() -> navigator.selectedNode().isPresent()));
    }

    private Command depth(String name, int change) {
        return Command.of(name, () -> atDepth(change).ifPresent(navigator::show))
                .when(whenever(() -> atDepth(change).isPresent()));
    }

    private Optional<Scope> atDepth(int change) {
        if (navigator.view().scope() instanceof Scope.Around around) {
            int depth = around.depth() + change;
            return depth < 1 || (depth > MAX_DEPTH && change > 0)
                    ? Optional.empty()
                    : Optional.of(new Scope.Around(around.node(), depth));
        }
        return Optional.empty();
    }

    private ObservableValue<Boolean> whenever(BooleanSupplier condition) {
        return navigator.history().map(history -> condition.getAsBoolean());
    }
}
