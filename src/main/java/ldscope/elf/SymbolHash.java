package ldscope.elf;

import static ldscope.elf.DynamicSegment.DT_GNU_HASH;
import static ldscope.elf.DynamicSegment.DT_HASH;

import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A file's own index of its symbols. Chains only narrow the search: the caller still compares names. */
sealed interface SymbolHash {
    /** How many symbols the table covers. */
    int symbolCount();

    /** The first symbol that may have this name, or 0. */
    int first(Reference name);

    /** The one after {@code symbol}, or 0. */
    int next(int symbol, Reference name);

    /** Null when the table is blank, as in a snapshot, which leaves it out to save space. */
    static @Nullable SymbolHash read(Mapping mapping, DynamicSegment dynamic) throws IOException {
        if (dynamic.has(DT_GNU_HASH)) {
            return Gnu.read(mapping, dynamic.value(DT_GNU_HASH));
        }
        return dynamic.has(DT_HASH) ? SysV.read(mapping, dynamic.value(DT_HASH)) : new Chained(new int[1], new int[0]);
    }

    /** {@code DT_GNU_HASH}: a Bloom filter, then runs of consecutive symbols. */
    final class Gnu implements SymbolHash {
        private static final String WHAT = "the GNU hash table";

        private final int firstHashed;
        private final int shift;
        private final int wordShift;
        private final long[] bloom;
        private final Bytes buckets;
        private final Bytes chains;

        private Gnu(int firstHashed, int shift, Bytes bloomBytes, Bytes buckets, Bytes chains) {
            this.firstHashed = firstHashed;
            this.shift = shift;
            this.wordShift = bloomBytes.wordSize() == 8 ? 6 : 5;
            this.bloom = new long[bloomBytes.length() / bloomBytes.wordSize()];
            for (int i = 0; i < bloom.length; i++) {
                bloom[i] = bloomBytes.word(i * bloomBytes.wordSize());
            }
            this.buckets = buckets;
            this.chains = chains;
        }

        static @Nullable Gnu read(Mapping mapping, long address) throws IOException {
            Bytes header = mapping.read(address, 16, WHAT);
            if (header.i32(0) == 0) {
                return null;
            }
            if (Integer.bitCount(header.i32(8)) != 1 || header.u32(4) > Limits.TABLE_BYTES) {
                throw new Malformed(WHAT + " has an impossible header");
            }
            Bytes bloom = mapping.read(address + 16, header.u32(8) * mapping.wordSize(), WHAT);
            Bytes buckets = mapping.read(address + 16 + bloom.length(), header.u32(0) * 4, WHAT);
            long chains = address + 16 + bloom.length() + buckets.length();
            long last = 0;
            for (int at = 0; at < buckets.length(); at += 4) {
                last = Math.max(last, buckets.u32(at));
            }
            long length = last < header.u32(4) || last == 0
                    ? 0
                    : endOfChain(mapping, chains + 4 * (last - header.u32(4))) - chains;
            return new Gnu(header.i32(4), header.i32(12), bloom, buckets, mapping.read(chains, length, WHAT));
        }

        private static long endOfChain(Mapping mapping, long address) throws IOException {
            for (long at = address; at - address < Limits.TABLE_BYTES; at += 4) {
                if ((mapping.read(at, 4, WHAT).i32(0) & 1) != 0) {
                    return at + 4;
                }
            }
            throw new Malformed(WHAT + " has a chain with no end");
        }

        @Override
        public int symbolCount() {
            return firstHashed + chains.length() / 4;
        }

        @Override
        public int first(Reference name) {
            int hash = name.hash;
            int bits = (1 << wordShift) - 1;
            long word = bloom[(hash >>> wordShift) & (bloom.length - 1)];
            if (((word >>> (hash & bits)) & (word >>> ((hash >>> shift) & bits)) & 1) == 0) {
                return 0;
            }
            int symbol = buckets.i32(4 * (int) ((hash & 0xffffffffL) % (buckets.length() / 4)));
            return symbol == 0 || symbol < firstHashed ? 0 : scan(symbol, hash);
        }

