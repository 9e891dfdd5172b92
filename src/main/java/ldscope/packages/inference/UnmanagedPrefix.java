package ldscope.packages.inference;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import ldscope.elf.Soname;
import ldscope.packages.PrefixName;
import ldscope.packages.Prefixes;
import ldscope.packages.managers.Records;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** What a prefix that no manager keeps shows of itself: its name, the names in it, and its {@code .pc} files. */
final class UnmanagedPrefix {
    /** The last three are where Debian and Red Hat keep an MPI. */
    private static final List<String> LIBRARY_FOLDERS = List.of(
            "lib",
            "lib64",
            "lib/*-linux-*",
            "lib/release",
            "lib.*",
            "targets/*/lib",
            "lib/*-linux-*/openmpi/lib",
            "lib64/openmpi/lib",
            "lib64/mpich/lib");

    /** One {@code .pc} file. */
    record Module(String name, String version, List<String> stems) {}

    final String path;
    final PrefixName name;
    private final Records records;
    private final List<String> folders = new ArrayList<>();
    /** The paths of its libraries and programs, by stem. */
    private final Map<String, List<String>> byStem = new TreeMap<>();

    private @Nullable Map<String, Module> byLibrary;

    UnmanagedPrefix(Records records, String path) {
        this.records = records;
        this.path = path;
        this.name = PrefixName.of(path);
        for (String pattern : LIBRARY_FOLDERS) {
            folders.addAll(records.sysroot.glob(PosixPath.join(path, pattern), Sysroot.PASSING_OVER));
        }
        if (folders.isEmpty()) {
            folders.add(path);
        }
        for (String folder : folders) {
            for (String file : records.names(folder)) {
                if (file.contains(".so")) {
                    byStem.computeIfAbsent(Soname.stem(file), stem -> new ArrayList<>())
                            .add(PosixPath.join(folder, file));
                }
            }
        }
    }

    /** Many projects are put into these, so that their name says nothing of any. */
    boolean isShared() {
        return isShared(path) || name.name().startsWith(".");
    }

    static boolean isShared(String path) {
        return Set.of(Prefixes.SYSTEM, "/usr/local", "/opt", "/").contains(path);
    }

    Set<String> stems() {
        return byStem.keySet();
    }

    Stream<String> libraryNames() {
        return byStem.values().stream().flatMap(List::stream).map(PosixPath::name);
    }

    List<String> programNames() {
        return records.names(PosixPath.join(path, "bin"));
    }

    /** The folder right below a library folder that a file lies in, which is mostly named after its project. */
    Optional<String> privateFolder(String file) {
        return folders.stream()
                .flatMap(folder -> records.sysroot.folder(folder).stream())
                .map(Folder::path)
                .filter(folder -> PosixPath.isWithin(file, folder))
                .max(Comparator.comparingInt(String::length))
                .map(folder -> file.substring(folder.length() + 1).split("/"))
                .filter(below -> below.length > 1)
                .map(below -> below[0]);
    }

    Optional<RootFile> library(String stem) {
        return byStem.getOrDefault(stem, List.of()).stream()
                .flatMap(file -> records.sysroot.file(file).stream())
                .findFirst();
    }

    Optional<Module> module(String module) {
        return folders.stream()
                .flatMap(folder -> read(folder + "/pkgconfig/" + module + ".pc").stream())
                .findFirst();
    }

    /** The module that links with this library first, and so is about it. */
    Optional<Module> moduleOf(String stem) {
        if (byLibrary == null) {
            Map<String, Module> modules = new HashMap<>();
            for (String folder : folders) {
                for (String file : records.names(folder + "/pkgconfig")) {
                    read(folder + "/pkgconfig/" + file)
                            .filter(module -> !module.stems().isEmpty())
                            .ifPresent(
                                    module -> modules.putIfAbsent(module.stems().get(0), module));
                }
            }
            byLibrary = modules;
        }
        return Optional.ofNullable(byLibrary.get(stem));
    }

    private Optional<Module> read(String file) {
        if (!file.endsWith(".pc")) {
            return Optional.empty();
        }
        String version = "";
        List<String> stems = new ArrayList<>();
        for (String line : records.lines(file).orElse(List.of())) {
            if (line.startsWith("Version:")) {
                version = line.substring("Version:".length()).strip();
            } else if (line.startsWith("Libs:")) {
                Stream.of(line.split("\\s+"))
                        .filter(word -> word.startsWith("-l"))
                        .forEach(word -> stems.add("lib" + word.substring(2)));
            }
        }
        return version.matches("\\d[\\w.+-]*")
                ? Optional.of(new Module(PosixPath.name(file).replaceFirst("\\.pc$", ""), version, stems))
                : Optional.empty();
    }
}
