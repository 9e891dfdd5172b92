package ldscope.source.snapshot;

import static ldscope.source.snapshot.SnapshotFormat.JSON;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.ZipException;
import ldscope.source.snapshot.SnapshotFormat.Item;
import ldscope.sysroot.Entry;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** Reads the tree of a snapshot, as {@link SnapshotWriter} wrote it. One that is malformed throws a {@link ZipException}. */
public final class TreeReader {
    private TreeReader() {}

    public static StoredTree read(InputStream tree, InputStream ranges) throws IOException {
        StoredTree stored = new StoredTree(new TreeMap<>());
        Budget budget = new Budget();
        try (JsonParser json = JSON.createParser(tree)) {
            require(json.nextToken() == JsonToken.START_OBJECT);
            for (String path = json.nextFieldName(); path != null; path = json.nextFieldName()) {
                require(json.nextToken() == JsonToken.START_OBJECT);
                Item item = JSON.readValue(json, Item.class);
                budget.entry(path, Objects.requireNonNullElse(item.target(), ""));
                require(path.equals(PosixPath.normalize(path)));
                require(path.equals("/") || stored.stat(PosixPath.parent(path)) instanceof Entry.Folder);
                Entry entry = entry(path, item);
                Excerpt content = !(entry instanceof Entry.File)
                        ? null
                        : item.rangesOf() == null ? excerpt(item, ranges, budget) : copy(item, stored, budget);
                stored.entries()
                        .put(path, new Stored(entry, item.listed(), content, item.toFingerprint(), item.reason()));
            }
            require(json.nextToken() == null && ranges.read() < 0 && stored.stat("/") instanceof Entry.Folder);
        }
        return stored;
    }

    private static Entry entry(String path, Item item) throws IOException {
        require(item.size() >= 0 && item.size() < 1L << 56);
        return switch (String.valueOf(item.type())) {
            case "folder" -> Entry.FOLDER;
            case "file" -> new Entry.File(item.size(), Objects.requireNonNullElse(item.hardLink(), path), item.mode());
            case "link" -> new Entry.Link(Objects.requireNonNullElse(item.target(), ""));
            case "special" -> Entry.SPECIAL;
            case "absent" -> Entry.ABSENT;
            default -> new Entry.Unknown(Objects.requireNonNullElse(item.reason(), Entry.Unknown.NOT_CAPTURED));
        };
    }

    /** It is charged again, since each name is parsed on its own. */
    private static Excerpt copy(Item item, StoredTree earlier, Budget budget) throws IOException {
        Stored first = earlier.entries().get(item.rangesOf());
        Excerpt content = first == null ? null : first.content();
        if (content == null || content.size() != item.size()) {
            throw new ZipException();
        }
        budget.keep(content.keptBytes());
        return content;
    }

    private static @Nullable Excerpt excerpt(Item item, InputStream data, Budget budget) throws IOException {
        List<Long> ranges = item.ranges();
        if (ranges == null) {
            return null;
        }
        require(ranges.size() % 2 == 0);
        NavigableMap<Long, byte[]> parts = new TreeMap<>();
        long end = 0;
        for (int i = 0; i < ranges.size(); i += 2) {
            long start = ranges.get(i);
            long length = ranges.get(i + 1);
            require(start >= end && length >= 0 && length <= item.size() - start);
            budget.keep(length + Budget.OVERHEAD);
            byte[] part = new byte[(int) length];
            require(data.readNBytes(part, 0, part.length) == length);
            parts.put(start, part);
            end = start + length;
        }
        return parts.isEmpty() ? Excerpt.blank(item.size()) : new Excerpt(item.size(), parts);
    }

    public static void require(boolean wellFormed) throws ZipException {
        if (!wellFormed) {
            throw new ZipException();
        }
    }
}
