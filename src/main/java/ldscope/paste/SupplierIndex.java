package ldscope.paste;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.elf.Soname;
import ldscope.sysroot.Glob;

/** Finds whose a library, a symbol or a version tag is. */
final class SupplierIndex {
    private record Entry(String pattern, Supplier supplier) {}

    private final List<Entry> libraries;
    private final List<Entry> symbols;
    private final List<Entry> tags;
    private final List<Entry> tools;

    SupplierIndex(Knowledge catalogue) {
        List<Known.Supplier> sections = catalogue.all(Known.Supplier.class);
        libraries = entries(sections, Known.Supplier::files);
        symbols = entries(sections, Known.Supplier::symbols);
        tags = entries(sections, Known.Supplier::tags);
        tools = entries(sections, Known.Supplier::tools);
    }

    private static List<Entry> entries(List<Known.Supplier> sections, Function<Known.Supplier, List<String>> patterns) {
        return sections.stream()
                .flatMap(section ->
                        patterns.apply(section).stream().map(pattern -> new Entry(pattern, new Supplier(section))))
                .toList();
    }

    Optional<Supplier> ofLibrary(String name) {
        return find(libraries, Soname.stem(name));
    }

    /** By the symbol as it is mangled, or as people read it. */
    Optional<Supplier> ofSymbol(String symbol) {
        return find(symbols, symbol).or(() -> find(symbols, Names.bare(symbol)));
    }

    Optional<Supplier> ofTag(String version) {
        return find(tags, version);
    }

    /** Whether a program, by its bare name or in the system's folders, is one that people take from their distribution. */
    boolean isSystemTool(String program) {
        return find(tools, program.replaceFirst("^(/usr)?/s?bin/", "")).isPresent();
    }

    private static Optional<Supplier> find(List<Entry> entries, String name) {
        return entries.stream()
                .filter(entry -> Glob.matches(entry.pattern, name))
                .findFirst()
                .map(Entry::supplier);
    }
}
