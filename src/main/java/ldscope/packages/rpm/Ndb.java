package ldscope.packages.rpm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The values of rpm's own format, SUSE's {@code Packages.db}: pages of slots, each of which points to a blob. */
final class Ndb {
    static final String MAGIC = "RpmP";

    private static final int PAGE = 4096;
    private static final int BLOCK = 16;
    private static final int FIRST_SLOT = 32;
    private static final int SLOT = 0x746f6c53;
    private static final int BLOB = 0x53626c42;

    private Ndb() {}

    static void values(Pages file, Pages.Sink<ByteBuffer> sink) throws IOException {
        long slotsEnd = (long) block(file, 0).getInt(12) * PAGE;
        Pages.require(slotsEnd > 0, "it has no slots");
        for (long at = FIRST_SLOT; at < slotsEnd; at += BLOCK) {
            ByteBuffer slot = block(file, at);
            Pages.require(slot.getInt(0) == SLOT, "a slot is overwritten");
            long start = Integer.toUnsignedLong(slot.getInt(8)) * BLOCK;
            if (start != 0) {
                ByteBuffer blob = block(file, start);
                Pages.require(blob.getInt(0) == BLOB && blob.getInt(4) == slot.getInt(4), "a slot leads to no entry");
                Pages.require(blob.getInt(12) <= Pages.LONGEST_VALUE, "an entry is larger than it can be");
                sink.take(file.read(start + BLOCK, blob.getInt(12)));
            }
        }
    }

    private static ByteBuffer block(Pages file, long at) throws IOException {
        return file.read(at, BLOCK).order(ByteOrder.LITTLE_ENDIAN);
    }
}
