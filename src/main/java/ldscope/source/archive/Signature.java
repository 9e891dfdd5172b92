package ldscope.source.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;

/** What a file's first bytes say it is. It is asked about every lone path, so it loads no archive library. */
public enum Signature {
    ELF(0, "\177ELF"),
    ZIP(0, "PK\3\4"),
    GZIP(0, "\037\213"),
    XZ(0, "\3757zXZ"),
    ZSTD(0, "(\265/\375"),
    /** pzstd and chunked image layers start with a frame to be skipped. */
    ZSTD_SKIPPABLE(1, "*M\030"),
    BZIP2(0, "BZh"),
    TAR(257, "ustar"),
    SQUASHFS(0, "hsqs"),
    SIMG(31, "hsqs"),
    SIF(32, "SIF_MAGIC"),
    OTHER(0, "");

    static final int LENGTH = 512;

    private final int offset;
    private final String magic;

    Signature(int offset, String magic) {
        this.offset = offset;
        this.magic = magic;
    }

    public static Signature of(Path file) {
        if (!Files.isRegularFile(file)) {
            return OTHER;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return of(in.readNBytes(LENGTH));
        } catch (IOException e) {
            return OTHER;
        }
    }

    /** Leaves the stream, which must support marks, where it was. */
    static Signature peek(InputStream in) throws IOException {
        in.mark(LENGTH);
        byte[] head = in.readNBytes(LENGTH);
        in.reset();
        return of(head);
    }

    private static Signature of(byte[] head) {
        String text = new String(head, ISO_8859_1);
        // A tar file starts with a name, which may spell any other signature.
        if (TAR.matches(text) && !ELF.matches(text)) {
            return TAR;
        }
        for (Signature signature : values()) {
            if (signature.matches(text)) {
                return signature;
            }
        }
        return OTHER;
    }

    /** A tar file, or a compressed file that may be one. */
    boolean isTarball() {
        return EnumSet.range(GZIP, TAR).contains(this);
    }

    boolean isSquashed() {
        return EnumSet.range(SQUASHFS, SIF).contains(this);
    }

    private boolean matches(String head) {
        return head.startsWith(magic, offset);
    }
}
