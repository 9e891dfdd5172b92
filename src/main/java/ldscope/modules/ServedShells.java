package ldscope.modules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.shell.Environment;
import ldscope.shell.Modules;
import ldscope.sysroot.Progress;

/** For each file of a tree that modules serve, a shell with only that file's module. */
public final class ServedShells {
    private final ModuleShell modules;
    private final Environment shell;
    private final ModuleFolders folders;
    private final LoadedModules loaded;
    private final Map<List<Modulefile>, Environment> shells = new HashMap<>();

    public ServedShells(ModuleShell modules, Environment shell) {
        this.modules = modules;
        this.shell = shell;
        this.folders = ModuleFolders.of(modules.site(), shell.root());
        this.loaded = new LoadedModules(modules.site(), History.of(shell), shell.root());
    }

    /** The given shell itself for a file that no module serves, or whose module that shell has loaded or cannot load. */
    public synchronized Environment of(String path) {
        return shells.computeIfAbsent(
                unloaded(path),
                serving -> serving.stream()
                        .flatMap(module -> modules.go(shell, modules.site().alone(module)) instanceof Modules.Done done
                                ? Stream.of(done.after())
                                : Stream.empty())
                        .findFirst()
                        .orElse(shell));
    }

    /** Whether any of these files has a module to load. The tool is then asked for all of them at once. */
    public boolean expect(Stream<String> paths, Progress progress) {
        List<Modulefile> wanted =
                paths.flatMap(path -> unloaded(path).stream()).distinct().toList();
        modules.site().expect(wanted, progress);
        return !wanted.isEmpty();
    }

    private List<Modulefile> unloaded(String path) {
        List<Modulefile> serving = folders.serving(path);
        return serving.stream().anyMatch(loaded::has) ? List.of() : serving;
    }
}
