package ldscope.packages.managers;

import java.util.List;
import ldscope.packages.InstalledPackage;
import ldscope.shell.Quoting;

/**
 * One package manager: where its records are, how to read them, and how its commands are worded. To add one, implement this and
 * name it in {@link Manager} and {@link Databases}. A command that it does not have is empty, and every word from a sysroot must be quoted.
 */
public interface PackageManager {

    /** The places of its databases that may list a path, nearest first. Finding them must be cheap. */
    List<String> placesOver(String path);

    DatabaseContents read(String place);

    String reinstall(InstalledPackage owner);

    default String update(InstalledPackage owner) {
        return "";
    }

    /** Installs the package of this name where another is. */
    default String install(String name, InstalledPackage beside) {
        return "";
    }

    /** Puts in a build that suits a spec of {@link ListedPackage.Contents#specs}. */
    default String exchange(InstalledPackage owner, String spec) {
        return "";
    }

    /** Whether something else has rightly removed the files that one of its packages lists. */
    default boolean isSuperseded(List<String> files) {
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
