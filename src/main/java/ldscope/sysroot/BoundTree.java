package ldscope.sysroot;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import ldscope.elf.Content;

/** A root with parts of others mounted in it. Missing mount points are made, as a container's overlay lets its runtime do. */
final class BoundTree implements FileTree {
    private final Mount base;
    /** By real target. */
    private final Map<String, Mount> mounts = new LinkedHashMap<>();
    /** The folders above the mounts, each with the names in it that lead to one. */
    private final Map<String, Set<String>> ways = new HashMap<>();

    BoundTree(Sysroot root, Collection<Mount> all) {
        base = new Mount(Mount.Reason.OWN, root, "/", "/");
        for (Mount mount : all) {
            mounts.keySet().removeIf(earlier -> PosixPath.isWithin(earlier, mount.target()));
            mounts.put(mount.target(), mount);
        }
        for (Mount mount : mounts.values()) {
            for (String path = mount.target();
                    !path.equals("/") && !mount.reason().isRoot();
                    path = PosixPath.parent(path)) {
                ways.computeIfAbsent(PosixPath.parent(path), folder -> new HashSet<>())
                        .add(PosixPath.name(path));
            }
        }
    }

    Sysroot base() {
        return base.from();
    }

    List<Mount> mounts() {
        return List.copyOf(mounts.values());
    }

    /** The innermost; for a path in none, one that stands for the root beneath them. */
    Mount mountOf(String path) {
        String at = path;
        while (at.length() > 1 && !mounts.containsKey(at)) {
            at = PosixPath.parent(at);
        }
        return mounts.getOrDefault(at, base);
    }

    @Override
    public Entry stat(String path) {
        Mount mount = mountOf(path);
        String source = mount.sourceOf(path);
        Lookup parent = mount.from().lookup(PosixPath.parent(source));
        if (ways.containsKey(path) || source.equals("/")) {
            return Entry.FOLDER;
        } else if (parent instanceof Lookup.Unknown unknown) {
            return new Entry.Unknown(unknown.reason());
        } else if (!(parent instanceof Folder) || mount.from().hides(source)) {
            return Entry.ABSENT;
        }
        Entry entry = mount.from().tree().stat(source);
        return mount.reason().isRoot()
                        && entry instanceof Entry.Link link
                        && link.target().startsWith("/")
                ? new Entry.Link(mount.target() + link.target())
                : entry;
    }

    @Override
    public Optional<List<String>> list(String folder) {
        Mount mount = mountOf(folder);
        Lookup beneath = mount.from().lookup(mount.sourceOf(folder));
        Optional<List<String>> own = beneath instanceof Folder found
                ? found.names()
                : beneath instanceof Lookup.Unknown ? Optional.empty() : Optional.of(List.of());
        return own.map(names -> Stream.concat(names.stream(), ways.getOrDefault(folder, Set.of()).stream())
                .distinct()
                .toList());
    }

    /** Whether a name is there though its folder does not list it. */
    boolean isUnlisted(String path) {
        return mounts.containsKey(path) && mountOf(path).reason().isRoot();
    }

    /** The same instance whatever else is mounted, so that a what-if parses nothing again. */
    RootFile file(String path, Entry.File entry) {
        Mount mount = mountOf(path);
        Optional<RootFile> original = mount.from().file(mount.sourceOf(path));
        if (original.isEmpty() || mount.equals(base)) {
            return original.orElseGet(() -> new RootFile(this, path, entry));
        }
        boolean ofHost = mount.reason().isOfHost();
        return original.get().derived(Map.entry(path, ofHost), RootFile.class, real -> {
            RootFile moved = new RootFile(this, path, entry);
            moved.remembered(Mount.HOST_PATH, same -> ofHost ? Optional.of(real.path()) : Mount.hostPath(real));
            return moved;
        });
    }

    @Override
    public Content open(String path) throws IOException {
        Mount mount = mountOf(path);
        return mount.from().tree().open(mount.sourceOf(path));
    }

    @Override
    public Optional<String> digest(String path) {
        return ask(path, FileTree::digest);
    }

    @Override
    public Optional<Fingerprint> fingerprint(String path) {
        return ask(path, FileTree::fingerprint);
    }

    @Override
    public int hardLinks(String path) {
        return ask(path, FileTree::hardLinks);
    }

    @Override
    public OptionalInt permissions(String path) {
        return ask(path, FileTree::permissions);
    }

    private <T> T ask(String path, BiFunction<FileTree, String, T> question) {
        Mount mount = mountOf(path);
        return question.apply(mount.from().tree(), mount.sourceOf(path));
    }
}
