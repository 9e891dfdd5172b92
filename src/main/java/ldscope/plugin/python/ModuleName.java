package ldscope.plugin.python;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.elf.Reference;
import ldscope.packages.SitePackages;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * The file name of an extension module, such as {@code MPI.openmpi.cpython-312-x86_64-linux-gnu.so}.
 *
 * @param name what it is imported as, whichever variant it is
 * @param python the one release that opens it, such as 3.12; empty if any does
 * @param tagged whether the name alone shows it to be a module
 */
record ModuleName(String name, String python, boolean tagged) {
    private static final Pattern PARTS =
            Pattern.compile("(\\w+)((?:\\.\\w+)?\\.(?:abi3|cpython-(\\d)(\\d+t?)[\\w-]*))?\\.so");

    static Optional<ModuleName> of(String path) {
        Matcher parts = PARTS.matcher(PosixPath.name(path));
        return path.endsWith(".so") && parts.matches()
                ? Optional.of(new ModuleName(
                        parts.group(1),
                        parts.group(3) == null ? "" : parts.group(3) + "." + parts.group(4),
                        parts.group(2) != null))
                : Optional.empty();
    }

    /** Of a file that is a module by its name alone. */
    static Optional<ModuleName> ofTagged(String path) {
        return of(path).filter(ModuleName::tagged);
    }

    /** The dotted name of an installed package's module, going by its path alone. Tests do not count. */
    static Optional<String> importedAs(String path) {
        return ofTagged(path)
                .filter(module -> !path.contains("/tests/"))
                .flatMap(module -> SitePackages.below(path)
                        .map(rest ->
                                rest.substring(0, rest.lastIndexOf('/') + 1).replace('/', '.') + module.name));
    }

    /** Empty for a package's plain libraries. A file without an entry point counts if the package can only mean to open it itself. */
    static Optional<ModuleName> ofModule(String path, Sysroot sysroot) {
        return of(path).filter(module -> module.tagged
                || sysroot.file(path)
                        .filter(file -> module.hasEntryPoint(file)
                                || (file.elf().isPresent()
                                        && !module.name.startsWith("lib")
                                        && sysroot.file(PosixPath.parent(path) + "/__init__.py")
                                                .isPresent()))
                        .isPresent());
    }

    /** Of a file that is a module by its name or by its entry point. */
    static Optional<ModuleName> of(RootFile file) {
        return of(file.path()).filter(module -> module.tagged || module.hasEntryPoint(file));
    }

    private boolean hasEntryPoint(RootFile file) {
        return file.elf()
                .filter(elf -> elf.symbols().exports(Reference.to("PyInit_" + name)))
                .isPresent();
    }

    boolean suits(String release) {
        return python.isEmpty() || python.equals(release);
    }
}