        @Override
        public int next(int symbol, Reference name) {
            return (hashOf(symbol) & 1) != 0 ? 0 : scan(symbol + 1, name.hash);
        }

        private int scan(int from, int hash) {
            for (int symbol = from; ; symbol++) {
                int stored = hashOf(symbol);
                if ((stored ^ hash) >>> 1 == 0) {
                    return symbol;
                }
                if ((stored & 1) != 0) {
                    return 0;
                }
            }
        }

        /** The name's hash, whose lowest bit instead marks the end of a chain. */
        int hashOf(int symbol) {
            return chains.i32(4 * (symbol - firstHashed));
        }

        boolean covers(int symbol) {
            return symbol >= firstHashed && symbol < symbolCount();
        }
    }

    /** {@code DT_HASH}. */
    final class SysV implements SymbolHash {
        private final int[] buckets;
        private final int[] chains;

        private SysV(int[] buckets, int[] chains) {
            this.buckets = buckets;
            this.chains = chains;
        }

        static @Nullable SysV read(Mapping mapping, long address) throws IOException {
            // 64-bit s390 alone has 8-byte entries.
            int size = mapping.ident().architecture() == Architecture.S390 ? mapping.wordSize() : 4;
            int[] counts = entries(mapping, address, 2, size);
            if (counts[0] == 0) {
                return null;
            }
            int[] buckets = entries(mapping, address + 2L * size, counts[0], size);
            int[] chains = entries(mapping, address + (2L + counts[0]) * size, counts[1], size);
            // Each symbol lies on one chain, so a second visit means a loop.
            BitSet seen = new BitSet();
            for (int bucket : buckets) {
                for (int symbol = bucket; symbol != 0; symbol = chains[symbol]) {
                    if (symbol < 0 || symbol >= chains.length || seen.get(symbol)) {
                        throw new Malformed("the hash table has a broken chain");
                    }
                    seen.set(symbol);
                }
            }
            return new SysV(buckets, chains);
        }

        private static int[] entries(Mapping mapping, long address, int count, int size) throws IOException {
            Bytes bytes = mapping.read(address, (long) count * size, "the hash table");
            int[] entries = new int[count];
            for (int i = 0; i < count; i++) {
                entries[i] = bytes.i32(i * size + size - 4);
            }
            return entries;
        }

        @Override
        public int symbolCount() {
            return chains.length;
        }

        @Override
        public int first(Reference name) {
            return buckets[name.sysvHash() % buckets.length];
        }

        @Override
        public int next(int symbol, Reference name) {
            return chains[symbol];
        }
    }

    /** An index of our own, for a file whose table is absent or blank. */
    final class Chained implements SymbolHash {
        private final int[] buckets;
        private final int[] chains;

        private Chained(int[] buckets, int[] chains) {
            this.buckets = buckets;
            this.chains = chains;
        }

        static Chained of(SymbolTable table, int count) {
            Chained index = new Chained(new int[Integer.highestOneBit(count | 1)], new int[count]);
            for (int symbol = count - 1; symbol > 0; symbol--) {
                if (table.isDefinition(symbol)) {
                    int bucket = index.bucket(table.reference(symbol, 0).hash);
                    index.chains[symbol] = index.buckets[bucket];
                    index.buckets[bucket] = symbol;
                }
            }
            return index;
        }

        private int bucket(int hash) {
            return (hash ^ (hash >>> 15)) & (buckets.length - 1);
        }

        @Override
        public int symbolCount() {
            return chains.length;
        }

        @Override
        public int first(Reference name) {
            return buckets[bucket(name.hash)];
        }

        @Override
        public int next(int symbol, Reference name) {
            return chains[symbol];
        }
    }
}
