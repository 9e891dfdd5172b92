package ldscope.source.container;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.shell.Environment;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.shell.Unknown;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.Variables;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Prose;
import ldscope.sysroot.Sysroot;

/**
 * A root as a runtime starts it. Without a {@link Host} among the options it is the image alone, and nothing of this machine enters.
 *
 * @param image with nothing mounted
 */
public record Container(Kind kind, Source image, List<RuntimeOption> options) {
    /** Where Apptainer puts the host's GPU libraries. It is last on every {@code LD_LIBRARY_PATH}. */
    public static final String LIBS = "/.singularity.d/libs";

    public static final String NO_DRIVER =
            "An image holds no GPU driver: the container runtime adds the host's when it starts. To see it with one, add --nv.";

    /** The name of that host. */
    public static final String THIS_MACHINE = "this machine";

    private static final Map<Sysroot, Host> HERE = Collections.synchronizedMap(new WeakHashMap<>());

    public enum Kind {
        APPTAINER,
        ENROOT,
        DOCKER,
        /** A machine's root, into which things are only pretended to be bound. */
        PLAIN
    }

    /** The one that a source is already, or else the source with no options. */
    public static Container of(Source source) {
        return source.container().orElseGet(() -> new Container(kindOf(source), source, List.of()));
    }

    private static Kind kindOf(Source source) {
        Sysroot root = source.sysroot();
        if (root.folder(ImageVariables.SCRIPTS).isPresent()) {
            return Kind.APPTAINER;
        } else if (source.kind() != Source.Kind.IMAGE) {
            return Kind.PLAIN;
        }
        return root.file("/etc/rc").isPresent()
                        && root.file(ImageVariables.ENROOT).isPresent()
                ? Kind.ENROOT
                : Kind.DOCKER;
    }

    /** A root, a snapshot, or with "/" this machine. */
    public static Host host(String name, Progress progress) {
        Source host = Sources.open(Optional.of(name), List.of(), progress);
        return new Host(host.kind() == Source.Kind.THIS_MACHINE ? THIS_MACHINE : name, host.sysroot(), host.machine());
    }

    /** If these need a host and there is none yet, it is this machine. */
    public Container with(List<? extends RuntimeOption> more) {
        Container amended = new Container(
                kind,
                image,
                Stream.<RuntimeOption>concat(options.stream(), more.stream()).toList());
        boolean lacksHost = amended.host().isEmpty()
                && more.stream().anyMatch(option -> option instanceof Bind || option instanceof Gpu);
        return lacksHost ? amended.with(List.of(here(image))) : amended;
    }

    /** This machine, read once for each source, so that what-ifs share its files and a reload does not. */
    static Host here(Source source) {
        return HERE.computeIfAbsent(source.sysroot(), root -> host("/", Progress.NONE));
    }

    public Optional<Host> host() {
        return all(Host.class).reduce((earlier, later) -> later);
    }

    public String hostName() {
        return host().map(Host::name).orElse(THIS_MACHINE);
    }

    public boolean has(Gpu.Vendor vendor) {
        return all(Gpu.class)
                .filter(gpu -> gpu.vendor() == vendor)
                .map(Gpu::on)
                .reduce(false, (earlier, later) -> later);
    }

    /** Those that were asked for and not taken back, with absolute paths. */
    public List<Bind> binds() {
        return allBinds().stream().filter(bind -> bind.automatic().isEmpty()).toList();
    }

    /** Of two with one target the first holds, but an automatic one gives way. */
    List<Bind> allBinds() {
        String cwd = host().map(host -> host.machine().cwd()).orElse("/");
        Map<String, Bind> byTarget = new LinkedHashMap<>();
        for (RuntimeOption option : options) {
            if (option instanceof Bind bind) {
                String target = PosixPath.normalize(PosixPath.absolute(bind.target(), cwd));
                String source = bind.source().equals(bind.target()) ? target : PosixPath.absolute(bind.source(), cwd);
                byTarget.merge(
                        target,
                        new Bind(source, target, bind.automatic()),
                        (first, next) -> first.automatic().isEmpty() ? first : next);
            } else if (option instanceof Unbind unbind) {
                byTarget.values()
                        .removeIf(bind -> bind.target().equals(unbind.what())
                                || bind.automatic().equals(unbind.what()));
            }
        }
        return List.copyOf(byTarget.values());
    }

    <T extends RuntimeOption> Stream<T> all(Class<T> type) {
        return options.stream().filter(type::isInstance).map(type::cast);
    }

