package ldscope.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** {@code ld.so.cache} in its old, new or combined format. As for the loader, one that makes no sense is empty. */
public final class LdSoCache {
    private static final byte[] OLD_MAGIC = "ld.so-1.7.0".getBytes(UTF_8);
    private static final byte[] NEW_MAGIC = "glibc-ld.so.cache1.1".getBytes(UTF_8);
    private static final int EXTENSION_MAGIC = 0xeaa42174;
    private static final int LONGEST_STRING = 4096;
    private static final int MOST_ENTRIES_PER_NAME = 1024;

    /**
     * One line of the cache.
     *
     * @param subdirectory the {@code glibc-hwcaps} name that it needs, if it is such an entry
     * @param hwcap for any other entry, the legacy capability bits that it needs
     */
    public record Entry(String name, String path, int flags, Optional<String> subdirectory, long hwcap) {}

    private final ByteBuffer bytes;
    private int count;
    private int firstEntry;
    private int entrySize;
    private int stringBase;
    private int subdirectoryTable;
    private int subdirectoryCount;

    public LdSoCache(byte[] file, boolean bigEndian) {
        bytes = ByteBuffer.wrap(file).order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int header = 0;
        if (startsWith(0, OLD_MAGIC) && useTable(16, u32(12), 12)) {
            stringBase = firstEntry + count * entrySize;
            header = (stringBase + 7) & -8;
        }
        if (startsWith(header, NEW_MAGIC) && header + 48 <= file.length) {
            int order = file[header + 28] & 3;
            count = 0;
            if ((order == 0 || order == (bigEndian ? 3 : 2)) && useTable(header + 48, u32(header + 20), 24)) {
                stringBase = header;
                findSubdirectories(u32(header + 32));
            }
        }
    }

    private boolean useTable(int start, long entries, int size) {
        if (entries < 0 || start + entries * size > bytes.limit()) {
            return false;
        }
        firstEntry = start;
        count = (int) entries;
        entrySize = size;
        return true;
    }

    private void findSubdirectories(long extension) {
        if (extension <= 0 || (int) u32(extension) != EXTENSION_MAGIC) {
            return;
        }
        for (long i = 0, section = extension + 8;
                i < u32(extension + 4) && u32(section + 12) >= 0;
                i++, section += 16) {
            if (u32(section) == 1 && u32(section + 8) + u32(section + 12) <= bytes.limit()) {
                subdirectoryTable = (int) u32(section + 8);
                subdirectoryCount = (int) (u32(section + 12) / 4);
            }
        }
    }

    /** The entries for a name in table order, by the loader's binary search over descending keys. */
    public List<Entry> find(String name) {
        byte[] wanted = name.getBytes(UTF_8);
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (compare(wanted, key(middle)) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        List<Entry> found = new ArrayList<>(1);
        for (int i = low; i < count && found.size() < MOST_ENTRIES_PER_NAME && compare(wanted, key(i)) == 0; i++) {
            found.add(entry(i));
        }
        return found;
    }

    public List<Entry> entries() {
        return IntStream.range(0, count).mapToObj(this::entry).toList();
    }

    private Entry entry(int index) {
        int at = firstEntry + index * entrySize;
        long hwcap = entrySize == 24 ? bytes.getLong(at + 16) : 0;
        Optional<String> subdirectory = Optional.empty();
        if (hwcap >>> 62 == 1) {
            long slot = hwcap & 0xffffffffL;
            // The loader counts these offsets from the file's start, so in a combined cache they never match.
            subdirectory = Optional.of(slot < subdirectoryCount ? text(u32(subdirectoryTable + 4 * slot)) : "");
        }
        return new Entry(
                new String(key(index), UTF_8),
                text(stringBase + u32(at + 8)),
                bytes.getInt(at),
                subdirectory,
                subdirectory.isPresent() ? 0 : hwcap);
    }

    /** {@code _dl_cache_libcmp}: runs of digits compare as numbers, and above any other character. */
    private static int compare(byte[] a, byte[] b) {
        int i = 0;
        int j = 0;
        while (i < a.length) {
            if (isDigit(a, i) != isDigit(b, j)) {
                return isDigit(a, i) ? 1 : -1;
            } else if (isDigit(a, i)) {
                int x = 0;
                int y = 0;
                for (; isDigit(a, i); i++) {
                    x = x * 10 + a[i] - '0';
                }
                for (; isDigit(b, j); j++) {
                    y = y * 10 + b[j] - '0';
                }
                if (x != y) {
                    return x - y;
                }
            } else if (j == b.length || a[i] != b[j]) {
                return a[i] - (j == b.length ? 0 : b[j]);
            } else {
                i++;
                j++;
            }
        }
        return j == b.length ? 0 : -b[j];
    }

    private static boolean isDigit(byte[] text, int at) {
        return at < text.length && text[at] >= '0' && text[at] <= '9';
    }

    private byte[] key(int index) {
        return string(stringBase + u32(firstEntry + index * entrySize + 4L));
    }

    private String text(long offset) {
        return new String(string(offset), UTF_8);
    }

    private byte[] string(long offset) {
        byte[] file = bytes.array();
        if (offset < 0 || offset >= file.length) {
            return new byte[0];
        }
        int end = (int) offset;
        while (end < file.length && file[end] != 0 && end - offset < LONGEST_STRING) {
            end++;
        }
        return Arrays.copyOfRange(file, (int) offset, end);
    }

    /** -1 outside the file. */
    private long u32(long at) {
        return at < 0 || at + 4 > bytes.limit() ? -1 : bytes.getInt((int) at) & 0xffffffffL;
    }

    private boolean startsWith(int at, byte[] magic) {
        return at + magic.length <= bytes.limit()
                && Arrays.equals(bytes.array(), at, at + magic.length, magic, 0, magic.length);
    }
}
