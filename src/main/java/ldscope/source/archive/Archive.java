package ldscope.source.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import ldscope.source.FolderRoot;
import ldscope.source.ProcFiles;
import ldscope.source.Source;
import ldscope.source.archive.TarReader.Member;
import ldscope.source.snapshot.Budget;
import ldscope.source.snapshot.Stored;
import ldscope.source.snapshot.StoredTree;
import ldscope.sysroot.Entry;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** A tar file that holds a root or an image. */
final class Archive {
    /** A lone folder of one of these names is part of the root, not a wrapper around it. */
    private static final Set<String> SYSTEM_FOLDERS =
            Set.of("bin", "sbin", "lib", "lib64", "usr", "etc", "opt", "home", "srv", "var", "nix", "gnu");

    private static final int DEEPEST_TOP = 16;
    private static final int EMPTY_LAYER = 10_240;

    private Archive() {}

    static Source open(String name, Path file, boolean digests, Progress progress) {
        try (InputStream in = Files.newInputStream(file)) {
            List<Member> members = new TarReader(name, digests, progress).readArchive(in);
            Layers layers = new Layers();
            layers.add(members);
            StoredTree tree = withoutTopFolder(name, layers.tree());
            Sysroot root = new Sysroot(tree);
            if (Image.isLayout(root)) {
                Map<Object, List<Member>> read = new HashMap<>();
                for (Member member : members) {
                    if (member.layer() != null && member.stored().entry() instanceof Entry.File blob) {
                        read.put(blob.identity(), member.layer());
                    }
                }
                return Image.open(name, root, blob -> {
                    // A layer with no members is only zeros, which is no signature.
                    if (!read.containsKey(blob.identity()) && !isZeros(blob)) {
                        throw new Refusal(name + ": the image's layer " + blob.path() + " is not a tar archive");
                    }
                    return read.getOrDefault(blob.identity(), List.of());
                });
            }
            List<String> caveats = FolderRoot.holdsLoader(root)
                    ? List.of()
                    : List.of("This archive holds no dynamic loader, so it is not a whole root, and system libraries"
                            + " are missing from it. To examine one install, take a snapshot where it runs.");
            return new Source(name, Source.Kind.ARCHIVE, root, ProcFiles.machineOf(root), List.of("/"), caveats);
        } catch (IOException e) {
            throw refusal(name, e);
        }
    }

    private static boolean isZeros(RootFile blob) throws IOException {
        return blob.size() <= EMPTY_LAYER && Arrays.equals(blob.bytes(), new byte[(int) blob.size()]);
    }

    static Refusal refusal(String name, IOException e) {
        return e instanceof Budget.Exceeded || e instanceof FileSystemException
                ? new Refusal(name, e)
                : new Refusal(name + ": not a whole tar archive"
                        + (e.getMessage() == null ? ": it ends early" : " (" + e.getMessage() + ")"));
    }

    /** The root is the one folder that holds a loader or an image; failing that, one wrapper is dropped. */
    private static StoredTree withoutTopFolder(String name, StoredTree tree) {
        Map<String, StoredTree> roots = roots(tree, "", 0);
        if (roots.size() > 1) {
            throw new Refusal(name + ": holds " + roots.size() + " roots, such as "
                    + roots.keySet().iterator().next() + "; unpack it, and name one");
        }
        return roots.values().stream()
                .findFirst()
                .or(() -> loneFolder(tree)
                        .filter(top -> !SYSTEM_FOLDERS.contains(top))
                        .map(top -> inside(tree, top)))
                .orElse(tree);
    }

    /** A README or a folder of notes may lie beside a root. Beside a {@code bin} or a {@code lib}, it is only a compiler's sysroot. */
    private static Map<String, StoredTree> roots(StoredTree tree, String path, int depth) {
        Sysroot root = new Sysroot(tree);
        if (FolderRoot.holdsLoader(root) || Image.isLayout(root)) {
            return Map.of(path, tree);
        }
        List<String> folders = tree.list("/").orElseThrow().stream()
                .filter(name -> tree.stat("/" + name) instanceof Entry.Folder)
                .toList();
        Set<String> ofAnInstall = folders.size() == 1 ? Set.of("usr", "lib", "lib64") : SYSTEM_FOLDERS;
        Map<String, StoredTree> roots = new TreeMap<>();
        if (depth < DEEPEST_TOP && Collections.disjoint(folders, ofAnInstall)) {
            folders.forEach(top -> roots.putAll(roots(inside(tree, top), path + top + "/", depth + 1)));
        }
        return roots;
    }

    /** macOS's tar puts a {@code ._} file beside each folder. */
    private static Optional<String> loneFolder(StoredTree tree) {
        List<String> names = tree.list("/").orElseThrow().stream()
                .filter(name -> !name.startsWith("._"))
                .toList();
        return names.size() == 1 && tree.stat(PosixPath.join("/", names.get(0))) instanceof Entry.Folder
                ? Optional.of(names.get(0))
                : Optional.empty();
    }

    private static StoredTree inside(StoredTree tree, String top) {
        NavigableMap<String, Stored> entries = new TreeMap<>(Map.of("/", Stored.LISTED_FOLDER));
        tree.below("/" + top).forEach((path, stored) -> entries.put(path.substring(top.length() + 1), stored));
        return new StoredTree(entries);
    }
}
