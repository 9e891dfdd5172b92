package ldscope.plugin;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Tries each {@link OwnLibrary} from the file that names it. Which of them a run opens is not known, so none stays in the process. */
final class OwnLibraries {
    private static final Reference DLADDR = Reference.to("dladdr");

    private final Sysroot sysroot;
    private final Knowledge catalogue;
    private final Set<Context> served = new HashSet<>();

    /** @param inherited the program's RPATH, if the opener has no search path of its own */
    private record Context(RootFile opener, String inherited) {}

    OwnLibraries(Sysroot sysroot, Knowledge catalogue) {
        this.catalogue = catalogue;
        this.sysroot = sysroot;
    }

    /** @param taken the stems that are known to be opened, and have been */
    void tryFrom(LoadedObject opener, Set<String> taken, Program program) {
        if (!OwnLibrary.heldBy(opener.file(), catalogue).libraries().isEmpty()) {
            tryFrom(opener, taken, program, new HashSet<>());
        }
    }

    private void tryFrom(LoadedObject opener, Set<String> taken, Program program, Set<String> above) {
        LoadedObject main = program.image().program();
        Context context = new Context(
                opener.file(),
                opener.searchPath().isPresent()
                        ? ""
                        : main.rpath()
                                .map(list -> PosixPath.parent(main.path()) + ":" + list)
                                .orElse(""));
        // Binding MKL's kernels in each of a scan's processes would take longer than all the rest.
        if (!program.named() && served.contains(context)) {
            return;
        }
        List<LoadedObject> parts = new ArrayList<>();
        for (OwnLibrary library : OwnLibrary.heldBy(opener.file(), catalogue).libraries()) {
            if (taken.contains(library.stem()) || !above.add(library.stem())) {
                continue;
            }
            Load load = open(opener, library, program.image());
            Optional<LoadedObject> found = load.requests().get(0).provider();
            if (library.bond() != OwnLibrary.Bond.PROBE || (found.isPresent() && isWorthDrawing(load))) {
                program.steps().add(new Program.Step(Dlopen.Cause.INFERRED, load));
            }
            if (found.isPresent() && found.get().load() == load) {
                served.add(context);
                found.filter(part -> library.bond() == OwnLibrary.Bond.PART).ifPresent(parts::add);
            }
        }
        parts.forEach(part -> tryFrom(part, Set.of(), program, above));
    }

    /** A probe that fails is no fault. A GPU library's bare name is the linker's, and a path is one of several guesses. */
    private boolean isWorthDrawing(Load load) {
        String name = load.requests().get(0).name();
        return load.status() == Status.OK
                && !name.contains("/")
                && !(name.endsWith(".so") && catalogue.gpu(name).isPresent());
    }

    /** The first spelling that leads to a file. */
    private Load open(LoadedObject opener, OwnLibrary library, ProcessImage image) {
        List<String> names = new ArrayList<>();
        if (library.bond() != OwnLibrary.Bond.PROBE
                && opener.elf().symbols().importNamed(DLADDR).isPresent()) {
            names.addAll(existing(List.of(PosixPath.parent(opener.openedAs())), library));
        }
        names.addAll(library.names());
        if (library.bond() != OwnLibrary.Bond.PROBE) {
            names.addAll(existing(OwnLibrary.heldBy(opener.file(), catalogue).folders(), library));
        }
        for (String name : names) {
            Load load = image.probe(opener, name, DlopenFlags.LAZY_LOCAL);
            Outcome outcome = load.requests().get(0).outcome();
            if (outcome instanceof Outcome.Provided || outcome instanceof Outcome.Rejected) {
                return load;
            }
        }
        return image.probe(opener, library.usualName(), DlopenFlags.LAZY_LOCAL);
    }

    /** A file that can learn its own folder, or holds the name of one, may put that before the name. */
    private List<String> existing(List<String> folders, OwnLibrary library) {
        return folders.stream()
                .filter(folder -> folder.startsWith("/"))
                .flatMap(folder -> library.names().stream().map(name -> PosixPath.join(folder, PosixPath.name(name))))
                .filter(path -> sysroot.file(path).isPresent())
                .toList();
    }
}
