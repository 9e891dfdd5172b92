package ldscope.source.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import ldscope.catalogue.CaptureRules.Named;
import ldscope.elf.Content;
import ldscope.packages.rpm.RpmFiles;
import ldscope.source.Scratch;
import ldscope.source.TemporaryFolder;
import ldscope.source.snapshot.Budget;
import ldscope.source.snapshot.ElfExcerpt;
import ldscope.source.snapshot.Excerpt;
import ldscope.source.snapshot.PackageRecords;
import ldscope.source.snapshot.Stored;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Fingerprint;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Reads a tar stream once, keeping of each member what a snapshot would. Nothing is unpacked under its name. */
final class TarReader {
    private static final int BLOCK = 512;
    private static final int BUFFER = 1 << 16;
    private static final int IN_MEMORY = 32 << 20;
    private static final int LONGEST_HEADER = 4 << 20;
    private static final int LONGEST_TEXT = 4 << 20;
    /** A node's RPM database has up to 300 MB, and is read by range. */
    private static final int LARGEST_DATABASE = 512 << 20;
    /** As far back as {@code zstd --long} can refer, as a power of two. */
    private static final int ZSTD_WINDOW = 31;

    private static final int XZ_MEMORY_KIB = 256 << 10;

    /** A link that names one of these may come later, so more text is kept than a snapshot takes. */
    private static final Pattern TEXT = Pattern.compile(
            ".*\\.(conf|cache|path|icd|driver)|.*/proc/(cpuinfo|modules|sys/kernel/osrelease|driver/nvidia/version)");

    /** Where {@code docker save} and OCI layouts keep layers and their descriptions. */
    private static final Pattern IMAGE_PART = Pattern.compile("(/[^/]+)?/(manifest\\.json|index\\.json"
            + "|(blobs/sha\\d+/|sha256:)?\\p{XDigit}{64,}(\\.json|\\.tar[.a-z]*|/layer\\.tar)?)");

    /**
     * @param hardLink the earlier member that this is another name of
     * @param layer its own members, if it is a layer of an image
     */
    record Member(
            String path,
            Stored stored,
            @Nullable String hardLink,
            @Nullable List<Member> layer) {}

    private final Budget budget = new Budget();
    private final boolean digests;
    private final Progress progress;
    private final String stage;
    private long members;

    TarReader(String name, boolean digests, Progress progress) {
        this.digests = digests;
        this.progress = progress;
        this.stage = "Reading " + name;
    }

    /** Members that are named like an image's layers are read as such. */
    List<Member> readArchive(InputStream raw) throws IOException {
        return read(decompressed(raw), true);
    }

    /** umoci leaves out a layer's last padding and its end mark, and container runtimes do not mind. */
    List<Member> readLayer(InputStream raw) throws IOException {
        return read(new SequenceInputStream(decompressed(raw), new ByteArrayInputStream(new byte[3 * BLOCK])), false);
    }

    private List<Member> read(InputStream stream, boolean mayBeImage) throws IOException {
        List<Member> all = new ArrayList<>();
        try (InputStream plain = new BufferedInputStream(stream, BUFFER)) {
            byte[] rest = new byte[BUFFER];
            Meter meter = new Meter(plain);
            TarArchiveInputStream tar = new TarArchiveInputStream(meter, UTF_8.name());
            for (TarArchiveEntry entry = meter.next(tar); entry != null; entry = meter.next(tar)) {
                budget.entry(entry.getName(), entry.getLinkName());
                budget.expand(entry.getRealSize());
                members++;
                all.add(member(entry, tar, mayBeImage));
                while (tar.read(rest) >= 0) {
                    // Read, not skipped, so that progress is told and a short stream shows.
                }
            }
            meter.finish();
        }
        return all;
    }

    private static InputStream decompressed(InputStream raw) throws IOException {
        InputStream in = new BufferedInputStream(CloseShieldInputStream.wrap(raw), BUFFER);
        return switch (Signature.peek(in)) {
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case XZ -> new XZInputStream(in, XZ_MEMORY_KIB);
            case ZSTD, ZSTD_SKIPPABLE -> zstd(in, ZSTD_WINDOW);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            default -> in;
        };
    }

    /** The decoder is native code, which is unpacked into the temporary folder. */
    static InputStream zstd(InputStream in, int windowLog) throws IOException {
        try {
            return new ZstdInputStreamNoFinalizer(in).setLongMax(windowLog);
        } catch (LinkageError e) {
            throw new Refusal(TemporaryFolder.fault(TemporaryFolder.path(), true)
                    .map(TemporaryFolder::sentence)
                    .orElse("zstd cannot be read on this system; unpack the file with zstd -d"));
        }
    }

