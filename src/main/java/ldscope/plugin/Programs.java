package ldscope.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.loader.Conditions;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;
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
            new Libfabric(),
            new Verbs(),
            new Nccl());

    private final Sysroot sysroot;
    private final Conditions conditions;
    private final Loader loader;
    private final Map<RootFile, Role> roles = new HashMap<>();
    private final Map<String, Discovery> discoveries = new HashMap<>();

    private record Role(String stem, List<PluginSystem> systems) {}

    public Programs(Sysroot sysroot, Conditions conditions, Loader loader) {
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.loader = loader;
    }

    /**
     * Goes on from start-up to all that the process opens later.
     *
     * @param dlopens opened first, in order, as a Python import opens an extension
     */
    public Program run(ProcessImage image, boolean named, List<String> dlopens) {
        Program program = new Program(
                image, named, new ArrayList<>(0), new ArrayList<>(0), new ArrayList<>(0), new ArrayList<>(0));
        if (image.isLinkTime()) {
            return program;
        }
        for (String name : program.isStray() ? List.<String>of() : dlopens) {
            // People name a file as they would to any command; only failing that is a bare name searched for.
            String inCwd = PosixPath.absolute(name, conditions.cwd());
            program.dlopens()
                    .add(image.dlopen(
                            image.program(), sysroot.file(inCwd).isPresent() ? inCwd : name, DlopenFlags.NOW_LOCAL));
        }
        Map<String, LoadedObject> byStem = new HashMap<>();
        List<LoadedObject> objects = image.objects();
        // The list grows as plugins open, and a plugin may bring another host.
        for (int next = 0, indexed = 0; next < objects.size(); next++) {
            for (; indexed < objects.size(); indexed++) {
                byStem.putIfAbsent(role(objects.get(indexed)).stem(), objects.get(indexed));
            }
            LoadedObject object = objects.get(next);
            for (PluginSystem system : role(object).systems()) {
                Discovery discovery = discover(system, new Host(object, byStem, sysroot, conditions, loader));
                program.losses().addAll(discovery.losses());
                for (Offer offer : discovery.offers()) {
                    open(image, object, offer, program.plugins());
                }
            }
            HiddenDependencies.open(object, sysroot, program.inferred());
        }
        return program;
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

    private Discovery discover(PluginSystem system, Host host) {
        StringBuilder key = new StringBuilder()
                .append(SYSTEMS.indexOf(system))
                .append(host.object().openedAs());
        for (String stem : system.companions()) {
            key.append('\0')
                    .append(host.loaded(stem).map(LoadedObject::openedAs).orElse(""));
        }
        return discoveries.computeIfAbsent(key.toString(), unused -> system.discover(host));
    }

    private static void open(ProcessImage image, LoadedObject host, Offer offer, List<Plugin> into) {
        if (offer.state() == Plugin.State.BUILT_IN) {
            into.add(new Plugin(offer, host, Optional.empty(), offer.state(), "", Optional.empty()));
            return;
        }
        Set<RootFile> tried = new HashSet<>();
        for (String name : offer.names()) {
            DlopenFlags flags = offer.manner().flags();
            Load load = offer.state().isTried() ? image.dlopen(host, name, flags) : image.probe(host, name, flags);
            Outcome outcome = load.requests().get(0).outcome();
            RootFile file = outcome instanceof Outcome.Provided provided
                    ? provided.object().file()
                    : outcome instanceof Outcome.Rejected rejected
                            ? rejected.step().file()
                            : null;
            if (file != null && tried.add(file)) {
                into.add(judge(offer, host, file, load));
            }
            if (file != null && load.status() != Status.FAILS) {
                return;
            }
        }
    }

    private static Plugin judge(Offer offer, LoadedObject host, RootFile file, Load load) {
        Plugin.State state =
                switch (load.status()) {
                    case OK -> Plugin.State.LOADABLE;
                    case UNKNOWN -> Plugin.State.UNKNOWN;
                    case FAILS_LATER -> Plugin.State.FAILS_LATER;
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
