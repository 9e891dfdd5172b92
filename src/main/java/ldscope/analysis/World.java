package ldscope.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Change;
import ldscope.loader.Conditions;
import ldscope.loader.Patches;
import ldscope.shell.Environment;
import ldscope.shell.Modules;
import ldscope.source.Source;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** A source as a scenario pretends it to be. */
record World(Source source, Sysroot sysroot, Machine machine, Conditions conditions, Knowledge catalogue) {
    static World of(Source source, Scenario scenario) {
        Machine real = source.machine();
        String cwd = scenario.cwd()
                .map(folder -> PosixPath.absolute(folder, real.cwd()))
                .orElse(real.cwd());
        Map<String, String> env = new TreeMap<>(real.env());
        Map<String, String> runpaths = new HashMap<>();
        Map<String, String> rpaths = new HashMap<>();
        Map<String, Set<String>> dropped = new HashMap<>();
        Set<String> hidden = new HashSet<>();
        Map<String, String> links = new HashMap<>();
        List<String> linkedFirst = new ArrayList<>();
        List<String> cachedFirst = null;
        for (Change change : scenario.changes()) {
            if (change instanceof Change.SetVariable set) {
                env.compute(set.name(), (name, old) -> set.value().isEmpty() ? null : set.value());
            } else if (change instanceof Change.Hide hide) {
                realPath(source.sysroot(), PosixPath.absolute(hide.path(), cwd)).ifPresent(hidden::add);
            } else if (change instanceof Change.SetSearchPath set) {
                (set.rpath() ? rpaths : runpaths).put(set.file(), set.list());
            } else if (change instanceof Change.RemoveNeeded remove) {
                dropped.computeIfAbsent(remove.file(), file -> new HashSet<>()).add(remove.name());
            } else if (change instanceof Change.Ldconfig ldconfig) {
                cachedFirst = cachedFirst == null ? new ArrayList<>() : cachedFirst;
                ldconfig.folder().ifPresent(cachedFirst::add);
            } else if (change instanceof Change.LinkFirst first) {
                linkedFirst.add(0, first.folder());
            } else if (change instanceof Change.LinkInterpreter link) {
                links.put(link.name(), link.loader());
            }
        }
        Sysroot sysroot = hidden.isEmpty() ? source.sysroot() : source.sysroot().hiding(hidden::contains);
        sysroot = links.isEmpty() ? sysroot : sysroot.redirecting(links);
        Machine machine = real;
        if (scenario.withoutGpu()) {
            sysroot = sysroot.hiding(gpuFiles(source, scenario.knowledge()));
            machine = new Machine(real.host(), real.env(), real.cwd(), real.cpu(), Optional.empty(), Set.of());
        }
        Patches patches = new Patches(runpaths, rpaths, dropped, Optional.ofNullable(cachedFirst), linkedFirst);
        return new World(
                source,
                sysroot,
                machine,
                new Conditions(
                        Collections.unmodifiableMap(env),
                        cwd,
                        real.cpu(),
                        scenario.hwcaps(),
                        scenario.platform(),
                        patches),
                scenario.knowledge());
    }

    /** An examined install keeps the GPU libraries that it ships. A whole root has no outside, so it keeps none. */
    private static Predicate<String> gpuFiles(Source source, Knowledge catalogue) {
        List<String> kept = source.paths().stream()
                .flatMap(path -> realPath(source.sysroot(), path).stream())
                .filter(path -> !path.equals("/"))
                .toList();
        return path -> path.contains(".so")
                && catalogue.gpu(path).isPresent()
                && kept.stream().noneMatch(examined -> PosixPath.isWithin(path, examined));
    }

    private static Optional<String> realPath(Sysroot sysroot, String path) {
        return sysroot.file(path)
                .map(RootFile::path)
                .or(() -> sysroot.folder(path).map(Folder::path));
    }

    /** That of the shell which the user starts things from. */
    Environment shell() {
        return new Environment(sysroot, conditions.cwd(), conditions.env());
    }

    Modules modules() {
        return Modules.NONE;
    }
}
