package ldscope.paste;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.catalogue.Known;
import ldscope.elf.Soname;
import ldscope.sysroot.Glob;

/** Finds whose a library, a symbol or a version tag is. */
record SupplierIndex(List<Known.Supplier> sections) {
    Optional<Supplier> ofLibrary(String name) {
        return find(Known.Supplier::files, Soname.stem(name));
    }

    /** By the symbol as it is mangled, or as people read it. */
    Optional<Supplier> ofSymbol(String symbol) {
        return find(Known.Supplier::symbols, symbol).or(() -> find(Known.Supplier::symbols, Names.bare(symbol)));
    }

    Optional<Supplier> ofTag(String version) {
        return find(Known.Supplier::tags, version);
    }

    /** Whether a program, by its bare name or in the system's folders, is one that people take from their distribution. */
    boolean isSystemTool(String program) {
        return find(Known.Supplier::tools, program.replaceFirst("^(/usr)?/s?bin/", ""))
                .isPresent();
    }

    private Optional<Supplier> find(Function<Known.Supplier, List<String>> patterns, String name) {
        return sections.stream()
                .filter(section -> Glob.matchesAny(patterns.apply(section), name))
                .findFirst()
                .map(Supplier::new);
    }
}
