package ldscope.desktop.panes;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.layout.HBox;
import ldscope.desktop.canvas.DiagramPane;
import ldscope.desktop.commands.GraphCommands;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.state.Navigator;
import ldscope.diagram.Scope;
import ldscope.diagram.Status;
import ldscope.diagram.View;
import ldscope.sysroot.PosixPath;

/** Above the graph: history, what the view is, its depth, its filter and the zoom. */
public final class GraphBar extends HBox {
    private static final int MAX_PREFIXES = 25;

    private final Navigator navigator;
    private final MenuButton scope = Controls.styled(new MenuButton(), Styles.FLAT, "scope");
    private final MenuButton filter = new MenuButton();
    private final Label depthText = new Label();
    private final CheckBox changed = new CheckBox("Only what changed");

    public GraphBar(Navigator navigator, GraphCommands commands, DiagramPane canvas) {
        this.navigator = navigator;
        getStyleClass().add("bar");
        scope.getItems()
                .addAll(
                        commands.map.menuItem(),
                        commands.installs.menuItem(),
                        commands.summary.menuItem(),
                        commands.everything.menuItem());
        scope.setAccessibleText("What the graph shows");
        scope.setMnemonicParsing(false);
        scope.setMinWidth(80);
        filter.setAccessibleText("Filter");
        filter.getStyleClass().add(Styles.SMALL);
        filter.setMinWidth(USE_PREF_SIZE);
        HBox depth = Controls.rigid(new HBox(depthText, commands.shallower.sign("−"), commands.deeper.sign("+")));
        depth.setAlignment(Pos.CENTER);

        Controls.shownWhile(navigator.shown().map(shown -> shown.view().scope() instanceof Scope.Around), depth);
        Button zoom = Command.of("Actual size (0)", canvas::actualSize).button("", Styles.FLAT, Styles.SMALL);
        zoom.textProperty().bind(canvas.viewport().map(view -> Math.round(100 * view.scale()) + "%"));
        Button sides = commands.sides.button("", Styles.SMALL);
        sides.textProperty().bind(navigator.sideBySide().map(apart -> apart ? "Overlay" : "Side by side"));

        setMargin(changed, new Insets(0, 6, 0, 0));
        changed.setMinWidth(USE_PREF_SIZE);
        changed.setOnAction(event -> apply(navigator.view().filter().changedOnly(changed.isSelected())));
        Button fit = Command.of("Fit the graph to the window (F)", canvas::fit).button("Fit", Styles.SMALL);
        getChildren()
                .addAll(
                        commands.back.sign("←"),
                        commands.forward.sign("→"),
                        scope,
                        depth,
                        Controls.spring(),
                        Controls.shownWhile(commands.sides.enabled(), changed),
                        Controls.shownWhile(commands.sides.enabled(), sides),
                        Controls.shownWhile(commands.sides.enabled().map(comparing -> !comparing), zoom),
                        fit,
                        filter);

        navigator.shown().subscribe(shown -> refresh(shown.view()));
    }

    private void refresh(View view) {
        scope.setText(navigator.pictures().getValue().title(view));

        depthText.setText(view.scope() instanceof Scope.Around around ? "depth " + around.depth() + " " : "");

        View.Filter now = view.filter();
        changed.setSelected(now.changedOnly());
        int active = now.marks().size() + now.prefixes().size() + (now.program().isPresent() ? 1 : 0);
        filter.setText(active == 0 ? "Filter" : "Filter: " + active);
        filter.getStyleClass().remove(Styles.ACCENT);
        List<MenuItem> items = filter.getItems();
        items.clear();
        if (active > 0) {
            filter.getStyleClass().add(Styles.ACCENT);
            items.addAll(List.of(
                    Command.of("Clear", () -> apply(View.Filter.NONE)).menuItem(), new SeparatorMenuItem()));
        }
        now.program()
                .ifPresent(program -> items.add(
                        check("As " + PosixPath.name(program) + " sees it", true, now.seenBy(Optional.empty()))));
        for (Status mark : List.of(Status.NOT_FOUND, Status.DUPLICATED, Status.OPTIONAL_GPU, Status.UNKNOWN)) {
            boolean on = now.marks().contains(mark);
            items.add(check("Marked " + mark.words(), on, now.with(mark, !on)));
        }
        items.add(new SeparatorMenuItem());
        navigator.atlas().prefixes().stream().limit(MAX_PREFIXES).forEach(prefix -> {
            boolean on = now.prefixes().contains(prefix);
            items.add(check("In " + prefix, on, now.with(prefix, !on)));
        });
    }

    private MenuItem check(String text, boolean on, View.Filter toggled) {
        CheckMenuItem item = new CheckMenuItem(text);
        item.setMnemonicParsing(false);
        item.setSelected(on);
        item.setOnAction(event -> apply(toggled));
        return item;
    }

    private void apply(View.Filter next) {
        navigator.change(view -> view.filtered(next));
    }
}
