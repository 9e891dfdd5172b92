package ldscope.source.archive;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import ldscope.source.snapshot.Budget;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.SingleXZInputStream;

/** The compressed blocks of a squashfs. The last few are kept, since small files share one and a parser returns to its tables. */
final class SquashBlocks {
    static final int METADATA = 8192;
    private static final int KEPT_BYTES = 32 << 20;
    private static final int XZ_MEMORY_KIB = 16 << 10;
    private static final int ZSTD_WINDOW = 23;
    private static final int STORED_DATA = 1 << 24;
    private static final int STORED_METADATA = 1 << 15;

    /** In the order of their numbers, from 1. */
    enum Compression {
        GZIP,
        LZMA,
        LZO,
        XZ,
        LZ4,
        ZSTD
    }

    /** @param next where the block after it starts */
    @SuppressWarnings("ArrayRecordComponent")
    record Block(byte[] bytes, long next) {}

    private record Place(long position, int word) {}

    private final Slice image;
    private final Compression compression;
    private final Map<Place, Block> kept = new LinkedHashMap<>(16, 0.75f, true);
    private long keptBytes;

    SquashBlocks(Slice image, Compression compression) {
        this.image = image;
        this.compression = compression;
    }

    /** A block of a table, which starts with its own length. */
    Block metadata(long position) throws IOException {
        Place place = new Place(position, -1);
        Block known = recall(place);
        if (known != null) {
            return known;
        }
        int word = image.read(position, 2).getChar();
        return keep(place, read(position + 2, word & ~STORED_METADATA, (word & STORED_METADATA) != 0, METADATA));
    }

    /** @param word its length on disk, with a bit that says that it is not compressed */
    byte[] data(long position, int word, int blockSize) throws IOException {
        Place place = new Place(position, word & (2 * STORED_DATA - 1));
        Block known = recall(place);
        return (known != null ? known : keep(place, read(position, length(word), (word & STORED_DATA) != 0, blockSize)))
                .bytes();
    }

    static int length(int word) {
        return word & (STORED_DATA - 1);
    }

    private Block read(long position, int length, boolean stored, int most) throws IOException {
        if (length == 0 || length > most) {
            throw new IOException("a block has an impossible length");
        }
        byte[] bytes = image.read(position, length).array();
        byte[] plain = stored ? bytes : expand(bytes, most + 1);
        if (plain.length == 0 || plain.length > most) {
            throw new IOException("a block expands to an impossible length");
        }
        return new Block(plain, position + length);
    }

    private byte[] expand(byte[] bytes, int room) throws IOException {
        byte[] plain = new byte[room];
        InputStream raw = new ByteArrayInputStream(bytes);
        try (InputStream in =
                switch (compression) {
                    case XZ -> new SingleXZInputStream(raw, XZ_MEMORY_KIB, BasicArrayCache.getInstance());
                    case LZ4 -> new BlockLZ4CompressorInputStream(raw);
                    case ZSTD -> TarReader.zstd(raw, ZSTD_WINDOW);
                    default -> new InflaterInputStream(raw);
                }) {
            return Arrays.copyOf(plain, in.readNBytes(plain, 0, room));
        } catch (IOException e) {
            throw new IOException("a block of the image cannot be expanded", e);
        }
    }

    private synchronized @Nullable Block recall(Place place) {
        return kept.get(place);
    }

    private synchronized Block keep(Place place, Block block) {
        keptBytes += kept.put(place, block) == null ? weight(block) : 0;
        for (Iterator<Block> oldest = kept.values().iterator(); keptBytes > KEPT_BYTES; oldest.remove()) {
            keptBytes -= weight(oldest.next());
        }
        return block;
    }

    private static int weight(Block block) {
        return block.bytes().length + Budget.OVERHEAD;
    }
}
