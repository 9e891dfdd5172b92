package ldscope.elf;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/** The bytes of one file, read by range. A sparse copy reads its holes as zeros. */
public interface Content extends Closeable {
    long size();

    /** Exactly these bytes, or an {@link EOFException}. */
    byte[] read(long offset, int length) throws IOException;

    /** Names the bytes that a result rests on, as reads take in more. A sparse copy objects if it lacks them. */
    default void use(long offset, long length) throws IOException {}

    /** The first offset from this one that is not in a hole, or the size. */
    default long nextData(long offset) {
        return offset;
    }

    @Override
    default void close() throws IOException {}

    static Content of(byte[] bytes) {
        return new Content() {
            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public byte[] read(long offset, int length) throws EOFException {
                if (offset + length > bytes.length) {
                    throw new EOFException("the file ends early");
                }
                return Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
            }
        };
    }
}
