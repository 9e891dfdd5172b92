package ldscope.elf;

import java.io.IOException;
import java.util.List;

/** The file as the loader maps it: reads by virtual address, through the {@code PT_LOAD} segments. */
record Mapping(Ranges ranges, Ident ident, List<Segment> segments) {
    Bytes read(long address, long length, String what) throws IOException {
        if (length == 0) {
            return wrap(new byte[0]);
        }
        Segment segment = segmentOf(address, what);
        return wrap(ranges.read(segment.offset() + address - segment.address(), length, what));
    }

    /** For tables that do not state their size: stops at the end of the segment. */
    Bytes readAtMost(long address, long length, String what) throws IOException {
        Segment segment = segmentOf(address, what);
        return read(address, Math.min(length, segment.address() + segment.fileSize() - address), what);
    }

    Bytes read(Segment segment, String what) throws IOException {
        return wrap(ranges.read(segment.offset(), segment.fileSize(), what));
    }

    int wordSize() {
        return ident.is64Bit() ? 8 : 4;
    }

    private Bytes wrap(byte[] bytes) {
        return new Bytes(bytes, ident.isBigEndian(), ident.is64Bit());
    }

    private Segment segmentOf(long address, String what) {
        for (Segment segment : segments) {
            if (segment.maps(address)) {
                return segment;
            }
        }
        throw new Malformed(what + " lies outside every loaded segment");
    }
}
