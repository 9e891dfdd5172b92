package ldscope.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.Internal;
import ldscope.source.archive.PackedRoots;
import ldscope.source.container.Container;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** Decides what the arguments mean, and opens it. */
public final class Sources {
    private Sources() {}

    /**
     * Opens a folder, archive, image or snapshot, or this machine.
     *
     * @param root the file system to look in; without it, this machine, or a lone path that is a root itself
     * @param paths files and folders inside the root
     */
    public static Source open(Optional<String> root, List<String> paths, Progress progress) {
        return open(root, paths, false, progress);
    }

    /** With {@code digests}, so that its files can be verified. */
    @Internal
    public static Source open(Optional<String> root, List<String> paths, boolean digests, Progress progress) {
        Optional<Source> lone =
                root.isEmpty() && paths.size() == 1 ? asRoot(paths.get(0), digests, progress) : Optional.empty();
        if (lone.isPresent()) {
            return lone.get();
        }
        if (root.isEmpty() || isThisMachine(hostPath(root.get()))) {
            if (root.isEmpty() && paths.isEmpty()) {
                throw new Refusal("name a program, library or folder to examine, or a root with --root");
            }
            Source here = LocalMachine.open(paths.isEmpty() ? List.of("/") : paths);
            return paths.isEmpty() ? here : at(here, paths, here.machine().env());
        }
        Source source = openRoot(root.get(), digests, progress);
        return paths.isEmpty()
                ? source
                : at(source.with(Optional.empty()), paths, source.machine().env());
    }

    /** As {@link #open}, for a job, which finds its own programs: a root that is named alone has no paths to examine. */
    @Internal
    public static Source forJob(Optional<String> root, List<String> paths, Progress progress) {
        Source source = open(paths.isEmpty() ? root.or(() -> Optional.of("/")) : root, paths, progress);
        boolean onlyRoot = paths.isEmpty() || (root.isEmpty() && source.kind() != Source.Kind.THIS_MACHINE);
        return onlyRoot ? source.with(Optional.empty()).withPaths(List.of()) : source;
    }

    /** With these paths as they were typed: a bare name that is no file or folder is looked up on the {@code PATH} of these variables. */
    @Internal
    public static Source at(Source source, List<String> typed, Map<String, String> env) {
        Sysroot sysroot = source.sysroot();
        String cwd = source.machine().cwd();
        return source.withPaths(typed.stream()
                .map(name -> {
                    String inCwd = PosixPath.absolute(name, cwd);
                    boolean isCommand = !name.contains("/")
                            && sysroot.file(inCwd).isEmpty()
                            && sysroot.folder(inCwd).isEmpty();
                    return isCommand
                            ? SearchPath.find(name, sysroot, env, cwd)
                                    .filter(path -> sysroot.file(path).isPresent())
                                    .orElse(inCwd)
                            : inCwd;
                })
                .toList());
    }

    /** For the window, which should not open just to show a typing mistake. */
    public static void requireExists(String name) {
        if (Files.exists(hostPath(name)) || ReportPage.is(hostPath(name))) {
            return;
        }
        Source here = open(Optional.empty(), List.of(name), Progress.NONE);
        if (here.sysroot().file(here.paths().get(0)).isEmpty()) {
            throw new Refusal(name + ": no such file or folder");
        }
    }

    /** Whether it is a whole system, and no mere part of this one. */
    @Internal
    public static boolean isRoot(String name) {
        Path path = hostPath(name);
        return PackedRoots.isPacked(path)
                || isThisMachine(path)
                || asRoot(name, false, Progress.NONE).isPresent();
    }

    private static Optional<Source> asRoot(String name, boolean digests, Progress progress) {
        Path path = hostPath(name);
        if (PackedRoots.isPacked(path)) {
            return Optional.of(openRoot(name, digests, progress));
        }
        return Files.isDirectory(path) && !isThisMachine(path)
                ? FolderRoot.ifItHoldsLoader(name, path).map(Sources::started)
                : Optional.empty();
    }

    private static Source openRoot(String name, boolean digests, Progress progress) {
        Path path = hostPath(name);
        progress.report("Opening " + name, 0, 0);
        return started(
                Files.isDirectory(path) && !PackedRoots.isPacked(path)
                        ? FolderRoot.open(name, path)
                        : PackedRoots.open(name, path, digests, progress));
    }

    /** The images of Apptainer and Enroot, packed or not, keep their variables in their own files. */
    private static Source started(Source root) {
        Container container = Container.of(root);
        return container.kind() == Container.Kind.APPTAINER || container.kind() == Container.Kind.ENROOT
                ? container.source()
                : root;
    }

    private static boolean isThisMachine(Path path) {
        try {
            return path.toRealPath().getNameCount() == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static Path hostPath(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new Refusal(name + ": not a usable path: " + e.getReason());
        }
    }
}
