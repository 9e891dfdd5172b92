package ldscope.packages.managers;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One package in a manager's database. What it holds is read when first asked for, since that is most of the database. */
public final class ListedPackage {
    /**
     * @param files the absolute paths of those that could be programs or libraries, or links to them
     * @param specs the packages that it depends on: each a name, and after a space the versions and builds that suit it
     * @param isEmpty whether it installs nothing, and so only stands for what it needs
     */
    record Contents(List<String> files, List<String> specs, boolean isEmpty, boolean requested) {
        List<String> needs() {
            return specs.stream().map(spec -> spec.split(" ", 2)[0]).toList();
        }

        static Contents of(List<String> files) {
            return new Contents(files, List.of(), false, false);
        }
    }

    final String name;
    /** As the manager writes it; empty if it does not. */
    final String version;
    /** The project that it was split from, as far as the manager tells. */
    final String source;
    /** That project's version. */
    final String release;

    /** As {@link InstalledPackage#build}. This and the next three are for its manager to set, before it hands the package on. */
    String build = "";

    /** As {@link InstalledPackage#variants}. */
    String variants = "";

    /** False for a file name that the record lacks, which is told much sooner than what it holds. */
    Predicate<String> mayList = fileName -> true;

    /** Reads the sizes and digests, by the paths of {@link Contents#files}. Few questions need them, and they are asked for once. */
    Supplier<Map<String, ListedFile>> recorded = Map::of;

    private final Supplier<Optional<Contents>> reader;
    private Optional<Contents> contents = Optional.empty();
    private boolean isRead;

    /** @param reader gives nothing if the record is damaged, or was not captured */
    ListedPackage(String name, String version, String source, String release, Supplier<Optional<Contents>> reader) {

        this.name = name;
        this.version = version;
        this.source = source;
        this.release = release;
        this.reader = reader;
    }

    synchronized Optional<Contents> contents() {
        if (!isRead) {
            contents = reader.get();
            isRead = true;
        }
        return contents;
    }

    List<String> files() {
        return contents().map(Contents::files).orElse(List.of());
    }

    List<String> needs() {
        return contents().map(Contents::needs).orElse(List.of());
    }
}
