package ldscope.source.snapshot;

import static ldscope.source.snapshot.SnapshotFormat.JSON;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import ldscope.source.Source;
import ldscope.source.snapshot.SnapshotFormat.Header;
import ldscope.source.snapshot.SnapshotFormat.Host;
import ldscope.source.snapshot.SnapshotFormat.Item;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Fingerprint;

/** Writes a snapshot. The same source gives the same bytes. */
public final class SnapshotWriter {
    private final Map<Object, String> firstNames = new HashMap<>();
    private final Map<List<?>, String> firstCopies = new HashMap<>();
    private final List<byte[]> parts = new ArrayList<>();

    public void write(Source source, StoredTree tree, OutputStream out) throws IOException {
        ZipOutputStream zip = new ZipOutputStream(out);
        begin(zip, SnapshotFormat.HEADER);
        JSON.writerWithDefaultPrettyPrinter()
                .writeValue(
                        zip,
                        new Header(
                                SnapshotFormat.VERSION, source.paths(), source.caveats(), Host.of(source.machine())));
        begin(zip, SnapshotFormat.TREE);
        ObjectWriter items = JSON.writer().without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
        try (JsonGenerator json = JSON.createGenerator(zip)) {
            json.writeStartObject();
            for (Map.Entry<String, Stored> entry : tree.entries().entrySet()) {
                json.writeFieldName(entry.getKey());
                items.writeValue(json, item(entry.getKey(), entry.getValue()));
            }
            json.writeEndObject();
        }
        begin(zip, SnapshotFormat.RANGES);
        for (byte[] part : parts) {
            zip.write(part);
        }
        if (source.run().isPresent()) {
            begin(zip, SnapshotFormat.RUN);
            JSON.writeValue(zip, source.run().get().recording());
        }
        zip.finish();
    }

    private static void begin(ZipOutputStream zip, String member) throws IOException {
        ZipEntry entry = new ZipEntry(member);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        zip.putNextEntry(entry);
    }

    private Item item(String path, Stored stored) {
        Entry entry = stored.entry();
        String type = entry.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        if (!(entry instanceof Entry.File file)) {
            String target = entry instanceof Entry.Link link ? link.target() : null;
            String reason = entry instanceof Entry.Unknown unknown ? unknown.reason() : null;
            return new Item(type, stored.listed(), target, 0, 0, null, null, null, null, null, null, reason);
        }
        Excerpt content = stored.content();
        List<Long> ranges = null;
        String rangesOf = null;
        if (content != null) {
            List<Long> own = content.parts().entrySet().stream()
                    .flatMap(part -> Stream.of(part.getKey(), (long) part.getValue().length))
                    .toList();
            List<ByteBuffer> bytes =
                    content.parts().values().stream().map(ByteBuffer::wrap).toList();
            rangesOf = own.isEmpty() ? null : firstCopies.putIfAbsent(List.of(file.size(), own, bytes), path);
            if (rangesOf == null) {
                ranges = own;
                parts.addAll(content.parts().values());
            }
        }
        Fingerprint print = stored.fingerprint();
        String hardLink = firstNames.putIfAbsent(file.identity(), path);
        return new Item(
                type,
                false,
                null,
                file.size(),
                file.mode(),
                hardLink,
                print != null && !print.sampled() ? print.sha256() : null,
                print != null && print.sampled() ? print.sha256() : null,
                print == null ? null : print.digests(),
                ranges,
                rangesOf,
                stored.whyUnread());
    }
}
