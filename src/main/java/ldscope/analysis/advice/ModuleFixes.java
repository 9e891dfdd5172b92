package ldscope.analysis.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Scenario;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.modules.History;
import ldscope.modules.LoadedModules;
import ldscope.modules.Modulefile;
import ldscope.modules.Site;
import ldscope.plugin.Program;
import ldscope.shell.Environment;
import ldscope.shell.Quoting;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** Words fixes as module commands, and as lines for a modulefile. One that the module tool refuses is not proposed. */
final class ModuleFixes {
    /** One shell in which a finding holds, and the program that is started there, unless that is what is missing. */
    record Scene(Environment environment, LoadedModules modules, Optional<Program> program) {
        /** The module that the program is of. */
        Optional<Modulefile> own() {
            return program.flatMap(started -> modules.ownerOf(started.path()));
        }
    }

    private final Site site;
    private final World world;
    private final List<Scene> shells;
    private final Map<List<Change>, Modulefile> loading = new HashMap<>();

    /** @param shells the one that the finding tells of first */
    ModuleFixes(Site site, World world, List<Scene> shells) {
        this.site = site;
        this.world = world;
        this.shells = shells;
    }

    List<Fix> reorder(Modulefile first, Modulefile then) {
        return commands(
                "Load " + then.name() + " after " + first.name(), modules -> modules.reordered(first, then), "");
    }

    List<Fix> unload(Modulefile module) {
        return shells.get(0).own().equals(Optional.of(module))
                ? List.of()
                : commands(
                        "Do without " + module.name(),
                        modules -> modules.history().then(List.of("unload", module.name())),
                        module.name());
    }

    List<Fix> swapBack(LoadedModules.Swap swap) {
        return commands(
                "Go back to " + swap.was(),
                modules -> modules.history().then(List.of("swap", swap.now().name(), swap.was())),
                "");
    }

    /** For the user, the load; and where the program is a module's own, the line that its modulefile lacks. */
    List<Fix> load(Modulefile module) {
        List<Fix> fixes = new ArrayList<>(commands("Load " + module.name(), modules -> modules.with(module), ""));
        boolean addsOnlyIt = shells.stream()
                .allMatch(shell -> shell.modules()
                        .with(module)
                        .equals(shell.modules().history().loading(List.of(module.name()))));
        if (!fixes.isEmpty() && addsOnlyIt) {
            fixes.addAll(edit(
                    "load " + module.name(),
                    own -> own.lineThatLoads(module.name()),
                    fixes.get(0).changes()));
        }
        fixes.forEach(fix -> loading.put(fix.changes(), module));
        return fixes;
    }

    Optional<Modulefile> loadedBy(Fix fix) {
        return Optional.ofNullable(loading.get(fix.changes()));
    }

    /** Of those that load a module, only the ones for the best: more would be versions of the same advice. */
    List<Fix> few(List<Fix> checked) {
        Optional<Modulefile> best =
                checked.stream().flatMap(fix -> loadedBy(fix).stream()).findFirst();
        List<Fix> kept = new ArrayList<>(checked);
        kept.removeIf(fix -> loadedBy(fix).isPresent() && !loadedBy(fix).equals(best));
        if (world.scenario().has(Scenario.Extra.OWN_MODULES)) {
            kept.sort(Comparator.comparing(fix -> fix.harm() != Harm.SITE));
        }
        return kept;
    }

    /** The library is in the program's own prefix, in a folder that its module leaves off the path. */
    List<Fix> ownFolder(String library) {
        Optional<String> folder = shells.get(0).own().stream()
                .flatMap(own -> own.prefixes().stream())
                .flatMap(prefix -> Stream.of(prefix + "/lib", prefix + "/lib64"))
                .filter(path ->
                        world.sysroot().file(PosixPath.join(path, library)).isPresent())
                .findFirst();
        if (folder.isEmpty() || shells.size() > 1) {
            return List.of();
        }
        String variable = LoaderVariables.LIBRARY_PATH;
        return edit(
                "name its own " + PosixPath.name(folder.get()) + " folder",
                own -> own.lineThatPrepends(variable, folder.get()),
                List.of(new Change.SetVariable(
                        variable,
                        world.shell().withFirst(variable, folder.get()).variable(variable))));
    }

    private List<Fix> edit(String purpose, Function<Modulefile, String> line, List<Change> effect) {
        List<Modulefile> owners = shells.stream()
                .flatMap(shell -> shell.own().stream())
                .filter(own -> !own.file().isEmpty())
                .toList();
        if (owners.size() < shells.size()) {
            return List.of();
        }
        String command = owners.stream()
                .map(own -> "printf '\\n%s\\n' " + Quoting.quote(line.apply(own)) + " >> " + Quoting.quote(own.file()))
                .distinct()
                .collect(Collectors.joining("\n"));
        String names = Words.list(owners, Modulefile::name);
        return List.of(Fix.of("As its administrator, have " + names + " " + purpose, new Change.Typed(command, effect))
                .ranked(Harm.SITE));
    }

    /** @param meantToGo a module whose going is no cost */
    private List<Fix> commands(String text, Function<LoadedModules, History> changed, String meantToGo) {
        LoadedModules first = shells.get(0).modules();
        Optional<Site.Loaded> after = site.loadedAfter(changed.apply(first));
        if (after.isEmpty() || changed.apply(first).equals(first.history())) {
            return List.of();
        }
        List<Change> each = shells.stream()
                .<Change>map(shell -> new Change.RunModules(
                        shell.modules().history().commands(),
                        changed.apply(shell.modules()).commands()))
                .toList();
        Fix fix = Fix.of(
                        text,
                        each.size() == 1
                                ? each.get(0)
                                : new Change.Typed(each.get(0).shell(), each))
                .ranked(Harm.UNDO);
        List<String> now = after.get().loaded();
        for (Modulefile module : first.all()) {
            boolean isGone = now.stream().map(Modulefile::stem).noneMatch(Modulefile.stem(module.name())::equals);
            if (isGone
                    && !first.askedFor(module).name().equals(meantToGo)
                    && first.askedFor(module).equals(module)) {
                fix = fix.costing("That also unloads " + module.name() + ".");
            }
            for (String needed : now.contains(module.name()) ? module.needs() : List.<String>of()) {
                if (first.all().stream().anyMatch(had -> had.name().equals(needed)) && !now.contains(needed)) {
                    fix = fix.costing(module.name() + " is then without the " + needed + " that it asks for.");
                }
            }
        }
        return List.of(fix);
    }
}
