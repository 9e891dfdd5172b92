package ldscope.desktop;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.controls.Notices;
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
    final Command copy;

    SiteBench(ModuleSite site, Runnable reload, Notices notices) {
        this.site = site;
        this.reload = reload;
        list = new ModuleList(site);
        page = new SitePage(site);
        copy = Command.of("Copy the report", () -> {
                    Controls.copy(page.report());
                    notices.confirm("The report is on the clipboard.");
                })
                .when(site.check().map(Optional::isPresent));
    }

    /** The list beside the page. */
    Node overview(String whyNoMap) {
        page.show(whyNoMap);
        // Headed as the workbench's side list is, so that no row moves from under the pointer.
        Deck tabs = new Deck();
        tabs.add("Modules", () -> new StackPane(list));
        Label name = Controls.label(site.name(), "headline", "site-name");
        BorderPane side = Controls.styled(new BorderPane(tabs, name, null, null, null), "sidebar", "alone");
        return new BorderPane(page, null, null, null, side);
    }

    String title() {
        List<Modulefile> picked = site.picked().getValue();
        return picked.isEmpty()
                ? site.name() + ": modules"
                : picked.stream().map(Modulefile::name).collect(joining(" + "));
    }
}
