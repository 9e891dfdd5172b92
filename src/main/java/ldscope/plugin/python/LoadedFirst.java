package ldscope.plugin.python;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.loader.UndefinedSymbol;
import ldscope.packages.SitePackages;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Interpreter;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** What a module's package has Python load before it: the libraries that installed packages ship, which the module has no path to. */
final class LoadedFirst {
    private final Sysroot sysroot;
    private final Knowledge catalogue;
    private final Interpreter python;
    private final Finder finder;
    private final Map<String, Optional<Dlopen>> byName = new HashMap<>();
    private @Nullable List<Shipped> shipped;

    private record Shipped(String topPackage, String path) {}

    LoadedFirst(Sysroot sysroot, Knowledge catalogue, Interpreter python, Finder finder) {
        this.sysroot = sysroot;
        this.catalogue = catalogue;
        this.python = python;
        this.finder = finder;
    }

    /** A step that would bring something that a failed load lacks. */
    Optional<Dlopen> helping(Load failed) {
        return failed.requests().stream()
                .filter(request ->
                        request.outcome() instanceof Outcome.NotFound && request.kind() == Request.Kind.NEEDED)
                .flatMap(request ->
                        byName.computeIfAbsent(request.name(), name -> loading(name, failed.process())).stream())
                .findFirst()
                .or(() -> failed.undefinedSymbols().stream().findFirst().flatMap(this::defining));
    }

    /** Wheels of GPU libraries have no modules: their users open them by path. */
    private Optional<Dlopen> loading(String name, ProcessImage image) {
        for (Shipped library : shipped().stream()
                .filter(one -> one.path().endsWith("/" + name))
                .toList()) {
            List<Finder.Extension> own = finder.extensionsIn(library.topPackage());
            Optional<String> loader = own.isEmpty() && catalogue.gpu(name).isPresent()
                    ? Optional.of(library.path())
                    : (own.isEmpty() ? everyModule() : own.stream())
                            .flatMap(module -> module.files().stream())
                            .filter(module -> finder.suits(module) && brings(module, library, image))
                            .findFirst();
            if (loader.isPresent()) {
                return loader.map(Dlopen::module);
            }
        }
        return Optional.empty();
    }

    private Stream<Finder.Extension> everyModule() {
        return shipped().stream()
                .map(Shipped::topPackage)
                .distinct()
                .flatMap(name -> finder.extensionsIn(name).stream());
    }

    private boolean brings(String module, Shipped library, ProcessImage image) {
        Lookup file = sysroot.lookup(library.path());
        return image.probe(image.program(), module, DlopenFlags.NOW_LOCAL).objects().stream()
                .anyMatch(object -> object.file() == file);
    }

    /** Another package's symbols count only for a module that names no library: else the one that it names is at fault. */
    private Optional<Dlopen> defining(UndefinedSymbol undefined) {
        String own = SitePackages.topPackage(undefined.in().path()).orElse("");
        boolean anyPackage = namesNoLibrary(undefined.in());
        return shipped().stream()
                .filter(library -> anyPackage || own.equals(library.topPackage()))
                .filter(library -> !Python.LANGUAGE.supplies(undefined.symbol())
                        && sysroot.file(library.path())
                                .flatMap(RootFile::elf)
                                .filter(elf -> elf.symbols().satisfies(undefined.symbol()))
                                .isPresent())
                .findFirst()
                .map(library -> new Dlopen("", library.path(), DlopenFlags.NOW_GLOBAL, Dlopen.Cause.MODULE));
    }

    /** Whether a load fails only for want of something that is nowhere, as opposed to getting what will not do. */
    boolean merelyWants(Load failed) {
        return failed.missingVersions().isEmpty()
                && failed.requests().stream().noneMatch(request -> request.outcome() instanceof Outcome.Rejected)
                && failed.undefinedSymbols().stream()
                        .allMatch(undefined -> undefined.symbol().version() == null
                                && !Python.LANGUAGE.supplies(undefined.symbol())
                                && undefined.in() == failed.objects().get(0)
                                && namesNoLibrary(undefined.in()));
    }

    private boolean namesNoLibrary(LoadedObject module) {
        return module.elf().dependencies().stream().allMatch(needed -> catalogue.isRuntime(needed.name()));
    }

    /** What a wheel has copied into its {@code .libs} folder is its own, and is left out with all that has a dot. */
    private List<Shipped> shipped() {
        if (shipped == null) {
            List<Shipped> all = new ArrayList<>();
            for (String site : Startup.sitesOf(python)) {
                for (Deque<Folder> folders =
                                new ArrayDeque<>(sysroot.folder(site).stream().toList());
                        !folders.isEmpty(); ) {
                    Folder folder = folders.pop();
                    for (String name : folder.names().orElse(List.of())) {
                        String path = PosixPath.join(folder.path(), name);
                        if (name.contains(".so")) {
                            all.add(new Shipped(SitePackages.topPackage(path).orElse(""), path));
                        } else if (!name.contains(".")
                                && !name.equals("__pycache__")
                                && sysroot.lookupNoFollow(folder, name) instanceof Folder below) {
                            folders.add(below);
                        }
                    }
                }
            }
            shipped = all;
        }
        return shipped;
    }
}
