package ldscope.desktop;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import ldscope.desktop.commands.Surroundings;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.panes.ModuleList;
import ldscope.desktop.panes.SitePage;
import ldscope.desktop.state.Export;
import ldscope.desktop.state.ModuleSite;
import ldscope.modules.Modulefile;
import ldscope.report.ModulesReport;
import ldscope.report.Terminal;
import ldscope.share.WebPage;

/** A site in the window. Its list of modules stays, beside either its page or the workbench of the picked ones. */
final class SiteBench {
    final ModuleSite site;
    final ModuleList list;
    final SitePage page;
    final Runnable reload;
    final Command copy;
    final Command export;

    SiteBench(ModuleSite site, Runnable reload, Surroundings window) {
        this.site = site;
        this.reload = reload;
        list = new ModuleList(site);
        page = new SitePage(site);
        ObservableValue<Boolean> checked = site.check().map(Optional::isPresent);
        copy = Command.of("Copy as text", () -> copy(window)).when(checked);
        export = Command.of("Export…", () -> export(window)).on("Shortcut+E").when(checked);
    }

    private void copy(Surroundings window) {
        StringWriter text = new StringWriter();
        page.report().text(false, true, new Terminal(new PrintWriter(text), false));
        Controls.copy(text.toString());
        window.notices().confirm("The report is on the clipboard.");
    }

    private void export(Surroundings window) {
        ModulesReport report = page.report();
        window.files()
                .newFile("Save the report as a web page", Export.stem(site.name() + " modules") + ".html")
                .ifPresent(file -> window.save(
                        file, progress -> WebPage.of(report, progress).save(file)));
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
