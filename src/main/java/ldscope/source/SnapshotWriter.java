package ldscope.source;

import static ldscope.source.SnapshotFormat.JSON;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import ldscope.source.SnapshotFormat.Header;
import ldscope.source.SnapshotFormat.Host;
import ldscope.source.SnapshotFormat.Item;
import ldscope.sysroot.Entry;

/** Writes a snapshot. The same source gives the same bytes. */
final class SnapshotWriter {
    private SnapshotWriter() {}

    static void write(Source source, StoredTree tree, OutputStream out) throws IOException {
        ZipOutputStream zip = new ZipOutputStream(out);
        begin(zip, SnapshotFormat.HEADER);
        JSON.writerWithDefaultPrettyPrinter()
                .writeValue(
                        zip,
                        new Header(
                                SnapshotFormat.VERSION, source.paths(), source.caveats(), Host.of(source.machine())));
        begin(zip, SnapshotFormat.TREE);
        ObjectWriter items = JSON.writer().without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
        Map<Object, String> firstNames = new HashMap<>();
        try (JsonGenerator json = JSON.createGenerator(zip)) {
            json.writeStartObject();
            for (Map.Entry<String, Stored> entry : tree.entries().entrySet()) {
                json.writeFieldName(entry.getKey());
                items.writeValue(json, item(entry.getKey(), entry.getValue(), firstNames));
            }
            json.writeEndObject();
        }
        begin(zip, SnapshotFormat.RANGES);
        for (Stored stored : tree.entries().values()) {
            Excerpt content = stored.content();
            for (byte[] part :
                    content == null ? List.<byte[]>of() : content.parts().values()) {
                zip.write(part);
            }
        }
        zip.finish();
    }

    private static void begin(ZipOutputStream zip, String member) throws IOException {
        ZipEntry entry = new ZipEntry(member);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        zip.putNextEntry(entry);
    }

    private static Item item(String path, Stored stored, Map<Object, String> firstNames) {
        Entry entry = stored.entry();
        String type = entry.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        if (!(entry instanceof Entry.File file)) {
            String target = entry instanceof Entry.Link link ? link.target() : null;
            String reason = entry instanceof Entry.Unknown unknown ? unknown.reason() : null;
            return new Item(type, stored.listed(), target, 0, 0, null, null, null, reason);
        }
        Excerpt content = stored.content();
        List<Long> ranges = content == null
                ? null
                : content.parts().entrySet().stream()
                        .flatMap(part -> Stream.of(part.getKey(), (long) part.getValue().length))
                        .toList();
        String hardLink = firstNames.putIfAbsent(file.identity(), path);
        return new Item(
                type, false, null, file.size(), file.mode(), hardLink, stored.sha256(), ranges, stored.whyUnread());
    }
}
