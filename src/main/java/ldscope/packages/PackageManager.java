package ldscope.packages;

import java.util.List;
import ldscope.shell.Quoting;

/**
 * One package manager: where its records are, how to read them, and how its commands are worded. To add one, implement this and
 * give it a line in {@link Manager}. A command that it does not have is empty, and every word from a sysroot must be quoted.
 */
interface PackageManager {
    /** What one of its databases is about. */
    enum Scope {
        /** The distribution's own files. */
        SYSTEM,
        /** Packages that share a prefix. */
        ENVIRONMENT,
        /** Packages of a language, in a folder of theirs. Each was built on its own. */
        MODULES,
        /** One package, which owns all of its prefix and lists no files. */
        PREFIX
    }

    Scope scope();

    /** The places of its databases that may list a path, nearest first. Finding them must be cheap. */
    List<String> placesOver(Records records, String path);

    DatabaseContents read(Records records, String place);

    String reinstall(Records records, InstalledPackage owner);

    default String update(Records records, InstalledPackage owner) {
        return "";
    }

    /** Installs the package of this name where another is. */
    default String install(Records records, String name, InstalledPackage beside) {
        return "";
    }

    /** Puts in a build that suits a spec of {@link ListedPackage.Contents#specs}. */
    default String exchange(Records records, InstalledPackage owner, String spec) {
        return "";
    }

    /** Whether something else has rightly removed the files that one of its packages lists. */
    default boolean isSuperseded(Records records, List<String> files) {
        return false;
    }

    /** Whether it may install a file as a hard link, which an edit then changes everywhere. */
    default boolean linksFiles() {
        return false;
    }

    /** Whether its records name the project that a package was split from. Else that is a guess, and no name that people know. */
    default boolean namesSources() {
        return true;
    }

    /** Such as {@code numpy==2.1}, quoted. */
    static String pinned(InstalledPackage owner, String sign) {
        return Quoting.quote(
                owner.name() + owner.version().map(version -> sign + version).orElse(""));
    }
}
