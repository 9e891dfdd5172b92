package ldscope.analysis;

import static ldscope.sysroot.LoaderVariables.LIBRARY_PATH;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.TooNew;
import ldscope.elf.Soname;
import ldscope.elf.Tokens;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.container.Container;
import ldscope.source.container.HostLibraries;
import ldscope.sysroot.Folder;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Proposes other ways to start a container. They are tried like any fix, so a guess that does not work is never shown. */
final class RuntimeFixes {
    /** More files than this are no narrower than their folder, to someone who must type them. */
    private static final int MOST_FILES = 12;

    private final Facts facts;
    private final Sysroot root;
    private final Container container;
    private final boolean apptainer;

    RuntimeFixes(Facts facts, Container container) {
        this.facts = facts;
        this.root = facts.sysroot();
        this.container = container;
        this.apptainer = container.kind() == Container.Kind.APPTAINER;
    }

    List<Fix> of(Finding finding) {
        List<Fix> fixes = new ArrayList<>();
        List<RootFile> bound = boundFilesOf(finding);
        if (lacksDriver(finding)) {
            return driver();
        } else if (finding.cause() == Cause.WRONG_LAUNCHER) {
            return launcher(finding, bound);
        }
        finding.edges().stream()
                .filter(edge ->
                        edge.answer() == Edge.Answer.NOT_FOUND && !edge.name().startsWith("$"))
                .findFirst()
                .ifPresent(edge -> fixes.addAll(binding(edge.example().request())));
        for (Mount mount : bound.stream()
                .flatMap(file -> root.mountOf(file.path()).stream())
                .distinct()
                .limit(3)
                .toList()) {
            if (mount.reason().isGpu()) {
                leavingOut(mount)
                        .filter(fix -> finding.cause() == Cause.BOUND_TOO_NEW)
                        .ifPresent(fixes::add);
            } else if (mount.reason() == Mount.Reason.BIND) {
                narrowing(mount).ifPresent(fixes::add);
            } else if (mount.source()
                    .equals(mount.from()
                            .folder(facts.conditions().variable("HOME"))
                            .map(Folder::path)
                            .orElse(""))) {
                fixes.add(fix("Keep your home folder out", Harm.UNDO, List.of(Unbind.HOME)));
            }
        }
        if (apptainer
                && finding.severity() != Severity.NOTE
                && facts.conditions().env().keySet().stream()
                        .anyMatch(name -> isPassed(name) && !name.matches("USER|LOADEDMODULES"))) {
            Fix clean = fix("Keep the host's variables out", Harm.UNDO, List.of(new CleanEnv()));
            fixes.add(
                    facts.programs().stream()
                                    .anyMatch(program -> program.roleSuffix().contains("launcher"))
                            ? clean.costing("That also drops the variables by which ranks find their launcher.")
                                    .ranked(Harm.REBUILD)
                            : clean);
        }
        if (finding.cause() == Cause.BOUND_TOO_NEW) {
            fixes.add(Fix.advice("Build the image on a release as recent as the host's"));
        }
        return fixes.stream().distinct().toList();
    }

    boolean isPassed(String variable) {
        return container.passes(variable, facts.conditions().variable(variable));
    }

    /** Those that it names, and then those on its way, last first. */
    List<RootFile> boundFilesOf(Finding finding) {
        List<String> way = new ArrayList<>(
                finding.chain().stream().map(edge -> edge.to().id()).toList());
        Collections.reverse(way);
        return Stream.concat(finding.files().stream(), way.stream())
                .distinct()
                .filter(path -> path.startsWith("/")
                        && root.mountOf(path)
                                .filter(mount -> !mount.reason().isRoot())
                                .isPresent())
                .flatMap(path -> root.file(path).stream())
                .toList();
    }

    /** Such as " by --nv". */
    String how(RootFile bound) {
        Mount.Reason reason = root.mountOf(bound.path()).map(Mount::reason).orElse(Mount.Reason.BIND);
        return reason.isGpu()
                ? " by " + new Gpu(Gpu.Vendor.valueOf(reason.name()), true).typed()
                : reason == Mount.Reason.AUTOMATIC ? " unasked" : "";
    }

