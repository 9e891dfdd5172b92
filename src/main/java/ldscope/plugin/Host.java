package ldscope.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.elf.Soname;
import ldscope.loader.Conditions;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** A library that opens plugins, and what it can see from inside its process. */
record Host(
        LoadedObject object,
        Map<String, LoadedObject> loadedByStem,
        Sysroot sysroot,
        Conditions conditions,
        Loader loader) {
    Optional<LoadedObject> loaded(String stem) {
        return Optional.ofNullable(loadedByStem.get(stem));
    }

    String stem() {
        return Soname.stem(object.name());
    }

    Optional<String> variable(String name) {
        return Optional.of(conditions.variable(name)).filter(value -> !value.isEmpty());
    }

    Optional<String> inHome(String path) {
        return variable("HOME").map(home -> PosixPath.join(home, path));
    }

    String absolute(String path) {
        return PosixPath.absolute(path, conditions.cwd());
    }

    /** The folder of a library as the loader named it, which is what {@code dladdr} reports. */
    String folderOf(LoadedObject library) {
        return PosixPath.parent(absolute(library.openedAs()));
    }

    /** The first absolute path among the host's strings that matches a pattern. */
    Optional<String> compiledIn(String pattern) {
        return compiledIn(object, pattern);
    }

    static Optional<String> compiledIn(LoadedObject library, String pattern) {
        return library.file().strings().stream()
                .filter(text -> text.startsWith("/") && Glob.matches(pattern, text))
                .findFirst();
    }

    /** The paths in a folder whose names match a pattern, sorted. */
    List<String> find(String folder, String pattern) {
        List<String> paths = new ArrayList<>();
        for (String name : sysroot.names(absolute(folder))) {
            if (Glob.matches(pattern, name)) {
                paths.add(PosixPath.join(absolute(folder), name));
            }
        }
        return paths;
    }

    boolean holdsSameFile(List<String> paths, String path) {
        return paths.stream().anyMatch(other -> sysroot.lookup(other) == sysroot.lookup(path));
    }

    static List<String> split(String list, String separator) {
        return Arrays.stream(list.split(separator))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
