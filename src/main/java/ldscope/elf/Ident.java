package ldscope.elf;

import java.util.Arrays;

/** The first 24 bytes of an ELF file, by which a loader accepts, skips or rejects it. */
public record Ident(
        int elfClass,
        int encoding,
        int version,
        int osAbi,
        int abiVersion,
        boolean cleanPadding,
        int type,
        int machine,
        long fileVersion) {

    public static final int ET_EXEC = 2;
    public static final int ET_DYN = 3;

    static final int SIZE = 24;

    static Ident of(byte[] head) {
        Bytes bytes = new Bytes(Arrays.copyOf(head, SIZE), head.length > 5 && head[5] == 2, false);
        boolean cleanPadding = bytes.u32(9) == 0 && bytes.u32(12) == 0;
        return new Ident(
                bytes.u8(4),
                bytes.u8(5),
                bytes.u8(6),
                bytes.u8(7),
                bytes.u8(8),
                cleanPadding,
                bytes.u16(16),
                bytes.u16(18),
                bytes.u32(20));
    }

    public boolean is64Bit() {
        return elfClass == 2;
    }

    public boolean isBigEndian() {
        return encoding == 2;
    }

    public int headerSize() {
        return is64Bit() ? 64 : 52;
    }

    public Architecture architecture() {
        return Architecture.of(machine);
    }

    /** Whether the two could share a process. */
    public boolean sameTarget(Ident other) {
        return elfClass == other.elfClass && encoding == other.encoding && machine == other.machine;
    }

    /** Such as "x86-64, 64-bit, little-endian". */
    public String describe() {
        String name = architecture() == Architecture.OTHER
                ? "machine " + machine
                : architecture().label();
        return name + (is64Bit() ? ", 64-bit" : ", 32-bit") + (isBigEndian() ? ", big-endian" : ", little-endian");
    }
}
