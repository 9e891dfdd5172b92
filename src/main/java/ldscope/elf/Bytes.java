package ldscope.elf;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A range of a file, read in the file's byte order and word size. Every read is bounds-checked. */
public final class Bytes {
    private final byte[] array;
    private final boolean bigEndian;
    private final boolean wide;

    Bytes(byte[] array, boolean bigEndian, boolean wide) {
        this.array = array;
        this.bigEndian = bigEndian;
        this.wide = wide;
    }

    public int length() {
        return array.length;
    }

    int wordSize() {
        return wide ? 8 : 4;
    }

    int u8(int at) {
        return array[at] & 0xff;
    }

    int u16(int at) {
        return bigEndian ? u8(at) << 8 | u8(at + 1) : u8(at + 1) << 8 | u8(at);
    }

    public int i32(int at) {
        byte[] a = array;
        int little = (a[at] & 0xff) | (a[at + 1] & 0xff) << 8 | (a[at + 2] & 0xff) << 16 | a[at + 3] << 24;
        return bigEndian ? Integer.reverseBytes(little) : little;
    }

    long u32(int at) {
        return i32(at) & 0xffffffffL;
    }

    /** An address-sized field. */
    long word(int at) {
        if (!wide) {
            return u32(at);
        }
        return bigEndian ? u32(at) << 32 | u32(at + 4) : u32(at + 4) << 32 | u32(at);
    }

    /** The text from here to the next NUL. */
    String string(int at) {
        return new String(array, at, stringEnd(at) - at, UTF_8);
    }

    /** The text in a fixed-size field. */
    public String string(int at, int size) {
        int end = at;
        while (end < at + size && array[end] != 0) {
            end++;
        }
        return new String(array, at, end - at, UTF_8);
    }

    /** Like {@link #string(int)}, for an offset that the file supplied. */
    String string(long at) {
        if (at < 0 || at >= array.length) {
            throw new Malformed("a name lies outside its string table");
        }
        if (stringEnd((int) at) - at > Limits.STRING_BYTES) {
            throw new Malformed("a name is longer than the limit of " + Limits.STRING_BYTES + " bytes");
        }
        return string((int) at);
    }

    int stringEnd(int at) {
        int end = at;
        while (end < array.length && array[end] != 0) {
            end++;
        }
        return end;
    }

    byte[] array() {
        return array;
    }
}
