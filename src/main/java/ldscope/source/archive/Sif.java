package ldscope.source.archive;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import ldscope.elf.Content;
import ldscope.shell.Quoting;
import ldscope.source.FolderRoot;
import ldscope.source.Source;
import ldscope.source.snapshot.Budget;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** Finds the root file system in an image that is one file: a SIF, Singularity 2's SIMG, or a bare squashfs such as Enroot's. */
public final class Sif {
    public static final String OVERLAY_UNREAD =
            "The image's overlay is not read, so what was added or removed there is not seen. To see it, examine from inside: --via 'apptainer exec IMAGE'.";
    private static final int SIMG_HEADER = 31;
    private static final int EXT3_MAGIC = 1080;
    private static final int DESCRIPTOR = 585;
    /** Apptainer writes 48. */
    private static final int MOST_DESCRIPTORS = 10_000;

    private static final int PARTITION = 0x4004;
    private static final int OCI_INDEX = 0x400a;
    private static final int SQUASHFS = 1;
    private static final int EXT3 = 2;
    private static final int PRIMARY = 2;
    private static final int OVERLAY = 4;

    private Sif() {}

    /** Whether its first bytes, or failing those its name, say so. */
    static boolean isOne(String name, Signature signature) {
        return signature.isSquashed()
                || (signature == Signature.OTHER && name.matches(".*\\.(sif|simg|sqsh|squashfs|ext3)"));
    }

    /** Opens the image at a real path of a tree, which may itself be an image. */
    public static Source open(String name, FileTree tree, String path) {
        List<String> caveats = new ArrayList<>();
        try (Content content = tree.open(path)) {
            Sysroot root =
                    new Sysroot(new Squashfs(name, partition(name, new Slice(tree, path, 0, content.size()), caveats)));
            if (!FolderRoot.holdsLoader(root)) {
                caveats.add(
                        "This image holds no dynamic loader. If it is an overlay or a software stack, unpack it, and --bind it into a root.");
            }
            return new Source(name, Source.Kind.IMAGE, root, Machine.BARE, List.of("/"), caveats);
        } catch (IOException e) {
            throw Squashfs.refusal(name, e);
        }
    }

    private static Slice partition(String name, Slice file, List<String> caveats) throws IOException {
        if (file.has(0, "hsqs")) {
            return file;
        } else if (file.has(SIMG_HEADER, "hsqs")) {
            return file.part(SIMG_HEADER, file.size() - SIMG_HEADER);
        } else if (file.has(EXT3_MAGIC, "S\357") && !file.has(32, "SIF_MAGIC")) {
            throw unread(name, "it is an ext3 file system");
        } else if (!file.has(32, "SIF_MAGIC")) {
            throw new Refusal(name + ": neither a SIF nor a squashfs image");
        }
        ByteBuffer header = file.read(88, 16);
        long count = header.getLong();
        long table = header.getLong();
        if (count < 0 || count > MOST_DESCRIPTORS) {
            throw new Budget.Exceeded("holds more descriptors", MOST_DESCRIPTORS + "");
        }
        ByteBuffer all = file.read(table, (int) count * DESCRIPTOR);
        Slice primary = null;
        for (int at = 0; at < all.limit(); at += DESCRIPTOR) {
            int type = all.get(at + 4) == 0 ? 0 : all.getInt(at);
            int role = type == PARTITION ? all.getInt(at + 205) : 0;
            int system = all.getInt(at + 201);
            if (type == OCI_INDEX) {
                throw unread(name, "it is an OCI-SIF");
            } else if (role == OVERLAY) {
                caveats.add(OVERLAY_UNREAD);
            } else if (role == PRIMARY && system != SQUASHFS) {
                throw unread(
                        name,
                        system == EXT3
                                ? "its file system is ext3"
                                : system > 4 ? "it is encrypted" : "its file system is no squashfs");
            } else if (role == PRIMARY) {
                primary = file.part(all.getLong(at + 17), all.getLong(at + 25));
            }
        }
        if (primary == null) {
            throw new Refusal(
                    name + ": this SIF holds no root file system; name the image that it is an overlay or data for");
        }
        return primary;
    }

    private static Refusal unread(String name, String why) {
        return new Refusal(name + ": " + why + ", which is not read. Examine it from inside: ldscope check --via "
                + Quoting.quote("apptainer exec " + Quoting.quote(name)) + " PATH");
    }
}
