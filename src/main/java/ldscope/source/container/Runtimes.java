package ldscope.source.container;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.shell.Containers;
import ldscope.shell.Environment;
import ldscope.shell.EnvironmentStep;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.shell.Unknown;
import ldscope.source.Source;
import ldscope.source.archive.Sif;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Enters the containers of a job, and remembers them. */
public final class Runtimes implements Containers {
    private static final Pattern OCI_COMMAND = Pattern.compile("OCI_(?:ENTRYPOINT|CMD)='(.*)'");
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"");

    private final Source source;
    private final List<RuntimeOption> amendments;
    private final UnaryOperator<Sysroot> rootChange;
    private final Map<Container, Inside> entered = new LinkedHashMap<>();
    private final Map<String, Source> sandboxes = new HashMap<>();

    /** A container, and what its first process starts with. */
    public record Inside(Container container, Environment environment, Container.Started started)
            implements EnvironmentStep {
        @Override
        public String title() {
            return "the image " + PosixPath.name(container.image().name());
        }

        @Override
        public Environment apply(Environment before) {
            return environment;
        }
    }

    /**
     * For the jobs of one source.
     *
     * @param amendments a what-if's or a fix's, which hold for every container
     * @param rootChange what else they do to a root, such as hiding a file
     */
    public Runtimes(Source source, List<RuntimeOption> amendments, UnaryOperator<Sysroot> rootChange) {
        this.source = source;
        this.amendments = amendments;
        this.rootChange = rootChange;
    }

    @Override
    public synchronized Optional<Entered> enter(List<String> words, Environment before) {

        Environment shell = words.get(0).contains("/")
                ? before.withFirst("PATH", PosixPath.parent(before.absolute(words.get(0))))
                : before;
        Host host = new Host("the host", before.root(), source.machine().withShell(shell.variables(), before.cwd()));
        return RuntimeLine.of(words, host, before).map(line -> enter(line, host, before));
    }

    private Entered enter(RuntimeLine line, Host host, Environment before) {
        requireKnown(line.image());
        for (RuntimeOption option : line.options()) {
            if (option instanceof Bind bind && bind.automatic().isEmpty()) {
                requireKnown(bind.typed());
            }
        }
        Container bare = new Container(line.kind(), image(line.image(), before), List.of(host));
        Container container = bare.with(wantsGpus(bare, line) ? List.of(new Gpu(Gpu.Vendor.NV, true)) : List.of())
                .with(line.options())
                .with(amendments);
        Inside inside = entered.computeIfAbsent(container, this::start);
        List<String> unfollowed = new ArrayList<>(inside.started().unfollowed());
        if (container.image().caveats().contains(Sif.OVERLAY_UNREAD)) {
            unfollowed.add("the overlay of " + line.image() + " is not read");
        }
        return new Entered(
                before.after(inside),
                unwrapped(line.command(), inside.environment().root()),
                unfollowed,
                inside.started().caveats().isEmpty()
                        ? List.of()
                        : List.of("the GPU driver, since the host has none for --nv to bind"));
    }

    private static void requireKnown(String text) {
        Unknown.in(text).ifPresent(unknown -> {
            throw new Refusal("its container depends on " + unknown.source());
        });
    }

    /** Lines that differ only in their variables share a root, and so the files in it. */
    private Inside start(Container container) {
        Container.Started started = container.start();
        Environment own = started.environment();
        Sysroot root = entered.values().stream()
                .filter(known -> known.container().image().equals(container.image())
                        && known.environment().root().mounts().equals(own.root().mounts()))
                .map(known -> known.environment().root())
                .findFirst()
                .orElseGet(() -> rootChange.apply(own.root()));
        return new Inside(container, new Environment(root, own.cwd(), own.variables()), started);
    }

    /** The first that was entered; or else the one that the source is. */
    public synchronized Optional<Container> first() {
        return entered.keySet().stream().findFirst().or(source::container);
    }

    /** Forgets the containers in which nothing came to start. */
    public synchronized void retain(Set<Sysroot> roots) {
        entered.values().removeIf(inside -> !roots.contains(inside.environment().root()));
    }

    /** In the order in which they were first entered. */
    public synchronized List<Inside> entered() {
        return List.copyOf(entered.values());
    }

    /** Enroot brings the driver if the image or the job asks for GPUs. */
    private static boolean wantsGpus(Container bare, RuntimeLine line) {
        return line.kind() == Container.Kind.ENROOT
                && !bare.start()
                        .environment()
                        .variable("NVIDIA_VISIBLE_DEVICES")
                        .matches("|void");
    }

    /** A snapshot of a node holds no image, so that is then sought on this machine. */
    private Source image(String typed, Environment shell) {
        if (typed.matches("[\\w-]+:.*|[^/]*#.*")) {
            throw new Refusal(typed + " is no file; pull it, and name the file");
        }
        Sysroot root = shell.root();
        Lookup found = root.lookup(shell.absolute(typed));
        if (source.kind() == Source.Kind.SNAPSHOT
                && !(found instanceof Folder sandbox && sandbox.names().isPresent())) {
            Host here = Container.here(source);
            root = here.root();
            found = Stream.of(
                            shell.absolute(typed),
                            PosixPath.absolute(typed, here.machine().cwd()),
                            PosixPath.absolute(
                                    PosixPath.name(typed), here.machine().cwd()))
                    .map(root::lookup)
                    .filter(RootFile.class::isInstance)
                    .findFirst()
                    .orElseThrow(() -> new Refusal("a snapshot holds no image, and this machine has no " + typed
                            + "; copy it into the working directory"));
        }
        FileTree tree = root.tree();
        if (found instanceof RootFile file) {
            return file.derived(Source.class, image -> Sif.open(typed, tree, image.path()));
        } else if (found instanceof Folder folder) {
            Sysroot host = root;
            return sandboxes.computeIfAbsent(
                    folder.path(),
                    path -> new Source(
                            typed,
                            Source.Kind.FOLDER,
                            host.mounting(List.of(new Mount(Mount.Reason.OWN, host, path, "/"))),
                            Machine.BARE,
                            List.of("/"),
                            List.of()));
        }
        throw new Refusal("the image " + typed
                + (found instanceof Lookup.Unknown unknown ? ": " + unknown.reason() : " is not found"));
    }

    /** An image that came from Docker has a run script that only puts its entry point and its command together. */
    private static List<String> unwrapped(List<String> command, Sysroot root) {
        if (command.isEmpty() || !command.get(0).equals(RuntimeLine.RUNSCRIPT)) {
            return command;
        }
        List<List<String>> parts = root.lines(RuntimeLine.RUNSCRIPT, Sysroot.PASSING_OVER).stream()
                .map(OCI_COMMAND::matcher)
                .filter(Matcher::matches)
                .limit(2)
                .map(line -> QUOTED.matcher(line.group(1))
                        .results()
                        .map(word -> word.group(1).replaceAll("\\\\(.)", "$1"))
                        .toList())
                .toList();
        if (parts.size() < 2) {
            return command;
        }
        return Stream.concat(
                        parts.get(0).stream(),
                        command.size() > 1 ? command.stream().skip(1) : parts.get(1).stream())
                .toList();
    }
}
