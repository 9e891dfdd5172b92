package ldscope.compare;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.SymbolTable;
import ldscope.graph.Edge;
import ldscope.graph.Node;

/** The symbols that one of two builds of a file exports and the other does not, by name. */
@Internal
public record Exports(List<String> lost, List<String> gained) {
    /** Some linkers export these from every file. */
    private static final Set<String> LINKERS_OWN = Set.of("_init", "_fini", "_edata", "_end", "__bss_start");

    public static Exports between(Node before, Node after) {
        return new Exports(onlyIn(before, after), onlyIn(after, before));
    }

    boolean isEmpty() {
        return lost.isEmpty() && gained.isEmpty();
    }

    /** C names before mangled and private ones, since the first few stand for all. */
    private static List<String> onlyIn(Node one, Node other) {
        if (one.elf().isEmpty() || other.elf().isEmpty()) {
            return List.of();
        }
        ElfFile own = one.elf().get();
        SymbolTable theirs = other.elf().get().symbols();
        return own.symbols().allExports().stream()
                .filter(symbol -> !theirs.exports(symbol) && own.symbols().exports(symbol))
                .map(Reference::name)
                .filter(name -> !LINKERS_OWN.contains(name) && !own.definesVersion(name))
                .distinct()
                .sorted(Comparator.comparing((String name) -> name.startsWith("_") || name.contains("__"))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** The requests for a file whose askers import any of these symbols. */
    public static List<Edge> using(List<String> symbols, Node file, Analysis side) {
        Set<String> names = new HashSet<>(symbols);
        return names.isEmpty()
                ? List.of()
                : side.graph().whole().incomingEdgesOf(file).stream()
                        .filter(edge -> importsOf(edge.from()).anyMatch(names::contains))
                        .toList();
    }

    static Stream<String> importsOf(Node file) {
        return file.elf().stream()
                .flatMap(elf -> elf.symbols().imports().stream())
                .map(Reference::name);
    }

    /** With C++ names as they were written. */
    public static List<String> readable(List<String> symbols) {
        return symbols.stream().map(name -> Reference.to(name).readable()).toList();
    }
}
