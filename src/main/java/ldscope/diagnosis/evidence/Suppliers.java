package ldscope.diagnosis.evidence;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.UndefinedSymbol;
import ldscope.plugin.Languages;

/** Which of a file's own libraries should have had a symbol, when no version and no other copy tells. */
final class Suppliers {
    /** How much of two names must agree for them to be of one library: {@code H5P}, or {@code _ZN3c1}. */
    private static final int AKIN = 3;

    private final Knowledge catalogue;
    private final Map<LoadedObject, List<Library>> byAsker = new HashMap<>();

    /** @param symbols those of the asker's that it does define */
    private record Library(Request request, List<String> symbols) {
        int kinship(String symbol) {
            return symbols.stream()
                            .mapToInt(other -> Arrays.mismatch(other.toCharArray(), symbol.toCharArray()))
                            .max()
                            .orElse(0)
                    - (symbol.startsWith("_Z") ? "_ZN".length() : 0);
        }

        boolean isNamedIn(String symbol) {
            return symbol.toLowerCase(Locale.ROOT)
                    .startsWith(request.name()
                                    .replaceFirst("^lib", "")
                                    .split("[-.]", 2)[0]
                                    .toLowerCase(Locale.ROOT) + "_");
        }
    }

    Suppliers(Knowledge catalogue) {
        this.catalogue = catalogue;
    }

    /** The one that the symbol is named after, or that defines others like it, or else the only one that gives a Python module nothing. */
    Optional<Request> of(UndefinedSymbol undefined) {
        String symbol = undefined.symbol().name();
        List<Library> all = Languages.supply(undefined.symbol())
                ? List.of()
                : byAsker.computeIfAbsent(undefined.in(), this::libraries);
        List<Library> idle =
                all.stream().filter(library -> library.symbols().isEmpty()).toList();
        return all.stream()
                .filter(library -> library.isNamedIn(symbol))
                .findFirst()
                .or(() -> all.stream()
                        .filter(library -> library.kinship(symbol) >= AKIN)
                        .max(Comparator.comparingInt(library -> library.kinship(symbol))))
                .or(() -> idle.stream()
                        .filter(only -> idle.size() == 1
                                && Languages.isModuleByName(undefined.in().path()))
                        .findFirst())
                .map(Library::request);
    }

    private List<Library> libraries(LoadedObject asker) {
        return asker.requests().stream()
                .filter(request -> request.provider().isPresent() && !catalogue.isRuntime(request.name()))
                .map(request -> new Library(
                        request,
                        asker.elf().symbols().imports().stream()
                                .filter(request.provider().orElseThrow().elf().symbols()::satisfies)
                                .map(Reference::name)
                                .toList()))
                .toList();
    }
}
