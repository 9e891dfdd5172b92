package ldscope.packages;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import ldscope.packages.managers.PackageManager;

/** What to type, in the words of a package's own manager. Each is empty where that has no such command. */
public final class PackageCommands {
    private final Map<Manager, PackageManager> tools;

    PackageCommands(Map<Manager, PackageManager> tools) {
        this.tools = tools;
    }

    public Optional<String> reinstall(InstalledPackage owner) {
        return ask(owner, tool -> tool.reinstall(owner));
    }

    /** None for a distribution, which keeps each library's interface for its whole life, or a store that builds from source. */
    public Optional<String> update(InstalledPackage owner) {
        return ask(owner, tool -> tool.update(owner));
    }

    public Optional<String> install(String name, InstalledPackage beside) {
        return ask(beside, tool -> tool.install(name, beside));
    }

    /** For a spec that {@link Owners#specFor} gave. */
    public Optional<String> exchange(InstalledPackage owner, String spec) {
        return ask(owner, tool -> tool.exchange(owner, spec));
    }

    private Optional<String> ask(InstalledPackage owner, Function<PackageManager, String> command) {
        return Optional.ofNullable(tools.get(owner.manager())).map(command).filter(line -> !line.isEmpty());
    }
}
