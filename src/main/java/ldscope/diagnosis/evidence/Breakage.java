package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.MissingVersion;
import ldscope.loader.Request;
import ldscope.loader.UndefinedSymbol;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/**
 * A symbol or a version that an object needs and does not get.
 *
 * @param symbol none for a missing version
 * @param blamed the request whose provider should have had it
 */
public record Breakage(
        Opening opening,
        LoadedObject asker,
        Optional<Reference> symbol,
        String version,
        Optional<Request> blamed,
        boolean deferred,
        Supplier<String> message) {
    public static List<Breakage> in(Evidence evidence, List<Opening> openings) {
        List<Breakage> all = new ArrayList<>();
        Map<Request, List<Copies.Copy>> copies = new HashMap<>();
        Suppliers suppliers = new Suppliers(evidence.catalogue);
        for (Opening opening : openings) {
            Load load = opening.load();
            Set<String> missing = new HashSet<>();
            for (MissingVersion version : load.missingVersions()) {
                missing.add(version.version());
                all.add(new Breakage(
                        opening,
                        version.requiredBy(),
                        Optional.empty(),
                        version.version(),
                        Optional.of(version.request()),
                        false,
                        () -> load.message(version)));
            }
            // A stray's host supplies its symbols more often than not, so nothing is searched on its behalf.
            boolean matters = evidence.impact(opening).hitsAProcess();
            // Many programs open a shared plugin, and each calls only some of its functions.
            boolean shared = !opening.isObserved()
                    && opening.plugin()
                            .filter(plugin -> plugin.offer().isShared())
                            .isPresent();
            for (UndefinedSymbol undefined : load.undefinedSymbols()) {
                if (!missing.contains(undefined.symbol().version()) && !(undefined.deferred() && shared)) {
                    Optional<Request> blamed = byVersion(undefined, suppliers);
                    if (blamed.isEmpty() && matters) {
                        blamed = byCopy(
                                        undefined,
                                        request -> copies.computeIfAbsent(request, evidence.copies::insteadOf))
                                .or(() -> suppliers.of(undefined));
                    }
                    all.add(new Breakage(
                            opening,
                            undefined.in(),
                            Optional.of(undefined.symbol()),
                            "",
                            blamed,
                            undefined.deferred(),
                            () -> load.message(undefined)));
                }
            }
        }
        return all;
    }

    /** A versioned reference says which library it was linked against, unless several have a version of that name. */
    private static Optional<Request> byVersion(UndefinedSymbol undefined, Suppliers suppliers) {
        List<Request> named = undefined.in().elf().versionNeeds().stream()
                .filter(need -> need.version().equals(undefined.symbol().version()))
                .flatMap(need -> undefined.in().requests().stream()
                        .filter(request -> request.name().equals(need.file()))
                        .limit(1))
                .toList();
        return (named.size() > 1 ? suppliers.of(undefined).filter(named::contains) : Optional.<Request>empty())
                .or(() -> named.stream().findFirst());
    }

    /** Any other is laid on a library of which another copy defines it: first among those that the asker names. */
    private static Optional<Request> byCopy(UndefinedSymbol undefined, Function<Request, List<Copies.Copy>> copies) {
        Stream<Request> indirect = undefined.in().load().scope().stream()
                .filter(object -> object != undefined.in())
                .flatMap(object -> object.firstRequest().stream());
        return Stream.concat(undefined.in().requests().stream(), indirect)
                .filter(request -> request.provider().isPresent() && request.kind() != Request.Kind.DLOPEN)
                .filter(request -> copies.apply(request).stream()
                        .anyMatch(copy -> copy.elf().symbols().satisfies(undefined.symbol())))
                .findFirst();
    }

    public Program program() {
        return opening.program();
    }

    public Optional<LoadedObject> provider() {
        return blamed.flatMap(Request::provider);
    }

    /** The provider at fault, or failing that the object that asks. */
    public LoadedObject culprit() {
        return provider().orElse(asker);
    }

    /** The symbol, or {@code version V}. */
    String what() {
        return symbol.map(Reference::readable).orElse("version " + version);
    }

    public boolean isMetBy(ElfFile elf) {
        return symbol.map(elf.symbols()::satisfies).orElse(elf.definesVersion(version));
    }

    public boolean isAskedBy(ElfFile elf) {
        return symbol.map(name -> elf.symbols().importNamed(name).isPresent())
                .orElse(elf.versionNeeds().stream()
                        .anyMatch(need -> need.version().equals(version)));
    }

    /** The request that stands for it in the graph: the blamed one, else the one that brought the asker. */
    public Optional<Use> use() {
        return blamed.or(asker::firstRequest).map(request -> new Use(opening, request));
    }

    /** The name that was asked for, if a link or a copy gave it a library that calls itself otherwise. */
    public Optional<String> standsInFor() {
        return blamed.map(request -> PosixPath.name(request.name()))
                .filter(name -> provider()
                        .filter(provider -> !provider.name().equals(name)
                                && PosixPath.name(provider.openedAs()).equals(name))
                        .isPresent());
    }

    /** The provider's last version in the series that a missing version is of. */
    public Optional<String> highestOffered() {
        if (symbol.isPresent()) {
            return Optional.empty();
        }
        String series = version.replaceFirst("[\\d.]+$", "");
        return culprit().elf().versionDefinitions().stream()
                .filter(offered -> offered.replaceFirst("[\\d.]+$", "").equals(series))
                .max((a, b) -> Soname.compareVersions(a.substring(series.length()), b.substring(series.length())));
    }
}
