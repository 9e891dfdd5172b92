package ldscope.desktop;
import javafx.scene.layout.BorderPane;
import java.util.List;
import ldscope.desktop.panes.ModuleList;
import ldscope.desktop.state.ModuleSite;
import ldscope.modules.Modulefile;
import ldscope.desktop.panes.SitePage;
import javafx.scene.layout.StackPane;
import javafx.scene.Node;
import static java.util.stream.Collectors.joining;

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
        StackPane side = new StackPane(list);
        side.getStyleClass().addAll("sidebar", "alone");
        return new BorderPane(page, null, null, null, side);
    }

    String title() {
        List<Modulefile> picked = site.picked().getValue();
        return picked.isEmpty() ? "Modules of " + site.name() : picked.stream().map(Modulefile::name).collect(joining(" + "));
    }
}
