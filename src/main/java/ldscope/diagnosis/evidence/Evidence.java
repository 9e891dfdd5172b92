package ldscope.diagnosis.evidence;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Implementations;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.fixes.PackageFixes;
import ldscope.diagnosis.fixes.SearchFixes;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.LinkGraph;
import ldscope.graph.Node;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.Owners;
import ldscope.packages.Place;
import ldscope.packages.Project;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Imports;
import ldscope.plugin.Languages;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** The facts, and what the rules derive from them in common. */
public final class Evidence {
    public final Facts facts;
    public final Sysroot sysroot;
    public final Owners owners;
    public final LinkGraph graph;
    public final Knowledge catalogue;
    public final Copies copies;
    public final Gpus gpus;
    public final Implementations implementations;
    public final SearchFixes fixes;
    public final PackageFixes packages;
    public final PackageDamage damage;
    public final SymbolUse symbols = new SymbolUse();

    private final Map<Load, Boolean> wantingLost = new HashMap<>();
    private final Set<String> pluginFolders = new HashSet<>();
    private @Nullable List<Breakage> breakages;
    private @Nullable List<FamilyMix> mixes;
    private @Nullable List<OwnLoads> ownLoads;

    /** False while a fix is tried, when only the findings' headlines and programs are read. */
    public final boolean inFull;

    public Evidence(Facts facts, boolean inFull) {
        this.inFull = inFull;
        this.facts = facts;
        this.sysroot = facts.sysroot();
        this.owners = facts.owners();
        this.graph = facts.graph();
        this.catalogue = facts.knowledge();
        this.gpus = new Gpus(facts);
        this.implementations = new Implementations(catalogue);
        this.copies = new Copies(facts, gpus);
        this.fixes = new SearchFixes(facts);
        this.packages = new PackageFixes(facts);
        this.damage = new PackageDamage(facts);
        for (Node node : graph.nodes()) {
            // A plugin found by the ordinary search lies among ordinary libraries.
            if (node.component().isPresent()
                    && !PosixPath.name(PosixPath.parent(node.id())).matches("lib(32|64)?|.*-linux-.*")) {
                pluginFolders.add(PosixPath.parent(node.id()));
            }
        }
    }

    public List<Edge> edges(Predicate<Edge> test) {
        return graph.edges().stream().filter(test).toList();
    }

    /** Of the edges that pass a test. */
    public List<Use> uses(Predicate<Edge> test) {
        return Edge.usesOf(edges(test));
    }

    public List<OwnLoads> ownLoads() {
        if (ownLoads == null) {
            ownLoads = OwnLoads.all(this);
        }
        return ownLoads;
    }

    /** Without those of {@link #ownLoads}: each part was tried alone, and another may supply what it lacks. */
    public List<Breakage> breakages() {
        if (breakages == null) {
            breakages = Breakage.in(
                    this,
                    graph.openings().stream()
                            .filter(opening -> !OwnLoads.opensPart(this, opening))
                            .toList());
        }
        return breakages;
    }

    public List<FamilyMix> mixes() {
        if (mixes == null) {
            mixes = FamilyMix.all(this);
        }
        return mixes;
    }

    /** Whether a process was recorded in a run that ended badly. */
    public static boolean isOfFailedRun(Program program) {
        return program.observation().filter(seen -> seen.recording().failed()).isPresent();
    }

    public Project projectOf(RootFile file) {
        return owners.of(file).project();
    }

    /** The processes of a job or a run, in the order of their start. */
    public List<Program> launched() {
        return facts.programs().stream()
                .filter(program -> program.launch().isPresent())
                .toList();
    }

    /** With two in the process, the first gets the calls. */
    public Optional<LoadedObject> mpiIn(Program program) {
        return program.objects().stream()
                .filter(object -> mpiOf(object).isPresent())
                .findFirst();
    }

