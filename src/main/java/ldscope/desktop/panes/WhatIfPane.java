package ldscope.desktop.panes;

import static ldscope.sysroot.LoaderVariables.LIBRARY_PATH;
import static ldscope.sysroot.LoaderVariables.PRELOAD;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import ldscope.analysis.site.SiteCheck;
import ldscope.desktop.commands.WhatIfCommands;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.ListEditor;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.ModuleSite;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.ShellModules;
import ldscope.desktop.state.WhatIf;
import ldscope.diagnosis.Change;
import ldscope.modules.Modulefile;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** Edits the what-if, and says what came of it. */
public final class WhatIfPane extends ScrollPane {

    private final Session session;
    private final WhatIf whatIf;
    private final CheckBox withoutGpu = new CheckBox("No GPU driver or toolkit");
    private final ListEditor searchPath;
    private final ListEditor preloads;
    private final ListEditor variables;
    private final ListEditor hidden;
    private final ListEditor modules;

    public WhatIfPane(Session session, WhatIfCommands commands, Optional<ModuleSite> site) {
        this.session = session;
        this.whatIf = session.whatIf();
        Source source = whatIf.baseline().source();
        KnownPaths paths = KnownPaths.in(source::sysroot, source.machine().cwd());
        // A bind or another root changes what there is.
        KnownPaths pretended = KnownPaths.in(
                () -> session.side().analysis().sysroot(), source.machine().cwd());
        searchPath = new ListEditor(
                LIBRARY_PATH, "Folder to search first", true, pretended, folders -> setList(LIBRARY_PATH, folders));
        preloads = new ListEditor(PRELOAD, "Library to preload", true, pretended, files -> setList(PRELOAD, files));
        variables = new ListEditor("MCA and other variables", "NAME=VALUE", false, this::setVariables);
        hidden = new ListEditor("Taken away", "Package, library or folder", false, paths, this::setHidden);
        modules = new ListEditor(
                        "Modules, in the order of loading",
                        "Module to load",
                        true,
                        KnownPaths.among(() -> SiteCheck.modules(source, List.of(), Progress.NONE).stream()
                                .map(Modulefile::name)),
                        this::setModules)
                .appending();
        Consequences outcome = new Consequences(session, site);
        withoutGpu.setOnAction(event -> whatIf.setWithoutGpu(withoutGpu.isSelected()));
        FlowPane steps = new FlowPane(
                6,
                6,
                small(commands.undo, "Undo"),
                small(commands.redo, "Redo"),
                small(commands.reset, "Reset"),
                small(commands.loadEnvFile, "Env file…"));
        FlowPane results =
                Controls.shownWhile(whatIf.active(), new FlowPane(6, 6, small(commands.copyAsShell, "Copy as shell")));
        boolean isImage = whatIf.baseline().container().isPresent() || source.kind() == Source.Kind.IMAGE;
        VBox page = Controls.styled(new VBox(8, steps, outcome.lead, results), "page");
        List<Node> parts = page.getChildren();
        if (isImage) {
            parts.add(new RootEditor(session));
        }
        if (SiteCheck.isSite(source)) {
            parts.add(modules);
        }
        if (!isImage || whatIf.withoutGpu()) {
            parts.add(withoutGpu);
        }
        parts.addAll(List.of(hidden, searchPath, preloads, variables));
        if (!isImage && source.run().isEmpty()) {
            parts.add(new Page().onRequest("Another root, or binds…", rest -> rest.add(new RootEditor(session), "")));
        }
        parts.add(outcome.details);
        setContent(page);
        setFitToWidth(true);
        addEventFilter(KeyEvent.KEY_PRESSED, event -> passOn(event, commands.undo, commands.redo));
        whatIf.history().addListener((property, before, after) -> showInputs());

        session.navigator().pictures().subscribe(pictures -> showInputs());
    }

    @Override
    public void requestFocus() {
        searchPath.requestFocus();
    }

    /** A field keeps the undo keys to itself, even when nothing was typed into it. */
    private static void passOn(KeyEvent event, Command... commands) {
        if (event.getTarget() instanceof TextField field && field.getText().isEmpty()) {
            for (Command command : commands) {
                command.takeIfItsKey(event);
            }
        }
    }

