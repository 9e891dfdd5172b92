package ldscope.desktop.state;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.source.Source;
import ldscope.source.container.Container;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** What a field needs to know of some file system, to complete a path and to flag one that is not there. */
public interface KnownPaths {
    KnownPaths THIS_MACHINE = new KnownPaths() {
        @Override
        public List<String> names(String folder) {
            String[] names = new File(onHost(folder)).getAbsoluteFile().list();
            return names == null ? List.of() : Stream.of(names).sorted().toList();
        }

        @Override
        public boolean isFolder(String path) {
            return new File(onHost(path)).isDirectory();
        }

        @Override
        public boolean lacks(String path) {
            try {
                return Files.notExists(Path.of(onHost(path)));
            } catch (InvalidPathException e) {
                return true;
            }
        }
    };

    /** A path on this machine may start at the home folder. */
    static String onHost(String path) {
        return path.equals("~") || path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }

    /** Names such as modules have, which are only offered, never flagged. They are asked for when something is typed. */
    static KnownPaths among(Supplier<Stream<String>> names) {
        return new KnownPaths() {
            @Override
            public List<String> names(String folder) {
                return names.get()
                        .filter(name -> name.startsWith(folder))
                        .map(name -> name.substring(folder.length()))
                        .distinct()
                        .sorted()
                        .toList();
            }

            @Override
            public boolean isFolder(String path) {
                return false;
            }

            @Override
            public boolean lacks(String path) {
                return false;
            }
        };
    }

    static KnownPaths in(Source source) {
        return in(source::sysroot, source.machine().cwd());
    }

    static KnownPaths in(Supplier<Sysroot> sysroot, String cwd) {
        return new KnownPaths() {
            @Override
            public List<String> names(String folder) {
                return sysroot.get().names(PosixPath.absolute(folder, cwd), Sysroot.PASSING_OVER);
            }

            @Override
            public boolean isFolder(String path) {
                return sysroot.get().folder(PosixPath.absolute(path, cwd)).isPresent();
            }

            @Override
            public boolean lacks(String path) {
                // A container runtime puts this folder on every search path, and makes it itself.
                return !path.equals(Container.LIBS) && sysroot.get().lacks(PosixPath.absolute(path, cwd));
            }
        };
    }

    /** Sorted. The empty path is the working directory. */
    List<String> names(String folder);

    boolean isFolder(String path);
    /** Only if that is known: what a snapshot did not take is not lacking. */
    boolean lacks(String path);

    /** The paths that start with this, a folder with its slash. Hidden names come only after a dot, as in a shell. */
    default List<String> completions(String typed) {
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        String start = PosixPath.name(typed);
        return typed.isEmpty()
                ? List.of()
                : names(folder).stream()
                        .filter(name -> name.startsWith(start) && (!start.isEmpty() || !name.startsWith(".")))
                        .map(name -> folder + name + (isFolder(folder + name) ? "/" : ""))
                        .toList();
    }

    /** Whether to flag it. A bare name is for the loader to find, and a {@code $ORIGIN} for it to expand. */
    default boolean isMissing(String typed) {
        return typed.contains("/")
                && !typed.contains("$")
                && Stream.of(typed.split(":")).anyMatch(this::lacks)
                && lacks(typed);
    }
}