    /** The folders that the runtime has {@code ldconfig} put first; none if it leaves the cache alone. */
    public List<String> cachedFirst() {
        return kind == Kind.APPTAINER || !has(Gpu.Vendor.NV) ? List.of() : new GpuLibraries(this).cachedFirst();
    }

    /** A library path that is set from outside ends in the host's libraries, as one given to Apptainer's {@code --env} does. */
    public Environment settled(Environment inside, Machine started) {
        String path = inside.variable(LoaderVariables.LIBRARY_PATH);
        if (kind != Kind.APPTAINER
                || path.equals(started.env().getOrDefault(LoaderVariables.LIBRARY_PATH, ""))
                || LoaderVariables.folders(path).contains(LIBS)) {
            return inside;
        }
        return inside.with(LoaderVariables.LIBRARY_PATH, path.isEmpty() ? LIBS : path + ":" + LIBS);
    }

    /** The file in which the host lists what this option binds. */
    public String listFor(Gpu.Vendor vendor) {
        return new InstalledRuntime(host().orElseThrow()).listFor(vendor);
    }

    /** Whether a variable has this value inside because the host's is passed. */
    public boolean passes(String name, String value) {
        return kind != Kind.DOCKER
                && !name.matches("HOME|PATH")
                && host().filter(host -> value.equals(host.machine().env().get(name)))
                        .isPresent();
    }

    /**
     * What a process starts with.
     *
     * @param caveats a sentence for each thing that the runtime was asked for in vain
     * @param unfollowed a clause for each part of the image's set-up that could not be followed
     */
    public record Started(Environment environment, List<String> caveats, List<String> unfollowed) {}

    public Started start() {
        List<String> caveats = new ArrayList<>();
        Sysroot root = image.sysroot();
        if (host().isPresent()) {
            root = Binds.mount(allBinds(), host().get(), root).mounting(new GpuLibraries(this).mounts(caveats));
        }
        List<String> unfollowed = new ArrayList<>();
        Environment inside = new ImageVariables(this, unfollowed).in(root);
        return new Started(
                all(Cwd.class)
                        .map(cwd -> inside.in(cwd.folder()))
                        .filter(there -> !there.root().lacks(there.cwd()))
                        .reduce(inside, (earlier, later) -> later),
                caveats,
                unfollowed);
    }

    /** To be examined as it will run. A root that knows no processor of its own runs on the host's. */
    public Source source() {
        Started started = start();
        Machine own = image.machine();
        Machine hardware = host().map(Host::machine)
                .filter(host -> has(Gpu.Vendor.NV)
                        || has(Gpu.Vendor.ROCM)
                        || (kind != Kind.PLAIN && !own.cpu().isKnown()))
                .orElse(own);
        List<String> caveats = new ArrayList<>(image.caveats());
        caveats.removeIf(caveat -> caveat.equals(NO_DRIVER) && has(Gpu.Vendor.NV));
        caveats.addAll(started.caveats());
        started.unfollowed()
                .forEach(clause -> caveats.add("Variables may be missing: " + clause + ". Give them with --env."));
        Machine machine = new Machine(
                own.host(),
                known(started.environment(), caveats),
                own.cwd(),
                hardware.cpu(),
                hardware.gpuDriver(),
                hardware.kernelModules());

        return new Source(
                image.name(),
                image.kind(),
                started.environment().root(),
                machine,
                image.paths(),
                caveats,
                image.run(),
                image.remote(),
                Optional.of(this));
    }

    /** Those that bear on loading, without the entries that only running a script would give. */
    private static Map<String, String> known(Environment environment, List<String> caveats) {
        Map<String, String> all = new HashMap<>(Variables.relevant(environment.variables()));
        all.replaceAll((name, value) -> {
            Unknown.in(value)
                    .ifPresent(unknown -> caveats.add("The image's " + name + " depends on " + unknown.source()
                            + ", which is not known. Give it with --env."));
            return Stream.of(value.split(":", -1))
                    .filter(entry -> !Unknown.isIn(entry))
                    .collect(Collectors.joining(":"));
        });
        return Variables.relevant(all);
    }

    /** What the answer takes for granted, such as ", with --nv and /opt/mpi from node7.ldsnap". Empty for the image alone. */
    public String reading() {
        List<String> brought = Stream.concat(
                        Stream.of(Gpu.Vendor.values()).filter(this::has).map(vendor -> "--" + vendor.id()),
                        binds().stream().map(Bind::target))
                .toList();
        return brought.isEmpty() ? "" : ", with " + Prose.list(brought) + " from " + hostName();
    }
}
