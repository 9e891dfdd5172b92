package ldscope.desktop;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import ldscope.analysis.Analysis;
import ldscope.analysis.Pending;
import ldscope.analysis.Scenario;
import ldscope.catalogue.Knowledge;
import ldscope.compare.Nodes;
import ldscope.desktop.commands.FileCommands;
import ldscope.desktop.commands.Surroundings;
import ldscope.desktop.compare.NodesPane;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.controls.Look;
import ldscope.desktop.controls.Notices;
import ldscope.desktop.controls.ProgressCard;
import ldscope.desktop.dialogs.HelpDialog;
import ldscope.desktop.panes.StartPage;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.Job;
import ldscope.desktop.state.ModuleSite;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.SettingsFile;
import ldscope.desktop.state.Target;
import ldscope.diagram.Pictures;
import ldscope.diagram.View;
import ldscope.drawing.Theme;
import ldscope.source.Source;
import ldscope.sysroot.Progress;
import org.jspecify.annotations.Nullable;

/** The frame: it opens sources, and shows either the start page or a workbench. */
final class MainWindow {
    private record Opened(Examination examination, Workbench bench) {}

    private final Surroundings window;
    private final SettingsFile settings;
    private final FileCommands files;
    private final BorderPane frame = new BorderPane();
    private final StartPage start;
    private @Nullable Opened opened;
    private @Nullable SiteBench modules;

    MainWindow(Stage stage, FileDialogs dialogs, Path settingsFile, Optional<Theme> asked, Knowledge catalogue) {
        Notices notices = new Notices();
        settings = new SettingsFile(settingsFile, notices::complain);
        ObjectProperty<Theme> theme =
                new SimpleObjectProperty<>(asked.orElse(settings.get().theme()));
        window = new Surroundings(
                stage, theme, notices, dialogs, new Job("scan", Platform::runLater), catalogue, examination -> {
                    Stage other = new Stage();
                    new MainWindow(
                                    other,
                                    dialogs instanceof FileDialogs.Native ? new FileDialogs.Native(other) : dialogs,
                                    settingsFile,
                                    Optional.of(theme.get()),
                                    catalogue)
                            .open(examination);
                });
        files = new FileCommands(window, settings, this::open, this::open, this::open, this::openSite);
        start = new StartPage(this::open, files.waysToOpen());
        start.opacityProperty().bind(window.job().running().map(scanning -> scanning ? 0 : 1));

        StackPane root = new StackPane(frame, ProgressCard.cancellable(window.job()), notices);
        StackPane.setAlignment(notices, Pos.BOTTOM_CENTER);
        root.setOnDragOver(event -> event.acceptTransferModes(
                event.getDragboard().hasFiles() ? TransferMode.COPY_OR_MOVE : TransferMode.NONE));
        root.setOnDragDropped(event -> {
            openDropped(event.getDragboard().getFiles());
            event.setDropCompleted(true);
        });
        root.addEventHandler(KeyEvent.KEY_TYPED, event -> {
            if (event.getCharacter().equals("?") && !(event.getTarget() instanceof TextInputControl)) {
                HelpDialog.show(stage, theme);
            }
        });
        Look.dress(stage, root, theme);
        stage.setOnHiding(
                event -> settings.update(old -> old.withSize((int) stage.getWidth(), (int) stage.getHeight())));
        showStart("");
        Look.show(stage, settings.get().width(), settings.get().height());
    }

    Surroundings surroundings() {
        return window;
    }

    Optional<Workbench> bench() {
        return Optional.ofNullable(opened).map(Opened::bench);
    }

    void open(Examination examination) {
        window.job().start("Opening", progress -> examine(examination, progress), Runnable::run, this::failed);
    }

    /** A whole site opens on its modules, and anything else on its map. */
    private Runnable examine(Examination examination, Progress progress) {
        if (examination.left().isPresent() || !(examination.run() instanceof Pending pending)) {
            return showing(examination, examination.pictures(progress), null);
        }
        Source source = pending.opening().apply(progress);
        Scenario scenario = pending.scenario().apply(source);
        return ModuleSite.isAllOf(source, scenario)
                ? showing(ModuleSite.Listing.of(source, scenario, progress), () -> open(examination))
                : showing(examination, Pictures.of(Analysis.run(source, scenario, progress)), null);
    }

    /** The modules of a machine, whatever else it has. */
    private void openSite(Target target) {
        window.job()
                .start(
                        "Listing modules",
                        progress -> showing(
                                ModuleSite.Listing.of(
                                        target.open(progress), target.scenario(window.catalogue()), progress),
                                () -> openSite(target)),
                        Runnable::run,
                        this::failed);
    }

    /** What is left to do on the window's own thread. */
    private Runnable showing(Examination examination, Pictures pictures, @Nullable SiteBench within) {
        View view = examination.view().apply(pictures);
        return () -> show(examination, pictures, view, within);
    }

    private Runnable showing(ModuleSite.Listing listing, Runnable reload) {
        return () -> {
            SiteBench bench = new SiteBench(
                    new ModuleSite(listing, Platform::runLater, window.notices()::complain), reload, window);
            if (listing.source().kind() != Source.Kind.THIS_MACHINE) {
                Target.of(listing.source(), listing.scenario()).ifPresent(this::remember);
            }
            bench.site.picked().addListener((property, before, after) -> showPicked(bench));
            showSite(bench, "");
        };
    }