    /** The name of the MPI that a library is the main one of. */
    public Optional<String> mpiOf(LoadedObject library) {
        return implementations
                .of(library.file())
                .filter(kind -> kind.of().equals("MPI"))
                .map(Known.Implementation::name);
    }

    public Impact impact(Opening opening) {
        if (opening.reach() == Use.Reach.INFERRED || !opening.happens()) {
            return Impact.NOTHING;
        } else if (!opening.program().isStray()) {
            Optional<Imports.Opened> module = opening.load().status() == Status.FAILS
                    ? opening.program().imports().of(opening.load())
                    : Optional.empty();
            if (module.isPresent() && module.get().need() != Imports.Need.REQUIRED && !wantsLostFile(opening.load())) {
                return Impact.of(module.get().need());
            }
            return opening.isEssential() ? Impact.PROGRAM : Impact.PLUGIN;
        }
        // Nothing is lost with a plugin whose host is not examined, or with a part of a package that no import needs.
        boolean idle = pluginFolders.contains(PosixPath.parent(opening.program().path()))
                || Languages.isPackagePart(opening.program().path());
        return idle ? Impact.NOTHING : opening.isEssential() ? Impact.STRAY : Impact.PLUGIN;
    }

    /** An environment is broken, and not just incomplete, if an installed package lists what is not found. */
    private boolean wantsLostFile(Load load) {
        return wantingLost.computeIfAbsent(
                load,
                failed -> failed.requests().stream()
                        .anyMatch(request -> request.status() == Status.FAILS
                                && damage.lost(request).isPresent()));
    }

    /** That of its opening, but a library that a module lacked all along does not become graver because something else broke. */
    public Impact impact(Use use) {
        Impact whole = impact(use.opening());
        if (!(use.request().outcome() instanceof Outcome.NotFound)) {
            return whole;
        } else if (use.program().isStray()
                && !use.program().named()
                && catalogue.gpu(use.request().name()).isPresent()
                && catalogue.lists(use.program().file().name(), Known.Plugins.class)) {
            // A GPU plugin is still optional when a fault keeps its host from opening it.
            return Impact.NOTHING;
        }
        Impact alone = use.program()
                .imports()
                .of(use.load())
                .map(module -> Impact.of(module.ifWanting()))
                .orElse(whole);
        boolean isOldWant = alone.compareTo(whole) > 0
                && !showsDamage(use.request())
                && (!use.load().missingVersions().isEmpty()
                        || use.load().requests().stream().anyMatch(this::showsDamage));
        return isOldWant ? alone : whole;
    }

    /** Whether a request fails although its library was installed. */
    private boolean showsDamage(Request request) {
        return request.status() == Status.FAILS
                && (request.outcome() instanceof Outcome.Rejected
                        || damage.lost(request).isPresent()
                        || Absence.copies(this, request).stream()
                                .anyMatch(copy -> owners.isSameInstall(
                                        copy.file().path(), request.by().path())));
    }

    /** The same, by the name asked for. */
    public Map<String, List<Use>> usesByName(Predicate<Edge> test) {
        return Groups.by(uses(test), use -> use.request().name());
    }

    /** Each request is a case, and the finding is {@linkplain #blame blamed} on those that are left. */
    public Claim claim(Cause cause, List<Use> uses, Function<List<Use>, Finding.Builder> wording) {
        return Claim.of(
                cause,
                uses,
                Symptoms::of,
                left -> blame(wording.apply(left), left).build());
    }

    /** The one to tell the story with: most at stake, then best known. */
    public Use example(List<Use> uses) {
        return Collections.min(
                uses,
                Comparator.comparing((Use use) -> impact(use))
                        .thenComparing(use -> use.request().isOptional())
                        .thenComparing(use -> use.plugin()
                                .filter(plugin -> plugin.offer().requested())
                                .isEmpty())
                        .thenComparing(Use::opening, bestKnown()));
    }

