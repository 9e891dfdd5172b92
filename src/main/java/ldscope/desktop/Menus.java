package ldscope.desktop;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.scene.Scene;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.RadioMenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.ToggleGroup;
import ldscope.desktop.commands.GraphCommands;
import ldscope.desktop.commands.Surroundings;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.dialogs.HelpDialog;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.SettingsFile;
import ldscope.diagram.Layout;
import ldscope.drawing.Theme;

/** Which command is in which menu. What has a button of its own is in none, and what is rare is one level down. */
final class Menus {
    private Menus() {}

    /** The menus for what is open, whose keys take the place of all earlier ones. */
    static MenuBar bar(Surroundings window, SettingsFile settings, Menu file, Optional<Workbench> open) {
        Command theme = Command.of("Light or dark", () -> {
                    Theme other = window.theme().get() == Theme.LIGHT ? Theme.DARK : Theme.LIGHT;
                    window.theme().set(other);
                    settings.update(old -> old.withTheme(other));
                })
                .on("Shortcut+T");
        Command help = Command.of("Legend and keys (?)", () -> HelpDialog.show(window.stage(), window.theme()))
                .on("F1");
        Scene scene = window.stage().getScene();
        // One by one, since JavaFX's map cannot be cleared while one of its keys is being handled.
        List.copyOf(scene.getAccelerators().keySet()).forEach(scene.getAccelerators()::remove);
        MenuBar bar = Controls.rigid(new MenuBar(file));
        if (open.isPresent()) {
            bar.getMenus().addAll(view(open.get(), theme), new Menu("_Selection", null, onSelection(open.get())));
            byKeyAlone(open.get()).forEach(command -> command.listenIn(scene));
        } else {
            bar.getMenus().add(Command.menu("_View", theme));
        }
        bar.getMenus().add(Command.menu("_Help", help));
        return bar;
    }

    static Menu view(Workbench bench, Command theme) {
        GraphCommands graph = bench.graphCommands;
        Navigator navigator = bench.session.navigator();
        Menu others = Command.menu("Other pictures", graph.installs, graph.summary, graph.everything);
        CheckMenuItem complete = new CheckMenuItem(graph.complete.name());
        complete.setOnAction(event -> graph.complete.action().run());
        Menu layout = layouts(navigator);
        layout.getItems().addAll(new SeparatorMenuItem(), complete);
        layout.setOnShowing(event -> {
            ((RadioMenuItem) layout.getItems().get(navigator.view().layout().ordinal())).setSelected(true);
            complete.setSelected(navigator.view().complete());
        });
        return new Menu(
                "_View",
                null,
                graph.map.menuItem(),
                others,
                layout,
                new SeparatorMenuItem(),
                Command.of("Find", () -> bench.showSidebar().focusSearch())
                        .on("Shortcut+F")
                        .menuItem(),
                Command.of("Next finding", () -> bench.sidebar.stepFinding(1))
                        .on("F2")
                        .menuItem(),
                new SeparatorMenuItem(),
                Command.of("Side panels", bench.columns::toggleBoth).on("F9").menuItem(),
                theme.menuItem());
    }

    /** For the menu bar, and for a right click. */
    static MenuItem[] onSelection(Workbench bench) {
        GraphCommands graph = bench.graphCommands;
        List<MenuItem> items = new ArrayList<>(
                List.of(Command.items(List.of(bench.questions, List.of(graph.expand, bench.sharing.copy)))));
        items.add(Command.menu(
                "More",
                List.of(
                        List.of(graph.seenByProgram, graph.pathFrom, graph.pathTo),
                        List.of(graph.fold, graph.hide),
                        List.of(graph.onNode("Copy path", Controls::copy), bench.sharing.copyPicture))));
        return items.toArray(MenuItem[]::new);
    }

    /** Those that have a key, and a button in place of a menu item. */
    static List<Command> byKeyAlone(Workbench bench) {
        List<Command> all = new ArrayList<>(bench.tabCommands());
        all.addAll(List.of(
                bench.graphCommands.back,
                bench.graphCommands.forward,
                bench.graphCommands.sides,
                bench.whatIfCommands.undo,
                bench.whatIfCommands.redo,
                Command.of("Previous finding", () -> bench.sidebar.stepFinding(-1))
                        .on("Shift+F2")));
        return all;
    }

    private static Menu layouts(Navigator navigator) {
        Menu menu = new Menu("Layout");
        ToggleGroup group = new ToggleGroup();
        for (Layout layout : Layout.values()) {
            RadioMenuItem item = new RadioMenuItem(
                    switch (layout) {
                        case LAYERED -> "Layered";
                        case FORCE -> "Force-directed";
                        case RADIAL -> "Radial";
                    });
            item.setToggleGroup(group);
            item.setOnAction(event -> navigator.change(view -> view.laidOut(layout)));
            menu.getItems().add(item);
        }
        return menu;
    }
}
