package ldscope.elf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Target;
import net.fornwall.jelf.ElfSymbol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ElfReaderTest {
    private static Elf sample() {
        return Elf.library("libx.so.1")
                .needs("liba.so", "libb.so")
                .runpath("$ORIGIN")
                .defines("f@@V1", "old@V1")
                .calls("g@A_1:liba.so")
                .reads("h")
                .dlopenNote("[]");
    }

    private static Reading read(byte[] bytes) throws IOException {
        return Reading.of(Content.of(bytes));
    }

    @ParameterizedTest
    @EnumSource(Target.class)
    void everyClassAndByteOrderIsReadWithoutSectionHeaders(Target target) throws IOException {
        for (Elf written : List.of(sample(), sample().sysvHash())) {
            ElfFile elf = (ElfFile) read(written.target(target).bytes());
            assertThat(elf.soname()).contains("libx.so.1");
            assertThat(elf.runpath()).contains("$ORIGIN");
            assertThat(elf.dependencies()).extracting(Dependency::name).containsExactly("liba.so", "libb.so");
            assertThat(elf.versionNeeds()).containsExactly(new VersionNeed("liba.so", "A_1", false));
            assertThat(elf.versionDefinitions()).containsExactly("V1");
            assertThat(elf.notes().dlopen()).containsExactly("[]");
            assertThat(elf.symbols().imports())
                    .extracting(Reference::toString, Reference::isLazy)
                    .containsExactly(tuple("g@A_1", true), tuple("h", false));
            assertThat(Stream.of("f", "old", "g").filter(name -> elf.symbols().exports(Reference.to(name))))
                    .containsExactly("f");
        }
    }

    @Test
    void theSymbolsOfThisMachinesLibcAreThoseThatJelfFindsThroughSections() throws IOException {
        Path libc = Path.of(Run.of(Needs.program("gcc"), "-print-file-name=libc.so.6")
                .succeeded()
                .strip());
        SymbolTable ours = ((ElfFile) read(Files.readAllBytes(libc))).symbols();
        List<ElfSymbol> theirs = Arrays.stream(
                        net.fornwall.jelf.ElfFile.from(libc).getDynamicSymbolTableSection().symbols)
                .filter(symbol -> symbol.getName() != null)
                .toList();
        assertThat(ours.strongExports().stream().map(Reference::name))
                .hasSizeGreaterThan(1000)
                .containsExactlyElementsOf(theirs.stream()
                        .filter(s -> s.getBinding() == ElfSymbol.BINDING_GLOBAL && s.st_shndx > 0)
                        .map(ElfSymbol::getName)
                        .toList());
        assertThat(ours.strongExports()).allMatch(ours::satisfies);
    }

    @Test
    void aFileOfSeveralGigabytesIsReadOnlyWhereItMatters(@TempDir Path folder) throws IOException {
        // The loaded segments, and with them every table, are moved to beyond 3 GiB.
        long far = 3L << 30;
        ByteBuffer bytes = ByteBuffer.wrap(sample().bytes()).order(ByteOrder.LITTLE_ENDIAN);
        for (int header = 64; header < 64 + 56 * bytes.getShort(56); header += 56) {
            bytes.putLong(header + 8, far + bytes.getLong(header + 8));
        }
        Root root = new Root(folder).put("/libx.so.1", bytes.array());
        try (RandomAccessFile file = new RandomAccessFile(root.at("/libx.so.1").toFile(), "rw")) {
            file.seek(far);
            file.write(bytes.array());
        }
        assertThat(root.start("/libx.so.1").image().program().elf().dependencies())
                .hasSize(2);
    }

    @Test
    void everyTruncationIsDamageAndNoException() throws IOException {
        byte[] whole = sample().bytes();
        for (int length = 4; length < whole.length; length += 7) {
            assertThat(read(Arrays.copyOf(whole, length)))
                    .as("length " + length)
                    .isInstanceOf(Reading.Damaged.class);
        }
    }

    @Test
    void countsPastTheirLimitsAreDamage() throws IOException {
        byte[] manyHeaders = ByteBuffer.wrap(sample().bytes())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort(56, (short) (Limits.PROGRAM_HEADERS + 1))
                .array();
        byte[] manyNeeds = Elf.unnamed()
                .needs(Collections.nCopies(Limits.DYNAMIC_ENTRIES, "a").toArray(String[]::new))
                .bytes();
        byte[] manyFolders =
                Elf.unnamed().rpath("a:".repeat(Limits.SEARCH_FOLDERS)).bytes();
        for (byte[] bytes : List.of(manyHeaders, manyNeeds, manyFolders)) {
            assertThat(((Reading.Damaged) read(bytes)).reason()).contains("than the limit of");
        }
    }

    @Test
    void aTablePastTheLimitIsRefusedUnread() throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(sample().bytes()).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = bytes.limit() - 16; at > bytes.limit() - 400; at -= 16) {
            if (bytes.getLong(at) == DynamicSegment.DT_STRSZ) {
                bytes.putLong(at + 8, Limits.TABLE_BYTES + 1L);
            }
        }
        Content huge = new Content() {
            @Override
            public long size() {
                return 1L << 40;
            }

            @Override
            public byte[] read(long offset, int length) {
                assertThat(length).isLessThan(1 << 20);
                return Arrays.copyOfRange(bytes.array(), (int) offset, (int) offset + length);
            }
        };
        assertThat(((Reading.Damaged) Reading.of(huge)).reason())
                .isEqualTo("the string table is larger than the limit of 256 MiB");
    }
}
