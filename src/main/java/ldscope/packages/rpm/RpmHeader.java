package ldscope.packages.rpm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import ldscope.packages.Listing;

/** One package as all of rpm's databases store it: a count, a size, entries of tag, type, offset and count, and their data. */
final class RpmHeader {
    private static final int NAME = 1000;
    private static final int VERSION = 1001;
    private static final int RELEASE = 1002;
    private static final int EPOCH = 1003;
    private static final int ARCH = 1022;
    private static final int FILESIZES = 1028;
    private static final int FILESTATES = 1029;
    private static final int FILEDIGESTS = 1035;
    private static final int FILEFLAGS = 1037;
    private static final int SOURCERPM = 1044;
    private static final int PROVIDENAME = 1047;
    private static final int REQUIRENAME = 1049;
    private static final int DIRINDEXES = 1116;
    private static final int BASENAMES = 1117;
    private static final int DIRNAMES = 1118;
    private static final int LONGFILESIZES = 5008;
    private static final int ENTRY = 16;

    /** A tag's data, to the end of the header. */
    private record Field(ByteBuffer data, int count) {}

    private static final Field ABSENT = new Field(ByteBuffer.allocate(0), 0);

    private final Map<Integer, Field> fields = new HashMap<>();

    RpmHeader(ByteBuffer blob) throws IOException {
        int entries = blob.getInt(0);
        Pages.require(entries > 0 && entries <= blob.limit() / ENTRY, "a package's header is overwritten");
        ByteBuffer data = blob.slice(8 + entries * ENTRY, blob.getInt(4));
        for (int at = 8; at < 8 + entries * ENTRY; at += ENTRY) {
            int offset = blob.getInt(at + 8);
            fields.put(blob.getInt(at), new Field(data.slice(offset, data.limit() - offset), blob.getInt(at + 12)));
        }
    }

    /** The lines that {@code rpm -q} prints of it with the query of {@code capture.ini}, but for files that are no code. */
    void query(Consumer<String> lines) {
        lines.accept(String.join(
                "\t",
                "package",
                string(NAME),
                field(EPOCH).count == 0 ? "0" : "" + field(EPOCH).data.getInt(0),
                string(VERSION),
                string(RELEASE),
                string(ARCH),
                string(SOURCERPM)));
        strings(REQUIRENAME).forEach(name -> lines.accept("requires\t" + name));
        strings(PROVIDENAME).forEach(name -> lines.accept("provides\t" + name));
        List<String> folders = strings(DIRNAMES);
        List<String> names = strings(BASENAMES);
        List<String> digests = strings(FILEDIGESTS);
        for (int i = 0; i < names.size(); i++) {
            String path = folders.get(field(DIRINDEXES).data.getInt(4 * i)) + names.get(i);
            if (Listing.couldBeLoaded(path)) {
                long size = field(LONGFILESIZES).count > 0
                        ? field(LONGFILESIZES).data.getLong(8 * i)
                        : Integer.toUnsignedLong(field(FILESIZES).data.getInt(4 * i));
                int state = field(FILESTATES).count > 0 ? field(FILESTATES).data.get(i) : 0;
                lines.accept("file\t" + state + "\t" + field(FILEFLAGS).data.getInt(4 * i) + "\t" + size + "\t"
                        + digests.get(i) + "\t" + path);
            }
        }
    }

    private Field field(int tag) {
        return fields.getOrDefault(tag, ABSENT);
    }

    private String string(int tag) {
        return field(tag).count == 0 ? "(none)" : strings(tag).get(0);
    }

    private List<String> strings(int tag) {
        List<String> strings = new ArrayList<>();
        Field field = field(tag);
        for (int start = 0, end = 0; strings.size() < field.count; start = ++end) {
            while (field.data.get(end) != 0) {
                end++;
            }
            byte[] bytes = new byte[end - start];
            field.data.get(start, bytes);
            strings.add(new String(bytes, UTF_8));
        }
        return strings;
    }
}
