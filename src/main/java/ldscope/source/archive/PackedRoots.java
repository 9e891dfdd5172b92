package ldscope.source.archive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import ldscope.source.FolderTree;
import ldscope.source.ReportPage;
import ldscope.source.SnapshotReader;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** Tells snapshots, archives and images from other paths, by their content, and opens them. */
public final class PackedRoots {
    private PackedRoots() {}

    /** A name counts too, so that a file cut short to nothing is refused rather than examined. */
    public static boolean isPacked(Path path) {
        if (Files.isDirectory(path)) {
            return Files.isRegularFile(path.resolve("oci-layout"));
        }
        Signature signature = Signature.of(path);
        return signature != Signature.ELF
                && (signature != Signature.OTHER
                        || isNamedLikeSnapshot(path)
                        || isNamedLikeArchive(path)
                        || Sif.isOne(path.toString(), signature)
                        || ReportPage.is(path));
    }

    /** A tar file is read only once, so it must be told to keep the digests that verify its files. */
    public static Source open(String name, Path path, boolean digests, Progress progress) {
        Signature signature = Signature.of(path);
        if (ReportPage.is(path)) {
            return ReportPage.open(name, path);
        } else if (Files.isDirectory(path)) {
            return Image.openFolder(name, path, digests, progress);
        } else if (!Files.isRegularFile(path)) {
            throw new Refusal(name + (Files.exists(path) ? ": not a regular file" : ": no such file or folder"));
        } else if (!Files.isReadable(path)) {
            throw new Refusal(name + ": permission denied");
        } else if (Sif.isOne(path.toString(), signature)) {
            return openImage(name, path);
        } else if (signature == Signature.ZIP || isNamedLikeSnapshot(path)) {
            return new SnapshotReader().open(name, path);
        } else if (!signature.isTarball() && !isNamedLikeArchive(path)) {
            throw new Refusal(name + ": not a folder, a snapshot, a tar archive or an image");
        }
        return Archive.open(name, path, digests, progress);
    }

    private static Source openImage(String name, Path path) {
        try {
            Path real = path.toRealPath();
            return Sif.open(name, new FolderTree(Objects.requireNonNull(real.getParent())), "/" + real.getFileName());
        } catch (IOException e) {
            throw new Refusal(name, e);
        }
    }

    private static boolean isNamedLikeSnapshot(Path path) {
        return path.toString().endsWith(Snapshots.SUFFIX);
    }

    private static boolean isNamedLikeArchive(Path path) {
        return path.toString().matches(".*\\.(tar(\\.(gz|xz|zst|bz2))?|tgz|txz)");
    }
}
