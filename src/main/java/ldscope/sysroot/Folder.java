package ldscope.sysroot;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.Internal;
import org.jspecify.annotations.Nullable;

/** A folder inside a root. It remembers what was found in it, so that nothing is listed or asked for twice. */
public final class Folder implements Lookup {
    private final FileTree tree;
    private final String path;
    private final @Nullable Folder parent;
    private final Map<String, Child> children = new ConcurrentHashMap<>();
    private volatile @Nullable Listing listing;

    /** A name before symlinks are followed: a link has a target, anything else a result. */
    record Child(Lookup result, @Nullable String target) {}

    private record Listing(Optional<List<String>> sorted, Set<String> names) {}

    private static final Child ABSENT = new Child(Absent.ENOENT, null);

    Folder(FileTree tree, String path, @Nullable Folder parent) {
        this.tree = tree;
        this.path = path;
        this.parent = parent;
    }

    /** The real path. */
    public String path() {
        return path;
    }

    /** The names in it, sorted; empty if they are not all known. */
    public Optional<List<String>> names() {
        return listing().sorted();
    }

    /** False only if a listing shows that the name is not here. One listing answers for every library sought. */
    public boolean mayHold(String name) {
        Listing known = listing();
        return known.sorted().isEmpty() || known.names().contains(name);
    }

    /** As in the kernel, the root is its own parent. */
    Folder parent() {
        return parent == null ? this : parent;
    }

    Child child(String name) {
        Child child = children.get(name);
        if (child != null) {
            return child;
        }
        Listing known = listing;
        if (known != null
                && known.sorted().isPresent()
                && !known.names().contains(name)
                && !(parent == null && tree instanceof BoundTree bound && bound.isUnlisted("/" + name))) {
            return ABSENT;
        }
        String childPath = PosixPath.join(path, name);
        return remember(name, childPath, tree.stat(childPath));
    }

    /** Whether a listed name is a regular file that cannot be executed. Those are most of what a scan meets, and are not remembered. */
    @Internal
    public boolean holdsPlainFile(String name) {
        Child known = children.get(name);
        if (known != null) {
            return known.result() instanceof RootFile file && !file.isExecutable();
        }
        String childPath = PosixPath.join(path, name);
        Entry entry = tree.stat(childPath);
        boolean plain = entry instanceof Entry.File file && (file.mode() & 0111) == 0;
        if (!plain) {
            remember(name, childPath, entry);
        }
        return plain;
    }

    private Child remember(String name, String childPath, Entry entry) {
        Child found = child(childPath, entry);
        return Objects.requireNonNullElse(children.putIfAbsent(name, found), found);
    }

    private Child child(String childPath, Entry entry) {
        if (entry instanceof Entry.File file) {
            return new Child(
                    tree instanceof BoundTree bound ? bound.file(childPath, file) : new RootFile(tree, childPath, file),
                    null);
        } else if (entry instanceof Entry.Folder) {
            return new Child(new Folder(tree, childPath, this), null);
        } else if (entry instanceof Entry.Link link) {
            return new Child(Absent.ENOENT, link.target());
        } else if (entry instanceof Entry.Unknown unknown) {
            return new Child(new Unknown(childPath, unknown.reason()), null);
        }
        return entry instanceof Entry.Special ? new Child(new Special(childPath), null) : ABSENT;
    }

    private Listing listing() {
        Listing known = listing;
        return known != null ? known : list();
    }

    private synchronized Listing list() {
        Listing known = listing;
        if (known == null) {
            Optional<List<String>> listed = tree.list(path);
            List<String> sorted = new ArrayList<>(listed.orElse(List.of()));
            Collections.sort(sorted);
            known = new Listing(
                    listed.isPresent() ? Optional.of(Collections.unmodifiableList(sorted)) : listed,
                    new HashSet<>(sorted));
            listing = known;
        }
        return known;
    }

    @Override
    public String toString() {
        return path;
    }
}
