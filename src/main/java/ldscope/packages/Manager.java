package ldscope.packages;

import java.util.Locale;

/** Where the knowledge of a package comes from. They are asked in this order: pip installs into conda's and EasyBuild's prefixes, though not into Spack's. */
public enum Manager {
    SPACK(Scope.PREFIX),
    WHEEL(Scope.MODULES),
    CONDA(Scope.ENVIRONMENT),
    EASYBUILD(Scope.PREFIX),
    DPKG(Scope.SYSTEM),
    RPM(Scope.SYSTEM),
    APK(Scope.SYSTEM),
    /** No manager lists its files, so its name and version are read off them. */
    INFERRED(Scope.NONE);

    /** What one of its databases is about. */
    public enum Scope {
        /** The distribution's own files. */
        SYSTEM,
        /** Packages that share a prefix. */
        ENVIRONMENT,
        /** Packages of a language, in a folder of theirs. Each was built on its own. */
        MODULES,
        /** One package, which owns all of its prefix and lists no files. */
        PREFIX,
        NONE
    }

    public final Scope scope;

    Manager(Scope scope) {
        this.scope = scope;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether it is a distribution's. */
    public boolean isOfSystem() {
        return scope == Scope.SYSTEM;
    }

    /** Whether the packages that it has put in one place were built to fit each other. */
    public boolean buildsTogether() {
        return scope != Scope.MODULES;
    }

    /** Whether it may install a file as a hard link into its cache, which an edit then changes everywhere. */
    public boolean linksFiles() {
        return this == CONDA;
    }
}
