package ldscope.analysis.advice;

import static ldscope.sysroot.LoaderVariables.LIBRARY_PATH;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.elf.Tokens;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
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

/** Proposes a bind to add, or one to narrow. */
final class BindFixes {
    /** More files than this are no narrower than their folder, to someone who must type them. */
    private static final int MOST_FILES = 12;

    private final Facts facts;
    private final Sysroot root;
    private final Container container;
    private final ContainerOptions words;

    BindFixes(Facts facts, ContainerOptions words) {
        this.facts = facts;
        this.root = facts.sysroot();
        this.container = words.container();
        this.words = words;
    }

    /** For a name that the image lacks and the host may have. */
    List<Fix> adding(Request request) {
        Optional<String> awaited = awaited();
        String path = container.host().flatMap(host -> onHost(host, request)).orElse("");
        if (path.isEmpty()) {
            return awaited
                    .map(folder -> Fix.advice("The image searches " + folder + ", which is empty. If the host's "
                                    + request.name() + " is meant, bind its install there, with "
                                    + words.spelled(List.of(new Bind("PREFIX", folder))))
                            .ranked(Harm.PACKAGE))
                    .stream()
                    .toList();
        }
        String prefix = Prefixes.of(path);
        String text = "Bind the host's install of " + PosixPath.name(path);
        if (prefix.equals(Prefixes.SYSTEM)) {
            return request.name().contains("/")
                    ? List.of(words.fix("Bind the host's " + path, Harm.PACKAGE, new Bind(path, path)))
                    : borrowing(request.name()).stream().toList();
        } else if (sought(request).anyMatch(path::equals)) {
            return List.of(words.fix(text, Harm.PACKAGE, new Bind(prefix, prefix)));
        }
        Env searched = ContainerOptions.variable(
                LIBRARY_PATH, facts.conditions().variable(LIBRARY_PATH) + ":" + PosixPath.parent(path));
        List<Fix> fixes = new ArrayList<>();
        awaited.ifPresent(folder ->
                fixes.add(words.fix(text + " where the image searches", Harm.PACKAGE, new Bind(prefix, folder))));
        fixes.add(
                root.lacks(path)
                        ? words.fix(text + " and search it", Harm.VARIABLE, new Bind(prefix, prefix), searched)
                        : words.fix("Search the host's " + PosixPath.parent(path), Harm.VARIABLE, searched));
        return fixes;
    }

    /** A library of the host's system, with all that it needs and the image lacks, into the folder that Apptainer always searches. */
    private Optional<Fix> borrowing(String name) {
        Sysroot host = container.host().orElseThrow().root();
        Map<String, String> offered = HostLibraries.of(host);
        Set<String> seen =
                new HashSet<>(HostLibraries.of(container.image().sysroot()).keySet());
        List<Bind> binds = new ArrayList<>();
        for (Deque<String> wanted = new ArrayDeque<>(List.of(name)); !wanted.isEmpty(); ) {
            String next = wanted.pop();
            String path = offered.get(next);
            if (path != null && !facts.knowledge().isRuntime(next) && seen.add(next)) {
                binds.add(new Bind(path, PosixPath.join(Container.LIBS, next)));
                host.file(path)
                        .flatMap(RootFile::elf)
                        .ifPresent(elf -> elf.dependencies().forEach(needed -> wanted.add(needed.name())));
            }
        }
        boolean serves = container.kind() == Container.Kind.APPTAINER && !binds.isEmpty() && binds.size() <= MOST_FILES;
        return serves
                ? Optional.of(words.fix(
                        "Bind the host's " + name + (binds.size() > 1 ? " and what it needs" : ""), Harm.BORROW, binds))
                : Optional.empty();
    }

    /** An empty prefix whose {@code lib} the image searches is there to be bound over. */
    private Optional<String> awaited() {
        return LoaderVariables.folders(facts.conditions().variable(LIBRARY_PATH)).stream()
                .filter(folder -> folder.matches("/.+/lib(64)?/?"))
                .map(folder -> PosixPath.parent(PosixPath.normalize(folder)))
                .filter(prefix -> root.folder(prefix)
                        .flatMap(Folder::names)
                        .filter(List::isEmpty)
                        .isPresent())
                .findFirst();
    }

    private static Stream<String> sought(Request request) {
        return Stream.concat(Stream.of(request.name()), request.trace().stream().map(Step::path))
                .filter(path -> path.startsWith("/"))
                .map(PosixPath::normalize);
    }

    /** Where the loader looked for it inside, then on the host's own paths, and then in its cache. */
    private static Optional<String> onHost(Host host, Request request) {
        Map<String, String> env = host.machine().env();
        Stream<String> folders = Stream.concat(
                LoaderVariables.folders(env.getOrDefault(LIBRARY_PATH, "")).stream(),
                Tokens.words(env.getOrDefault("PATH", ""), ":").stream().map(bin -> PosixPath.parent(bin) + "/lib"));
        return Stream.of(
                        sought(request)
                                .filter(path -> path.equals(request.name())
                                        || !Prefixes.of(path).equals(Prefixes.SYSTEM)),
                        folders.map(folder -> PosixPath.join(folder, request.name())),
                        Stream.ofNullable(HostLibraries.of(host.root()).get(request.name())))
                .flatMap(paths -> paths)
                .filter(path -> path.startsWith("/")
                        && host.root().file(path).flatMap(RootFile::elf).isPresent())
                .map(PosixPath::normalize)
                .findFirst();
    }

    /** The bind that made a mount, whose target may have led through a link. */
    Optional<Unbind> dropping(Mount mount) {
        return container.binds().stream()
                .filter(bind -> root.lookup(bind.target()) == root.lookup(mount.target()))
                .findFirst()
                .map(bind -> new Unbind(bind.target()));
    }

    /** To the files that are loaded from it and that the image lacks. */
    Optional<Fix> narrowing(Mount mount) {
        Set<RuntimeOption> kept = new LinkedHashSet<>();
        for (Edge edge : facts.graph().edges()) {
            edge.example()
                    .request()
                    .provider()
                    .filter(object -> PosixPath.isWithin(object.path(), mount.target()) && !imageHas(object))
                    .ifPresent(object ->
                            kept.add(new Bind(mount.sourceOf(object.path()), PosixPath.normalize(object.openedAs()))));
        }
        if (kept.size() > MOST_FILES
                || facts.programs().stream()
                        .anyMatch(program -> program.named() && PosixPath.isWithin(program.path(), mount.target()))) {
            return Optional.empty();
        }
        String wide = new Bind(mount.source(), mount.target()).typed();
        String text = kept.isEmpty()
                ? "Drop " + wide + ": the image has all that is loaded from there"
                : "Narrow " + wide + " to what the image lacks";
        return dropping(mount)
                .map(drop -> words.fix(
                        text,
                        Harm.UNDO,
                        Stream.concat(Stream.of(drop), kept.stream()).toList()));
    }

    /** The image's copy that a bound library comes before. */
    static Optional<RootFile> hiddenBy(LoadedObject bound) {
        return bound.firstRequest().stream()
                .flatMap(request -> request.losers().stream())
                .flatMap(step -> Stream.ofNullable(step.file()))
                .filter(file -> Mount.hostPath(file).isEmpty())
                .findFirst();
    }

    /** Whether its name would be found with nothing bound. */
    boolean imageHas(LoadedObject bound) {
        return hiddenBy(bound).isPresent()
                || container.image().sysroot().file(bound.openedAs()).isPresent();
    }
}
