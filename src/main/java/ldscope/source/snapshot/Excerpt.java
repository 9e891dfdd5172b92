package ldscope.source.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import ldscope.elf.Content;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Script;

/**
 * Some ranges of a file, at their offsets. The rest reads as zeros, so the one ELF parser serves it too.
 *
 * @param parts ranges by offset, which do not overlap
 */
public record Excerpt(long size, NavigableMap<Long, byte[]> parts) implements Content {
    /** A string of unknown length is read with this much room to spare. */
    private static final int SLACK = 4096;

    /** A file known not to be ELF, whose bytes are none of our business. */
    public static Excerpt blank(long size) {
        return new Excerpt(size, Collections.emptyNavigableMap());
    }

    public static Excerpt whole(byte[] bytes) {
        return new Excerpt(bytes.length, new TreeMap<>(Map.of(0L, bytes)));
    }

    /** Only the lines that bear on loading. */
    public static Excerpt of(Script script, long size) {
        NavigableMap<Long, byte[]> parts = new TreeMap<>();
        Stream.concat(script.head().stream(), script.imports().stream())
                .forEach(line -> parts.put((long) line.offset(), line.bytes().getBytes(ISO_8859_1)));
        return new Excerpt(size, parts);
    }

    public long keptBytes() {
        return parts.values().stream().mapToLong(part -> part.length).sum();
    }

    @Override
    public byte[] read(long offset, int length) throws EOFException {
        if (offset + length > size) {
            throw new EOFException("the file ends early");
        }
        byte[] bytes = new byte[length];
        near(offset, length).forEach((start, part) -> {
            long from = Math.max(start, offset);
            long count = Math.min(start + part.length, offset + length) - from;
            if (count > 0) {
                System.arraycopy(part, (int) (from - start), bytes, (int) (from - offset), (int) count);
            }
        });
        return bytes;
    }

    @Override
    public void use(long offset, long length) throws IOException {
        long missing = length;
        for (Map.Entry<Long, byte[]> part : near(offset, length).entrySet()) {
            long end = Math.min(part.getKey() + part.getValue().length, offset + length);
            missing -= Math.max(0, end - Math.max(part.getKey(), offset));
        }
        if (missing > SLACK) {
            throw new IOException(Entry.Unknown.NOT_CAPTURED);
        }
    }

    @Override
    public long nextData(long offset) {
        Map.Entry<Long, byte[]> before = parts.floorEntry(offset);
        return before != null && offset < before.getKey() + before.getValue().length
                ? offset
                : Objects.requireNonNullElse(parts.higherKey(offset), size);
    }

    private Map<Long, byte[]> near(long offset, long length) {
        return parts.subMap(Objects.requireNonNullElse(parts.floorKey(offset), offset), offset + length);
    }
}
