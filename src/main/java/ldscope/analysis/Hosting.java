package ldscope.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Imports;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.shell.Environment;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;

/** Gives the modules of a survey the interpreters that import them. */
final class Hosting {
    private final Survey survey;
    private final World world;
    private final Map<Map<String, String>, List<Language.Interpreters>> byVariables = new HashMap<>();

    Hosting(Survey survey, World world) {
        this.survey = survey;
        this.world = world;
    }

    private List<Language.Interpreters> languages(Environment shell) {
        return byVariables.computeIfAbsent(
                shell.variables(),
                variables -> Languages.ALL.stream()
                        .map(language -> language.interpreters(
                                world.sysroot(), world.conditions().with(variables, shell.cwd()), survey.paths()))
                        .toList());
    }

    /** For an import, each examined environment's own interpreter, which a scan knows only by its real path. */
    List<Launch> launches(List<Dlopen> steps) {
        List<Launch> launches = new ArrayList<>();
        for (String path : survey.paths()) {
            if (new Workload(steps).importsByName()
                    || steps.stream()
                            .anyMatch(step ->
                                    step.name().matches("(.*/)?\\w+\\.so") || Languages.isModuleByName(step.name()))) {
                for (Language.Interpreters interpreters : languages(world.shell())) {
                    interpreters
                            .in(path)
                            .or(() -> path.matches(".*/bin/?") ? interpreters.in(path + "/..") : Optional.empty())
                            .ifPresent(own -> launches.add(new Launch(
                                    own.path(), "", own.language().startOf(own.path(), world.shell()), steps)));
                }
            }
        }
        return launches;
    }

    /** A process of its own, in which its interpreter imports it. A scan's modules get none if that interpreter does not start. */
    Optional<Program> importing(RootFile module, boolean named, Function<Environment, Processes.Shared> loaders) {
        Environment shell = world.shellOf(module);
        return languages(shell).stream()
                .flatMap(interpreters -> interpreters.of(module, named).stream())
                .findFirst()
                .flatMap(host -> {
                    Processes.Shared under = loaders.apply(host.language().startOf(host.path(), shell));
                    ProcessImage image = under.loader()
                            .start(host.path(), host.file(), host.file().elf().orElseThrow());
                    return named || image.startup().status() != Status.FAILS
                            ? Optional.of(under.programs()
                                    .follow(image, named, List.of(Dlopen.module(module.path())))
                                    .trying(module))
                            : Optional.empty();
                });
    }

    /** For an interpreter, with what its front end sets. */
    static Environment startOf(RootFile file, World world) {
        Environment shell = world.shellOf(file);
        return Languages.runBy(file)
                .map(language -> language.startOf(file.path(), shell))
                .orElse(shell);
    }

    /** Refuses an import that no examined Python could take. */
    static void requireImports(Workload workload, List<Program> programs) {
        List<Program> pythons = programs.stream()
                .filter(program -> program.imports().subject().isEmpty()
                        && program.language().isPresent())
                .toList();
        for (String name : imports(workload.steps())) {
            if (pythons.isEmpty()
                    && programs.stream().allMatch(program -> program.launch().isEmpty())) {
                throw new Refusal("--import " + name
                        + ": no Python or R is examined. Name an interpreter, its environment or a script");
            }
            List<Imports.Absent> absent = pythons.stream()
                    .flatMap(python -> python.imports().absent().stream()
                            .filter(missed ->
                                    missed.name().equals(name) && missed.reason() == Imports.Reason.NOT_INSTALLED)
                            .limit(1))
                    .toList();
            if (!absent.isEmpty() && absent.size() == pythons.size()) {
                throw new Refusal("--import " + name + ": "
                        + absent.get(0).interpreter().path() + " has no such package or module");
            }
        }
    }

    private static List<String> imports(List<Dlopen> steps) {
        return steps.stream()
                .filter(step -> step.cause() == Dlopen.Cause.IMPORT)
                .map(Dlopen::name)
                .toList();
    }
}
