package ldscope.packages.rpm;

import java.io.IOException;
import java.nio.ByteBuffer;
import ldscope.elf.Content;

/** A database file, read by range. A sound one is read about once, so a reader that goes on and on is in a loop. */
final class Pages {
    /** Takes one stored value. */
    interface Sink<T> {
        void take(T value) throws IOException;
    }

    /** rpm's own limit for a header. */
    static final int LONGEST_VALUE = 256 << 20;

    private final Content content;
    private long allowance;

    Pages(Content content) {
        this.content = content;
        allowance = 4 * content.size();
    }

    long size() {
        return content.size();
    }

    /** Big-endian. A read past its end throws an {@link IndexOutOfBoundsException}. */
    ByteBuffer read(long offset, int length) throws IOException {
        require(offset >= 0 && length >= 0 && length <= size() - offset, "it ends early");
        allowance -= length;
        require(allowance >= 0, "its pages form a loop");
        return ByteBuffer.wrap(content.read(offset, length));
    }

    /** Room for a value that is spread over pages of files of this size. */
    static ByteBuffer room(long length, long size) throws IOException {
        require(length >= 0 && length <= Math.min(size, LONGEST_VALUE), "an entry is larger than it can be");
        return ByteBuffer.allocate((int) length);
    }

    static int pageSize(int size) throws IOException {
        require(size >= 512 && size <= 1 << 16 && Integer.bitCount(size) == 1, "its page size is impossible");
        return size;
    }

    static void require(boolean sound, String otherwise) throws IOException {
        if (!sound) {
            throw new IOException(otherwise);
        }
    }
}
