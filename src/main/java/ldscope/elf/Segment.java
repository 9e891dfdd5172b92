package ldscope.elf;

/** One program header. */
public record Segment(int type, int flags, long offset, long address, long fileSize, long align) {
    public static final int PT_LOAD = 1;
    public static final int PT_DYNAMIC = 2;
    public static final int PT_INTERP = 3;
    public static final int PT_NOTE = 4;
    static final int PT_TLS = 7;
    static final int PT_GNU_STACK = 0x6474e551;

    public boolean isExecutable() {
        return (flags & 1) != 0;
    }

    public boolean isWritable() {
        return (flags & 2) != 0;
    }

    boolean maps(long at) {
        return type == PT_LOAD && Long.compareUnsigned(at - address, fileSize) < 0;
    }
}
