package ldscope.desktop.panes;

import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.scene.layout.VBox;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.analysis.site.SiteCheck;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.ModulePair;
import ldscope.compare.NoEffect;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Job;
import ldscope.desktop.state.ModuleSite;
import ldscope.desktop.state.PluginRows;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.WhatIf;
import ldscope.diagnosis.Change;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.shell.RuntimeOption;

/** What came of a what-if. The programs and modules that stop lead, and all the rest can wait below the controls. */
final class Consequences {
    final VBox lead;
    final VBox details = new VBox();

    private final Session session;
    private final WhatIf whatIf;
    private final Optional<ModuleSite> site;
    private final VBox programs = new VBox();
    private final VBox modules = new VBox();
    private final Job checking = new Job("modules under a what-if", Platform::runLater);

    Consequences(Session session, Optional<ModuleSite> site) {
        this.session = session;
        this.site = site;
        whatIf = session.whatIf();
        lead = new VBox(programs, modules);

        // The modules are checked only while the pane is in the window.
        lead.sceneProperty().addListener((property, before, scene) -> {
            if (scene == null) {
                checking.cancel();
            } else {
                showModules();
            }
        });
        session.navigator().pictures().subscribe(pictures -> show());
    }

    private void show() {
        Analysis analysis = session.side().analysis();
        Page first = new Page();
        Page rest = new Page();
        if (whatIf.isActive()) {
            first.text(Verdict.of(analysis).headline(), "strong");
            // A comparison lists its own differences, which are those between its sides.
            Optional<Comparison> outcome = whatIf.outcome().filter(both -> !whatIf.isInComparison());
            List<Difference> effects = outcome.stream()
                    .flatMap(both -> both.differences().stream())
                    .filter(Difference::isEffect)
                    .toList();
            if (effects.isEmpty() && outcome.isPresent()) {
                first.text(
                        outcome.get().isIncomplete()
                                ? "No effect was seen, but not all could be followed."
                                : "This has no effect here.",
                        "warning");
                NoEffect.reasons(outcome.get()).forEach(first::text);
            }
            List<Program> stopped = outcome.map(Comparison::stopped).orElse(List.of());
            if (stopped.isEmpty()) {
                effects.stream().limit(1).forEach(change -> first.text(change.message()));
            }
            first.links(
                    "What stops",
                    stopped,
                    Comparison::nameOf,
                    program -> "error",
                    program -> session.side().reveal(new Selection.OfNode(program.path())));
            rest.list(
                    "Also pretended",
                    whatIf.changes().stream().filter(Consequences::hasNoField).toList(),
                    (list, edit) -> list.code(edit.shell()));
            rest.list(
                    "Changes",
                    stopped.isEmpty() && effects.size() == 1 ? List.<Difference>of() : effects,
                    (list, change) -> list.text(change.direction().glyph() + " " + change.message()));
            rest.list(
                    "Plugins that do not load",
                    PluginRows.of(analysis).stream()
                            .filter(plugin -> plugin.state() == Plugin.State.FAILS)
                            .toList(),
                    (list, plugin) -> list.link(
                            plugin.component().system() + " "
                                    + plugin.component().label(),
                            plugin.reason(),
                            () -> session.side().reveal(new Selection.OfNode(PluginRows.path(plugin)))));
        } else {
            first.text("Change something below, and the graph resolves again. Nothing on disk is touched.", "aside");
        }
        programs.getChildren().setAll(first);
        details.getChildren().setAll(rest);
        showModules();
    }

    private static boolean hasNoField(Change change) {
        if (change instanceof Change.ToRuntime told) {
            return !(told.option() instanceof RuntimeOption.Bind
                    || told.option() instanceof RuntimeOption.Gpu
                    || told.option() instanceof RuntimeOption.Host);
        }
        return !(change instanceof Change.SetVariable || change instanceof Change.RunModules)
                && WhatIfPane.taken(change).isEmpty();
    }

    /** As {@code diff} finds them, but in the background; and of a site that is open, all of them, whichever are picked. */
    private void showModules() {
        // Each module is loaded in a shell of its own, so only a change to files can stop it.
        List<Change> edits = whatIf.changes().stream()
                .filter(change -> !(change instanceof Change.SetVariable || change instanceof Change.RunModules))
                .toList();
        Analysis before = whatIf.baseline();
        Analysis after = session.side().analysis();
        checking.cancel();
        modules.getChildren().clear();
        if ((edits.isEmpty() && whatIf.withoutGpu() == before.scenario().withoutGpu())
                || whatIf.isInComparison()
                || !SiteCheck.isSite(before.source())) {
            return;
        }
        modules.getChildren().setAll(Controls.text("Checking the modules…", "aside"));
        checking.start(
                "",
                site.map(all -> all.changedBy(edits, whatIf.withoutGpu()))
                        .orElse(progress -> ModulePair.of(before, after, progress)),
                pairs -> modules.getChildren().setAll(modules(pairs)),
                failure -> modules.getChildren().setAll(Controls.text(Notices.explain(failure), "error")));
    }

    private Page modules(List<ModulePair> pairs) {
        return new Page()
                .text(pairs.isEmpty() && site.isPresent() ? "No module stops." : "", "fine")
                .list(
                        "Modules that stop",
                        pairs.stream().filter(ModulePair::breaks).toList(),
                        (list, pair) -> list.text(pair.module().label(), "error"))
                .list(
                        "Other modules that change",
                        pairs.stream().filter(pair -> !pair.breaks()).toList(),
                        (list, pair) -> list.text(pair.module().label() + " " + pair.fate(true)));
    }
}
