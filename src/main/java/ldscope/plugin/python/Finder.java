package ldscope.plugin.python;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.packages.SitePackages;
import ldscope.plugin.Imports;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Script;
import ldscope.sysroot.Sysroot;

/** Python's search for a dotted name along {@code sys.path}. */
final class Finder {
    /** No import of a package runs what lies in these. */
    private static final Set<String> PASSED_OVER = Set.of("__pycache__", "tests", "test");

    private final Sysroot sysroot;
    private final Knowledge catalogue;
    private final String release;
    private final List<String> path;
    private final Map<String, Optional<Found>> found = new HashMap<>();

    /**
     * What answers to a name.
     *
     * @param folders where its submodules are; none unless it is a package
     * @param source its {@code .py} file
     */
    record Found(List<String> folders, Optional<String> source, Optional<Extension> extension) {}

    /** @param files the variants of one module. Those for other releases of Python are here only if there is no other. */
    record Extension(String name, List<String> files) {
        String topPackage() {
            return Imports.topPackage(name);
        }
    }

    Finder(Sysroot sysroot, Knowledge catalogue, String release, List<String> path) {
        this.catalogue = catalogue;
        this.sysroot = sysroot;
        this.release = release;
        this.path = path;
    }

    List<String> path() {
        return path;
    }

