package ldscope.plugin;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;
import ldscope.loader.LoadedObject;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Sysroot;

/** The libraries that an object opens itself, which {@code DT_NEEDED} does not show. */
final class HiddenDependencies {

    /** Larger files are mostly GPU kernels, and reading them would take longer than all the rest. */
    private static final long LARGEST_SCANNED = 128L << 20;

    /** @param onDemand from {@code .note.dlopen}: opened only when a feature is used */
    private record Names(List<String> always, List<String> onDemand, Set<String> stems) {
        Names(List<String> always, List<String> onDemand) {
            this(
                    always,
                    onDemand,
                    Stream.concat(always.stream(), onDemand.stream())
                            .map(Soname::stem)
                            .collect(Collectors.toSet()));
        }
    }

    private final Sysroot sysroot;
    private final Knowledge catalogue;
    private final OwnLibraries own;

    HiddenDependencies(Sysroot sysroot, Knowledge catalogue) {
        this.catalogue = catalogue;
        this.sysroot = sysroot;
        this.own = new OwnLibraries(sysroot, catalogue);
    }

    void open(LoadedObject object, Program program) {
        Names names = object.file()
                .derived(catalogue, Names.class, file -> new Names(always(object), onDemand(object.elf())));
        for (String name : object.name().startsWith("libOpenCL.") ? vendors(object, program) : names.always()) {
            program.steps()
                    .add(new Program.Step(
                            Dlopen.Cause.INFERRED, program.image().dlopen(object, name, DlopenFlags.LAZY_LOCAL)));
        }
        for (String name : names.onDemand()) {
            program.steps()
                    .add(new Program.Step(
                            Dlopen.Cause.INFERRED, program.image().probe(object, name, DlopenFlags.LAZY_LOCAL)));
        }
        own.tryFrom(object, names.stems(), program);
    }

    private List<String> vendors(LoadedObject loader, Program program) {
        Consumer<Lookup.Unknown> unseen =
                place -> program.unseen().add(new Unseen(place, loader.name(), Unseen.Content.SETTINGS));
        return sysroot.glob("/etc/OpenCL/vendors/*.icd", unseen).stream()
                .flatMap(icd -> sysroot.lines(icd, unseen).stream().limit(1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private List<String> always(LoadedObject object) {
        return catalogue
                .first(object.name(), Known.Opener.class)
                .or(() -> catalogue.all(Known.Opener.class).stream()
                        .filter(opener -> embeds(object, opener))
                        .findFirst())
                .map(opener -> Stream.concat(opener.opens().stream(), held(object, opener.mayOpen()))
                        .toList())
                .orElse(List.of());
    }

    /** An import betrays a static copy without the file being read through. */
    private static boolean embeds(LoadedObject object, Known.Opener opener) {
        String symbol = opener.imports();
        return !symbol.isEmpty()
                && object.elf().symbols().importNamed(Reference.to(symbol)).isPresent()
                && object.file().size() <= LARGEST_SCANNED;
    }

    /** Those of the names that are among its strings, and are neither its own nor needed by it. */
    private static Stream<String> held(LoadedObject object, List<String> names) {
        return names.stream()
                .filter(name -> object.file().strings().contains(name)
                        && !Soname.stem(name).equals(Soname.stem(object.name()))
                        && object.elf().dependencies().stream()
                                .noneMatch(needed -> needed.name().startsWith(name)));
    }

    /** Each note is a JSON array of objects whose {@code soname} lists alternatives, best first. */
    private static List<String> onDemand(ElfFile elf) {
        Set<String> names = new LinkedHashSet<>();
        for (String note : elf.notes().dlopen()) {
            names.addAll(firstSonames(note));
        }
        return List.copyOf(names);
    }

    private static List<String> firstSonames(String note) {
        List<String> names = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(note)) {
            while (json.nextToken() != null) {
                if (json.hasToken(JsonToken.FIELD_NAME)
                        && json.getText().equals("soname")
                        && json.nextToken() == JsonToken.START_ARRAY
                        && json.nextToken() == JsonToken.VALUE_STRING) {
                    names.add(json.getText());
                }
            }
            return names;
        } catch (IOException e) {
            // The loader ignores these notes, so a broken one harms nothing.
            return List.of();
        }
    }
}
