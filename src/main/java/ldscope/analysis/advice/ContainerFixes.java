package ldscope.analysis.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.TooNew;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.container.Container;
import ldscope.source.container.HostLibraries;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Proposes other ways to start a container. They are tried like any fix, so a guess that does not work is never shown. */
final class ContainerFixes {
    private final Facts facts;
    private final Sysroot root;
    private final Container container;
    private final ContainerOptions words;
    private final BindFixes binds;

    ContainerFixes(Facts facts, ContainerOptions words) {
        this.facts = facts;
        this.root = facts.sysroot();
        this.container = words.container();
        this.words = words;
        this.binds = new BindFixes(facts, words);
    }

    /** For a finding, and those of its files that are the host's. */
    List<Fix> of(Finding finding, List<RootFile> bound) {
        List<Mount> mounts = bound.stream()
                .flatMap(file -> root.mountOf(file.path()).stream())
                .distinct()
                .toList();
        if (lacksDriver(finding)) {
            return List.of(driver());
        } else if (finding.cause() == Cause.WRONG_LAUNCHER) {
            return launcher(finding, mounts);
        }
        List<Fix> fixes = new ArrayList<>();
        finding.edges().stream()
                .filter(edge -> edge.answer() == Edge.Answer.NOT_FOUND && finding.cause() != Cause.BOUND_TOO_NEW)
                .findFirst()
                .ifPresent(edge -> fixes.addAll(binds.adding(edge.example().request())));
        mounts.stream()
                .filter(mount -> mount.reason() == Mount.Reason.BIND)
                .limit(2)
                .forEach(mount -> binds.narrowing(mount).ifPresent(fixes::add));
        if (bound.stream()
                .anyMatch(file -> isInHome(file)
                        && root.mountOf(file.path())
                                .filter(mount -> mount.reason() == Mount.Reason.AUTOMATIC)
                                .isPresent())) {
            fixes.add(words.fix("Keep your home folder out", Harm.UNDO, Unbind.HOME));
        }
        if (container.kind() == Container.Kind.APPTAINER
                && facts.conditions().env().keySet().stream()
                        .anyMatch(name -> isPassed(name) && !name.matches("USER|LOADEDMODULES"))) {
            Fix clean = words.fix("Keep the host's variables out", Harm.UNDO, new CleanEnv());
            boolean hasRanks = facts.programs().stream()
                    .anyMatch(program -> program.launch()
                            .filter(launch -> launch.role().equals("launcher"))
                            .isPresent());
            fixes.add(
                    hasRanks
                            ? clean.costing("That also drops the variables by which ranks find their launcher.")
                                    .ranked(Harm.REBUILD)
                            : clean);
        }
        if (finding.cause() == Cause.BOUND_TOO_NEW) {
            imageFirst(bound).ifPresent(fixes::add);
            mounts.stream()
                    .map(Mount::reason)
                    .filter(Mount.Reason::isGpu)
                    .findFirst()
                    .flatMap(this::leavingOut)
                    .ifPresent(fixes::add);
            fixes.add(Fix.advice("Build the image on a release as recent as the host's"));
        }
        return fixes;
    }

    private boolean isInHome(RootFile file) {
        return root.folder(facts.conditions().variable("HOME"))
                .filter(home -> !home.path().equals("/") && PosixPath.isWithin(file.path(), home.path()))
                .isPresent();
    }

    boolean isPassed(String variable) {
        return container.passes(variable, facts.conditions().variable(variable));
    }

    boolean hasDriver() {
        return root.mounts().stream()
                .anyMatch(mount -> mount.reason().isGpu() && isOfDriver(PosixPath.name(mount.target())));
    }

    private boolean isOfDriver(String name) {
        return facts.knowledge().isGpuDriver(name)
                && facts.knowledge()
                        .gpu(name)
                        .filter(gpu -> gpu.kernelModules().contains("nvidia"))
                        .isPresent();
    }

    /** Whether what is not found is of NVIDIA's driver, which no image holds. */
    boolean lacksDriver(Finding finding) {
        return !hasDriver()
                && finding.edges().stream()
                        .anyMatch(edge -> edge.answer() == Edge.Answer.NOT_FOUND && isOfDriver(edge.name()));
    }

