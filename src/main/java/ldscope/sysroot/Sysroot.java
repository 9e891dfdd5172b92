package ldscope.sysroot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import ldscope.Internal;

/** A Linux file tree. Symlinks are resolved here and nowhere else, as the kernel would if this were {@code /}. */
public final class Sysroot {
    /** The kernel's {@code MAXSYMLINKS}. */
    private static final int MOST_LINKS = 40;

    /** For a caller that only gathers hints, and concludes nothing from what it does not find. */
    @Internal
    public static final Consumer<Lookup.Unknown> PASSING_OVER = unknown -> {};

    private final FileTree tree;
    private final Folder root;
    private final Predicate<String> hidden;
    private final Map<String, String> redirected;
    /** Empty, or the mount that is the root for these lookups. */
    private final String top;

    public Sysroot(FileTree tree) {
        this(tree, new Folder(tree, "/", null), path -> false, Map.of(), "");
    }

    private Sysroot(FileTree tree, Folder root, Predicate<String> hidden, Map<String, String> redirected, String top) {
        this.top = top;
        this.tree = tree;
        this.root = root;
        this.hidden = hidden;
        this.redirected = redirected;
    }

    public FileTree tree() {
        return tree;
    }

    /** The same tree without the files and folders at these real paths. The two share all that was read. */
    public Sysroot hiding(Predicate<String> realPaths) {
        return new Sysroot(tree, root, hidden.or(realPaths), redirected, top);
    }

    /** The same tree, in which these paths, spelled just so, lead to others. No listing shows them. */
    @Internal
    public Sysroot redirecting(Map<String, String> paths) {
        return new Sysroot(tree, root, hidden, Map.copyOf(paths), top);
    }

    /** The same tree with these mounted in it, in order. A link in a target is followed inside this root, as a runtime does. */
    @Internal
    public Sysroot mounting(List<Mount> more) {
        Sysroot now = this;
        for (Mount mount : more) {
            List<Mount> all = new ArrayList<>(now.mounts());
            all.add(new Mount(
                    mount.reason(), mount.from(), mount.source(), now.mountPoint(mount.target(), MOST_LINKS)));
            FileTree bound = new BoundTree(now.tree instanceof BoundTree earlier ? earlier.base() : now, all);
            now = new Sysroot(bound, new Folder(bound, "/", null), hidden, redirected, top);
        }
        return now;
    }

    private String mountPoint(String path, int links) {
        String end = PosixPath.normalize(endOfLinks(path));
        String parent = PosixPath.parent(end);
        if (lookup(path) instanceof Folder folder) {
            return folder.path();
        }
        return links == 0 || lookup(parent) instanceof Folder
                ? end
                : PosixPath.join(mountPoint(parent, links - 1), PosixPath.name(end));
    }

    /** Those in effect, with real targets. */
    @Internal
    public List<Mount> mounts() {
        return tree instanceof BoundTree bound ? bound.mounts() : List.of();
    }

    /** The innermost that a real path lies in. */
    @Internal
    public Optional<Mount> mountOf(String path) {
        return tree instanceof BoundTree bound
                ? Optional.of(bound.mountOf(path)).filter(mount -> mount.reason() != Mount.Reason.OWN)
                : Optional.empty();
    }

    /** As a process sees it whose root is mounted at this folder. Its files keep their real paths, and those lead to them too. */
    @Internal
    public Sysroot from(String folder) {
        return new Sysroot(tree, root, hidden, redirected, folder);
    }

    boolean hides(String realPath) {
        return hidden.test(realPath);
    }

    /** Follows a path from the root, whether or not it starts with a slash. */
    public Lookup lookup(String path) {
        String meant = redirected.isEmpty() ? path : redirected.getOrDefault(path, path);
        return lookup(root, top.isEmpty() ? meant : PosixPath.absolute(meant, "/"));
    }

    /** One component at a time, never normalised: {@code ..} after a symlink leaves the link's target. */
    public Lookup lookup(Folder from, String path) {
        Lookup at = path.startsWith("/") ? root : from;
        String rest = top.isEmpty() || !path.startsWith("/") || PosixPath.isWithin(path, top) ? path : top + path;
        int links = 0;
        for (int start = 0; start < rest.length(); ) {
            if (!(at instanceof Folder folder)) {
                return at instanceof RootFile || at instanceof Lookup.Special ? Lookup.Absent.ENOTDIR : at;
            }
            int slash = rest.indexOf('/', start + 1);
            int end = slash < 0 ? rest.length() : slash;
            String name = rest.substring(rest.charAt(start) == '/' ? start + 1 : start, end);
            start = end;
            if (name.equals("..")) {
                at = folder.parent();
            } else if (!name.isEmpty() && !name.equals(".")) {
                Folder.Child child = folder.child(name);
                String target = child.target();
                if (target == null || target.isEmpty()) {
                    at = visible(child.result());
                } else if (++links > MOST_LINKS) {
                    return Lookup.Absent.ELOOP;
                } else {
                    at = target.startsWith("/") ? root : folder;
                    rest = target + rest.substring(end);
                    start = 0;
                }
            }
        }
        return at;
    }