    private Member member(TarArchiveEntry entry, InputStream tar, boolean mayBeImage) throws IOException {
        // As in a chroot, .. stops at the top.
        String path = PosixPath.normalize(entry.getName());
        if (entry.isLink()) {
            Entry unlinked = new Entry.Unknown("a hard link to a file that is not in the archive");
            return new Member(path, Stored.of(unlinked), PosixPath.normalize(entry.getLinkName()), null);
        } else if (entry.isSymbolicLink()) {
            return new Member(path, Stored.of(new Entry.Link(entry.getLinkName())), null, null);
        } else if (entry.isDirectory()) {
            return new Member(path, Stored.LISTED_FOLDER, null, null);
        } else if (entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            return new Member(path, Stored.of(Entry.SPECIAL), null, null);
        }
        long size = entry.getRealSize();
        Stored file = Stored.of(new Entry.File(size, members, entry.getMode() & 07777));
        if (size == 0) {
            return new Member(path, file.withContent(Excerpt.blank(0)), null, null);
        }
        InputStream in = new BufferedInputStream(tar, Signature.LENGTH);
        Signature signature = Signature.peek(in);
        boolean imagePart = mayBeImage && IMAGE_PART.matcher(path).matches();
        if (signature == Signature.ELF) {
            file = withLinkTables(file, in, size, PosixPath.name(path));
        } else if (imagePart && signature.isTarball()) {
            return new Member(path, file, null, readLayer(in));
        } else if (size <= RootFile.WHOLE_FILE_LIMIT
                && PackageRecords.isRecord(path)
                && (digests || !path.contains("/info/") || !PackageRecords.holdsDigests(path))) {
            file = PackageRecords.reduced(file, path, in.readNBytes((int) size), listed -> true);
        } else if (RpmFiles.isOne(path)
                ? size <= LARGEST_DATABASE
                : size <= LONGEST_TEXT && (imagePart || isText(path))) {
            file = file.withContent(Excerpt.whole(in.readNBytes((int) size)));
        } else {
            in.mark(2);
            boolean isScript = Script.isOne(path, in.readNBytes(2));
            in.reset();
            file = file.withContent(isScript ? Excerpt.of(Script.of(in), size) : Excerpt.blank(size));
        }
        Excerpt kept = file.content();
        budget.keep(kept == null ? 0 : kept.keptBytes() + (long) kept.parts().size() * Budget.OVERHEAD);
        return new Member(path, file, null, null);
    }

    private static boolean isText(String path) {
        return TEXT.matcher(path).matches() || Named.TEXT.matches(path);
    }

    /** Tables lie anywhere in a file, so a large one passes through a temporary file. */
    private Stored withLinkTables(Stored file, InputStream member, long size, String name) throws IOException {
        if (size <= IN_MEMORY) {
            byte[] bytes = new byte[(int) size];
            member.readNBytes(bytes, 0, bytes.length);
            return withLinkTables(file, Content.of(bytes), name);
        }
        try (Scratch scratch = new Scratch(member);
                Content content = scratch.open()) {
            return withLinkTables(file, content, name);
        }
    }

    private Stored withLinkTables(Stored file, Content content, String name) throws IOException {
        return file.withContent(ElfExcerpt.of(content, name).content())
                .withFingerprint(digests ? Fingerprint.withDigests(content) : Fingerprint.of(content));
    }

    /** Reports progress, and stops a header that would fill the memory: the library reads long names whole. */
    private final class Meter extends ProxyInputStream {
        private long allowed = Long.MAX_VALUE;
        private long count;

        Meter(InputStream in) {
            super(in);
        }

        @Nullable
        TarArchiveEntry next(TarArchiveInputStream tar) throws IOException {
            allowed = count + LONGEST_HEADER;
            long before = count;
            TarArchiveEntry entry = tar.getNextEntry();
            // The library takes a missing end for the end.
            if (entry == null && count - before < BLOCK) {
                throw new EOFException();
            }
            allowed = entry == null ? count + LONGEST_HEADER : Long.MAX_VALUE;
            return entry;
        }

        /** A compressed stream's checksum comes last. */
        void finish() throws IOException {
            in.readNBytes(LONGEST_HEADER);
        }

        @Override
        protected void afterRead(int read) throws IOException {
            count += Math.max(read, 0);
            if (count > allowed) {
                throw new Budget.Exceeded("holds a longer header", (LONGEST_HEADER >> 20) + " MiB");
            }
            progress.report(stage, members, 0);
        }
    }
}
