package ldscope.packages;

import java.util.Optional;
import java.util.function.Function;

/** What to type, in the words of a package's own manager. Each is empty where that has no such command. */
public final class PackageCommands {
    private final Records records;

    PackageCommands(Records records) {
        this.records = records;
    }

    public Optional<String> reinstall(InstalledPackage owner) {
        return ask(owner, tool -> tool.reinstall(records, owner));
    }

    /** None for a distribution, which keeps each library's interface for its whole life, or a store that builds from source. */
    public Optional<String> update(InstalledPackage owner) {
        return ask(owner, tool -> tool.update(records, owner));
    }

    public Optional<String> install(String name, InstalledPackage beside) {
        return ask(beside, tool -> tool.install(records, name, beside));
    }

    /** For a spec that {@link Owners#specFor} gave. */
    public Optional<String> exchange(InstalledPackage owner, String spec) {
        return ask(owner, tool -> tool.exchange(records, owner, spec));
    }

    private static Optional<String> ask(InstalledPackage owner, Function<PackageManager, String> command) {
        return owner.manager().tool().map(command).filter(line -> !line.isEmpty());
    }
}
