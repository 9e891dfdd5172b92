package ldscope.desktop;

import static java.util.stream.Collectors.joining;

import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.panes.ModuleList;
import ldscope.desktop.panes.SitePage;
import ldscope.desktop.state.ModuleSite;
import ldscope.modules.Modulefile;

/** A site in the window. Its list of modules stays, beside either its page or the workbench of the picked ones. */
final class SiteBench {
    final ModuleSite site;
    final ModuleList list;
    final SitePage page;
    final Runnable reload;

    SiteBench(ModuleSite site, Runnable reload) {
        this.site = site;
        this.reload = reload;
        list = new ModuleList(site);
        page = new SitePage(site);
    }

    /** The list beside the page. */
    Node overview(String whyNoMap) {
        page.show(whyNoMap);
        // Headed as the workbench's side list is, so that no row moves from under the pointer.
        Deck tabs = new Deck();
        tabs.add("Modules", () -> new StackPane(list));
        Label name = new Label(site.name());
        name.getStyleClass().addAll("headline", "site-name");
        BorderPane side = new BorderPane(tabs, name, null, null, null);
        side.getStyleClass().addAll("sidebar", "alone");
        return new BorderPane(page, null, null, null, side);
    }

    String title() {
        List<Modulefile> picked = site.picked().getValue();
        return picked.isEmpty()
                ? site.name() + ": modules"
                : picked.stream().map(Modulefile::name).collect(joining(" + "));
    }
}
