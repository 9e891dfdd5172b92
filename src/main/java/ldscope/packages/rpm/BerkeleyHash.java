package ldscope.packages.rpm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The values of a Berkeley DB hash file, as rpm's {@code Packages} is up to RHEL 8. It has its machine's byte order. */
final class BerkeleyHash {
    private static final int MAGIC = 0x061561;
    private static final int PAGE_HEADER = 26;
    private static final int SPARES = 96;
    private static final int ON_PAGE = 1;
    private static final int OFF_PAGE = 3;
    private static final int OVERFLOW = 7;

    private final Pages file;
    private final ByteBuffer meta;
    private final int pageSize;

    BerkeleyHash(Pages file) throws IOException {
        this.file = file;
        meta = file.read(0, 512);
        meta.order(meta.getInt(12) == MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        Pages.require(meta.getInt(12) == MAGIC, "it is none of rpm's formats");
        pageSize = Pages.pageSize(meta.getInt(20));
    }

    void values(Pages.Sink<ByteBuffer> sink) throws IOException {
        int lastBucket = meta.getInt(72);
        Pages.require(lastBucket >= 0 && lastBucket < file.size() / pageSize, "it ends early");
        for (int bucket = 0; bucket <= lastBucket; bucket++) {
            // Each doubling of the table was put behind the pages that there were by then.
            int doubling = Integer.SIZE - Integer.numberOfLeadingZeros(bucket);
            for (int next = bucket + meta.getInt(SPARES + 4 * doubling); next != 0; ) {
                ByteBuffer page = page(next);
                next = page.getInt(16);
                for (int value = 1; value < page.getChar(20); value += 2) {
                    int at = page.getChar(PAGE_HEADER + 2 * value);
                    int key = page.getChar(PAGE_HEADER + 2 * (value - 1));
                    Pages.require(page.get(at) == ON_PAGE || page.get(at) == OFF_PAGE, "an entry is of no known type");
                    // Under the key 0, rpm counts its packages.
                    if (page.getInt(key + 1) != 0) {
                        sink.take(
                                page.get(at) == ON_PAGE
                                        ? page.slice(at + 1, key - at - 1)
                                        : chain(page.getInt(at + 4), page.getInt(at + 8)));
                    }
                }
            }
        }
    }

    private ByteBuffer chain(int first, int length) throws IOException {
        ByteBuffer value = Pages.room(length, file.size());
        for (int next = first; value.hasRemaining(); ) {
            ByteBuffer page = page(next);
            Pages.require(page.get(25) == OVERFLOW, "page " + next + " is no part of an entry");
            next = page.getInt(16);
            value.put(page.slice(PAGE_HEADER, Math.min(page.getChar(22), value.remaining())));
        }
        return value.flip();
    }

    private ByteBuffer page(int number) throws IOException {
        return file.read((long) number * pageSize, pageSize).order(meta.order());
    }
}
