package ldscope.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.loader.Conditions;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.mca.Mpirun;
import ldscope.plugin.mca.OpenMpi;
import ldscope.plugin.mca.Pmix;
import ldscope.plugin.mca.Prrte;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Opens each host's plugins inside that host's process. */
public final class Programs {
    private static final List<PluginSystem> SYSTEMS = List.of(
            new OpenMpi(),
            new Mpirun(),
            new Pmix(),
            new Prrte(),
            new Ucx(),
            new Ucc(),
            new Hwloc(),
            new Graphviz(),
            new Libfabric(),
            new Verbs(),
            new Nccl(),
            new Slurm());

    private final Sysroot sysroot;
    private final Conditions conditions;
    private final Loader loader;
    final Knowledge catalogue;
    private final HiddenDependencies hidden;
    private final Map<String, Optional<Language.Importer>> importers = new HashMap<>();
    private final Map<RootFile, Role> roles = new HashMap<>();
    private final Map<Search, Found> discoveries = new HashMap<>();

    private record Role(String stem, List<PluginSystem> systems) {}

    /** @param libraries the host and then its companions, as they were opened */
    private record Search(PluginSystem system, List<String> libraries) {}

    private record Found(Discovery discovery, List<Unseen> unseen) {}

    /** With the built-in catalogue alone. */
    public Programs(Sysroot sysroot, Conditions conditions, Loader loader) {
        this(sysroot, conditions, loader, Knowledge.BUILT_IN);
    }

    @Internal
    public Programs(Sysroot sysroot, Conditions conditions, Loader loader, Knowledge catalogue) {
        this.catalogue = catalogue;
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.loader = loader;
        this.hidden = new HiddenDependencies(sysroot, catalogue);
    }

    /**
     * Goes on from start-up to all that the process opens later.
     *
     * @param dlopens opened first, in order, as a Python import opens an extension
     */
    public Program run(ProcessImage image, boolean named, List<String> dlopens) {
        return follow(
                image,
                named,
                dlopens.stream().map(name -> Dlopen.named(name, false)).toList());
    }

    /** Takes these steps in order, and then those that the libraries in the process take themselves. */
    @Internal
    public Program follow(ProcessImage image, boolean named, List<Dlopen> steps) {
        return follow(image, named, steps, 0);
    }

    /** A host opens one plugin, and none of its others. */
    @Internal
    public Program opening(ProcessImage host, RootFile plugin) {
        return follow(
                        host,
                        true,
                        List.of(Dlopen.named(plugin.path(), true)),
                        host.objects().size())
                .trying(plugin);
    }

    /** Whether a library of this name opens plugins, or supplies their symbols. */
    @Internal
    public static boolean hosts(String name) {
        String stem = Soname.stem(name);
        return SYSTEMS.stream()
                .anyMatch(system -> system.isHost(stem) || system.companions().contains(stem));
    }

    /** @param idle how many of the first objects open nothing themselves */
    private Program follow(ProcessImage image, boolean named, List<Dlopen> steps, int idle) {
        Program program = begin(image, named);
        if (image.isLinkTime()) {
            return program;
        }
        for (Dlopen step : program.isStray() ? List.<Dlopen>of() : steps) {
            take(step, program);
        }
        Map<String, LoadedObject> byStem = new HashMap<>();
        List<LoadedObject> objects = image.objects();
        // The list grows as plugins open, and a plugin may bring another host.
        for (int next = idle, indexed = 0; next < objects.size(); next++) {
            for (; indexed < objects.size(); indexed++) {
                byStem.putIfAbsent(role(objects.get(indexed)).stem(), objects.get(indexed));
            }
            LoadedObject object = objects.get(next);
            if (!role(object).systems().isEmpty() && !isForOthers(object, program)) {
                discoveries(program, object, byStem).forEach(discovery -> openAll(program, object, discovery));
            }
            hidden.open(object, program);
        }
        return program;
    }

    /** Several of Slurm's programs open one plugin, and each runs only its own part of it. So a host that comes with such a
     * plugin may never open its own plugins in this process. */
    private static boolean isForOthers(LoadedObject host, Program program) {
        return program.plugins().stream()
                .anyMatch(plugin -> plugin.offer().isShared() && plugin.load().orElse(null) == host.load());
    }

    /** Takes the steps that a real run took, and then the launch's own. */
    @Internal
    public Program replay(Launch launch, RootFile file, Observation observation) {
        Program program = new Replay(this, loader, sysroot, launch.path(), file, observation).run();
        launch.steps().forEach(step -> take(step, program));
        return program;
    }

    Program begin(ProcessImage image, boolean named) {
        Program program = new Program(
                image,
                named,
                new ArrayList<>(0),
                new ArrayList<>(0),
                new ArrayList<Loss>(0),
                new LinkedHashSet<>(),
                Optional.empty(),
                image.program().path(),
                Imports.empty());
        image.unseen().forEach(place -> program.unseen().add(new Unseen(place, "the loader", Unseen.Content.SETTINGS)));
        return program;
    }

    private void take(Dlopen step, Program program) {
        boolean taken = importer(program.image())
                .map(importer -> importer.take(step, program))
                .orElse(false);
        if (!taken && step.namesLibrary()) {
            program.steps().add(new Program.Step(step.cause(), take(step, program.image())));
        }
    }

    /** The plugins that this object would open. What it would miss is noted in the program. */
    List<Discovery> discoveries(Program program, LoadedObject object, Map<String, LoadedObject> byStem) {
        List<Discovery> all = new ArrayList<>(0);
        for (PluginSystem system : role(object).systems()) {
            Found found = discover(system, object, byStem);
            program.losses().addAll(found.discovery().losses());
            program.unseen().addAll(found.unseen());
            all.add(found.discovery());
        }
        return all;
    }

