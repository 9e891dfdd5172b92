package ldscope.catalogue;

import java.util.List;
import java.util.Map;
import ldscope.sysroot.Glob;

/**
 * What one section of the catalogue says. {@link Schema} has the keys that each is read from. The
 * built-in files explain each key where they first use it.
 */
public sealed interface Known {
    /** Patterns of the libraries that it is about, each up to its {@code .so}. */
    default List<String> libraries() {
        return List.of();
    }

    /**
     * A GPU driver, which only a node with a GPU has, or a toolkit.
     *
     * @param main the driver's library that programs link
     * @param oldestDrivers for each major of the toolkit
     */
    record Gpu(
            String name,
            boolean isDriver,
            List<String> libraries,
            List<String> kernelModules,
            List<String> places,
            String main,
            List<String> callKernel,
            String stubSays,
            List<String> homes,
            List<String> runtimes,
            Map<String, String> oldestDrivers)
            implements Known {}

    /**
     * Libraries that must come from one install.
     *
     * @param shared those of its names that a rival has too
     * @param plugins the plugin system whose plugins belong to it
     */
    record Family(String name, List<String> libraries, List<String> shared, String plugins) implements Known {}

    /** One implementation {@code of} an interface, such as MPI, of which a process should have one. */
    record Implementation(
            String name, List<String> libraries, String of, List<String> exports, boolean fatal, String harm)
            implements Known {}

    /** A variable that asks for one of the libraries. */
    record Variable(
            String name,
            List<String> libraries,
            List<String> values,
            List<String> readBy,
            List<String> places,
            String says)
            implements Known {}

    /** Successive or rival versions of one library. */
    record Generations(String name, List<String> libraries) implements Known {}

    /** Libraries that are made to export the same symbols and to share a process. */
    record Coexisting(List<String> libraries) implements Known {}

    /** Libraries that whoever opens them can do without. */
    record NeverMissed(List<String> libraries) implements Known {}

    record Shells(List<String> libraries) implements Known {}

    /** The programs that people know an install by. */
    record Launchers(List<String> libraries) implements Known {}

    /** What a library opens itself. */
    record Opener(List<String> libraries, List<String> opens, List<String> mayOpen, String imports) implements Known {}

    /** A package that can be built with or without GPU support. */
    record Buildable(String name, List<String> libraries, String withoutGpu, boolean everyNode) implements Known {}

    /** The flags with which the {@link Buildable} of this name starts without these GPU libraries. */
    record Rebuild(String name, List<String> libraries, String flags) implements Known {}

    /** A program that supplies its modules' symbols, and the names that it has in a {@code bin} above them. */
    record ModuleHost(
            String name,
            List<String> symbols,
            List<String> programs,
            List<String> builtIn,
            List<String> fromC,
            List<String> cApis)
            implements Known {
        public boolean supplies(String symbol) {
            return Glob.matchesAny(symbols, symbol);
        }
    }

    /** Plugins, by their file names. */
    record Plugins(String name, List<String> libraries, String silence, boolean leading) implements Known {}

    /** Libraries such as libc, which nearly everything needs and which explain nothing. */
    record RuntimeLibraries(List<String> libraries, boolean ofCompiler) implements Known {}

    /**
     * The libraries through which a fast network is used.
     *
     * @param kernelModules those that show a machine to have it
     * @param openedBy the libraries that open them, and go on over sockets without a word if they cannot
     * @param offSwitches the variables that, set to 1, say that the network is not wanted
     */
    record Fabric(
            String name,
            List<String> libraries,
            List<String> kernelModules,
            List<String> openedBy,
            List<String> offSwitches)
            implements Known {}

    /** Libraries that no program should get by accident. */
    record Pervasive(String name, List<String> libraries, boolean neverExport) implements Known {}

    /** The package that has these libraries, by the id of each manager. */
    record PackageNames(List<String> libraries, Map<String, String> byManager) implements Known {}

    /** What people call a package, and how to tell its files and its version. */
    record Title(
            String name,
            String role,
            List<String> packages,
            List<String> files,
            List<String> folders,
            String offspringOf,
            boolean bundle,
            List<String> versionInName,
            List<String> pkgconfig,
            List<String> versionInFile,
            List<String> wholePrefix)
            implements Known {
        public static final List<String> ROLES =
                List.of("mpi", "transport", "gpu", "blas", "openmp", "cxx-runtime", "stack", "other");

        /** Of a family, a driver or a toolkit, which is a project too. */
        static Title of(String name, String role, List<String> files) {
            return new Title(
                    name, role, List.of(), files, List.of(), "", false, List.of(), List.of(), List.of(), List.of());
        }
    }

    /** A well-known message, for pasted text. Each list has a line's worth in each item. */
    record Message(
            String name,
            List<String> patterns,
            List<String> with,
            List<String> unless,
            String kind,
            String severity,
            String subject,
            String says,
            boolean follows,
            List<String> certain,
            List<String> likely,
            List<String> possible,
            List<String> fixes)
            implements Known {}

    /** The project that a library, a symbol or a version tag comes from, for pasted text. */
    record Supplier(
            String name,
            List<String> files,
            List<String> symbols,
            List<String> tags,
            List<String> tools,
            List<String> always,
            List<String> modules,
            String releases,
            String sonames,
            boolean withLoader,
            String conda,
            String linkedBy,
            String absent,
            String install,
            String lacking,
            String repair)
            implements Known {}
}