    /** What is at this name itself. A symlink is absent, so a walk meets each file once and cannot loop. */
    public Lookup lookupNoFollow(Folder folder, String name) {
        return visible(folder.child(name).result());
    }

    /** Whether it is known that nothing is there. */
    @Internal
    public boolean lacks(String path) {
        return lookup(path) instanceof Lookup.Absent;
    }

    /** Where the links at a path end, whether or not anything is there. */
    @Internal
    public String endOfLinks(String path) {
        String end = path;
        for (int links = 0; links < MOST_LINKS && lookup(PosixPath.parent(end)) instanceof Folder folder; links++) {
            String target = folder.child(PosixPath.name(end)).target();
            if (target == null) {
                return PosixPath.join(folder.path(), PosixPath.name(end));
            }
            end = PosixPath.absolute(target, folder.path());
        }
        return end;
    }

    /** Empty if it is absent or unknown: to conclude that it is not there, ask {@link #lacks}. */
    public Optional<RootFile> file(String path) {
        return lookup(path) instanceof RootFile file ? Optional.of(file) : Optional.empty();
    }

    public Optional<Folder> folder(String path) {
        return lookup(path) instanceof Folder folder ? Optional.of(folder) : Optional.empty();
    }

    /** The sorted names in a folder. If they cannot be known there are none, and {@code unseen} is told. */
    @Internal
    public List<String> names(String folder, Consumer<Lookup.Unknown> unseen) {
        if (!(lookup(folder, unseen) instanceof Folder found)) {
            return List.of();
        }
        if (found.names().isEmpty()) {
            unseen.accept(new Lookup.Unknown(found.path(), "this folder cannot be listed"));
        }
        List<String> names = new ArrayList<>(found.names().orElse(List.of()));
        names.removeIf(name -> hidden.test(PosixPath.join(found.path(), name)));
        return names;
    }

    /** The lines of a text file. If they cannot be read there are none, and {@code unseen} is told. */
    @Internal
    public List<String> lines(String path, Consumer<Lookup.Unknown> unseen) {
        record Lines(List<String> all, Optional<Lookup.Unknown> unread) {}
        if (!(lookup(path, unseen) instanceof RootFile file)) {
            return List.of();
        }
        Lines lines = file.derived(Lines.class, text -> {
            try {
                return new Lines(new String(text.bytes(), UTF_8).lines().toList(), Optional.empty());
            } catch (IOException e) {
                return new Lines(List.of(), Optional.of(new Lookup.Unknown(text.path(), Refusal.reason(e))));
            }
        });
        lines.unread().ifPresent(unseen);
        return lines.all();
    }

    /** The paths that match a pattern with {@code *}, {@code ?} and sets in brackets in any component, sorted. */
    @Internal
    public List<String> glob(String pattern, Consumer<Lookup.Unknown> unseen) {
        List<String> paths = List.of("/");
        for (String component : pattern.split("/")) {
            List<String> next = new ArrayList<>();
            for (String path : paths) {
                // A folder may have brackets in its own name.
                if (!Glob.isPattern(component)
                        && (component.indexOf('[') < 0
                                || folder(PosixPath.join(path, component)).isPresent())) {
                    next.add(PosixPath.join(path, component));
                    continue;
                }
                for (String name : names(path, unseen)) {
                    if (!name.startsWith(".") && Glob.matchesWithSets(component, name)) {
                        next.add(PosixPath.join(path, name));
                    }
                }
            }
            paths = next;
        }
        return paths.stream()
                .filter(path -> lookup(path, unseen) instanceof Folder || lookup(path) instanceof RootFile)
                .toList();
    }

    /** @deprecated takes what could not be seen for nothing; {@link #lookup(String)} tells the two apart */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public List<String> names(String folder) {
        return names(folder, PASSING_OVER);
    }

    /** @deprecated takes what could not be seen for nothing; {@link #lookup(String)} tells the two apart */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public List<String> lines(String path) {
        return lines(path, PASSING_OVER);
    }

    /** @deprecated takes what could not be seen for nothing; {@link #lookup(String)} tells the two apart */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public List<String> glob(String pattern) {
        return glob(pattern, PASSING_OVER);
    }

    private Lookup lookup(String path, Consumer<Lookup.Unknown> unseen) {
        Lookup found = lookup(path);
        if (found instanceof Lookup.Unknown unknown) {
            unseen.accept(unknown);
        }
        return found;
    }

    private Lookup visible(Lookup found) {
        boolean gone = found instanceof RootFile file
                ? hidden.test(file.path())
                : found instanceof Folder folder && hidden.test(folder.path());
        return gone ? Lookup.Absent.ENOENT : found;
    }
}