    boolean hasGpuLibraries() {
        return root.mounts().stream()
                .anyMatch(mount ->
                        mount.reason().isGpu() && facts.knowledge().isGpuDriver(PosixPath.name(mount.target())));
    }

    /** Whether what is not found is of NVIDIA's driver, which no image holds. */
    boolean lacksDriver(Finding finding) {
        return !hasGpuLibraries()
                && finding.edges().stream()
                        .anyMatch(edge -> edge.answer() == Edge.Answer.NOT_FOUND
                                && facts.knowledge()
                                        .gpu(edge.name())
                                        .filter(gpu -> gpu.kernelModules().contains("nvidia"))
                                        .isPresent()
                                && facts.knowledge().isGpuDriver(edge.name()));
    }

    private List<Fix> driver() {
        if (container.has(Gpu.Vendor.NV)) {
            return List.of(Fix.advice(
                            "Run it on a node with a GPU; to check that from here, name a snapshot of one with --host")
                    .ranked(Harm.PACKAGE));
        }
        Fix nv = fix("Bring the host's driver", Harm.PACKAGE, List.of(new Gpu(Gpu.Vendor.NV, true)));
        boolean canBeTried = container
                .host()
                .filter(host -> HostLibraries.of(host.root()).containsKey("libcuda.so.1"))
                .isPresent();
        return List.of(
                canBeTried
                        ? nv
                        : Fix.advice(
                                        nv.text()
                                                + ", on a node with a GPU. To check that, give ldscope --nv, and with --host a snapshot of the node")
                                .ranked(Harm.PACKAGE));
    }

