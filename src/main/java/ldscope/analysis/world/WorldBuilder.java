package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import ldscope.analysis.Scenario;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Change;
import ldscope.loader.Conditions;
import ldscope.loader.Patches;
import ldscope.modules.History;
import ldscope.modules.ModuleShell;
import ldscope.modules.Sites;
import ldscope.shell.Environment;
import ldscope.shell.Modules;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.source.container.Runtimes;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** Gathers a scenario's changes, in order, into a {@link World}. */
final class WorldBuilder {
    private final Source given;
    private final Source source;
    private final Scenario scenario;
    private final Map<String, String> runpaths = new HashMap<>();
    private final Map<String, String> rpaths = new HashMap<>();
    private final Map<String, Set<String>> dropped = new HashMap<>();
    private final Set<String> hidden = new HashSet<>();
    private final Map<String, String> links = new HashMap<>();
    private final List<String> linkedFirst = new ArrayList<>();
    private final Map<History, History> instead = new HashMap<>();
    private final Set<String> typed = new HashSet<>();
    private @Nullable List<String> cachedFirst;
    private Environment shell;

    WorldBuilder(Source given, Scenario scenario) {
        this.given = given;
        this.source = ContainerRoots.amended(given, scenario);
        this.scenario = scenario;
        Machine real = source.machine();
        Environment start = new Environment(source.sysroot(), real.cwd(), real.env());
        shell = scenario.cwd().map(start::in).orElse(start);
        typed.addAll(real.env().keySet());
    }

    void add(Change change) {
        if (change instanceof Change.SetVariable set) {
            shell = shell.with(set.name(), set.value());
            typed.add(set.name());
        } else if (change instanceof Change.Hide hide) {
            hidden.add(realPath(shell.absolute(hide.path())).orElse(hide.path()));
        } else if (change instanceof Change.RemovePackage removed) {
            hidden.addAll(removed.files());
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
        } else if (change instanceof Change.RunModules run) {
            runModules(new History(run.was()), new History(run.now()));
        } else if (change instanceof Change.Typed command) {
            command.effect().forEach(this::add);
        }
    }

    /** The shell itself runs them if it is at that point. Otherwise a script, or a served file, comes to it later. */
    private void runModules(History was, History now) {
        if (!was.equals(History.of(shell))) {
            instead.replaceAll((from, to) -> to.equals(was) ? now : to);
            instead.put(was, now);
            return;
        }
        Modules.Answer answer =
                new ModuleShell(Sites.require(source), Map.of(), scenario.has(Scenario.Extra.RUN_SETUP)).go(shell, now);
        if (answer instanceof Modules.Done done) {
            shell = done.after();
        } else {
            throw new Refusal(
                    answer instanceof Modules.Refused refused
                            ? "the module command fails: " + refused.why()
                            : ((Modules.Unanswered) answer).why());
        }
    }

    World world() {
        Sysroot sysroot = pretend(source.sysroot());
        Machine real = source.machine();
        Machine machine = real;
        if (scenario.withoutGpu()) {

            machine = new Machine(real.host(), real.env(), real.cwd(), real.cpu(), Optional.empty(), Set.of());
        }
        source.container().ifPresent(container -> shell = container.settled(shell, real));
        // A module may set a licence key, and the conditions are shown.
        Environment shown = shell.keeping(name -> typed.contains(name) || Variables.isRelevant(name));
        Patches patches = ContainerRoots.withCache(
                new Patches(runpaths, rpaths, dropped, Optional.ofNullable(cachedFirst), linkedFirst),
                source.container());
        return new World(
                given,
                sysroot,
                machine,
                new Conditions(
                        shown.variables(), shell.cwd(), real.cpu(), scenario.hwcaps(), scenario.platform(), patches),
                scenario,
                new Environment(sysroot, shell.cwd(), shell.variables(), shell.origins()),
                instead,
                Optional.empty(),
                new Runtimes(source, ContainerRoots.options(scenario.changes()), this::pretend));
    }

    private Sysroot pretend(Sysroot root) {
        Sysroot sysroot = hidden.isEmpty() ? root : root.hiding(hidden::contains);
        sysroot = links.isEmpty() ? sysroot : sysroot.redirecting(links);
        return scenario.withoutGpu() ? sysroot.hiding(gpuFiles()) : sysroot;
    }

    /** An examined install keeps the GPU libraries that it ships. A whole root has no outside, so it keeps none. */
    private Predicate<String> gpuFiles() {
        List<String> kept = source.paths().stream()
                .flatMap(path -> realPath(path).stream())
                .filter(path -> !path.equals("/"))
                .toList();
        Knowledge catalogue = scenario.knowledge();
        return path -> path.contains(".so")
                && catalogue.gpu(path).isPresent()
                && kept.stream().noneMatch(examined -> PosixPath.isWithin(path, examined));
    }

    private Optional<String> realPath(String path) {
        return source.sysroot()
                .file(path)
                .map(RootFile::path)
                .or(() -> source.sysroot().folder(path).map(Folder::path));
    }
}