    private static Button small(Command command, String text) {
        return command.button(text, Styles.SMALL);
    }

    private void showInputs() {
        Map<String, String> env = whatIf.environment();
        withoutGpu.setSelected(whatIf.withoutGpu());
        // An empty entry is the working directory, so it is shown and kept.
        searchPath.show(
                env.containsKey(LIBRARY_PATH) ? List.of(env.get(LIBRARY_PATH).split(":", -1)) : List.of());
        preloads.show(env.containsKey(PRELOAD) ? LoaderVariables.preloads(env.get(PRELOAD)) : List.of());
        variables.show(env.entrySet().stream()
                .filter(entry -> isListed(entry.getKey()))
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .toList());
        hidden.show(takenAway());
        ShellModules.of(session.side().analysis()).ifPresent(loaded -> modules.show(loaded.names()));
    }

    private static boolean isListed(String variable) {
        return !WhatIf.INCIDENTAL.contains(variable) && !variable.equals(LIBRARY_PATH) && !variable.equals(PRELOAD);
    }

    private void setList(String variable, List<String> entries) {
        whatIf.setVariables(Map.of(variable, String.join(":", entries)));
    }

    private void setVariables(List<String> lines) {
        Map<String, String> before = whatIf.environment();
        Map<String, String> env = new TreeMap<>(before);
        env.replaceAll((name, value) -> isListed(name) ? "" : value);
        // The newest line is first, and wins.
        for (int i = lines.size() - 1; i >= 0; i--) {
            String[] parts = lines.get(i).replaceFirst("^export\\s+", "").split("\\s*=\\s*", 2);
            if (parts.length < 2 || !Variables.isRelevant(parts[0])) {
                throw new Refusal(lines.get(i)
                        + (parts.length < 2 ? ": write NAME=VALUE" : ": no loader or plugin host reads " + parts[0]));
            }
            env.put(parts[0], FieldText.bare(parts[1]));
        }
        env.entrySet().removeIf(variable -> variable.getValue().equals(before.get(variable.getKey())));
        whatIf.setVariables(env);
    }

    private void setModules(List<String> names) {
        ShellModules.of(session.side().analysis())
                .ifPresent(loaded -> whatIf.add(List.of(loaded.changedTo(names.stream()
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .toList()))));
    }

    /** The name of what a change takes away, if it does. */
    static Optional<String> taken(Change change) {
        if (change instanceof Change.RemovePackage removed) {
            return Optional.of(removed.name());
        }
        return change instanceof Change.Hide hide ? Optional.of(hide.path()) : Optional.empty();
    }

    private List<String> takenAway() {
        return whatIf.changes().stream()
                .flatMap(change -> taken(change).stream())
                .toList();
    }

    private void setHidden(List<String> names) {
        List<String> before = takenAway();
        whatIf.replace(
                change -> taken(change).filter(name -> !names.contains(name)).isPresent(),
                names.stream()
                        .filter(name -> !name.isEmpty() && !before.contains(name))
                        .flatMap(this::takingAway)
                        .toList());
    }

    private Stream<Change> takingAway(String name) {
        Overview overview = session.overview();
        List<Change> packages = overview.stack().members().stream()
                .filter(member -> member.project().title().equalsIgnoreCase(name)
                        || member.project().label().equalsIgnoreCase(name)
                        || member.packages().stream()
                                .anyMatch(entry -> entry.installed().name().equals(name)))
                .map(overview::removalOf)
                .toList();
        return packages.isEmpty() ? pathsOf(name).stream().map(Change.Hide::new) : packages.stream();
    }

    private List<String> pathsOf(String name) {
        Source source = whatIf.baseline().source();
        Sysroot root = whatIf.baseline().sysroot();
        String path = PosixPath.absolute(name, source.machine().cwd());
        if (root.file(path).isPresent() || root.folder(path).isPresent()) {
            return List.of(path);
        }
        List<String> files = session.side().analysis().graph().named(name).stream()
                .filter(node -> node.file().isPresent())
                .map(node -> node.id())
                .toList();
        if (files.isEmpty()) {
            throw new Refusal(name + ": no such package, library, file or folder");
        }
        return files;
    }
}
