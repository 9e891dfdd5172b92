package ldscope.desktop.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.site.SiteCheck;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.dialogs.CompareDialog;
import ldscope.desktop.dialogs.ConnectDialog;
import ldscope.desktop.dialogs.JobDialog;
import ldscope.desktop.dialogs.PasteDialog;
import ldscope.desktop.state.Examination;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.SettingsFile;
import ldscope.desktop.state.Target;
import ldscope.diagnosis.Severity;
import ldscope.sysroot.Progress;
import org.jspecify.annotations.Nullable;

/** The ways to name a source, to open it or to compare it with the open one. */
public final class FileCommands {
    private final Surroundings window;
    private final SettingsFile settings;
    private final Consumer<Target> openTarget;
    private final Consumer<Examination> open;
    private final BiConsumer<Examination, Examination> compare;
    private @Nullable JobDialog jobDialog;

    private final Command folder =
            Command.of("Open a folder…", this::openFolder).on("Shortcut+O");
    private final Command file = Command.of("Open a file…", this::openFile).on("Shortcut+Shift+O");
    private final Command job = Command.of("Open a job…", this::openJob);
    private final Command modules;
    private final Command machine = Command.of("Connect to a machine…", this::openMachine);
    private final Command pasted =
            Command.of("Paste errors or ldd output…", this::paste).on("Shortcut+V");
    public final Command compareTwo = Command.of("Compare two…", () -> compare(Optional.empty(), Optional.empty()))
            .on("Shortcut+R");

    public FileCommands(
            Surroundings window,
            SettingsFile settings,
            Consumer<Target> openTarget,
            Consumer<Examination> open,
            BiConsumer<Examination, Examination> compare,
            Consumer<Target> openSite) {
        Target here = new Target("/", List.of());
        modules = Command.of("This machine’s modules", () -> openSite.accept(here))
                .when(new SimpleBooleanProperty(SiteCheck.isSite(here.open(Progress.NONE))));
        this.compare = compare;
        this.window = window;
        this.settings = settings;
        this.open = open;
        this.openTarget = openTarget;
    }

    /** As the start page offers them. */
    public List<Command> waysToOpen() {
        return Stream.of(modules, folder, file, job, machine, compareTwo, pasted)
                .filter(way -> way.enabled().getValue())
                .toList();
    }

    /** Compares what is open, as it is shown, with something yet to be named. */
    public Command compareWith(Navigator navigator) {
        return Command.of("Compare…", () -> {
                    Analysis shown = navigator.analysis();
                    Examination same = Examination.of(shown);
                    compare(
                            Optional.of(new CompareDialog.Ready(
                                    shown.source().name(), same, shown.reaches(Severity.ERROR))),
                            Target.of(shown).flatMap(Target::folder));
                })
                .on("Shortcut+R");
    }

    /** The File menu, with these items for what is open. */
    public Menu menu(List<MenuItem> onSource) {
        Menu recent = Command.menu(
                "Open recent",
                settings.get().recent().stream()
                        .map(target -> Command.of(target.title(), () -> openTarget.accept(target)))
                        .toArray(Command[]::new));
        recent.setDisable(recent.getItems().isEmpty());
        Menu menu = new Menu(
                "_File",
                null,
                folder.menuItem(),
                file.menuItem(),
                Command.menu("Open something else", job, modules, machine, pasted),
                recent,
                new SeparatorMenuItem());
        menu.getItems().addAll(onSource);
        menu.getItems()
                .add(Command.of("Quit", window.stage()::close).on("Shortcut+Q").menuItem());
        return menu;
    }

    private void openFolder() {
        open(window.files().folder("Open an install or a root file system"));
    }

    private void openFile() {
        open(window.files().file("Open a program, library, batch script, archive, image or snapshot"));
    }

    private void openMachine() {
        connect().ifPresent(reached -> open.accept(reached.examination()));
    }

    private void openJob() {
        if (jobDialog == null) {
            jobDialog = new JobDialog(window.stage());
        }
        jobDialog.showAndWait().ifPresent(openTarget);
    }

    private void paste() {
        new PasteDialog(
                        window.stage(),
                        Controls.pasted(),
                        window.catalogue(),
                        window.theme(),
                        path -> openTarget.accept(Target.of(path)))
                .show();
    }

    private Optional<CompareDialog.Ready> connect() {
        return new ConnectDialog(
                        window.stage(),
                        settings.get().hosts(),
                        Scenario.under(window.catalogue()).coverage())
                .showAndWait()
                .map(connection -> {
                    if (!connection.host().isBlank()) {
                        settings.update(old -> old.withHost(connection.host()));
                    }
                    return new CompareDialog.Ready(
                            connection.source().name(),
                            Examination.of(progress -> connection.source(), window.catalogue()),
                            false);
                });
    }

    private void open(Optional<Path> chosen) {
        chosen.ifPresent(path -> openTarget.accept(Target.of(path.toString())));
    }

    private void compare(Optional<CompareDialog.Ready> left, Optional<Path> beside) {
        new CompareDialog(
                        window.stage(),
                        new CompareDialog.Ways(window.files(), this::connect, window::examination),
                        left,
                        beside,
                        compare)
                .show();
    }
}
