package ldscope.desktop.panes;

import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.scene.control.Button;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Rows;
import ldscope.desktop.controls.Rows.Row;
import ldscope.desktop.state.ModuleSite;
import ldscope.modules.Modulefile;

/** A site's modules, each with its dot. A click picks one alone, and its tick box loads it after the others. */
public final class ModuleList extends BorderPane {
    private final ModuleSite site;
    private final Rows<Modulefile> rows;
    private final TextField search = Controls.narrowing("modules");

    public ModuleList(ModuleSite site) {
        this.site = site;
        // Moving through the list picks nothing, so that Space can add to what is picked.
        rows = new Rows<>(
                "Modules",
                "No module has that in its name.",
                this::row,
                module -> site.pick(List.of(module)),
                module -> false);
        rows.tickable(module -> site.picked().getValue().contains(module), site::toggle);
        search.setPromptText("Find a module");
        search.textProperty().addListener(typed -> fill());
        search.setOnAction(event -> rows.getItems().stream().findFirst().ifPresent(first -> site.pick(List.of(first))));
        HBox.setHgrow(search, Priority.ALWAYS);
        Button all = Controls.button("All", () -> site.pick(List.of()), Styles.SMALL, Styles.FLAT);
        all.setTooltip(new Tooltip("Back to the whole site"));
        HBox bar = Controls.styled(
                new HBox(search, Controls.shownWhile(site.picked().map(picked -> !picked.isEmpty()), all)), "bar");
        ProgressBar progress = Controls.styled(Controls.progress(site.checking()), Styles.SMALL);
        setTop(new VBox(bar, Controls.shownWhile(site.checking().running(), progress)));
        setCenter(rows);

        site.picked().addListener((property, before, after) -> {
            rows.refresh();
            if (after.size() < 2) {
                rows.mark(after::contains);
            }
        });
        site.check().subscribe(check -> fill());
    }

    @Override
    public void requestFocus() {
        (site.picked().getValue().isEmpty() ? search : rows).requestFocus();
    }

    private void fill() {
        rows.getItems()
                .setAll(site.modules().stream()
                        .filter(module -> Controls.keeps(search, module.label()))
                        .toList());
        rows.mark(site.picked().getValue()::contains);
    }

    private Row row(Modulefile module) {
        List<Modulefile> picked = site.picked().getValue();
        int place = picked.indexOf(module) + 1;
        return Row.named(
                site.health(module),
                module.name(),
                place > 0 ? "strong" : "plain",
                "",
                place > 0 && picked.size() > 1 ? String.valueOf(place) : "",
                module.parents().isEmpty() ? "" : "after " + String.join(" ", module.parents()));
    }
}
