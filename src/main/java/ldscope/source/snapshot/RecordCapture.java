package ldscope.source.snapshot;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import ldscope.catalogue.CaptureRules;
import ldscope.packages.rpm.RpmFiles;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Takes the records of the package managers that may own the files of a {@link Capture}. */
final class RecordCapture {
    private final RecordingTree tree;

    private final Set<String> names;
    private final List<String> folders;

    private RecordCapture(RecordingTree tree, Set<String> names, List<String> folders) {
        this.tree = tree;

        this.names = names;
        this.folders = folders;
    }

    /** @param wanted the names that the files ask for, which a package may list although they are gone */
    static void take(
            RecordingTree tree,
            Sysroot root,
            Collection<RootFile> files,
            Set<String> wanted,
            List<String> examined,
            boolean digests) {
        List<String> folders = examined.stream()
                .flatMap(path -> root.folder(path).stream())
                .map(Folder::path)
                .toList();
        Set<String> names = new HashSet<>();
        wanted.forEach(name -> names.add(Capture.stem(name)));
        Set<String> above = new TreeSet<>(folders);
        for (RootFile file : files) {
            names.add(Capture.stem(file.name()));
            above.add(PosixPath.parent(file.path()));
        }
        for (String folder : List.copyOf(above)) {
            for (String parent = PosixPath.parent(folder); above.add(parent); ) {
                parent = PosixPath.parent(parent);
            }
        }
        RecordCapture capture = new RecordCapture(tree, names, folders);
        above.stream()
                .flatMap(folder -> PackageRecords.places(digests).stream().map(place -> PosixPath.join(folder, place)))
                .flatMap(pattern -> root.glob(pattern, Sysroot.PASSING_OVER).stream())
                .flatMap(path -> root.file(path).stream())
                .distinct()
                .forEach(capture::keep);
        CaptureRules.words("rpm-records").stream()
                .flatMap(path -> root.file(path).stream())
                .filter(RpmFiles::isAtHand)
                .distinct()
                .forEach(file -> tree.update(
                        file.path(), stored -> PackageRecords.queried(stored, root, file, capture::matters)));
    }

    private void keep(RootFile file) {
        try {
            byte[] bytes = file.bytes();
            tree.update(file.path(), stored -> PackageRecords.reduced(stored, file.path(), bytes, this::matters));
        } catch (IOException e) {
            tree.update(file.path(), stored -> stored.unread(Refusal.reason(e)));
        }
    }

    /** The files that were taken, and all in the examined folders that someone may ask after. */
    private boolean matters(String path) {
        return names.contains(Capture.stem(PosixPath.name(path)))
                || (PackageRecords.isSought(path)
                        && folders.stream().anyMatch(folder -> PosixPath.isWithin(path, folder)));
    }
}
