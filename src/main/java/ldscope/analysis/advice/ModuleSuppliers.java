package ldscope.analysis.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.modules.LoadedModules;
import ldscope.modules.ModuleFolders;
import ldscope.modules.Modulefile;
import ldscope.modules.Site;
import ldscope.plugin.Program;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** The modules that are not loaded, and have what a finding is about. */
record ModuleSuppliers(Site site, Sysroot root, LoadedModules loaded) {
    /** Each costs a call of the module tool, and an analysis. */
    private static final int MOST = 4;

    /** Where another copy of a library may cure it. */
    private static final Set<Kind> OF_A_COPY =
            Set.of(Kind.NOT_FOUND, Kind.MISSING_VERSION, Kind.UNDEFINED_SYMBOL, Kind.PLUGIN_UNLOADABLE, Kind.BAD_FILE);

    /** The program's own module first; then those that need least else, that are named after what is sought, and that are newest. */
    List<Modulefile> of(Finding finding, Optional<Program> program) {
        if (!OF_A_COPY.contains(finding.kind())) {
            return List.of();
        }
        List<String> names = finding.edges().isEmpty()
                ? List.of(finding.subject())
                : finding.edges().stream().map(Edge::name).distinct().toList();
        List<Modulefile> own = program.filter(
                        started -> loaded.ownerOf(started.path()).isEmpty())
                .map(started -> ModuleFolders.of(site, root).serving(started.path()))
                .orElse(List.of());
        Stream<Modulefile> others = site.all(Progress.NONE).stream()
                .filter(module -> !loaded.has(module) && names.stream().anyMatch(name -> has(module, name)))
                .sorted(Comparator.comparing((Modulefile module) -> !isNamedAfter(module, names.get(0)))
                        .thenComparingLong(this::missingParents)
                        .thenComparing(
                                module -> PosixPath.name(module.name()),
                                (one, other) -> Soname.compareVersions(other, one)));
        return Stream.concat(own.stream(), others).distinct().limit(MOST).toList();
    }

    private boolean has(Modulefile module, String name) {
        return !name.contains("/")
                && module.folders().stream().anyMatch(folder -> {
                    Lookup found = root.lookup(PosixPath.join(folder, name));
                    return found instanceof RootFile
                            || (found instanceof Folder
                                    && module.folders("PYTHONPATH").contains(folder));
                });
    }

    /** As {@code openmpi} is after {@code libmpi.so.40} and {@code mpirun}, and an application that bundles them is not. */
    private static boolean isNamedAfter(Modulefile module, String sought) {
        String stem = Modulefile.stem(module.name()).toLowerCase(Locale.ROOT);
        String word = sought.toLowerCase(Locale.ROOT).replaceFirst("^lib", "");
        return stem.contains(word.substring(0, Math.min(3, word.length())));
    }

    private long missingParents(Modulefile module) {
        return module.parents().stream()
                .filter(parent ->
                        loaded.all().stream().noneMatch(known -> known.name().equals(parent)))
                .count();
    }
}
