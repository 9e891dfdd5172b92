package ldscope.packages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Reads the files of package databases, and remembers which were damaged. */
final class Records {
    /** Makes something of a file's bytes, or says by an exception why it cannot. */
    interface Parser<T> {
        T parse(byte[] bytes) throws IOException;
    }

    /** Takes the value of a field of a JSON object, or passes over it. False once no further field is needed. */
    interface Fields {
        boolean take(String name, JsonParser value) throws IOException;
    }

    static final String NO_ENTRIES = "it lists nothing";
    private static final String NOT_JSON = "it is not the JSON that was expected";

    final Sysroot sysroot;
    private final Map<String, String> damaged = new ConcurrentSkipListMap<>();

    private final Map<String, Optional<?>> remembered = new HashMap<>();

    Records(Sysroot sysroot) {
        this.sysroot = sysroot;
    }

    /** Empty if the file is absent, unreadable or damaged. Only the last is worth a note: a snapshot may well lack it. */
    <T> Optional<T> read(String path, Parser<T> parser) {
        byte[] bytes;
        try {
            bytes = sysroot.lookup(path) instanceof RootFile file ? file.bytes() : null;
        } catch (IOException unreadable) {
            return Optional.empty();
        }
        try {
            // An old snapshot has zeros for a file that it did not keep.
            return bytes == null || (bytes.length > 0 && bytes[0] == 0)
                    ? Optional.empty()
                    : Optional.of(parser.parse(bytes));
        } catch (IOException e) {
            damaged.put(path, e instanceof JsonProcessingException ? NOT_JSON : Refusal.reason(e));
            return Optional.empty();
        }
    }

    /** For a file that many packages share. The type is the key. */
    <T> Optional<T> remembered(String path, Class<T> type, Parser<T> parser) {
        return remembered.computeIfAbsent(path, unread -> read(path, parser)).map(type::cast);
    }

    Optional<List<String>> lines(String path) {
        return read(path, Records::linesOf);
    }

    /** The lines that have the form of the file's entries. A file with others only is damaged. */
    Optional<List<String>> entries(String path, Predicate<String> form) {
        return read(path, bytes -> {
            List<String> lines = linesOf(bytes);
            List<String> entries = lines.stream().filter(form).toList();
            if (entries.isEmpty() && !lines.stream().allMatch(String::isBlank)) {
                throw new IOException(NO_ENTRIES);
            }
            return entries;
        });
    }

    /** The nearest folder above a path that holds a folder of this name. */
    Optional<String> above(String path, String name) {
        for (String folder = path; folder.length() > 1; ) {
            folder = PosixPath.parent(folder);
            if (sysroot.folder(PosixPath.join(folder, name)).isPresent()) {
                return Optional.of(folder);
            }
        }
        return Optional.empty();
    }

    List<String> names(String folder) {
        return sysroot.names(folder, Sysroot.PASSING_OVER);
    }

    /** For a file that its manager reads by range. */
    void noteDamage(String path, String why) {
        damaged.put(path, why);
    }

    /** Why, by path. */
    Map<String, String> damaged() {
        return new TreeMap<>(damaged);
    }

    /** Negative if the text is no size. */
    static long size(String text) {
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    }

    private static List<String> linesOf(byte[] bytes) {
        return new String(bytes, UTF_8).lines().toList();
    }

    /** Streams, since the records of one conda prefix reach 15 MB, most of it checksums. */
    static void object(byte[] bytes, Fields fields) throws IOException {
        int last = bytes.length - 1;
        while (last > 0 && Character.isWhitespace(bytes[last])) {
            last--;
        }
        // The fields that are needed may come early, so a file that was cut short would go unnoticed.
        if (last < 0 || bytes[last] != '}') {
            throw new IOException(NOT_JSON);
        }
        try (JsonParser json = Streaming.JSON.createParser(bytes)) {
            json.nextToken();
            object(json, fields);
        }
    }

    static void object(JsonParser json, Fields fields) throws IOException {
        if (!json.isExpectedStartObjectToken()) {
            throw new IOException(NOT_JSON);
        }
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            json.nextToken();
            if (!fields.take(name, json)) {
                return;
            }
            json.skipChildren();
        }
    }

    /** Takes the fields of the object under one name. */
    static Fields within(String key, Fields fields) {
        return (name, value) -> {
            if (name.equals(key)) {
                object(value, fields);
            }
            return true;
        };
    }

    /** The plain fields of an object; none if the text is no such thing. */
    static Map<String, String> scalars(String text) {
        Map<String, String> fields = new HashMap<>();
        try {
            if (!text.isEmpty()) {
                object(text.getBytes(UTF_8), scalarsInto(fields));
            }
        } catch (IOException e) {
            return Map.of();
        }
        return fields;
    }

    static Fields scalarsInto(Map<String, String> fields) {
        return (name, value) -> {
            if (value.currentToken().isScalarValue()) {
                fields.put(name, value.getText());
            }
            return true;
        };
    }

    /** The strings of an array, or a string alone. */
    static List<String> strings(JsonParser json) throws IOException {
        if (!json.isExpectedStartArrayToken()) {
            return json.hasToken(JsonToken.VALUE_STRING) ? List.of(json.getText()) : List.of();
        }
        List<String> strings = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.hasToken(JsonToken.VALUE_STRING)) {
                strings.add(json.getText());
            }
            json.skipChildren();
        }
        return strings;
    }

    private static final class Streaming {
        static final JsonFactory JSON = new JsonFactory();
    }
}
