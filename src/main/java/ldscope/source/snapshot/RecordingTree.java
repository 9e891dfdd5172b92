package ldscope.source.snapshot;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import ldscope.elf.Content;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.Fingerprint;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/** Remembers every answer of another tree, so that whatever was looked up can be looked up again without it. */
final class RecordingTree implements FileTree {
    private final FileTree tree;
    private final Progress progress;
    private final NavigableMap<String, Stored> entries = new TreeMap<>(Map.of("/", Stored.of(Entry.FOLDER)));

    private final Set<String> opened = new LinkedHashSet<>();
    private final Set<String> rewritten = new HashSet<>();

    RecordingTree(FileTree tree, Progress progress) {
        this.tree = tree;
        this.progress = progress;
    }

    @Override
    public Entry stat(String path) {
        progress.report("Taking a snapshot", entries.size(), 0);
        return entries.computeIfAbsent(path, unseen -> Stored.of(tree.stat(path)))
                .entry();
    }

    @Override
    public Optional<List<String>> list(String folder) {
        boolean kernels = List.of("/proc", "/sys", "/dev").stream().anyMatch(top -> PosixPath.isWithin(folder, top));
        Optional<List<String>> names = kernels ? Optional.empty() : tree.list(folder);
        if (names.isPresent()) {
            names.get().forEach(name -> stat(PosixPath.join(folder, name)));
            entries.put(folder, Stored.LISTED_FOLDER);
        }
        return names;
    }

    @Override
    public Content open(String path) throws IOException {
        progress.report("Taking a snapshot", entries.size(), 0);
        opened.add(path);
        return tree.open(path);
    }

    @Override
    public Optional<Fingerprint> fingerprint(String path) {
        return tree.fingerprint(path);
    }

    List<String> opened() {
        return List.copyOf(opened);
    }

    /** Keeps these bytes in place of a file's own, or as a new file in a new folder. */
    void put(String path, byte[] bytes) {
        if (!(stat(PosixPath.parent(path)) instanceof Entry.Folder)) {
            entries.put(PosixPath.parent(path), Stored.LISTED_FOLDER);
        }
        int mode = entries.containsKey(path) && get(path).entry() instanceof Entry.File file ? file.mode() : 0644;
        entries.put(path, Stored.of(new Entry.File(bytes.length, path, mode)).withContent(Excerpt.whole(bytes)));
        rewritten.add(path);
    }

    boolean isRewritten(String path) {
        return rewritten.contains(path);
    }

    Stored get(String path) {
        return Objects.requireNonNull(entries.get(path));
    }

    void update(String path, UnaryOperator<Stored> change) {
        entries.put(path, change.apply(get(path)));
    }

    /** A listing already says which names are absent. */
    StoredTree recorded() {
        NavigableMap<String, Stored> kept = new TreeMap<>(entries);
        kept.keySet()
                .removeIf(path -> get(path).entry() instanceof Entry.Absent
                        && get(PosixPath.parent(path)).listed());
        return new StoredTree(kept);
    }
}
