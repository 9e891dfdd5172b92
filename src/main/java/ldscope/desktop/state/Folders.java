package ldscope.desktop.state;

import static java.util.Comparator.comparing;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.graph.Node;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** The install as folders, read as they are opened. Outside it, and where a snapshot lacks a listing, only the graph's files are known. */
public final class Folders {
    /**
     * A folder, file or link.
     *
     * @param target what a link says; else empty
     * @param node the file of the graph that it is, or leads to
     * @param health none if nothing in it can be loaded
     * @param bytes the size of a file of the graph, or of all those below a folder
     */
    public record Item(
            String path,
            String name,
            Form form,
            String target,
            Optional<Node> node,
            Optional<Health> health,
            long bytes,
            boolean outside) {}

    public enum Form {
        FOLDER,
        FILE,
        LINK,
        DANGLING_LINK
    }

    private final Overview overview;
    private final Sysroot sysroot;
    private final Index inside = new Index();
    private final Index outside = new Index();

    /** The folders above some of the graph's files. */
    private static final class Index {
        final Map<String, Set<String>> names = new HashMap<>();
        final Map<String, Health> health = new HashMap<>();
        final Map<String, Long> bytes = new HashMap<>();

        void add(String file, long size, Health its) {
            for (String path = file; path.length() > 1; path = PosixPath.parent(path)) {
                String folder = PosixPath.parent(path);
                names.computeIfAbsent(folder, unused -> new HashSet<>()).add(PosixPath.name(path));
                health.merge(folder, its, Health::worse);
                bytes.merge(folder, size, Long::sum);
            }
        }

        Item folder(String path, String name, boolean outside) {
            return new Item(
                    path,
                    name,
                    Form.FOLDER,
                    "",
                    Optional.empty(),
                    Optional.ofNullable(health.get(path)),
                    bytes.getOrDefault(path, 0L),
                    outside);
        }
    }

    public Folders(Overview overview) {
        this.overview = overview;
        sysroot = overview.analysis().sysroot();
        for (Node node : overview.analysis().graph().nodes()) {
            if (node.file().isPresent()) {
                (isOutside(node.id()) ? outside : inside)
                        .add(node.id(), node.file().get().size(), overview.health(node.id()));
            }
        }
    }

    public boolean isOutside(String path) {
        return !PosixPath.isWithin(path, overview.install().root());
    }

    /** The install, and then what it takes from elsewhere, if anything. */
    public List<Item> tops() {
        Item install =
                inside.folder(overview.install().root(), overview.install().root(), false);
        return outside.bytes.isEmpty() ? List.of(install) : List.of(install, outside.folder("/", "From outside", true));
    }

    /** Every file and missing name of the graph, without its folder; the worst off first. */
    public List<Item> flat() {
        return overview.analysis().graph().nodes().stream()
                .map(node -> new Item(
                        node.id(),
                        node.label(),
                        Form.FILE,
                        "",
                        Optional.of(node),
                        Optional.of(overview.health(node.id())),
                        node.file().map(RootFile::size).orElse(0L),
                        isOutside(node.id())))
                .sorted(comparing((Item item) -> overview.health(item.path()))
                        .reversed()
                        .thenComparing(Item::name))
                .toList();
    }

    /** Folders first. */
    public List<Item> in(Item folder) {
        Set<String> names =
                new HashSet<>((folder.outside() ? outside : inside).names.getOrDefault(folder.path(), Set.of()));
        if (!folder.outside()) {
            names.addAll(sysroot.names(folder.path(), Sysroot.PASSING_OVER));
        }
        return names.stream()
                .map(name -> item(PosixPath.join(folder.path(), name), folder.outside()))
                .sorted(comparing((Item item) -> item.form() != Form.FOLDER)
                        .thenComparing(Item::name, String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(Item::name))
                .toList();
    }

    private Item item(String path, boolean isOutside) {
        String name = PosixPath.name(path);
        Entry entry = sysroot.tree().stat(path);
        if (entry instanceof Entry.Folder) {
            return (isOutside ? outside : inside).folder(path, name, isOutside);
        }
        Optional<Node> node =
                sysroot.file(path).flatMap(file -> overview.analysis().graph().node(file.path()));
        Optional<Health> health = node.map(file -> overview.health(file.id()));
        if (entry instanceof Entry.Link link) {
            Form form = sysroot.lacks(path) ? Form.DANGLING_LINK : Form.LINK;
            return new Item(path, name, form, link.target(), node, health, 0, isOutside);
        }
        long bytes = node.flatMap(Node::file).map(RootFile::size).orElse(0L);
        return new Item(path, name, Form.FILE, "", node, health, bytes, isOutside);
    }

    /** Whether it is a folder whose names are not all known, as in a snapshot or without permission. */
    public boolean isUnlisted(Item item) {
        return item.form() == Form.FOLDER
                && !item.outside()
                && sysroot.folder(item.path()).flatMap(Folder::names).isEmpty();
    }
}
