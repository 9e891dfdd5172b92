package ldscope.source.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import ldscope.elf.Content;
import ldscope.sysroot.FileTree;

/** A range of a file. It is opened for each read, so that an image holds no descriptor for as long as it is looked at. */
record Slice(FileTree tree, String path, long start, long size) {
    Slice part(long offset, long length) throws EOFException {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new EOFException("a part lies past the end of the file, which may be cut short");
        }
        return new Slice(tree, path, start + offset, length);
    }

    /** Little-endian. */
    ByteBuffer read(long offset, int length) throws IOException {
        long from = part(offset, length).start;
        try (Content content = tree.open(path)) {
            content.use(from, length);
            return ByteBuffer.wrap(content.read(from, length)).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    boolean has(long offset, String magic) throws IOException {
        return offset + magic.length() <= size
                && Arrays.equals(read(offset, magic.length()).array(), magic.getBytes(ISO_8859_1));
    }
}