    private Fix driver() {
        if (container.has(Gpu.Vendor.NV)) {
            return Fix.advice(
                            "Run it on a node with a GPU. To check that from here, name a snapshot of one with --host")
                    .ranked(Harm.PACKAGE);
        }
        Fix nv = words.fix("Bring the host's driver", Harm.PACKAGE, new Gpu(Gpu.Vendor.NV, true));
        boolean canBeTried = container
                .host()
                .filter(host -> HostLibraries.of(host.root()).containsKey(HostLibraries.DRIVER))
                .isPresent();
        String elsewhere =
                ", on a node with a GPU. To check that from here, give ldscope --nv and --host with a snapshot of the node";
        return canBeTried ? nv : Fix.advice(nv.text() + elsewhere).ranked(Harm.PACKAGE);
    }

    /** The finding's first file is the launcher. */
    private List<Fix> launcher(Finding finding, List<Mount> mounts) {
        List<Fix> fixes = new ArrayList<>();
        Optional<Mount> bound = mounts.stream().findFirst().filter(mount -> mount.reason() == Mount.Reason.BIND);
        String prefix = root.file(finding.files().get(0))
                .flatMap(Mount::hostPath)
                .map(Prefixes::of)
                .orElse(Prefixes.SYSTEM);
        Optional<Unbind> drop = bound.flatMap(binds::dropping);
        if (drop.isPresent() && !prefix.equals(Prefixes.SYSTEM)) {
            Bind instead = new Bind(prefix, drop.get().what());
            fixes.add(words.fix("Bind the launcher's own MPI instead", Harm.UNDO, drop.get(), instead));
        }
        String text = bound.isPresent()
                ? "Start it with the launcher of the MPI that is bound, from "
                        + bound.get().source()
                : "Use a launcher on the host that is of the image's MPI and release, or build the image with the host's MPI";
        fixes.add(Fix.advice(text));
        return fixes;
    }

    /** What Apptainer does by itself from 1.5, for an image that sets no library path. */
    private Optional<Fix> imageFirst(List<RootFile> bound) {
        String path = facts.conditions().variable(LoaderVariables.LIBRARY_PATH);
        return facts.graph().edges().stream()
                .flatMap(edge -> edge.example().request().provider().stream())
                .filter(object -> bound.contains(object.file()) && PosixPath.isWithin(object.path(), Container.LIBS))
                .flatMap(object -> BindFixes.hiddenBy(object).stream())
                .findFirst()
                .map(own -> ContainerOptions.variable(
                        LoaderVariables.LIBRARY_PATH, path + ":" + PosixPath.parent(own.path())))
                .map(set -> words.fix("Let the image's own libraries come before the host's", Harm.PACKAGE, set));
    }

    /** All that are too new, since they need each other. The driver itself cannot be done without. */
    private Optional<Fix> leavingOut(Mount.Reason reason) {
        List<LoadedObject> tooNew = facts.graph().edges().stream()
                .filter(edge -> TooNew.of(edge).isPresent())
                .map(edge -> edge.example().request().by())
                .filter(object -> root.mountOf(object.path())
                        .filter(mount -> mount.reason() == reason)
                        .isPresent())
                .toList();
        List<String> names = tooNew.stream()
                .map(object -> Soname.stem(object.path()) + ".so")
                .distinct()
                .sorted()
                .toList();
        if (container.kind() != Container.Kind.APPTAINER
                || names.isEmpty()
                || names.stream().anyMatch(this::isOfDriver)) {
            return Optional.empty();
        }
        Gpu gpu = new Gpu(Gpu.Vendor.valueOf(reason.name()), true);
        String command = "sudo sed -i "
                + names.stream()
                        .map(name -> "-e " + Quoting.quote("/^" + name.replaceAll("\\W", ".") + "/d"))
                        .collect(Collectors.joining(" "))
                + " " + Quoting.quote(container.listFor(gpu.vendor()));
        String text = "Leave " + Words.list(names) + " out of " + gpu.typed();
        List<Change> effect = names.stream()
                .<Change>map(name -> new Change.ToRuntime(new LeaveOut(name)))
                .toList();
        Fix fix = tooNew.stream().allMatch(binds::imageHas)
                ? Fix.of(text, new Change.Typed(command, effect)).ranked(Harm.SITE)
                : Fix.running(text + ", and have the image install its own", command, Harm.SITE);
        return Optional.of(fix.costing("That holds for every user of the host."));
    }
}