    private void showPicked(SiteBench bench) {
        if (bench.site.picked().getValue().isEmpty()) {
            window.job().cancel();
            showSite(bench, "");
        } else {
            Examination picked = bench.site.examination();
            window.job()
                    .start(
                            "Loading " + bench.title(),
                            progress -> showing(picked, picked.pictures(progress), bench),
                            Runnable::run,
                            failure -> showSite(bench, Notices.explain(failure)));
        }
    }

    private void showSite(SiteBench bench, String whyNoMap) {
        hold(null, bench);
        present(
                bench.title(),
                bench.overview(whyNoMap),
                bench.page.verdict.bar("", bench.copy, bench.export),
                onSource(bench.reload, files.compareTwo.menuItem(), bench.export.menuItem()));
        bench.list.requestFocus();
    }

    /** @param verdict stands beside the menus */
    private void present(String title, Node content, @Nullable Node verdict, List<MenuItem> fileItems) {
        window.stage().setTitle(title.isEmpty() ? "ldscope" : title + " – ldscope");
        MenuBar menus = Menus.bar(window, settings, files.menu(fileItems), bench());
        BorderPane.setAlignment(menus, Pos.CENTER_LEFT);
        frame.setTop(Controls.styled(new BorderPane(verdict, null, null, null, menus), "top"));
        frame.setCenter(content);
    }

    /** A site that is left stops checking its modules. */
    private void hold(@Nullable Opened source, @Nullable SiteBench site) {
        if (modules != null && modules != site) {
            modules.site.checking().cancel();
        }
        opened = source;
        modules = site;
    }

    private void remember(Target target) {
        settings.update(old -> old.withRecent(target));
    }

    Optional<ModuleSite> site() {
        return Optional.ofNullable(modules).map(bench -> bench.site);
    }

    /** Shows the two side by side: here, unless one source is open. */
    void open(Examination left, Examination right) {
        if (opened == null || opened.examination().left().isPresent()) {
            open(right.against(left));
        } else {
            window.newWindow().accept(right.against(left));
        }
    }

    /** Opens what these paths name: one source, two side by side, or many nodes. */
    private void openAll(List<String> named) {
        List<String> paths = Nodes.listed(named);
        if (paths.size() == 1) {
            open(window.examination(Target.of(paths.get(0))));
        } else if (paths.size() == 2) {
            open(window.examination(Target.of(paths.get(0))), window.examination(Target.of(paths.get(1))));
        } else if (!paths.isEmpty()) {
            open(new Nodes(
                    paths, path -> Target.of(path).open(Progress.NONE), source -> Scenario.under(window.catalogue())));
        }
    }

    private void open(Target target) {
        if (target.root().isEmpty() && Nodes.listed(target.paths()).size() > 1) {
            openAll(target.paths());
        } else if (target.left().isPresent()) {
            open(window.examination(target.left().get()), window.examination(target));
        } else {
            open(window.examination(target));
        }
    }

    void open(Nodes nodes) {
        window.job()
                .start(
                        "Opening",
                        nodes::fleet,
                        fleet -> {
                            NodesPane pane = new NodesPane(nodes, fleet, window);
                            remember(Target.ofNodes(nodes.paths()));
                            hold(null, null);
                            present(
                                    nodes.paths().size() + " nodes",
                                    pane,
                                    pane.verdict,
                                    onSource(() -> open(nodes), files.compareTwo.menuItem(), pane.export.menuItem()));
                        },
                        this::failed);
    }

    void openDropped(List<File> files) {
        openAll(files.stream().map(File::toString).toList());
    }

    private void reload(Opened now) {
        window.job()
                .start(
                        "Reloading",
                        now.examination()::pictures,
                        now.bench().session.whatIf()::rebase,
                        this::failed);
    }

    /** What is open stays open. */
    private void failed(Throwable failure) {
        if (frame.getCenter() == start) {
            showStart(Notices.explain(failure));
        } else {
            window.notices().complain(failure);
        }
    }

    private void showStart(String failure) {
        hold(null, null);
        present("", start, null, List.of(files.compareTwo.menuItem(), new SeparatorMenuItem()));
        start.show(settings.get().recent(), failure);
    }

    private void show(Examination examination, Pictures pictures, View view, @Nullable SiteBench within) {
        Analysis analysis = pictures.analysis();
        if (within == null) {
            Target.of(pictures).ifPresent(this::remember);
        }
        Session session = Session.of(pictures, view, Platform::runLater, window.notices()::complain);
        Command compare = examination
                .swapped()
                .map(swapped -> Command.of("Swap sides", () -> open(swapped)).on("Shortcut+R"))
                .orElse(files.compareWith(session.navigator()));
        Workbench bench = new Workbench(session, window, compare, Optional.ofNullable(within));
        Opened now = new Opened(examination, bench);
        String title = pictures.comparison()
                .map(both -> both.name(both.left()) + " ↔ " + both.name(both.right()))
                .orElse(analysis.source().shortName());
        hold(now, within);
        present(
                within == null ? title : within.title(),
                bench,
                bench.verdict,
                onSource(
                        within == null ? () -> reload(now) : within.reload,
                        compare.menuItem(),
                        bench.sharing.export.menuItem(),
                        Command.menu("Save", List.of(bench.sharing.commands()))));
        frame.applyCss();
        bench.showGraph();
        if (within != null) {
            within.list.requestFocus();
        }
    }

    private List<MenuItem> onSource(Runnable reload, MenuItem... others) {
        List<MenuItem> items = new ArrayList<>(List.of(others));
        items.addAll(List.of(
                new SeparatorMenuItem(),
                Command.of("Reload", reload).on("F5").menuItem(),
                Command.of("Close", () -> showStart("")).on("Shortcut+W").menuItem()));
        return items;
    }
}