    /** A launcher, then a program that was installed on request and fails, then any program. Reading an owner is slow, so it comes last. */
    public Comparator<Opening> bestKnown() {
        return Comparator.comparing((Opening opening) ->
                        !catalogue.isLauncher(opening.program().path()))
                .thenComparing(opening -> !opening.program().image().isExecutable())
                .thenComparing(opening -> !(opening.isEssential()
                        && opening.load().status() != Status.OK
                        && projectOf(opening.program().file()).requested()));
    }

    /** Adds the edges and programs of these uses, and the chain of the example one. */
    public Finding.Builder blame(Finding.Builder finding, List<Use> uses) {
        Use example = example(uses);
        Impact most = impact(example);
        for (Use use : uses) {
            addEdge(finding, use.request());
            if (impact(use) == most) {
                affects(finding, use.program(), example.program());
            }
        }
        return finding.chain(chain(example.request()));
    }

    public void addEdge(Finding.Builder finding, Request request) {
        graph.edgeOf(request).ifPresent(finding::edge);
    }

    /** Libraries that nothing loads are not counted beside real programs. */
    public static void affects(Finding.Builder finding, Program program, Program example) {
        if (example.isStray() || !program.isStray()) {
            finding.program(program.path());
        }
    }

    public List<Edge> chain(Request request) {
        return request.chain().stream()
                .flatMap(link -> graph.edgeOf(link).stream())
                .toList();
    }

    /** Such as "/opt/lib/libmpi.so.12 comes by app → libhdf5.so.310." */
    public String whoBrings(LoadedObject object) {
        String way = object.firstRequest().map(this::chain).orElse(List.of()).stream()
                .map(edge -> edge.from().label())
                .collect(Collectors.joining(" → "));
        return object.path() + (way.isEmpty() ? " is examined itself." : " comes by " + way + ".");
    }

    /** The labels of the plugins, and of the modules that a run did without, that these openings are for. */
    public static List<String> pluginsOf(Stream<Opening> openings) {
        return openings.filter(opening -> opening.plugin().isPresent() || opening.is(Dlopen.Cause.SURVIVED))
                .map(opening -> Soname.stem(opening.plugin()
                        .flatMap(Plugin::file)
                        .map(RootFile::name)
                        .orElseGet(() -> opening.first().request().name())))
                .distinct()
                .toList();
    }

    /** What the user would have seen: the host's complaint for a plugin, else the loader's own words. */
    public static void quote(Finding.Builder finding, Opening opening, String loaderMessage) {
        Optional<Plugin> plugin = opening.plugin();
        finding.quote(plugin.flatMap(Plugin::complaint).orElse(loaderMessage));
        if (plugin.isPresent()
                && plugin.get().offer().manner().silent()
                && opening.load().status() == Status.FAILS) {
            finding.detail(
                    plugin.get().component().system() + " carries on without it, and says nothing unless asked.");
        }
    }

    /** What the opener's strings say of the name that this {@code dlopen} asks for. */
    public OwnLibrary.Bond bondOf(Request request) {
        return OwnLibrary.bondOf(request, catalogue);
    }

    /** Whether a file is of a stack that was built for this machine, to be served by modules. conda's builds are for no machine. */
    public boolean isOfModule(RootFile file, Program program) {
        Manager manager = owners.of(file).manager();
        return manager == Manager.EASYBUILD
                || manager == Manager.SPACK
                || (!owners.isInConda(file)
                        && (Place.liesIn(file.path(), Place.Installer.SHARED)
                                || !program.image()
                                        .conditions()
                                        .variable("LOADEDMODULES")
                                        .isEmpty()));
    }

    /** Such as "/usr/lib/libz.so.1.2.13 (zlib1g 1.2.13)". */
    public String withOwner(RootFile file) {
        InstalledPackage owner = owners.of(file);
        return owner.version().isEmpty() ? file.path() : file.path() + " (" + owner.label() + ")";
    }

    public String installOf(RootFile file) {
        return owners.installOf(file.path());
    }

    /** For a request that gets a file. */
    public Contest contest(Use use) {
        return new Contest(this, use, use.provider());
    }
}
