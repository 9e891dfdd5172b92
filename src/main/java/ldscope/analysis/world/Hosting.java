package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.plugin.Programs;
import ldscope.shell.Environment;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Gives the modules and plugins of a survey the hosts that open them. */
public final class Hosting {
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
        if (steps.stream().noneMatch(Hosting::mayOpenModule)) {
            return launches;
        }
        for (String path : survey.paths()) {
            for (Language.Interpreters interpreters : languages(world.shell())) {
                interpreters
                        .in(path)
                        .or(() -> path.matches(".*/bin/?") ? interpreters.in(path + "/..") : Optional.empty())
                        .ifPresent(own -> launches.add(
                                new Launch(own.path(), "", own.language().startOf(own.path(), world.shell()), steps)));
            }
        }
        return launches;
    }

    private static boolean mayOpenModule(Dlopen step) {
        return step.cause() == Dlopen.Cause.IMPORT
                || step.name().matches("(.*/)?\\w+\\.so")
                || Languages.isModuleByName(step.name());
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
                    List<Dlopen> steps = new ArrayList<>(List.of(Dlopen.module(module.path())));
                    if (named) {
                        steps.addAll(world.scenario().workload().steps());
                    }
                    return named || image.startup().status() != Status.FAILS
                            ? Optional.of(
                                    under.programs().follow(image, named, steps).trying(module))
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

    /** A library that is named and does not load alone, in the host that lies in a folder above it. Of several, the smallest in which it loads, or else the largest. */
    Optional<Program> opening(RootFile plugin, Processes.Shared under) {
        Function<RootFile, ProcessImage> start =
                host -> under.loader().start(host.path(), host, host.elf().orElseThrow());
        List<String> above = Stream.iterate(
                        PosixPath.parent(plugin.path()), folder -> !folder.equals("/"), PosixPath::parent)
                .toList();
        Stream<RootFile> libraries = files(above.stream()
                        .flatMap(folder -> world.sysroot().names(folder, Sysroot.PASSING_OVER).stream()
                                .filter(name -> name.contains(".so") && Programs.hosts(name))
                                .map(name -> folder + "/" + name)))
                .filter(host -> under.programs().follow(start.apply(host), false, List.of()).plugins().stream()
                        .anyMatch(known -> known.file().equals(Optional.of(plugin))));
        Stream<RootFile> programs = files(world.catalogue().all(Known.ModuleHost.class).stream()
                        .filter(host -> plugin.elf().orElseThrow().symbols().imports().stream()
                                .anyMatch(symbol -> host.supplies(symbol.name())))
                        .flatMap(host -> host.programs().stream())
                        .flatMap(name -> above.stream().map(folder -> folder + "/bin/" + name)))
                .limit(1);
        return Stream.concat(libraries, programs)
                .map(start)
                .filter(host -> host.startup().status() != Status.FAILS)
                .map(host -> under.programs().opening(host, plugin))
                .min(Comparator.comparing(Program::status)
                        .thenComparing(program -> program.objects().size() * (program.status() == Status.OK ? 1 : -1)));
    }

    private Stream<RootFile> files(Stream<String> paths) {
        return paths.flatMap(path -> world.sysroot().file(path).stream())
                .filter(file -> file.elf().isPresent())
                .distinct();
    }
}
