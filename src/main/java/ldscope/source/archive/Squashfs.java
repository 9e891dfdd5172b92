package ldscope.source.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.elf.Content;
import ldscope.source.archive.SquashBlocks.Compression;
import ldscope.source.snapshot.Budget;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;

/** A squashfs 4.0 file system, read only as it is asked. A damaged table refuses the image; damaged data, only its file. */
final class Squashfs implements FileTree {
    private static final int SUPERBLOCK = 96;
    private static final int NO_FRAGMENT = -1;
    private static final int FRAGMENT_ENTRY = 16;
    private static final int LONGEST_NAME = 256;
    private static final int LONGEST_LINK = 4096;
    /** A file of 512 GiB, at the usual size of a block. */
    private static final int MOST_BLOCKS = 1 << 22;

    private final String name;
    private final Slice image;
    private final SquashBlocks blocks;
    private final int blockSize;
    private final long root;
    private final long inodeTable;
    private final long directoryTable;
    private final long fragmentTable;
    private final Budget budget = new Budget();
    /** By folder, the place of each name's inode. */
    private final Map<String, Map<String, Long>> listings = new ConcurrentHashMap<>();

    private final Set<Long> listed = new HashSet<>();

    private sealed interface Inode {}

    private record Directory(long block, int offset, long size) implements Inode {}

    /** @param lengths at the lengths of its blocks */
    private record Regular(long size, int mode, int links, long start, int fragment, int offset, Cursor lengths)
            implements Inode {}

    private record Other(Entry entry) implements Inode {}

    Squashfs(String name, Slice partition) throws IOException {
        ByteBuffer header = partition.read(0, SUPERBLOCK);
        int number = header.getChar(20);
        this.name = name;
        this.blockSize = header.getInt(12);
        if (!partition.has(0, "hsqs")) {
            throw new IOException("its file system has no signature");
        } else if (header.getChar(28) != 4) {
            throw new Refusal(name + ": only squashfs 4 is read; unpack it with unsquashfs, and name the folder");
        } else if (Integer.bitCount(blockSize) != 1
                || blockSize < 4096
                || blockSize > 1 << 20
                || number < 1
                || number > Compression.values().length) {
            throw new IOException("its superblock makes no sense");
        }
        Compression compression = Compression.values()[number - 1];
        if (compression == Compression.LZO || compression == Compression.LZMA) {
            throw new Refusal(name + ": it is compressed with " + compression
                    + ", which is not read; unpack it with unsquashfs, and name the folder");
        }
        this.image = partition.part(0, header.getLong(40));
        this.blocks = new SquashBlocks(image, compression);
        this.root = header.getLong(32);
        this.inodeTable = header.getLong(64);
        this.directoryTable = header.getLong(72);
        this.fragmentTable = header.getLong(80);
        listing("/");
    }

    static Refusal refusal(String name, IOException e) {
        return e instanceof Budget.Exceeded || e instanceof FileSystemException
                ? new Refusal(name, e)
                : new Refusal(name + ": the image is damaged: " + e.getMessage());
    }

    @Override
    public Entry stat(String path) {
        try {
            Long place = place(path);
            Inode inode = place == null ? new Other(Entry.ABSENT) : inode(place);
            if (inode instanceof Regular file) {
                return new Entry.File(file.size(), Map.entry(this, Objects.requireNonNull(place)), file.mode());
            }
            return inode instanceof Other other ? other.entry() : Entry.FOLDER;
        } catch (IOException e) {
            throw refusal(name, e);
        }
    }

    @Override
    public Optional<List<String>> list(String folder) {
        try {
            return Optional.of(List.copyOf(listing(folder).keySet()));
        } catch (IOException e) {
            throw refusal(name, e);
        }
    }

    @Override
    public Content open(String path) throws IOException {
        return new Data(regular(path));
    }

    @Override
    public int hardLinks(String path) {
        try {
            return regular(path).links();
        } catch (IOException e) {
            return 1;
        }
    }

    private Regular regular(String path) throws IOException {
        Long place = place(path);
        if (place != null && inode(place) instanceof Regular file) {
            return file;
        }
        throw new NoSuchFileException(path);
    }

    private @Nullable Long place(String path) throws IOException {
        return path.equals("/")
                ? Long.valueOf(root)
                : listing(PosixPath.parent(path)).get(PosixPath.name(path));
    }

    /** Types above 7 are the extended forms of the first seven. */
    private Inode inode(long place) throws IOException {
        Cursor at = new Cursor(inodeTable + (place >>> 16), (int) place & 0xffff);
        ByteBuffer header = at.take(16);
        int type = header.getChar();
        int mode = header.getChar() & 07777;
        ByteBuffer body = at.take(
                switch (type) {
                    case 1, 2 -> 16;
                    case 8 -> 24;
                    case 9 -> 40;
                    case 3, 10 -> 8;
                    default -> 0;
                });
        return switch (type) {
            case 1 -> new Directory(u32(body, 0), body.getChar(10), body.getChar(8));
            case 8 -> new Directory(u32(body, 8), body.getChar(18), u32(body, 4));
            case 2 -> new Regular(sized(u32(body, 12)), mode, 1, u32(body, 0), body.getInt(4), body.getInt(8), at);
            case 9 ->
                new Regular(
                        sized(body.getLong(8)),
                        mode,
                        body.getInt(24),
                        body.getLong(0),
                        body.getInt(28),
                        body.getInt(32),
                        at);
            case 3, 10 -> new Other(new Entry.Link(at.text(u32(body, 4), LONGEST_LINK)));
            case 4, 5, 6, 7, 11, 12, 13, 14 -> new Other(Entry.SPECIAL);
            default -> throw new IOException("an inode is of no known type");
        };
    }