    private List<Fix> launcher(Finding finding, List<RootFile> bound) {
        List<Fix> fixes = new ArrayList<>();
        Optional<String> launchers = root.file(finding.files().get(0))
                .flatMap(Mount::hostPath)
                .map(Prefixes::of)
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM));
        for (Mount mount : bound.stream()
                .limit(1)
                .flatMap(file -> root.mountOf(file.path()).stream())
                .filter(mount -> mount.reason() == Mount.Reason.BIND)
                .toList()) {
            launchers.ifPresent(prefix -> fixes.add(fix(
                    "Bind the launcher's own MPI instead",
                    Harm.UNDO,
                    List.of(new Unbind(mount.target()), new Bind(prefix, mount.target())))));
        }
        fixes.add(
                Fix.advice(
                        "On the host, use the launcher of the MPI that the program uses; or build the image with the host's MPI"));
        return fixes;
    }

    /** For a name that the image lacks and the host may have. */
    private List<Fix> binding(Request request) {
        List<String> awaited = LoaderVariables.folders(facts.conditions().variable(LIBRARY_PATH)).stream()
                .filter(folder -> folder.matches("/.+/lib(64)?/?")
                        && !Prefixes.of(folder + "/file").equals(Prefixes.SYSTEM)
                        && root.names(PosixPath.parent(PosixPath.normalize(folder)), Sysroot.PASSING_OVER)
                                .isEmpty()
                        && root.folder(PosixPath.parent(PosixPath.normalize(folder)))
                                .isPresent())
                .map(folder -> PosixPath.parent(PosixPath.normalize(folder)))
                .toList();
        Optional<Host> host = container.host();
        Optional<String> there = host.flatMap(known -> onHost(known, request));
        if (there.isEmpty()) {
            return awaited.stream()
                    .limit(1)
                    .map(folder -> Fix.advice("The image searches " + folder + ", which is empty. If the host's "
                                    + request.name() + " is meant, bind its install there: "
                                    + spelled(List.of(new Bind("PREFIX", folder))))
                            .ranked(Harm.PACKAGE))
                    .toList();
        }
        String path = there.get();
        String prefix = Prefixes.of(path);
        List<Fix> fixes = new ArrayList<>();
        if (prefix.equals(Prefixes.SYSTEM)) {
            if (apptainer) {
                fixes.add(fix(
                        "Bind the host's " + PosixPath.name(path),
                        Harm.PACKAGE,
                        List.of(new Bind(
                                path,
                                request.name().contains("/")
                                        ? request.name()
                                        : PosixPath.join(Container.LIBS, request.name())))));
            }
            return fixes;
        }
        String text = "Bind the host's install of " + PosixPath.name(path);
        boolean isSought = request.name().equals(path)
                || request.trace().stream()
                        .anyMatch(step -> step.path().startsWith("/")
                                && PosixPath.normalize(step.path()).equals(path));
        if (isSought) {
            fixes.add(fix(text, Harm.PACKAGE, List.of(new Bind(prefix, prefix))));
        } else {
            awaited.stream()
                    .limit(1)
                    .forEach(folder -> fixes.add(
                            fix(text + " where the image searches", Harm.PACKAGE, List.of(new Bind(prefix, folder)))));
            fixes.add(fix(
                    text + ", and search it",
                    Harm.VARIABLE,
                    List.of(
                            new Bind(prefix, prefix),
                            variable(
                                    LIBRARY_PATH,
                                    facts.conditions().variable(LIBRARY_PATH) + ":" + PosixPath.parent(path)))));
        }
        return fixes;
    }

    /** Where the loader looked for it inside, then on the host's own paths, and then in its cache. */
    private static Optional<String> onHost(Host host, Request request) {
        Map<String, String> env = host.machine().env();
        Stream<String> folders = Stream.concat(
                LoaderVariables.folders(env.getOrDefault(LIBRARY_PATH, "")).stream(),
                Tokens.words(env.getOrDefault("PATH", ""), ":").stream().map(bin -> bin + "/../lib"));
        return Stream.of(
                        Stream.of(request.name()),
                        request.trace().stream().map(Step::path),
                        folders.map(folder -> PosixPath.join(folder, request.name())),
                        Stream.ofNullable(HostLibraries.of(host.root()).get(request.name())))
                .flatMap(paths -> paths)
                .filter(path -> path.startsWith("/")
                        && host.root().file(path).flatMap(RootFile::elf).isPresent())
                .map(PosixPath::normalize)
                .findFirst();
    }

    /** All that are too new and that the image has itself, since they need each other. */
    private Optional<Fix> leavingOut(Mount mount) {
        List<String> names = facts.graph().edges().stream()
                .flatMap(edge -> TooNew.of(edge).stream())
                .map(TooNew::library)
                .filter(file -> root.mountOf(file.path())
                        .filter(other -> other.reason() == mount.reason())
                        .isPresent())
                .map(file -> Soname.stem(file.name()) + ".so")
                .distinct()
                .sorted()
                .toList();
        Gpu gpu = new Gpu(Gpu.Vendor.valueOf(mount.reason().name()), true);
        List<String> left = names.isEmpty() ? List.of(Soname.stem(mount.target()) + ".so") : names;
        String list = container.listFor(gpu.vendor());
        String command = "sudo sed -i "
                + left.stream()
                        .map(name -> "-e " + Quoting.quote("/^" + name.replaceAll("\\W", ".") + "/d"))
                        .collect(Collectors.joining(" "))
                + " " + Quoting.quote(list);
        String text = "Leave " + Words.list(left) + " out of " + gpu.typed();
        boolean hasOwn = facts.graph().edges().stream()
                .filter(edge -> edge.to().id().equals(mount.target()))
                .allMatch(this::imageHas);
        Fix fix = names.isEmpty() || !hasOwn
                ? Fix.running(text + ", and have the image install its own", command, Harm.SITE)
                : Fix.of(
                                text + ", so that the image's own is loaded",
                                new Change.Typed(
                                        command,
                                        left.stream()
                                                .<Change>map(name -> new Change.ToRuntime(new LeaveOut(name)))
                                                .toList()))
                        .ranked(Harm.SITE);
        return apptainer ? Optional.of(fix.costing("That holds for every user of the host.")) : Optional.empty();
    }

    /** To the files that are loaded from it and that the image lacks. */
    private Optional<Fix> narrowing(Mount mount) {
        List<RuntimeOption> options = new ArrayList<>();
        container.binds().stream()
                .filter(bind -> root.lookup(bind.target()) == root.lookup(mount.target()))
                .limit(1)
                .forEach(bind -> options.add(new Unbind(bind.target())));
        Set<Bind> kept = new LinkedHashSet<>();
        for (Edge edge : facts.graph().edges()) {
            Optional<LoadedObject> loaded = edge.example()
                    .request()
                    .provider()
                    .filter(object -> PosixPath.isWithin(object.path(), mount.target())
                            && object.firstRequest().isPresent());
            if (loaded.isPresent() && !imageHas(edge)) {
                kept.add(new Bind(
                        mount.sourceOf(loaded.get().path()),
                        PosixPath.normalize(loaded.get().openedAs())));
            }
        }
        boolean holdsProgram = facts.programs().stream()
                .anyMatch(program -> !program.isStray() && PosixPath.isWithin(program.path(), mount.target()));
        if (options.isEmpty() || kept.size() > MOST_FILES || holdsProgram) {
            return Optional.empty();
        }
        options.addAll(kept);
        String wide = new Bind(mount.source(), mount.target()).typed();
        return Optional.of(fix(
                kept.isEmpty()
                        ? "Drop " + wide + ": the image has all that is loaded from there"
                        : "In place of " + wide + ", bind only what the image lacks",
                Harm.UNDO,
                options));
    }

    /** Whether the name would be found with nothing bound. */
    private boolean imageHas(Edge edge) {
        Sysroot image = container.image().sysroot();
        Request first = edge.example()
                .request()
                .provider()
                .flatMap(LoadedObject::firstRequest)
                .orElse(edge.example().request());
        return first.losers().stream()
                        .anyMatch(step -> step.file() != null
                                && Mount.hostPath(step.file()).isEmpty())
                || first.provider()
                        .filter(object -> image.file(object.openedAs()).isPresent())
                        .isPresent();
    }

    /** Apptainer adds its own folder to a library path. */
    Env variable(String name, String value) {
        return new Env(
                name,
                name.equals(LIBRARY_PATH)
                        ? LoaderVariables.folders(value).stream()
                                .filter(folder -> !folder.isEmpty() && !folder.equals(Container.LIBS))
                                .distinct()
                                .collect(Collectors.joining(":"))
                        : value,
                false);
    }

    private Fix fix(String text, Harm harm, List<? extends RuntimeOption> options) {
        String spelled = spelled(options);
        return Fix.of(spelled.isEmpty() ? text : text + ": " + spelled, change(options))
                .ranked(harm);
    }

    /** As the runtime's own command takes them. */
    String spelled(List<? extends RuntimeOption> options) {
        return options.stream()
                .filter(option -> !(option instanceof Unbind) || option.equals(Unbind.HOME))
                .map(option -> switch (container.kind()) {
                    case DOCKER ->
                        option instanceof Bind bind
                                ? "-v " + Quoting.quote(bind.source() + ":" + bind.target())
                                : option instanceof Gpu ? "--gpus all" : option.typed();
                    case ENROOT ->
                        option instanceof Bind bind
                                ? "--container-mounts=" + Quoting.quote(bind.source() + ":" + bind.target())
                                : option instanceof Gpu
                                        ? "NVIDIA_VISIBLE_DEVICES=all"
                                        : option instanceof Env env
                                                ? Quoting.quote(env.name() + "=" + env.value())
                                                        + " and --container-env=" + Quoting.quote(env.name())
                                                : "--no-container-mount-home";
                    default -> option.typed();
                })
                .collect(Collectors.joining(" "));
    }

    /** Apptainer also takes options from variables, which can be pasted into a shell. Those cannot undo what its line says. */
    Change change(List<? extends RuntimeOption> options) {
        List<String> lines = options.stream().map(this::exported).toList();
        return new Change.Typed(
                apptainer && !lines.contains("") ? String.join("\n", lines) : "",
                options.stream().<Change>map(Change.ToRuntime::new).toList());
    }

    private String exported(RuntimeOption option) {
        if (option instanceof Bind bind) {
            return "export APPTAINER_BIND=" + Quoting.quote(bind.spec()) + "${APPTAINER_BIND:+,$APPTAINER_BIND}";
        } else if (option instanceof Env env) {
            boolean isOnLine = container.options().stream()
                    .anyMatch(
                            other -> other instanceof Env given && given.name().equals(env.name()));
            return isOnLine
                    ? ""
                    : "export " + Quoting.quote("APPTAINERENV_" + env.name()) + "=" + Quoting.quote(env.value());
        }
        return option instanceof Unbind && !option.equals(Unbind.HOME)
                ? ""
                : "export APPTAINER_"
                        + option.typed().substring(2).replace('-', '_').toUpperCase(Locale.ROOT) + "=1";
    }
}
