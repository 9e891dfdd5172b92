package ldscope.elf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.fornwall.jelf.BackingFile;
import net.fornwall.jelf.ElfException;
import net.fornwall.jelf.ElfSegment;

/** The ELF header and program headers, decoded by jelf. */
final class Headers {
    private Headers() {}

    static List<Segment> segments(Ranges ranges, Ident ident) throws IOException {
        Window window = new Window(withoutSections(ranges, ident));
        try {
            var file = net.fornwall.jelf.ElfFile.from(window);
            if (file.e_phnum == 0) {
                return List.of();
            }
            if (file.e_phentsize != (ident.is64Bit() ? 56 : 32)) {
                throw new Malformed("ELF file's phentsize not the expected size");
            }
            window.show(
                    file.e_phoff,
                    ranges.read(file.e_phoff, (long) file.e_phnum * file.e_phentsize, "the program header table"));
            List<Segment> segments = new ArrayList<>(file.e_phnum);
            for (int i = 0; i < file.e_phnum; i++) {
                ElfSegment s = file.getProgramHeader(i);
                segments.add(new Segment(
                        s.p_type,
                        s.p_flags,
                        unsigned(s.p_offset, ident),
                        unsigned(s.p_vaddr, ident),
                        unsigned(s.p_filesz, ident),
                        s.p_align));
            }
            return List.copyOf(segments);
        } catch (ElfException e) {
            throw new Malformed("invalid ELF header");
        }
    }

    /** The loader never reads section headers, so missing or wrong ones must not stop jelf. */
    private static byte[] withoutSections(Ranges ranges, Ident ident) throws IOException {
        byte[] header = ranges.read(0, ident.headerSize(), "the ELF header");
        int end = header.length;
        if (new Bytes(header, ident.isBigEndian(), false).u16(end - 8) > Limits.PROGRAM_HEADERS) {
            throw new Malformed("more program headers than the limit of " + Limits.PROGRAM_HEADERS);
        }
        Arrays.fill(header, end - 4, end, (byte) 0);
        header[ident.isBigEndian() ? end - 3 : end - 4] = 1;
        return header;
    }

    private static long unsigned(long field, Ident ident) {
        return ident.is64Bit() ? field : field & 0xffffffffL;
    }

    /** The part of the file that jelf is reading. */
    private static final class Window implements BackingFile {
        private byte[] bytes;
        private long start;
        private int position;

        Window(byte[] header) {
            this.bytes = header;
        }

        void show(long offset, byte[] part) {
            start = offset;
            bytes = part;
        }

        @Override
        public void seek(long offset) {
            position = (int) (offset - start);
        }

        @Override
        public void skip(int count) {
            position += count;
        }

        @Override
        public short readUnsignedByte() {
            return (short) (bytes[position++] & 0xff);
        }

        @Override
        public int read(byte[] into) {
            System.arraycopy(bytes, position, into, 0, into.length);
            position += into.length;
            return into.length;
        }
    }
}
