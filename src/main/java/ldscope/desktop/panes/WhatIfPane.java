package ldscope.desktop.panes;

import static ldscope.sysroot.LoaderVariables.LIBRARY_PATH;
import static ldscope.sysroot.LoaderVariables.PRELOAD;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import ldscope.analysis.Verdict;
import ldscope.compare.Difference;
import ldscope.compare.NoEffect;
import ldscope.desktop.commands.WhatIfCommands;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.ListEditor;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.PluginRows;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.WhatIf;
import ldscope.diagnosis.Change;
import ldscope.graph.Node;
import ldscope.plugin.Plugin;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** Edits the what-if, and says what came of it. */
public final class WhatIfPane extends ScrollPane {

    private final Session session;
    private final WhatIf whatIf;
    private final CheckBox withoutGpu = new CheckBox("No GPU driver or toolkit");
    private final ListEditor searchPath;
    private final ListEditor preloads;
    private final ListEditor variables;
    private final ListEditor hidden;
    private final VBox outcome = new VBox();
    private final VBox changes = new VBox();

    public WhatIfPane(Session session, WhatIfCommands commands) {
        this.session = session;
        this.whatIf = session.whatIf();
        KnownPaths paths = KnownPaths.in(whatIf.baseline().source());
        searchPath = new ListEditor(
                LIBRARY_PATH, "Folder to search first", true, paths, folders -> setList(LIBRARY_PATH, folders));
        preloads = new ListEditor(PRELOAD, "Library to preload", true, paths, files -> setList(PRELOAD, files));
        variables = new ListEditor("MCA and other variables", "NAME=VALUE", false, this::setVariables);
        hidden = new ListEditor("Hidden", "Library or folder to take away", false, paths, this::setHidden);
        withoutGpu.setOnAction(event -> whatIf.setWithoutGpu(withoutGpu.isSelected()));
        FlowPane steps = new FlowPane(
                6,
                6,
                small(commands.undo, "Undo"),
                small(commands.redo, "Redo"),
                small(commands.reset, "Reset"),
                small(commands.loadEnvFile, "Env file…"));
        FlowPane results =
                new FlowPane(6, 6, small(commands.copyAsShell, "Copy as shell"), small(commands.compare, "Compare"));

        VBox page = new VBox(
                8, steps, outcome, withoutGpu, searchPath, preloads, variables, hidden, new VBox(), results, changes);
        page.getStyleClass().add("page");
        setContent(page);
        setFitToWidth(true);
        addEventFilter(KeyEvent.KEY_PRESSED, event -> passOn(event, commands.undo, commands.redo));
        whatIf.history().addListener((property, before, after) -> showInputs());
        session.navigator().pictures().addListener((property, before, after) -> showOutcome());
        showInputs();
        showOutcome();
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
        hidden.show(whatIf.edits().stream()
                .filter(Change.Hide.class::isInstance)
                .map(change -> ((Change.Hide) change).path())
                .toList());
    }

    private static boolean isListed(String variable) {
        return !WhatIf.INCIDENTAL.contains(variable) && !variable.equals(LIBRARY_PATH) && !variable.equals(PRELOAD);
    }

    private void showOutcome() {
        Page page = new Page();
        page.list("Edits to files", otherEdits().toList(), (list, edit) -> list.code(edit.shell()));
        Page verdict = new Page();
        if (whatIf.active().getValue()) {
            verdict.text(Verdict.of(session.navigator().analysis()).headline(), "strong");
            List<Difference> consequences = whatIf.outcome().stream()
                    .flatMap(both -> both.differences().stream())
                    .filter(Difference::isEffect)
                    .toList();
            if (consequences.isEmpty() && !whatIf.isInComparison()) {
                verdict.text("This has no effect.", "warning");
                whatIf.outcome().map(NoEffect::reasons).orElse(List.of()).forEach(verdict::text);
            }
            page.list(
                    "Changes",
                    consequences,
                    (list, change) -> list.text(change.direction().glyph() + " " + change.message()));
            List<Plugin> failing = PluginRows.of(session.navigator().analysis()).stream()
                    .filter(plugin -> plugin.state() == Plugin.State.FAILS)
                    .toList();
            page.list(
                    "Plugins that do not load",
                    failing,
                    (list, plugin) -> list.link(
                            plugin.component().system() + " "
                                    + plugin.component().label(),
                            plugin.reason(),
                            () -> session.navigator().reveal(new Selection.OfNode(PluginRows.path(plugin)))));
        } else {
            verdict.text("Change something below, and the graph resolves again. Nothing on disk is touched.", "aside");
        }
        outcome.getChildren().setAll(verdict);
        changes.getChildren().setAll(page);
    }

    private Stream<Change> otherEdits() {
        return whatIf.edits().stream().filter(change -> !(change instanceof Change.Hide));
    }

    private void setList(String variable, List<String> entries) {
        whatIf.add(List.of(new Change.SetVariable(variable, String.join(":", entries))));
    }

    private void setVariables(List<String> lines) {
        Map<String, String> env = new TreeMap<>(whatIf.environment());
        env.keySet().removeIf(WhatIfPane::isListed);
        // The newest line is first, and wins.
        for (int i = lines.size() - 1; i >= 0; i--) {
            String[] parts = lines.get(i).replaceFirst("^export\\s+", "").split("\\s*=\\s*", 2);
            if (parts.length < 2 || !Variables.isRelevant(parts[0])) {
                throw new Refusal(lines.get(i)
                        + (parts.length < 2 ? ": write NAME=VALUE" : ": no loader or plugin host reads " + parts[0]));
            }
            env.put(parts[0], FieldText.bare(parts[1]));
        }
        whatIf.set(env, whatIf.edits());
    }

    private void setHidden(List<String> names) {
        Stream<Change> hides = names.stream()
                .filter(name -> !name.isEmpty())
                .flatMap(name -> pathsOf(name).stream())
                .distinct()
                .map(Change.Hide::new);
        whatIf.set(whatIf.environment(), Stream.concat(hides, otherEdits()).toList());
    }

    private List<String> pathsOf(String name) {
        Source source = whatIf.baseline().source();
        String path = PosixPath.absolute(name, source.machine().cwd());
        if (source.sysroot().file(path).isPresent()
                || source.sysroot().folder(path).isPresent()) {
            return List.of(path);
        }
        List<String> files = session.navigator().analysis().graph().named(name).stream()
                .filter(node -> node.file().isPresent())
                .map(Node::id)
                .toList();
        if (files.isEmpty()) {
            throw new Refusal(name + ": no such library, file or folder");
        }
        return files;
    }
}
