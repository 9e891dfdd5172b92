package ldscope.packages;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the knowledge of a package comes from. They are asked in this order: pip installs into conda's and EasyBuild's prefixes, though not into Spack's. */
public enum Manager {
    SPACK(new Spack()),
    WHEEL(new Wheels()),
    CONDA(new Conda()),
    EASYBUILD(new EasyBuild()),
    DPKG(new Dpkg()),
    RPM(new Rpm()),
    APK(new Apk()),
    /** No manager lists its files, so its name and version are read off them. */
    INFERRED(null);

    private final @Nullable PackageManager tool;

    Manager(@Nullable PackageManager tool) {
        this.tool = tool;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether it is a distribution's. */
    public boolean isOfSystem() {
        return has(PackageManager.Scope.SYSTEM);
    }

    /** Whether the packages that it has put in one place were built to fit each other. */
    public boolean buildsTogether() {
        return !has(PackageManager.Scope.MODULES);
    }

    /** Whether it may install a file as a hard link into its cache. */
    public boolean linksFiles() {
        return tool != null && tool.linksFiles();
    }

    boolean has(PackageManager.Scope scope) {
        return tool != null && tool.scope() == scope;
    }

    Optional<PackageManager> tool() {
        return Optional.ofNullable(tool);
    }
}
