package ldscope.catalogue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.catalogue.Known.Family;
import ldscope.catalogue.Known.Implementation;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.sysroot.RootFile;

/** Which implementation of an interface, such as MPI or OpenMP, a library is. Their names are shared, so exports tell. */
public final class Implementations {
    private final Knowledge catalogue;
    private final List<Marked> marked;
    private final Map<RootFile, Optional<Implementation>> byFile = new HashMap<>();

    private record Marked(Implementation implementation, List<Reference> exports) {}

    public Implementations(Knowledge catalogue) {
        this.catalogue = catalogue;
        this.marked = catalogue.all(Implementation.class).stream()
                .map(known -> new Marked(
                        known, known.exports().stream().map(Reference::to).toList()))
                .toList();
    }

    /** The first section that names it, or else the first that lists one of its exports. */
    public Optional<Implementation> of(RootFile library) {
        return byFile.computeIfAbsent(
                library,
                file -> file.elf()
                        .flatMap(elf -> named(elf.soname().orElse(file.name())).or(() -> exportedBy(elf))));
    }

    private Optional<Implementation> named(String name) {
        return catalogue.first(Soname.withoutHash(name), Implementation.class);
    }

    private Optional<Implementation> exportedBy(ElfFile elf) {
        // A program exports the variables that it has copies of.
        if (elf.soname().isEmpty() && elf.interpreter().isPresent()) {
            return Optional.empty();
        }
        for (Marked one : marked) {
            for (Reference symbol : one.exports()) {
                if (elf.symbols().exports(symbol)) {
                    return Optional.of(one.implementation());
                }
            }
        }
        return Optional.empty();
    }

    /** As {@link Knowledge#family}, but a {@code libmpi} is of the family of the MPI that it is. */
    public Optional<Family> family(RootFile library) {
        Optional<Family> named =
                catalogue.family(library.elf().flatMap(ElfFile::soname).orElse(library.name()));
        return of(library).flatMap(this::familyOf).or(() -> named);
    }

    /** The family of a library that is not there. A name that rivals share tells nothing, but what else its asker wants may. */
    public Optional<Family> familyWanted(String name, ElfFile asker) {
        if (!isShared(name)) {
            return catalogue.family(name);
        }
        return marked.stream()
                .filter(one -> isBuiltFor(asker, one))
                .flatMap(one -> familyOf(one.implementation()).stream())
                .findFirst();
    }

    /** Whether a file uses or defines one of its symbols, or needs a library that only its family has. */
    private boolean isBuiltFor(ElfFile file, Marked one) {
        for (Reference symbol : one.exports()) {
            if (file.symbols().importNamed(symbol).isPresent() || file.symbols().exports(symbol)) {
                return true;
            }
        }
        return file.dependencies().stream()
                .filter(needed -> !isShared(needed.name()))
                .flatMap(needed -> catalogue.family(needed.name()).stream())
                .anyMatch(family -> family.name().equals(one.implementation().name()));
    }

    private boolean isShared(String name) {
        return catalogue.all(Family.class).stream()
                .anyMatch(family -> family.shared().contains(Soname.stem(name)));
    }

    private Optional<Family> familyOf(Implementation implementation) {
        return catalogue.all(Family.class).stream()
                .filter(family -> family.name().equals(implementation.name()))
                .findFirst();
    }
}