    private Load take(Dlopen step, ProcessImage image) {
        LoadedObject opener = image.objects().stream()
                .filter(object -> object.path().equals(step.opener()))
                .findFirst()
                .orElse(image.program());
        // People name a file as they would to any command; only failing that is a bare name searched for.
        String inCwd = PosixPath.absolute(step.name(), conditions.cwd());
        boolean isFile =
                step.cause() == Dlopen.Cause.NAMED && sysroot.file(inCwd).isPresent();
        return image.dlopen(opener, isFile ? inCwd : step.name(), step.flags());
    }

    /** An interpreter that does not start imports nothing. */
    private Optional<Language.Importer> importer(ProcessImage image) {
        return image.startup().status() == Status.FAILS
                ? Optional.empty()
                : importers.computeIfAbsent(
                        image.startedAs(),
                        path -> Languages.first(language -> language.importer(path, sysroot, conditions, catalogue)));
    }

    private Role role(LoadedObject object) {
        Role role = roles.get(object.file());
        if (role == null) {
            String stem = Soname.stem(object.name());
            List<PluginSystem> systems = new ArrayList<>(0);
            for (PluginSystem system : SYSTEMS) {
                if (system.isHost(stem)) {
                    systems.add(system);
                }
            }
            role = new Role(stem, systems);
            roles.put(object.file(), role);
        }
        return role;
    }

    private Found discover(PluginSystem system, LoadedObject object, Map<String, LoadedObject> byStem) {
        Host host = new Host(object, byStem, sysroot, conditions, loader, new LinkedHashSet<>());
        List<String> libraries = new ArrayList<>(List.of(object.openedAs()));
        for (String stem : system.companions()) {
            libraries.add(host.loaded(stem).map(LoadedObject::openedAs).orElse(""));
        }
        return discoveries.computeIfAbsent(new Search(system, libraries), unused -> {
            Discovery discovery = system.discover(host);
            boolean noFile =
                    discovery.offers().stream().allMatch(offer -> offer.names().isEmpty());
            return new Found(
                    discovery,
                    host.unseen().stream()
                            .map(unseen -> noFile && unseen.content() == Unseen.Content.MORE_PLUGINS
                                    ? new Unseen(unseen.place(), unseen.reader(), Unseen.Content.ALL_PLUGINS)
                                    : unseen)
                            .toList());
        });
    }

    private static void openAll(Program program, LoadedObject host, Discovery discovery) {
        List<Offer> absent = new ArrayList<>(0);
        for (Offer offer : discovery.offers()) {
            if (!open(program, host, offer)) {
                absent.add(offer);
            }
        }
        program.losses().addAll(discovery.ifAbsent().apply(absent));
    }

    /** Returns false if none of its names leads to anything. */
    static boolean open(Program program, LoadedObject host, Offer offer) {
        ProcessImage image = program.image();
        if (offer.state() == Plugin.State.BUILT_IN) {
            program.plugins().add(new Plugin(offer, host, Optional.empty(), offer.state(), "", Optional.empty()));
            return true;
        }
        Set<RootFile> tried = new HashSet<>();
        boolean met = false;
        for (String name : offer.names()) {
            DlopenFlags flags = offer.manner().flags();
            Load load = offer.state().isTried() ? image.dlopen(host, name, flags) : image.probe(host, name, flags);
            Outcome outcome = load.requests().get(0).outcome();
            met |= !(outcome instanceof Outcome.NotFound);
            RootFile file = fileOf(load).orElse(null);
            if (file != null && tried.add(file)) {
                Plugin plugin = judge(offer, host, file, load);
                program.plugins().add(plugin);
                program.steps().add(new Program.Step(Dlopen.Cause.PLUGIN, load, Optional.of(plugin)));
            } else if (outcome instanceof Outcome.Unknown && name.contains("/")) {
                program.unseen()
                        .add(new Unseen(
                                new Lookup.Unknown(name, "it cannot be read"),
                                host.name(),
                                Unseen.Content.MORE_PLUGINS));
            }
            if (file != null && load.status() != Status.FAILS) {
                return true;
            }
        }
        return met;
    }

    /** The file that a {@code dlopen} led to, whether the loader took it or not. */
    static Optional<RootFile> fileOf(Load load) {
        Request root = load.requests().get(0);
        return root.outcome() instanceof Outcome.Rejected rejected
                ? Optional.ofNullable(rejected.step().file())
                : root.provider().map(LoadedObject::file);
    }

    static Plugin judge(Offer offer, LoadedObject host, RootFile file, Load load) {
        Plugin.State state =
                switch (load.status()) {
                    case OK -> Plugin.State.LOADABLE;
                    case UNKNOWN -> Plugin.State.UNKNOWN;
                    case FAILS_LATER -> offer.isShared() ? Plugin.State.LOADABLE : Plugin.State.FAILS_LATER;
                    case FAILS -> Plugin.State.FAILS;
                };
        String reason = state == Plugin.State.LOADABLE ? "" : load.error().orElse("not every file could be read");
        if (!offer.state().isTried() || (offer.state() == Plugin.State.REJECTED && state != Plugin.State.FAILS)) {
            state = offer.state();
            reason = offer.reason();
        } else if (state != Plugin.State.FAILS
                && !offer.entry().isEmpty()
                && !file.elf().orElseThrow().symbols().exports(Reference.to(offer.entry()))) {
            state = Plugin.State.REJECTED;
            reason = "it does not export " + offer.entry();
        }
        return new Plugin(offer, host, Optional.of(file), state, reason, Optional.of(load));
    }
}
