package ldscope.packages.managers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks fields out of JSON as it streams by. The records of one conda prefix reach 15 MB, most of it checksums. */
public final class JsonFields {
    /** Takes the value of a field of an object, or passes over it. False once no further field is needed. */
    interface Fields {
        boolean take(String name, JsonParser value) throws IOException;
    }

    static final String NOT_JSON = "it is not the JSON that was expected";

    private JsonFields() {}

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
    public static Map<String, String> scalars(String text) {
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

    static Map<String, String> scalars(JsonParser json) throws IOException {
        Map<String, String> fields = new HashMap<>();
        object(json, scalarsInto(fields));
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

    /** Apart, so that a check which reads no JSON does not set the parser up. */
    private static final class Streaming {
        static final JsonFactory JSON = new JsonFactory();
    }
}
