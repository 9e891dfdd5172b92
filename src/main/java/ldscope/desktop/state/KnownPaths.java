package ldscope.desktop.state;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.source.container.Container;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/**
 * What a field needs to know of some file system, to complete a path and to flag one that is not there.
 *
 * @param names those in a folder, sorted; the empty path is the working directory
 * @param lacks true only if that is known: what a snapshot did not take is not lacking
 */
public record KnownPaths(Function<String, List<String>> names, Predicate<String> isFolder, Predicate<String> lacks) {
    public static final KnownPaths THIS_MACHINE =
            new KnownPaths(KnownPaths::namesHere, path -> new File(onHost(path)).isDirectory(), KnownPaths::lacksHere);

    /** Of a root that a what-if may change. */
    public static KnownPaths in(Supplier<Sysroot> root, String cwd) {
        return new KnownPaths(
                folder -> root.get().names(PosixPath.absolute(folder, cwd), Sysroot.PASSING_OVER),
                path -> root.get().folder(PosixPath.absolute(path, cwd)).isPresent(),
                // A container runtime puts this folder on every search path, and makes it itself.
                path -> !path.equals(Container.LIBS) && root.get().lacks(PosixPath.absolute(path, cwd)));
    }

    /** Names such as modules have, which are only offered, never flagged. They are asked for when something is typed. */
    public static KnownPaths among(Supplier<Stream<String>> all) {
        Function<String, List<String>> below = folder -> all.get()
                .filter(name -> name.startsWith(folder))
                .map(name -> name.substring(folder.length()))
                .distinct()
                .sorted()
                .toList();
        return new KnownPaths(below, path -> false, path -> false);
    }

    /** A path on this machine may start at the home folder. */
    public static String onHost(String path) {
        return path.equals("~") || path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }

    private static List<String> namesHere(String folder) {
        String[] names = new File(onHost(folder)).getAbsoluteFile().list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }

    private static boolean lacksHere(String path) {
        try {
            return Files.notExists(Path.of(onHost(path)));
        } catch (InvalidPathException e) {
            return true;
        }
    }

    /** The paths that start with this, a folder with its slash. Hidden names come only after a dot, as in a shell. */
    public List<String> completions(String typed) {
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        String start = PosixPath.name(typed);
        return typed.isEmpty()
                ? List.of()
                : names.apply(folder).stream()
                        .filter(name -> name.startsWith(start) && (!start.isEmpty() || !name.startsWith(".")))
                        .map(name -> folder + name + (isFolder.test(folder + name) ? "/" : ""))
                        .toList();
    }

    /** Whether to flag it. A bare name is for the loader to find, and a {@code $ORIGIN} for it to expand. */
    public boolean isMissing(String typed) {
        return typed.contains("/")
                && !typed.contains("$")
                && Stream.of(typed.split(":")).anyMatch(lacks)
                && lacks.test(typed);
    }
}
