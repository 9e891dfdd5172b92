package ldscope.analysis.world;

import java.util.Map;
import java.util.Optional;
import ldscope.analysis.Scenario;
import ldscope.catalogue.Knowledge;
import ldscope.loader.Conditions;
import ldscope.modules.History;
import ldscope.modules.ModuleShell;
import ldscope.modules.ServedShells;
import ldscope.modules.Sites;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.shell.Environment;
import ldscope.shell.Modules;
import ldscope.source.Source;
import ldscope.source.container.Runtimes;
import ldscope.sysroot.Machine;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * A source as a scenario pretends it to be.
 *
 * @param shell the one that the user starts things from, with all that its modules set
 * @param instead the module commands that are pretended to have run in place of others
 * @param served if each file is to be started with its own module
 */
public record World(
        Source source,
        Sysroot sysroot,
        Machine machine,
        Conditions conditions,
        Scenario scenario,
        Environment shell,
        Map<History, History> instead,
        Optional<ServedShells> served,
        Runtimes containers) {
    public static World of(Source source, Scenario scenario) {
        WorldBuilder pretended = new WorldBuilder(source, scenario);
        scenario.changes().forEach(pretended::add);
        World world = pretended.world();
        return scenario.has(Scenario.Extra.OWN_MODULES) ? world.withOwnModules() : world;
    }

    Knowledge catalogue() {
        return scenario.knowledge();
    }

    /** No tool is looked for until a command is run. */
    Modules modules() {
        return (arguments, before) -> moduleShell()
                .map(modules -> modules.run(arguments, before))
                .orElseGet(() -> new Modules.Unanswered(Sites.whyNone(source)));
    }

    private Optional<ModuleShell> moduleShell() {
        return Sites.of(source).map(site -> new ModuleShell(site, instead, scenario.has(Scenario.Extra.RUN_SETUP)));
    }

    /** With each file started under the module that serves it. */
    public World withOwnModules() {
        return new World(
                source,
                sysroot,
                machine,
                conditions,
                scenario.but().with(Scenario.Extra.OWN_MODULES, true).build(),
                shell,
                instead,
                moduleShell().map(modules -> new ServedShells(modules, shell)),
                containers);
    }

    /** With a container as its root. The shell stays the host's. */
    World in(Sysroot root, Conditions inside) {
        return new World(source, root, machine, inside, scenario, shell, instead, served, containers);
    }

    /** Where a file that was named or met is started from. */
    Environment shellOf(RootFile file) {
        return served.isEmpty() ? shell : served.get().of(file.path());
    }

    /** That in which a process starts. */
    public Environment environmentOf(Program program) {
        return program.launch().map(Launch::environment).orElseGet(() -> shellOf(program.file()));
    }
}
