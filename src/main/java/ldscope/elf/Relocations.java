package ldscope.elf;

import static ldscope.elf.DynamicSegment.DT_JMPREL;
import static ldscope.elf.DynamicSegment.DT_PLTREL;
import static ldscope.elf.DynamicSegment.DT_PLTRELSZ;
import static ldscope.elf.DynamicSegment.DT_REL;
import static ldscope.elf.DynamicSegment.DT_RELA;
import static ldscope.elf.DynamicSegment.DT_RELACOUNT;
import static ldscope.elf.DynamicSegment.DT_RELASZ;
import static ldscope.elf.DynamicSegment.DT_RELCOUNT;
import static ldscope.elf.DynamicSegment.DT_RELSZ;

import java.io.IOException;
import java.util.Arrays;

/** Which symbols the dynamic relocations name, and how. Only these are ever looked up. */
final class Relocations {
    /** Named by a PLT relocation, which may wait for the first call. */
    static final int CALLED = 1;

    /** Named by any other relocation, which is bound on loading. */
    static final int ADDRESSED = 2;

    static final int COPIED = 4;

    private final Mapping mapping;
    private byte[] uses = new byte[256];
    private int symbolCount;

    Relocations(Mapping mapping, DynamicSegment dynamic) throws IOException {
        this.mapping = mapping;
        readEager(dynamic, DT_RELA, DT_RELASZ, DT_RELACOUNT, 3);
        readEager(dynamic, DT_REL, DT_RELSZ, DT_RELCOUNT, 2);
        if (dynamic.has(DT_JMPREL)) {
            read(
                    dynamic.value(DT_JMPREL),
                    dynamic.value(DT_PLTRELSZ),
                    dynamic.value(DT_PLTREL) == DT_RELA ? 3 : 2,
                    CALLED);
        }
    }

    int use(int symbol) {
        return symbol < uses.length ? uses[symbol] : 0;
    }

    /** One more than the highest symbol index named. */
    int symbolCount() {
        return symbolCount;
    }

    private void readEager(DynamicSegment dynamic, int table, int size, int relativeCount, int words)
            throws IOException {
        if (!dynamic.has(table)) {
            return;
        }
        long start = dynamic.value(table);
        long end = start + dynamic.value(size);
        // Some linkers count the PLT's relocations into this table as well.
        if (dynamic.has(DT_JMPREL) && end == dynamic.value(DT_JMPREL) + dynamic.value(DT_PLTRELSZ)) {
            end = Math.max(start, dynamic.value(DT_JMPREL));
        }
        // Relative relocations come first, name no symbol, and are most of a large library's.
        start += dynamic.value(relativeCount) * words * mapping.wordSize();
        read(start, Math.max(0, end - start), words, ADDRESSED);
    }

    private void read(long address, long size, int words, int use) throws IOException {
        Bytes table = mapping.read(address, size, "a relocation table");
        int word = mapping.wordSize();
        Architecture architecture = mapping.ident().architecture();
        // MIPS64 stores the symbol first in either byte order.
        boolean symbolFirst = mapping.ident().isBigEndian() || architecture == Architecture.MIPS;
        long mostSymbols = Math.min(mapping.ranges().size(), Limits.TABLE_BYTES) / 16;
        for (int at = word; at + (words - 1) * word <= table.length(); at += words * word) {
            int symbol = word == 4 ? table.i32(at) >>> 8 : table.i32(symbolFirst ? at : at + 4);
            int type = word == 4 ? table.i32(at) & 0xff : table.i32(symbolFirst ? at + 4 : at);
            if (symbol < 0 || symbol > mostSymbols) {
                throw new Malformed("a relocation names a symbol outside the symbol table");
            }
            if (symbol != 0 && type != 0) {
                mark(symbol, type == architecture.copyRelocation ? COPIED : use);
            }
        }
    }

    private void mark(int symbol, int use) {
        if (symbol >= uses.length) {
            uses = Arrays.copyOf(uses, symbol * 2);
        }
        uses[symbol] |= (byte) use;
        symbolCount = Math.max(symbolCount, symbol + 1);
    }
}
