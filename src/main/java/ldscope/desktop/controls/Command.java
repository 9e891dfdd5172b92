package ldscope.desktop.controls;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;

/** Something that the user can do, from a menu, a button or a key alike. */
public record Command(String name, Optional<KeyCombination> key, ObservableValue<Boolean> enabled, Runnable action) {
    public static Command of(String name, Runnable action) {
        return new Command(name, Optional.empty(), new SimpleBooleanProperty(true), action);
    }

    public Command on(String keys) {
        return new Command(name, Optional.of(KeyCombination.valueOf(keys)), enabled, action);
    }

    public Command when(ObservableValue<Boolean> condition) {
        return new Command(name, key, condition, action);
    }

    /** Runs on its key ahead of a control that would keep the key to itself. */
    public void takeIfItsKey(KeyEvent event) {
        if (key.filter(keys -> keys.match(event)).isPresent()) {
            event.consume();
            action.run();
        }
    }

    public MenuItem menuItem() {
        MenuItem item = new MenuItem(name);
        item.setMnemonicParsing(false);
        key.ifPresent(item::setAccelerator);
        item.disableProperty().bind(enabled.map(on -> !on));
        item.setOnAction(event -> action.run());
        return item;
    }

    /** For a command that has a button, and no place in the menus. */
    public void listenIn(Scene scene) {
        key.ifPresent(keys -> scene.getAccelerators().put(keys, () -> {
            if (enabled.getValue()) {
                action.run();
            }
        }));
    }

    public static Menu menu(String title, Command... commands) {
        return menu(title, List.of(List.of(commands)));
    }

    /** Each list is a group between separators. */
    public static Menu menu(String title, List<List<Command>> groups) {
        return new Menu(title, null, items(groups));
    }

    public static MenuItem[] items(List<List<Command>> groups) {
        List<MenuItem> items = new ArrayList<>();
        for (List<Command> group : groups) {
            if (!items.isEmpty() && !group.isEmpty()) {
                items.add(new SeparatorMenuItem());
            }
            group.forEach(command -> items.add(command.menuItem()));
        }
        return items.toArray(MenuItem[]::new);
    }

    public Button flatButton() {
        return button(name, Styles.SMALL, Styles.FLAT);
    }

    public Button sign(String sign) {
        return button(sign, Styles.FLAT, "sign");
    }

    public Button button(String text, String... styleClasses) {
        Button button = Controls.button(text, action, styleClasses);
        button.setAccessibleText(name);
        button.setTooltip(new Tooltip(
                name + key.map(keys -> " (" + keys.getDisplayText() + ")").orElse("")));
        button.disableProperty().bind(enabled.map(on -> !on));
        return button;
    }
}
