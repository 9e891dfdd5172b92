package ldscope.source;

import static ldscope.source.snapshot.SnapshotFormat.JSON;
import static ldscope.source.snapshot.TreeReader.require;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import ldscope.Internal;
import ldscope.source.archive.Signature;
import ldscope.source.snapshot.Budget;
import ldscope.source.snapshot.SnapshotFormat;
import ldscope.source.snapshot.SnapshotFormat.Header;
import ldscope.source.snapshot.TreeReader;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Recording;

/**
 * Opens snapshots. Those of one reader that hold the same files share one {@link Sysroot}, which is read and parsed
 * once: the nodes of a cluster mostly differ in their {@link Source#machine} alone.
 */
public final class SnapshotReader {
    private static final int HEADER_BYTES = 4 << 20;
    private static final int TREES_KEPT = 4;

    private final Map<String, Sysroot> trees = new LinkedHashMap<>(16, 0.75f, true);

    /** The trees, with the packed bytes, that were found to be what their zip directory says. */
    private final Set<String> intact = new HashSet<>();

    public Source open(String name, Path file) {
        try {
            if (Files.size(file) == 0) {
                throw new Refusal(name + ": the file is empty");
            }
            try (ZipFile zip = new ZipFile(file.toFile())) {
                Header header = header(name, zip);
                return new Source(
                                name,
                                Source.Kind.SNAPSHOT,
                                sysroot(zip, file),
                                header.machine().toMachine(),
                                header.paths(),
                                header.caveats())
                        .with(recording(zip));
            }
        } catch (ZipException | EOFException | JacksonException | IllegalArgumentException e) {
            boolean zipped = Signature.of(file) == Signature.ZIP;
            throw new Refusal(name + (zipped ? ": the snapshot is cut short or damaged" : ": not an ldscope snapshot"));
        } catch (IOException e) {
            throw new Refusal(name, e);
        }
    }

    /** One that is in memory. */
    @Internal
    public static Source open(String name, byte[] zip) {
        try (Scratch file = new Scratch(new ByteArrayInputStream(zip))) {
            return new SnapshotReader().open(name, file.path());
        } catch (IOException e) {
            throw new Refusal(name, e);
        }
    }

    private static Header header(String name, ZipFile zip) throws IOException {
        if (zip.getEntry(SnapshotFormat.HEADER) == null) {
            throw new Refusal(name + ": a zip file, but not an ldscope snapshot");
        }
        JsonNode json;
        try (Member member = new Member(zip, SnapshotFormat.HEADER, HEADER_BYTES)) {
            json = JSON.readTree(member.readAllBytes());
        }
        int version = json.path("ldsnap").asInt();
        if (version > SnapshotFormat.VERSION) {
            throw new Refusal(name + ": a version " + version + " snapshot, and this ldscope reads up to version "
                    + SnapshotFormat.VERSION + ": install a newer ldscope");
        }
        require(version >= 1);
        Header header = JSON.readerFor(Header.class)
                .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                .readValue(json);
        require(header.machine().cwd().startsWith("/"));
        require(header.paths().stream().allMatch(path -> path.startsWith("/")));
        return header;
    }

    private static Optional<Recording> recording(ZipFile zip) throws IOException {
        if (zip.getEntry(SnapshotFormat.RUN) == null) {
            return Optional.empty();
        }
        try (Member member = new Member(zip, SnapshotFormat.RUN, Budget.BYTES / 4)) {
            Optional<Recording> recording = SnapshotFormat.recording(member.readAllBytes());
            require(recording.isPresent());
            return recording;
        }
    }

    private synchronized Sysroot sysroot(ZipFile zip, Path file) throws IOException {
        try (Member tree = new Member(zip, SnapshotFormat.TREE, Budget.BYTES / 8);
                Member ranges = new Member(zip, SnapshotFormat.RANGES, Budget.BYTES)) {
            String key = tree.fingerprint() + " " + ranges.fingerprint();
            Sysroot known = trees.get(key);
            if (known == null) {
                known = new Sysroot(TreeReader.read(tree, new BufferedInputStream(ranges)));
                trees.put(key, known);
                new ArrayList<>(trees.keySet())
                        .subList(0, Math.max(0, trees.size() - TREES_KEPT))
                        .forEach(trees::remove);
                return known;
            }
            String packed = key + packed(file);
            if (!intact.contains(packed)) {
                // The key is only what the zip directory claims. Unpacking holds a member to it.
                tree.transferTo(OutputStream.nullOutputStream());
                ranges.transferTo(OutputStream.nullOutputStream());
                intact.add(packed);
            }
            return known;
        }
    }

    /** A checksum of the files' members as they lie in the zip, which takes a small part of the time that unpacking does. */
    private static String packed(Path file) throws IOException {
        CRC32C checksum = new CRC32C();
        try (var zip = org.apache.commons.compress.archivers.zip.ZipFile.builder()
                .setPath(file)
                .get()) {
            byte[] buffer = new byte[1 << 16];
            for (String name : List.of(SnapshotFormat.TREE, SnapshotFormat.RANGES)) {
                try (InputStream raw = zip.getRawInputStream(zip.getEntry(name))) {
                    for (int read = raw.read(buffer); read >= 0; read = raw.read(buffer)) {
                        checksum.update(buffer, 0, read);
                    }
                }
            }
        }
        return " " + checksum.getValue();
    }

    /** A member's bytes, held to the size and checksum that the zip directory states, as {@link ZipFile} does not. */
    private static final class Member extends CheckedInputStream {
        private final ZipEntry entry;
        private long count;

        Member(ZipFile zip, String name, long limit) throws IOException {
            super(zip.getInputStream(find(zip, name, limit)), new CRC32());
            this.entry = zip.getEntry(name);
        }

        private static ZipEntry find(ZipFile zip, String name, long limit) throws IOException {
            ZipEntry entry = zip.getEntry(name);
            require(entry != null);
            if (entry.getSize() > limit) {
                throw new Budget.Exceeded(name + " expands to more", (limit >> 20) + " MiB");
            }
            return entry;
        }

        String fingerprint() {
            return entry.getSize() + "/" + entry.getCrc();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int read = super.read(into, offset, length);
            count += Math.max(read, 0);
            require(read < 0 ? getChecksum().getValue() == entry.getCrc() : count <= entry.getSize());
            return read;
        }
    }
}
