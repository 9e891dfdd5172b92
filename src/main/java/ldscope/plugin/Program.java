package ldscope.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ldscope.Internal;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;
import ldscope.sysroot.RootFile;

/**
 * One process: a start, and the steps that follow it.
 *
 * @param named whether the user named it, as opposed to a scan meeting it
 * @param steps in the order in which they are taken
 * @param launch how it comes to start, unless it was simply named or met
 * @param id tells it from the other processes: the real path, with {@code #N} after it if its program starts several times
 */
public record Program(
        ProcessImage image,
        boolean named,
        @Internal List<Step> steps,
        List<Plugin> plugins,
        List<Loss> losses,
        @Internal Set<Unseen> unseen,
        @Internal Optional<Launch> launch,
        @Internal String id,
        @Internal Imports imports) {
    /**
     * A {@link Dlopen} that was taken. The load's first request has its opener and its name.
     *
     * @param plugin the plugin that it opens
     */
    @Internal
    public record Step(Dlopen.Cause cause, Load load, Optional<Plugin> plugin) {
        public Step(Dlopen.Cause cause, Load load) {
            this(cause, load, Optional.empty());
        }
    }

    @Internal
    public Program {}

    public Program(
            ProcessImage image,
            boolean named,
            List<Load> dlopens,
            List<Plugin> plugins,
            List<Load> inferred,
            List<Loss> losses) {
        this(
                image,
                named,
                new ArrayList<>(),
                plugins,
                losses,
                Set.of(),
                Optional.empty(),
                image.program().path(),
                Imports.empty());
        dlopens.forEach(load -> steps.add(new Step(Dlopen.Cause.NAMED, load)));
        plugins.forEach(plugin ->
                plugin.load().ifPresent(load -> steps.add(new Step(Dlopen.Cause.PLUGIN, load, Optional.of(plugin)))));
        inferred.forEach(load -> steps.add(new Step(Dlopen.Cause.INFERRED, load)));
    }

    /** The libraries that the user said it opens, or that a real run hangs on. */
    public List<Load> dlopens() {
        return loads(Dlopen.Cause.NAMED, Dlopen.Cause.MODULE, Dlopen.Cause.OBSERVED);
    }

    /** The libraries that its objects are known to open themselves, found or not. */
    public List<Load> inferred() {
        return loads(Dlopen.Cause.INFERRED);
    }

    private List<Load> loads(Dlopen.Cause... causes) {
        List<Load> loads = new ArrayList<>(0);
        for (Step step : steps) {
            if (Arrays.asList(causes).contains(step.cause())) {
                loads.add(step.load());
            }
        }
        return loads;
    }

    /** The real path of the program; or of the Python module that the process is there to import. */
    public String path() {
        return file().path();
    }

    @Internal
    public RootFile file() {
        return imports.subject().orElse(image.program().file());
    }

    /** As the process in which Python imports one module on its own. */
    @Internal
    public Program trying(RootFile module) {
        return new Program(image, named, steps, plugins, losses, unseen, launch, module.path(), imports.about(module));
    }

    /** A module that a scan met. There are hundreds, and a list of programs has room only for those that fail. */
    @Internal
    public boolean isScannedModule() {
        return !named && imports.subject().isPresent();
    }

    /** What a real run showed of it. */
    @Internal
    public Optional<Observation> observation() {
        return launch.flatMap(Launch::observation);
    }

    /** An id names one process; a real path names all of that program's. */
    @Internal
    public boolean answersTo(String idOrPath) {
        return id.equals(idOrPath) || path().equals(idOrPath);
    }

    /** Such as " (launcher)", to follow its name; empty if it has no role. */
    @Internal
    public String roleSuffix() {
        return launch.map(Launch::role)
                .filter(role -> !role.isEmpty())
                .map(role -> " (" + role + ")")
                .orElse("");
    }

    /** As the process of a launch, numbered from 1 among those of its program, or 0 if it is the only one. */
    @Internal
    public Program launchedBy(Launch start, int number) {
        return new Program(
                image,
                named,
                steps,
                plugins,
                losses,
                unseen,
                Optional.of(start),
                number == 0 ? path() : path() + "#" + number,
                imports);
    }

    /** A library that a scan met and nothing loads. Its host may supply what it lacks, so its faults count for less. */
    public boolean isStray() {
        return !named && !image.isExecutable();
    }

    /** Plugins do not count, nor do modules that their packages can do without: a host carries on. */
    public Status status() {
        return statusButForImports().worst(imports.status());
    }

    @Internal
    public Status statusButForImports() {
        return loads(Dlopen.Cause.NAMED, Dlopen.Cause.OBSERVED).stream()
                .map(Load::status)
                .reduce(image.startup().status(), Status::worst);
    }

    /** Start-up, then every later load that succeeds and stays. */
    public List<LoadedObject> objects() {
        return image.objects();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Program program && program.image == image;
    }

    @Override
    public int hashCode() {
        return image.hashCode();
    }

    @Override
    public String toString() {
        return path();
    }

    /** The language that it is the interpreter of. */
    @Internal
    public Optional<Language> language() {
        return Languages.runBy(image.program().file());
    }
}
