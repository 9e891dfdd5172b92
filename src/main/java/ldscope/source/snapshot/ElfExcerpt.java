package ldscope.source.snapshot;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.CaptureRules.Named;
import ldscope.catalogue.DlopenStrings;
import ldscope.elf.Content;
import ldscope.elf.ElfData;
import ldscope.elf.ElfFile;
import ldscope.elf.Reading;
import ldscope.elf.Reference;
import ldscope.sysroot.Script;

/**
 * What is kept of a file that may be ELF: the ranges that the parser uses, and so no machine code.
 *
 * @param isHost whether it finds other files by the paths among its strings
 */
public record ElfExcerpt(
        Excerpt content, Optional<ElfFile> elf, List<String> strings, boolean isHost, DlopenStrings opened) {
    public static ElfExcerpt of(Content file, String name) throws IOException {
        Recorder recorder = new Recorder(file, new TreeMap<>());
        Reading reading = Reading.of(recorder);
        if (reading instanceof Reading.NotElf) {
            Excerpt lines = Script.isOne(name, file.read(0, (int) Math.min(2, file.size())))
                    ? Excerpt.of(Script.of(file), file.size())
                    : Excerpt.blank(file.size());
            return new ElfExcerpt(lines, Optional.empty(), List.of(), false, DlopenStrings.NONE);
        }
        recorder.use(0, Math.min(file.size(), 64));
        if (!(reading instanceof ElfFile elf)) {
            return new ElfExcerpt(recorder.excerpt(), Optional.empty(), List.of(), false, DlopenStrings.NONE);
        }
        ElfData data = new ElfData(elf, recorder);
        if (isKnownAs(Named.COMPONENTS, name, elf)) {
            data.writableData();
            useRelocations(data);
        }
        boolean isHost = isKnownAs(Named.HOST, name, elf);
        boolean opensLibraries =
                elf.symbols().imports().stream().map(Reference::name).anyMatch("dlvsym"::equals);
        List<String> strings = isHost || (opensLibraries && file.size() <= CaptureRules.number("largest-scanned"))
                ? data.strings()
                : List.of();
        DlopenStrings opened = DlopenStrings.mayBeIn(elf) ? DlopenStrings.in(data) : DlopenStrings.NONE;
        return new ElfExcerpt(recorder.excerpt(), Optional.of(elf), strings, isHost, opened);
    }

    private static void useRelocations(ElfData data) throws IOException {
        try {
            data.relocations();
        } catch (RuntimeException outsideTheFile) {
            // The analysis finds the same damage in the excerpt.
        }
    }

    private static boolean isKnownAs(Named rule, String name, ElfFile elf) {
        return rule.matches(name) || elf.soname().filter(rule::matches).isPresent();
    }

    /** @param ends where the longest range used from each offset ends */
    private record Recorder(Content file, NavigableMap<Long, Long> ends) implements Content {
        @Override
        public long size() {
            return file.size();
        }

        @Override
        public byte[] read(long offset, int length) throws IOException {
            return file.read(offset, length);
        }

        @Override
        public long nextData(long offset) {
            return file.nextData(offset);
        }

        @Override
        public void use(long offset, long length) throws IOException {
            file.use(offset, length);
            ends.merge(offset, offset + length, Math::max);
        }

        Excerpt excerpt() throws IOException {
            NavigableMap<Long, Long> merged = new TreeMap<>();
            ends.forEach((start, end) -> {
                Map.Entry<Long, Long> last = merged.lastEntry();
                merged.merge(last != null && start <= last.getValue() ? last.getKey() : start, end, Math::max);
            });
            NavigableMap<Long, byte[]> parts = new TreeMap<>();
            for (Map.Entry<Long, Long> range : merged.entrySet()) {
                long length = range.getValue() - range.getKey();
                if (length > Budget.BYTES) {
                    throw new IOException("its tables are larger than the limit of " + (Budget.BYTES >> 20) + " MiB");
                } else if (length > 0) {
                    parts.put(range.getKey(), file.read(range.getKey(), (int) length));
                }
            }
            return new Excerpt(size(), parts);
        }
    }
}