    /** Empty for a name at the top. */
    static String parent(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    /** The name and its parents, outermost first, which is how they are imported. */
    static List<String> lineage(String name) {
        List<String> names = new ArrayList<>();
        for (String next = name; !next.isEmpty(); next = parent(next)) {
            names.add(0, next);
        }
        return names;
    }

    Optional<Found> find(String name) {
        List<String> folders = path;
        Optional<Found> last = Optional.empty();
        for (String next : lineage(name)) {
            List<String> among = folders;
            last = found.computeIfAbsent(next, unused -> search(next, among));
            folders = last.map(Found::folders).orElse(List.of());
        }
        return last;
    }

    /** In each folder a package comes first, then an extension, then a source. Folders without {@code __init__} join up, as a last resort. */
    private Optional<Found> search(String name, List<String> folders) {
        String last = name.substring(name.lastIndexOf('.') + 1);
        List<String> portions = new ArrayList<>();
        for (String folder : folders) {
            String below = PosixPath.join(folder, last);
            Optional<Found> hit = file(name, below, "__init__")
                    .map(init -> new Found(List.of(below), init.source(), init.extension()))
                    .or(() -> file(name, folder, last));
            if (hit.isPresent()) {
                return hit;
            }
            sysroot.folder(below).ifPresent(unused -> portions.add(below));
        }
        return portions.isEmpty()
                ? Optional.empty()
                : Optional.of(new Found(portions, Optional.empty(), Optional.empty()));
    }

    private Optional<Found> file(String name, String folder, String stem) {
        List<String> names = sysroot.folder(folder).flatMap(Folder::names).orElse(List.of());
        List<String> files = names.stream()
                .filter(file -> file.startsWith(stem) && file.startsWith(".", stem.length()))
                .map(file -> PosixPath.join(folder, file))
                .toList();
        Optional<String> source = files.stream()
                .filter(file -> file.endsWith("/" + stem + ".py") || file.endsWith("/" + stem + ".pyc"))
                .findFirst();
        List<String> modules = files.stream()
                .filter(file -> ModuleName.ofModule(file, sysroot).isPresent())
                .toList();
        List<String> suited = modules.stream().filter(this::suits).toList();
        // Python tries its own tag, then abi3, then no tag, and takes the first that is there.
        Optional<String> own = Stream.of("\\.cpython-[\\w-]+", "\\.abi3", "")
                .flatMap(tag -> suited.stream()
                        .filter(file ->
                                PosixPath.name(file).substring(stem.length()).matches(tag + "\\.so")))
                .findFirst();
        List<String> variants = own.map(List::of).orElse(suited.isEmpty() && source.isEmpty() ? modules : suited);
        return variants.isEmpty() && source.isEmpty()
                ? Optional.empty()
                : Optional.of(new Found(
                        List.of(),
                        source,
                        Optional.of(new Extension(name, variants)).filter(unused -> !variants.isEmpty())));
    }

    boolean suits(String module) {
        return release.isEmpty()
                || ModuleName.of(module).filter(name -> name.suits(release)).isPresent();
    }

    /** Every extension module at or below a name, the outer ones first. */
    List<Extension> extensionsIn(String name) {
        List<Extension> all = new ArrayList<>();
        Set<Folder> met = new HashSet<>();
        for (Deque<String> names = new ArrayDeque<>(List.of(name)); !names.isEmpty(); ) {
            String next = names.pop();
            find(next).ifPresent(one -> {
                one.extension().ifPresent(all::add);
                one.folders().stream()
                        .filter(folder -> one.source().isPresent())
                        .forEach(folder -> all.addAll(keptAside(next, folder)));
                one.folders().stream()
                        .flatMap(folder -> sysroot.folder(folder).stream())
                        .filter(met::add)
                        .filter(folder -> one.source().isPresent()
                                || SitePackages.of(folder.path()).isPresent())
                        .flatMap(folder -> folder.names().orElse(List.of()).stream())
                        .flatMap(entry -> entry.contains(".")
                                ? ModuleName.of(entry).map(ModuleName::name).stream()
                                : Stream.of(entry))
                        .filter(entry -> !PASSED_OVER.contains(entry) && !entry.equals("__init__"))
                        .distinct()
                        .forEach(entry -> names.add(next + "." + entry));
            });
        }
        return all;
    }

    /** A package reaches a folder such as {@code python-3.12}, which no import can name, by putting it on the path. */
    private List<Extension> keptAside(String name, String folder) {
        return sysroot.names(folder, Sysroot.PASSING_OVER).stream()
                .filter(entry -> entry.matches("\\w+-[\\d.]+t?"))
                .flatMap(entry -> sysroot.glob(folder + "/" + entry + "/*.so", Sysroot.PASSING_OVER).stream())
                .filter(file -> ModuleName.ofTagged(file).isPresent() && suits(file))
                .map(file -> new Extension(
                        name + "." + ModuleName.of(file).orElseThrow().name(), List.of(file)))
                .toList();
    }

    /** A source may only stand in for a compiled module of its own name in a folder beside it, and load that itself. These are the names that it could have. */
    List<String> behind(String name) {
        if (!name.contains(".")
                || find(name)
                        .filter(module ->
                                module.folders().isEmpty() && module.extension().isEmpty())
                        .isEmpty()) {
            return List.of();
        }
        String last = name.substring(name.lastIndexOf('.'));
        return find(parent(name)).stream()
                .flatMap(one -> one.folders().stream())
                .flatMap(folder -> sysroot.names(folder, Sysroot.PASSING_OVER).stream())
                .filter(entry -> entry.matches("lib(64)?"))
                .map(entry -> parent(name) + "." + entry + last)
                .toList();
    }

    /** The dotted name of a module's file. Off the path, it is its own name alone. */
    String nameOf(String module) {
        String own = ModuleName.of(module).orElseThrow().name();
        String folder = PosixPath.parent(module);
        return path.stream()
                .filter(entry -> PosixPath.isWithin(folder, entry))
                .max(Comparator.comparingInt(String::length))
                .map(entry -> (folder.substring(entry.length()).replace('/', '.') + "." + own)
                        .replaceAll("^\\.+|\\.__init__$", ""))
                .orElse(own);
    }

    List<ImportStatement> importsOf(String name, Found module) {
        return module.source()
                .flatMap(sysroot::file)
                .flatMap(Script::of)
                .map(script -> ImportStatement.in(
                        script, module.folders().isEmpty() ? parent(name) : name, name.endsWith(".__main__")))
                .orElse(List.of());
    }

    boolean isStandard(Found module) {
        return module.source()
                .or(() -> module.extension().map(one -> one.files().get(0)))
                .filter(this::isStandard)
                .isPresent();
    }

    boolean isStandard(String file) {
        return file.contains("/python" + release + "/") && SitePackages.of(file).isEmpty();
    }

    /** Whether every build has a module of this name, as a file or linked in. */
    boolean isStandardName(String name) {
        return catalogue.all(Known.ModuleHost.class).stream()
                .anyMatch(host -> host.builtIn().contains(name) || host.fromC().contains(name));
    }

    /** A module of each package with a C API that the path takes from another release of Python. */
    List<Extension> foreignApis() {
        return catalogue.all(Known.ModuleHost.class).stream()
                .flatMap(host -> host.cApis().stream())
                .filter(name -> find(name)
                        .flatMap(Found::source)
                        .flatMap(Environments.Site::of)
                        .filter(site ->
                                site.release().contains(".") && !site.release().equals(release))
                        .isPresent())
                .flatMap(name -> extensionsIn(name).stream()
                        .filter(module -> !suits(module.files().get(0)))
                        .limit(1))
                .toList();
    }

    /** None before 3.7, which brought {@code contextvars}. */
    List<String> importedFromC() {
        return find("contextvars").isEmpty()
                ? List.of()
                : catalogue.all(Known.ModuleHost.class).stream()
                        .flatMap(host -> host.fromC().stream())
                        .toList();
    }
}
