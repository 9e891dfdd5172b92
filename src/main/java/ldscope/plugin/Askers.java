package ldscope.plugin;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;
import ldscope.loader.LoadedObject;
import ldscope.loader.ProcessImage;
import ldscope.sysroot.RootFile;

/** The kernel shows which file a process mapped, but not who asked, or by which name. A what-if needs both. */
final class Askers {
    private Askers() {}

    /**
     * The asker is the host that offers the file, or else the latest library that holds its name. It asked by a bare name if that
     * leads to the file.
     *
     * @param hosts of the plugins, by name
     */
    static Observation.Asked guess(
            String path,
            RootFile file,
            ProcessImage image,
            Function<String, Optional<LoadedObject>> hosts,
            Knowledge catalogue) {
        String stem = Soname.stem(file.name());
        List<String> names = Stream.concat(
                        file.elf().flatMap(ElfFile::soname).stream(), Stream.of(file.name(), stem + ".so"))
                .filter(name -> name.startsWith("lib"))
                .distinct()
                .toList();
        Optional<LoadedObject> host = hosts.apply(path);
        if (host.isPresent() || names.isEmpty()) {
            return asked(image, host.orElse(image.program()), path);
        }
        LoadedObject asker = names.stream()
                .flatMap(name -> hosts.apply(name).stream())
                .findFirst()
                .or(() -> image.objects().stream()
                        .filter(object -> OwnLibrary.heldBy(object.file(), catalogue).libraries().stream()
                                .anyMatch(held -> held.stem().equals(stem)))
                        .reduce((earlier, later) -> later))
                .orElse(image.program());
        return asked(
                image,
                asker,
                names.stream()
                        .filter(name -> Programs.fileOf(image.probe(asker, name, DlopenFlags.LAZY_LOCAL))
                                .filter(found -> found.identity().equals(file.identity()))
                                .isPresent())
                        .findFirst()
                        .orElse(path));
    }

    private static Observation.Asked asked(ProcessImage image, LoadedObject asker, String name) {
        return asker == image.program()
                ? new Observation.Asked("", Optional.empty(), name)
                : new Observation.Asked(asker.path(), Optional.of(asker.name()), name);
    }
}