    private long sized(long size) throws IOException {
        if (size < 0 || size / blockSize > MOST_BLOCKS) {
            throw new Budget.Exceeded("holds a file of more blocks", MOST_BLOCKS + "");
        }
        return size;
    }

    private Map<String, Long> listing(String folder) throws IOException {
        Map<String, Long> known = listings.get(folder);
        return known != null ? known : readListing(folder);
    }

    private synchronized Map<String, Long> readListing(String folder) throws IOException {
        Map<String, Long> names = listings.get(folder);
        if (names != null) {
            return names;
        }
        Long place = place(folder);
        if (place == null || !(inode(place) instanceof Directory directory)) {
            throw new IOException(folder + " is no folder");
        } else if (listed.contains(place)) {
            throw new IOException("a folder lies in two places");
        }
        names = new HashMap<>();
        // The size counts three bytes for . and .., which are not stored.
        Cursor at = new Cursor(directoryTable + directory.block(), directory.offset());
        while (at.taken < directory.size() - 3) {
            ByteBuffer run = at.take(12);
            for (long left = u32(run, 0); left >= 0; left--) {
                ByteBuffer entry = at.take(8);
                String child = at.text(entry.getChar(6) + 1L, LONGEST_NAME);
                if (at.taken > directory.size() || child.contains("/") || child.equals(".") || child.equals("..")) {
                    throw new IOException("the listing of " + folder + " makes no sense");
                }
                budget.entry(PosixPath.join(folder, child), "");
                names.put(child, u32(run, 4) << 16 | entry.getChar(0));
            }
        }
        listed.add(place);
        listings.put(folder, names);
        return names;
    }

    private static long u32(ByteBuffer bytes, int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }

    /** Reads on through the blocks of a table. */
    private final class Cursor {
        private long block;
        private int offset;
        long taken;

        Cursor(long block, int offset) {
            this.block = block;
            this.offset = offset;
        }

        ByteBuffer take(int length) throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
            while (bytes.hasRemaining()) {
                SquashBlocks.Block current = blocks.metadata(block);
                int count = Math.min(bytes.remaining(), current.bytes().length - offset);
                if (count < 0) {
                    throw new IOException("a table is shorter than what points into it");
                }
                bytes.put(current.bytes(), offset, count);
                offset += count;
                if (offset == current.bytes().length) {
                    block = current.next();
                    offset = 0;
                }
            }
            taken += length;
            return bytes.flip();
        }

        String text(long length, int longest) throws IOException {
            if (length > longest) {
                throw new IOException("a name or a link is longer than Linux allows");
            }
            return new String(take((int) length).array(), UTF_8);
        }
    }

    /** A file is whole blocks, and then perhaps a tail in a block that it shares. A block of no length is a hole. */
    private final class Data implements Content {
        private final Regular file;
        private final int[] words;
        private final long[] starts;

        Data(Regular file) throws IOException {
            this.file = file;
            this.words =
                    new int[(int) ((file.size() + (file.fragment() == NO_FRAGMENT ? blockSize - 1 : 0)) / blockSize)];
            this.starts = new long[words.length];
            file.lengths().take(4 * words.length).asIntBuffer().get(words);
            long start = file.start();
            for (int i = 0; i < words.length; i++) {
                starts[i] = start;
                start += SquashBlocks.length(words[i]);
            }
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public byte[] read(long offset, int length) throws IOException {
            if (offset < 0 || offset > size() - length) {
                throw new EOFException("the file ends early");
            }
            byte[] bytes = new byte[length];
            for (int done = 0; done < length; ) {
                int index = (int) ((offset + done) / blockSize);
                int within = (int) ((offset + done) % blockSize);
                int count = Math.min(length - done, blockSize - within);
                if (index == words.length) {
                    copy(fragment(), Integer.toUnsignedLong(file.offset()) + within, bytes, done, count);
                } else if (SquashBlocks.length(words[index]) > 0) {
                    copy(blocks.data(starts[index], words[index], blockSize), within, bytes, done, count);
                }
                done += count;
            }
            return bytes;
        }

        private byte[] fragment() throws IOException {
            long at = Integer.toUnsignedLong(file.fragment()) * FRAGMENT_ENTRY;
            long block = image.read(fragmentTable + at / SquashBlocks.METADATA * 8, 8)
                    .getLong();
            ByteBuffer entry = new Cursor(block, (int) (at % SquashBlocks.METADATA)).take(FRAGMENT_ENTRY);
            return blocks.data(entry.getLong(), entry.getInt(), blockSize);
        }

        private static void copy(byte[] block, long from, byte[] into, int at, int count) throws IOException {
            if (from + count > block.length) {
                throw new IOException("a block of the image is too short");
            }
            System.arraycopy(block, (int) from, into, at, count);
        }
    }
}
