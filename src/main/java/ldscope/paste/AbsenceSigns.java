package ldscope.paste;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.elf.Soname;
import ldscope.packages.Place;
import ldscope.packages.Prefixes;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** What the rest of a paste shows about a library that is not found. */
final class AbsenceSigns {
    private AbsenceSigns() {}

    static Signs of(Mention<Missing> seen, Context context) {
        String name = seen.clue().name();
        String stem = Soname.stem(name);
        Passage passage = seen.passage();
        Optional<Supplier> supplier = context.suppliers.ofLibrary(name);
        List<String> modules = supplier.map(known -> known.section().modules()).orElse(List.of());
        Optional<String> release = supplier.flatMap(known -> known.releaseOf(name));
        Optional<String> fileOnPath = context.commands.settings().stream()
                .filter(setting -> setting.name().equals(LoaderVariables.LIBRARY_PATH))
                .flatMap(setting -> setting.entries().stream())
                .filter(entry -> PosixPath.name(entry).startsWith(stem + ".so"))
                .findFirst();
        Optional<String> relative = passage.subjectName()
                .or(() -> context.traceback.flatMap(Traceback::imported))
                .filter(user -> !Soname.stem(user).equals(stem) || !user.contains(".so"))
                .filter(user -> Names.akin(user, name) || context.isOneFamily(user, name));
        Optional<String> program = Optional.ofNullable(passage.subject()).filter(path -> path.startsWith("/"));
        boolean hasNumber =
                supplier.isPresent() && supplier.get().section().sonames().contains(name + ".");
        Signs signs = new Signs("missing", context)
                .in(passage)
                .about(name, supplier)
                .put("asker", Optional.ofNullable(seen.clue().neededBy()).map(PosixPath::name))
                .put("any-release", stem + ".so*")
                .put("project", Names.project(name))
                .put("release", release)
                .put("other-release", release.flatMap(context::otherThan))
                .put("own-module", context.commands.module(modules))
                .put("prefix-lib", prefix(name, modules, context).map(prefix -> prefix + "/lib"))
                .put("file-on-path", fileOnPath.map(PosixPath::parent))
                .put("program-folder", program.map(PosixPath::parent))
                .flag("driver", context.catalogue.isGpuDriver(name))
                .flag("gpu", context.catalogue.gpu(name).isPresent())
                .flag("apart", context.catalogue.gpu(name).isPresent() || !modules.isEmpty())
                .flag("has-number", hasNumber)
                .flag("linked-by-folder", context.commands.linksWithoutRpath(stem))
                .flag("akin", relative.isPresent());
        return withCopies(signs, name, context);
    }

    /** The files of that name, in any version, that the text shows. */
    private static Signs withCopies(Signs signs, String name, Context context) {
        Predicate<String> isIt = path -> PosixPath.name(path).equals(name)
                || (!name.endsWith(".so") && PosixPath.name(path).startsWith(name + "."));
        List<String> all = Stream.concat(context.copies(name).stream(), context.listed(name).stream())
                .toList();
        Optional<String> copy = context.copies(name).stream().filter(isIt).findFirst();
        Optional<String> other = all.stream()
                .filter(path -> !Soname.version(path).isEmpty()
                        && !isIt.test(path)
                        && !major(path).equals(major(name)))
                .findFirst();
        return signs.put("copy", copy.map(PosixPath::parent))
                .place("copy", copy.flatMap(Place::of))
                .flag("copy-on-path", copy.flatMap(context.commands::leadingTo).isPresent())
                .flag("listed", all.stream().anyMatch(isIt))
                .put("other-file", other.map(PosixPath::name))
                .put("archive", all.equals(List.of(Soname.stem(name) + ".a")) ? all.get(0) : "");
    }

    private static String major(String library) {
        return Soname.version(library).split("\\.", 2)[0];
    }

    /** An install that the commands use and leave off the path, and that is named as this library or its supplier's modules are. */
    private static Optional<String> prefix(String name, List<String> modules, Context context) {
        return context.commands
                .prefix(Stream.concat(Stream.of(Names.project(name), Names.project(name) + "?"), modules.stream())
                        .toList())
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM)
                        && Stream.of("/", "/lib/", "/lib64/")
                                .allMatch(folder -> context.commands
                                        .leadingTo(prefix + folder + name)
                                        .isEmpty()));
    }
}
